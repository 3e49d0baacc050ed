// The tree of call stacks, with the time in each.
import { data } from "./data.js";
import { routineOfRegion } from "./routines.js";
import { valueAtPlace } from "./series.js";

/**
 * @typedef {object} Frame
 * @property {number} path -1 for the root
 * @property {number} region -1 for the root
 * @property {Frame | undefined} parent
 * @property {Frame[]} children those with any time, the longest first
 * @property {number} own its exclusive time
 * @property {number} time
 */

/**
 * @param {number | undefined} place without one, the total
 * @returns {{root: Frame, frames: Frame[], complete: boolean}} `frames` by path
 */
export function buildFrames(place) {
  /** @type {Frame} */
  const root = { path: -1, region: -1, parent: undefined, children: [], own: 0, time: 0 };
  /** @type {Frame[]} */
  const frames = [];
  /** @type {Map<string, Frame>} */
  const distinct = new Map();
  data.paths.forEach(([parentPath, region], path) => {
    const parent = frames[parentPath] ?? root;
    const { role, kind } = data.regions[region];
    // The samples on a routine's lines make one frame. A context only repeats its timer.
    const key = `${parent.path} ${kind === "sample" ? `routine ${routineOfRegion[region].id}` : region}`;
    const frame = role === "context" ? parent : distinct.get(key);
    frames.push(frame ?? { path, region, parent, children: [], own: 0, time: 0 });
    if (!frame) distinct.set(key, frames[path]);
  });
  let complete = true;
  for (const stack of data.stacks) {
    const time = place === undefined ? stack.time : (valueAtPlace(stack, stack.times, place) ?? 0);
    if (time > 0) frames[stack.path].own += time;
    if (isNaN(time)) complete = false;
  }
  // A parent's number is lower than its children's.
  for (const frame of [...distinct.values()].reverse()) {
    frame.time += frame.own;
    if (!frame.time || !frame.parent) continue;
    frame.parent.time += frame.time;
    frame.parent.children.push(frame);
  }
  for (const { children } of [root, ...distinct.values()]) children.sort((a, b) => b.time - a.time);
  return { root, frames, complete };
}

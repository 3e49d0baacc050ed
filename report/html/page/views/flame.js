// The flame graph, with the callers on top.
import { data, extent, isInMpi } from "../model/data.js";
import { buildFrames } from "../model/frames.js";
import { routineName, shortName } from "../model/names.js";
import { isParallel, placeName, placeNoun } from "../model/places.js";
import { routineOfRegion, routines } from "../model/routines.js";
import { selectionOf, state, update } from "../model/state.js";
import { axisTitle, linearAxis, scaledUnit } from "../widgets/chart.js";
import { placeSwitch, searchBox, toolbar } from "../widgets/controls.js";
import { actionable, card, clip, colorKey, hint, html, svg } from "../widgets/dom.js";
import { formatPercent, formatTime } from "../widgets/format.js";
import { explanationOf } from "../widgets/name.js";

/** @typedef {import("../model/frames.js").Frame} Frame */
/** @typedef {{frame: Frame, x: number, width: number, depth: number, above: boolean}} FrameBox */

const FRAME_HEIGHT = 26;
const NARROWEST_FRAME = 1.5;
const MOST_FRAMES = 2500;
const FRAME_KINDS = { own: "Program", mpi: "MPI", library: "Library", sample: "Sampled" };

/** @param {Frame} frame */
const frameName = ({ region }) => (region < 0 ? "all" : routineOfRegion[region].name);

/** @param {Frame} frame */
function frameKind({ region }) {
  if (region < 0) return "root";
  if (isInMpi(data.regions[region])) return "mpi";
  if (data.regions[region].placeholder) return "root";
  if (data.regions[region].kind === "sample") return "sample";
  return routineOfRegion[region].library ? "library" : "own";
}

/**
 * The callers of `zoomed` at full width, then all that is wide enough to see, level by level.
 * @param {Frame} zoomed
 * @param {number} fullWidth
 */
function layOutFrames(zoomed, fullWidth) {
  const chain = [];
  for (let frame = /** @type {Frame | undefined} */ (zoomed); frame; frame = frame.parent)
    chain.push(frame);
  /** @type {FrameBox[]} */
  const boxes = chain
    .reverse()
    .map((frame, depth) => ({ frame, x: 0, width: fullWidth, depth, above: frame !== zoomed }));
  for (
    let i = chain.length - 1;
    i < boxes.length && boxes.length < chain.length + MOST_FRAMES;
    i++
  ) {
    let { x } = boxes[i];
    for (const frame of boxes[i].frame.children) {
      const width = (frame.time / zoomed.time) * fullWidth;
      if (width < NARROWEST_FRAME) break;
      boxes.push({ frame, x, width, depth: boxes[i].depth + 1, above: false });
      x += width;
    }
  }
  return boxes;
}

/** @param {Frame} frame */
function zoomTo({ region, path }) {
  const selection =
    region < 0
      ? state
      : selectionOf(
          routineOfRegion[region],
          data.regions[region].kind === "sample" ? undefined : region,
        );
  update({ ...selection, settings: { ...selection.settings, zoom: String(path) } });
}

/**
 * @param {FrameBox[]} boxes
 * @param {number} current
 * @param {string} key
 * @returns {number} the box that an arrow key leads to, or -1
 */
function neighbourFrame(boxes, current, key) {
  const { frame, depth } = boxes[current];
  if (key === "ArrowUp") return boxes.findIndex((box) => box.frame === frame.parent);
  if (key === "ArrowDown") return boxes.findIndex((box) => box.frame.parent === frame);
  const next = current + (key === "ArrowLeft" ? -1 : 1);
  return boxes[next]?.depth === depth ? next : -1;
}

/**
 * @param {FrameBox} box
 * @param {Frame} root
 * @param {Frame} zoomed
 * @param {boolean} matched
 */
function frameElement({ frame, x, width, depth, above }, root, zoomed, matched) {
  const name = frameName(frame);
  const selected = routineOfRegion[frame.region]?.id === state.routine;
  const share = formatPercent(frame.time / root.time);
  const label = clip(7 * name.length < width - 12 ? name : shortName(name), width - 12);
  const roomForTime = width - 7 * label.length > 80;
  return svg(
    "g",
    {
      ...actionable(`frame ${frame.path}`, () => zoomTo(frame)),
      tabindex: frame === zoomed ? 0 : -1,
      role: "button",
      class: `frame ${frameKind(frame)} shade${frame.region % 3}${above || !matched ? " faded" : ""}`,
      transform: `translate(${x} ${depth * FRAME_HEIGHT})`,
      "aria-label": name,
      "aria-current": selected,
      "data-tip":
        `${name}\n${formatTime(frame.time)}, ${share} of all\n${formatTime(frame.own)} exclusive\n${explanationOf(data.regions[frame.region])}`.trimEnd(),
    },
    svg("rect", { width: width - 1, height: FRAME_HEIGHT - 2, rx: 3 }),
    label && svg("text", { x: 6, y: 16 }, label),
    roomForTime &&
      svg("text", { class: "end figure", x: width - 8, y: 16 }, formatTime(frame.time)),
  );
}

/**
 * @param {number} time of the full width
 * @param {number} width
 * @param {number} top
 */
function flameAxis(time, width, top) {
  const { title, factor } = scaledUnit("Time", "s", time);
  const axis = linearAxis(title, [0, time / factor], {
    steps: Math.min(10, Math.ceil(width / 80)),
  });
  const ticks = axis.ticks
    .map((tick) => ({ tick, x: ((tick * factor) / time) * width }))
    .filter(({ x }) => x < width - 20);
  return [
    svg("path", {
      class: "axis",
      d: `M0 ${top}H${width}${ticks.map(({ x }) => `M${x} ${top}v5`).join("")}`,
    }),
    ticks.map(({ tick, x }) =>
      svg("text", { class: x ? "tick middle" : "tick", x, y: top + 18 }, axis.label(tick)),
    ),
    axisTitle(title, width / 2, top + 38, false),
  ];
}

/**
 * @param {Frame} root
 * @param {Frame} zoomed
 * @param {(text: string) => boolean} matches
 * @param {number} width
 */
function flameGraph(root, zoomed, matches, width) {
  const boxes = layOutFrames(zoomed, width);
  const elements = boxes.map((box) =>
    frameElement(box, root, zoomed, matches(frameName(box.frame))),
  );
  const bottom = (extent(boxes.map(({ depth }) => depth))[1] + 1) * FRAME_HEIGHT + 8.5;
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    const current = elements.findIndex((element) => element === event.target);
    if (event.key === "Escape") zoomTo(root);
    if (current < 0 || !event.key.startsWith("Arrow")) return;
    event.preventDefault();
    elements[neighbourFrame(boxes, current, event.key)]?.focus();
  };
  const kinds = new Set(boxes.map(({ frame }) => String(frameKind(frame))));
  const riddles = new Set(
    boxes
      .map(({ frame }) => data.regions[frame.region])
      .filter((region) => ["callers", "untimed", "cut"].includes(region?.placeholder)),
  );
  return [
    svg(
      "svg",
      {
        width,
        height: bottom + 44,
        class: "flame",
        role: "group",
        "aria-label": "Flame graph",
        keydown,
      },
      elements,
      flameAxis(zoomed.time, width, bottom),
    ),
    kinds.size > 2 && colorKey(Object.entries(FRAME_KINDS).filter(([kind]) => kinds.has(kind))),
    [...riddles].map((region) =>
      hint(html("strong", {}, routineName(region.name)), ": ", explanationOf(region)),
    ),
  ];
}

/** @type {View} */
export const flameView = {
  id: "flame",
  title: "Flame graph",
  available: data.stacks.length > 1,
  render(width) {
    const [matches, box] = searchBox("Highlight", routines[state.routine]?.name);
    const { root, frames, complete } = buildFrames(
      state.over === "place" ? state.place : undefined,
    );
    const wanted = frames[Number(state.settings.zoom)];
    const whole = isParallel ? `summed over the ${placeNoun}s` : "mean of the runs";
    const over = state.over === "place" ? placeName(state.place) : whole;
    const isFlat = root.children.every(({ children }) => !children.length);
    return [
      toolbar(placeSwitch(false)),
      card(
        ["Call stacks", data.places.length > 1 && html("small", {}, over), box],
        root.time > 0 && complete && flameGraph(root, wanted?.time ? wanted : root, matches, width),
        !complete && hint(`The page had no room for the stacks of each ${placeNoun}.`),
        complete &&
          hint(
            isFlat
              ? "The inputs hold no nesting. A profile has it with TAU_CALLPATH=1."
              : "Click a frame to zoom in, and one above it to zoom out.",
          ),
      ),
    ];
  },
};

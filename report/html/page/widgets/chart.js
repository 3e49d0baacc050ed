// Scales and axes.
import { range } from "../model/data.js";
import { svg } from "./dom.js";
import { formatNumber } from "./format.js";

/**
 * @typedef {object} Axis
 * @property {string} title with the unit
 * @property {number} low
 * @property {number} high
 * @property {number[]} ticks
 * @property {(value: number) => number} share of the axis's length
 * @property {(value: number) => string} label
 */

/**
 * An axis from round number to round number.
 * @param {string} title
 * @param {[number, number]} extent
 * @param {{steps?: number, whole?: boolean}} options
 * @returns {Axis}
 */
export function linearAxis(title, [lowest, highest], { steps = 6, whole = false } = {}) {
  const span = highest - lowest || Math.abs(highest) || 1;
  const decade = 10 ** Math.floor(Math.log10(span / steps));
  const round = decade * ([1, 2, 5].find((factor) => span / (factor * decade) <= steps) ?? 10);
  const step = whole ? Math.max(1, round) : round;
  const first = Math.floor(lowest / step + 1e-9);
  const count = Math.max(1, Math.ceil(highest / step - 1e-9) - first);
  const ticks = range(count + 1).map((i) => (first + i) * step);
  const [low, high] = [ticks[0], ticks[count]];
  const apart = new Set(ticks.map(formatNumber)).size === ticks.length;
  const label = apart
    ? formatNumber
    : (/** @type {number} */ value) => String(Number(value.toPrecision(9)));
  return { title, low, high, ticks, label, share: (value) => (value - low) / (high - low) };
}

/**
 * @param {string} title
 * @param {[number, number]} extent
 * @returns {Axis}
 */
export function logarithmicAxis(title, [lowest, highest]) {
  const first = Math.floor(Math.log10(lowest));
  const count = Math.max(1, Math.ceil(Math.log10(highest)) - first);
  const ticks = range(count + 1).map((i) => 10 ** (first + i));
  const share = (/** @type {number} */ value) => (Math.log10(value) - first) / count;
  return { title, low: ticks[0], high: ticks[count], ticks, label: formatNumber, share };
}

/**
 * An empty plot with its grid, and the positions of values in it.
 * @param {number} width
 * @param {number} height
 * @param {Axis} across
 * @param {Axis} up
 */
export function plot(width, height, across, up) {
  const tickWidth = 7 * Math.max(...up.ticks.map((tick) => up.label(tick).length));
  const [left, right, top, bottom] = [32 + tickWidth, width - 20, 10, height - 44];
  const x = (/** @type {number} */ value) => left + across.share(value) * (right - left);
  const y = (/** @type {number} */ value) => bottom - up.share(value) * (bottom - top);
  const tickRoom = 8 + 7 * Math.max(...across.ticks.map((tick) => across.label(tick).length));
  const labelStep = Math.max(1, Math.ceil((tickRoom * (across.ticks.length - 1)) / (right - left)));
  const figure = svg(
    "svg",
    {
      width,
      height,
      class: "plot",
      role: "group",
      "aria-label": `${up.title} over ${across.title}`,
    },
    across.ticks.map((tick, i) => [
      svg("path", { class: "grid", d: `M${Math.round(x(tick)) + 0.5} ${top}V${bottom + 4}` }),
      i % labelStep === 0 &&
        svg("text", { class: "tick middle", x: x(tick), y: bottom + 18 }, across.label(tick)),
    ]),
    up.ticks.map((tick) => [
      svg("path", { class: "grid", d: `M${left - 4} ${Math.round(y(tick)) + 0.5}H${right}` }),
      svg("text", { class: "tick end", x: left - 8, y: y(tick) + 4 }, up.label(tick)),
    ]),
    svg("path", { class: "axis", d: `M${left + 0.5} ${top}V${bottom + 0.5}H${right}` }),
    axisTitle(across.title, (left + right) / 2, height - 6, false),
    axisTitle(up.title, 13, (top + bottom) / 2, true),
  );
  return { figure, x, y, left, right, top, bottom };
}

/**
 * @param {string} title
 * @param {number} x
 * @param {number} y
 * @param {boolean} upright
 */
export const axisTitle = (title, x, y, upright) =>
  svg(
    "text",
    { class: "axis-title middle", transform: `translate(${x} ${y}) rotate(${upright ? -90 : 0})` },
    title,
  );

/**
 * An axis title whose unit suits the values, and what to divide them by: short times go in ms.
 * @param {string} name
 * @param {string} unit
 * @param {number} largest
 */
export function scaledUnit(name, unit, largest) {
  const steps = unit === "s" && largest > 0 ? Math.ceil(-Math.log10(largest) / 3) : 0;
  const prefix = Math.max(0, Math.min(3, steps));
  const title = unit ? `${name} [${["", "m", "µ", "n"][prefix]}${unit}]` : name;
  return { title, factor: 1000 ** -prefix };
}

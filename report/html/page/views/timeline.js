// Each metric or event over the time of the run, with a line for each place.
import { data, extent, groupBy, range } from "../model/data.js";
import { FIRST_EVENT, columnName, eventColumns, metricColumns } from "../model/entries.js";
import { placeName } from "../model/places.js";
import { seriesValue } from "../model/series.js";
import { linearAxis, plot, scaledUnit } from "../widgets/chart.js";
import { setting, toolbar } from "../widgets/controls.js";
import { card, colorKey, hint, sideBySide, svg } from "../widgets/dom.js";
import { capitalize, formatList, formatTime, plural, quantityOf } from "../widgets/format.js";
import { showTip } from "../widgets/tooltip.js";

/** @typedef {{place: number, ends: number[], series: SeriesNumber[]}} Track one place's lines */
/** @typedef {{place: number, ends: number[], values: number[]}} Line */

const LINES_AT_ONCE = 8; // as many as style.css has colours

/**
 * A value that was not measured leaves a gap. Each piece starts with a dot, in case it is one point.
 * @param {Line} line
 * @param {(time: number) => number} x
 * @param {(value: number) => number} y
 */
const linePath = ({ ends, values }, x, y) =>
  values
    .map((value, i) => {
      const point = `${x(ends[i]).toFixed(1)} ${y(value).toFixed(1)}`;
      return isNaN(value) ? "" : isFinite(values[i - 1]) ? `L${point}` : `M${point}h0`;
    })
    .join("");

/**
 * @param {number[]} ends
 * @param {(end: number) => number} distanceOf
 */
const nearestPoint = (ends, distanceOf) =>
  ends.reduce((best, end, i) => (distanceOf(end) < distanceOf(ends[best]) ? i : best), 0);

/**
 * Shows the values at the time that the pointer or the arrow keys are at.
 * @param {ReturnType<typeof plot>} chart
 * @param {Line[]} lines
 * @param {(value: number) => string} format
 */
function addCrosshair({ figure, x, top, bottom }, lines, format) {
  const { ends } = lines.reduce((a, b) => (b.ends.length > a.ends.length ? b : a));
  const crosshair = figure.appendChild(svg("path", { class: "cursor" }));
  let current = -1;
  const moveTo = (/** @type {number} */ point) => {
    current = Math.max(0, Math.min(ends.length - 1, point));
    const time = ends[current];
    const frame = figure.getBoundingClientRect();
    const readings = lines.map(
      (line) =>
        `${placeName(line.place)}: ${format(line.values[nearestPoint(line.ends, (end) => Math.abs(end - time))])}`,
    );
    crosshair.setAttribute("d", `M${x(time)} ${top}V${bottom}`);
    showTip([formatTime(time), ...readings].join("\n"), frame.left + x(time), frame.top + top);
  };
  figure.setAttribute("tabindex", "0");
  figure.addEventListener("pointermove", ({ clientX }) => {
    const offset = clientX - figure.getBoundingClientRect().left;
    moveTo(nearestPoint(ends, (end) => Math.abs(x(end) - offset)));
  });
  figure.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight")
      moveTo(current + (key === "ArrowLeft" ? -1 : 1));
  });
}

/**
 * @param {string} label
 * @param {Line[]} lines
 * @param {number} width
 */
function timelineCard(label, lines, width) {
  const { name, unit, format } = quantityOf(label);
  const [lowest, highest] = extent(lines.flatMap(({ values }) => values));
  const { title, factor } = scaledUnit(name, unit, highest);
  const across = linearAxis("Time [s]", [0, extent(lines.flatMap(({ ends }) => ends))[1]], {
    steps: 8,
  });
  const upTitle = title.length > 26 && unit ? title.slice(name.length + 2, -1) : title;
  const chart = plot(
    width,
    230,
    across,
    linearAxis(upTitle, [Math.min(0, lowest) / factor, highest / factor], { steps: 5 }),
  );
  chart.figure.append(
    ...lines.map((line, i) =>
      svg("path", {
        class: `curve series${i}`,
        d: linePath(line, chart.x, (value) => chart.y(value / factor)),
      }),
    ),
  );
  chart.figure.setAttribute("data-key", `timeline ${label}`);
  addCrosshair(chart, lines, format);
  return card(name, chart.figure);
}

/**
 * @param {Curve[]} curves
 * @returns {[Track[], Content]} those to draw, and the menu that chooses them
 */
function chooseTracks(curves) {
  const tracks = curves.flatMap(({ firstPlace, ends, lines }) =>
    lines.map((series, i) => ({ place: firstPlace + i, ends, series })),
  );
  const pages = range(Math.ceil(tracks.length / LINES_AT_ONCE)).map((page) =>
    tracks.slice(page * LINES_AT_ONCE, (page + 1) * LINES_AT_ONCE),
  );
  const [page, pageMenu] = setting(
    "Lines",
    pages.map((some, i) => [String(i), `From ${placeName(some[0].place)}`]),
  );
  return [pages[Number(page)], pageMenu];
}

/** @type {View} */
export const timelineView = {
  id: "timeline",
  title: "Timeline",
  available: data.curves.length > 0,
  render(width) {
    const curvesOfGroup = groupBy(data.curves, ({ group }) => String(group));
    const [chosen, groupMenu] = setting(
      "Group",
      [...curvesOfGroup.keys()].map((key) => [key, data.groups[Number(key)].name]),
    );
    const [group, curves] = [Number(chosen), curvesOfGroup.get(chosen) ?? []];
    const [kind, kindMenu] = setting(
      "Show",
      (metricColumns(group).length ? ["metrics", "events"] : ["events"]).map((word) => [
        word,
        capitalize(word),
      ]),
    );
    const [tracks, trackMenu] = chooseTracks(curves);
    // In a timeline the runtime is only the length of the interval.
    const metrics = metricColumns(group).filter(
      (column) => columnName(group, column) !== "Runtime (RDTSC) [s]",
    );
    const charts = (kind === "metrics" ? metrics : eventColumns(group)).map((column) => {
      const lines = tracks.map(({ place, ends, series }) => ({
        place,
        ends,
        values: ends.map((_, i) => seriesValue(series[column - FIRST_EVENT], i)),
      }));
      return {
        label: columnName(group, column) + (kind === "events" ? " [1/s]" : ""),
        lines,
        measured: lines.some(({ values }) => values.some(isFinite)),
      };
    });
    const drawn = charts.filter(({ measured }) => measured);
    const half = (/** @type {number} */ side) => (/** @type {number} */ room) =>
      drawn
        .filter((_, i) => i % 2 === side)
        .map(({ label, lines }) => timelineCard(label, lines, room));
    const missing = charts
      .filter(({ measured }) => !measured)
      .map(({ label }) => quantityOf(label).name);
    const thinning = extent(curves.map(({ intervalsPerPoint }) => intervalsPerPoint))[1];
    return [
      toolbar(
        groupMenu,
        kindMenu,
        trackMenu,
        colorKey(tracks.map(({ place }, i) => [`series${i}`, placeName(place)])),
      ),
      drawn.length > 1 ? sideBySide(width, 0.5, half(0), half(1)) : half(0)(width),
      missing.length > 0 && hint(`Not measured here: ${formatList(missing, ", ", 12)}.`),
      thinning > 1 && hint(`Each point joins up to ${thinning} intervals.`),
      data.omittedCurves > 0 &&
        hint(`The page had no room for ${plural(data.omittedCurves, "more timeline")}.`),
    ];
  },
};

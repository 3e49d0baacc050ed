// How one region's values spread over the ranks and threads: a heat map and a histogram.
import { data, extent, range } from "../model/data.js";
import { summary, valuesByPlace } from "../model/entries.js";
import {
  listedPlaces,
  orderedPlaces,
  placeDescription,
  placeName,
  placeNoun,
  placeNumber,
  placesOfRank,
  thinningNote,
} from "../model/places.js";
import { regionName } from "../model/routines.js";
import { state, update } from "../model/state.js";
import { linearAxis, plot, scaledUnit } from "./chart.js";
import { selectedHeading, selectedQuantity } from "./controls.js";
import { card, hint, html, svg } from "./dom.js";
import { capitalize, formatList, plural } from "./format.js";
import { heatExtent, heatLegend, heatMap, heatOf } from "./heat.js";
import { fittedName } from "./name.js";

/**
 * A row for each rank if they are few and have as many threads each; else rows of a round length.
 * @param {number} width
 */
function placeGrid(width) {
  const count = orderedPlaces.length;
  const threads = count / data.ranks.length;
  const regular =
    threads > 1 && [...placesOfRank.values()].every(({ length }) => length === threads);
  const byRank = regular && data.ranks.length > 1 && data.ranks.length <= 16 && threads <= 64;
  const across = byRank
    ? threads
    : count <= 16
      ? count
      : 2 ** Math.ceil(Math.log2(Math.sqrt(count)));
  const down = Math.ceil(count / across);
  const rowLabel = (/** @type {number} */ row) =>
    placeName(orderedPlaces[row * across]).replace(byRank ? /, [^,]*$/ : /$/, "");
  const margin = down > 1 ? 14 + 7 * rowLabel(down - 1).length : 0;
  const size = Math.max(1, Math.min(220, Math.floor((width - margin - 16) / across)));
  return {
    margin,
    rows: {
      count: down,
      size: Math.max(1, Math.min(size, 34, Math.floor(220 / down))),
      label: rowLabel,
    },
    columns: {
      count: across,
      size,
      title:
        down > 1 && !byRank
          ? `${capitalize(placeNoun)}s after the row's first`
          : capitalize(placeNoun),
      label: (/** @type {number} */ column) =>
        down > 1 && !byRank
          ? `+${column}`
          : byRank
            ? String(column)
            : placeNumber(orderedPlaces[column]),
    },
  };
}

/**
 * @param {number[]} values in the order of `orderedPlaces`
 * @param {number} width
 */
function placesHeatMap(values, width) {
  const { format, bare } = selectedQuantity();
  return [
    heatMap({
      key: "Heat map of the selected region",
      ...placeGrid(width),
      values,
      scale: heatExtent(values),
      format: bare,
      describe: (cell) => `${format(values[cell])}\n${placeDescription(orderedPlaces[cell])}`,
      activate: (cell) => update({ over: "place", place: orderedPlaces[cell] }),
    }),
    heatLegend(selectedHeading(), heatExtent(values), format),
  ];
}

/**
 * @param {number[]} values in the order of `orderedPlaces`
 * @param {number} width
 */
function histogram(values, width) {
  const { name, unit, format } = selectedQuantity();
  const [lowest, highest] = heatExtent(values);
  const padding = lowest < highest ? 0 : Math.abs(highest) / 10;
  const scaled = scaledUnit(name, unit, Math.max(highest, -lowest));
  const across = linearAxis(
    scaled.title,
    [(lowest - padding) / scaled.factor, (highest + padding) / scaled.factor],
    {
      steps: 5,
    },
  );
  const binCount = (across.ticks.length - 1) * (values.length > 64 ? 10 : 4);
  const bins = range(binCount).map(() => /** @type {number[]} */ ([]));
  values.forEach((value, i) => {
    const bin = Math.floor(across.share(value / scaled.factor) * binCount + 1e-9);
    bins[Math.min(binCount - 1, Math.max(0, bin))]?.push(orderedPlaces[i]);
  });
  const tallest = extent(bins.map(({ length }) => length))[1];
  const up = linearAxis(`${capitalize(placeNoun)}s`, [0, tallest], { steps: 4, whole: true });
  const { figure, x, y, bottom } = plot(width, 180, across, up);
  const edge = (/** @type {number} */ bin) =>
    across.low + (bin / binCount) * (across.high - across.low);
  bins.forEach((places, bin) => {
    if (!places.length) return;
    const [from, to] = [edge(bin) * scaled.factor, edge(bin + 1) * scaled.factor];
    // Tall enough to see, since the lone outlier is what one looks for.
    const height = Math.max(3, bottom - y(places.length));
    const names = formatList(places.slice(0, 4).map(placeName), "; ", 4);
    figure.append(
      svg("rect", {
        class: "bin",
        x: x(edge(bin)) + 0.5,
        y: bottom - height,
        width: x(edge(bin + 1)) - x(edge(bin)) - 1,
        height,
        fill: heatOf(Math.min(highest, Math.max(lowest, (from + to) / 2)), [lowest, highest]).fill,
        "data-tip": `${plural(places.length, placeNoun)}\n${format(from)} to ${format(to)}\n${names}${places.length > 4 ? "; …" : ""}`,
      }),
    );
  });
  return figure;
}

/**
 * @param {Entry} entry
 * @param {number} width
 */
export function spreadCard(entry, width) {
  const byPlace = valuesByPlace(entry, state.scope, state.column);
  const values = orderedPlaces.map((place) => byPlace[place]);
  const title = [fittedName(regionName(entry.region)), html("small", {}, `across ${listedPlaces}`)];
  if (values.some(isFinite))
    return card(
      title,
      placesHeatMap(values, width),
      histogram(values, width),
      thinningNote && hint(thinningNote),
    );
  const { count, reason = "no value is known" } = summary(entry, state.scope, state.column);
  return card(
    title,
    hint(
      count
        ? "The page had no room for these values: export them as CSV."
        : `Not measured: ${reason}.`,
    ),
  );
}

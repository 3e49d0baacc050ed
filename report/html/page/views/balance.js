// The weightiest regions against all ranks or threads, in one heat map.
import { data, extent, groupBy, range, sumOf } from "../model/data.js";
import { TIME, entriesOfGroup, summary, valuesByPlace } from "../model/entries.js";
import { shortName } from "../model/names.js";
import {
  isParallel,
  isThinned,
  listedPlaces,
  orderedPlaces,
  placeDescription,
  placeName,
  placeNoun,
  placeNumber,
  rankOf,
  thinningNote,
} from "../model/places.js";
import { regionName } from "../model/routines.js";
import { selectRegion, state } from "../model/state.js";
import {
  metricMenu,
  scopeSwitch,
  selectedHeading,
  selectedQuantity,
  setting,
  toolbar,
} from "../widgets/controls.js";
import { card, hint, html } from "../widgets/dom.js";
import { capitalize } from "../widgets/format.js";
import { heatExtent, heatLegend, heatMap } from "../widgets/heat.js";

const BALANCE_ROWS = 24;
const BALANCE_COLUMNS = 256;

const placesOfRun = [...groupBy(orderedPlaces, (place) => rankOf(place).repeat)];

function balanceEntries() {
  const weight = (/** @type {Entry} */ entry) => summary(entry, state.scope, TIME).total || 0;
  return [...(entriesOfGroup.get(state.group) ?? [])]
    .sort((a, b) => weight(b) - weight(a))
    .filter(({ region }, i) => i < BALANCE_ROWS || region === state.region);
}

/**
 * The highest value of each block of places, so that no outlier is averaged away.
 * @param {Entry} entry
 * @param {number} block
 */
function blockPeaks(entry, block) {
  const byPlace = valuesByPlace(entry, state.scope, state.column);
  const meanOfRun = new Map(
    placesOfRun.map(([repeat, places]) => {
      const known = places.map((place) => byPlace[place]).filter(isFinite);
      const { mean } = summary(entry, state.scope, state.column);
      return [repeat, isThinned ? mean : sumOf(known) / known.length];
    }),
  );
  return range(Math.ceil(orderedPlaces.length / block)).map((column) => {
    let place = orderedPlaces[column * block];
    for (const other of orderedPlaces.slice(column * block, (column + 1) * block))
      if (byPlace[other] > byPlace[place] || isNaN(byPlace[place])) place = other;
    const ratio = byPlace[place] / (meanOfRun.get(rankOf(place).repeat) ?? NaN);
    return { region: entry.region, place, value: byPlace[place], ratio };
  });
}

/** @type {View} */
export const balanceView = {
  id: "balance",
  title: "Balance",
  available: data.entries.length > 0 && isParallel,
  render(width) {
    const [coloring, coloringMenu] = setting("Colour by", [
      ["value", "Value"],
      ["ratio", `Ratio to the region's mean${data.repeats > 1 && !isThinned ? " in its run" : ""}`],
    ]);
    const entries = balanceEntries();
    const block = 2 ** Math.max(0, Math.ceil(Math.log2(orderedPlaces.length / BALANCE_COLUMNS)));
    const cells = entries.flatMap((entry) => blockPeaks(entry, block));
    const values = cells.map(({ value, ratio }) => (coloring === "value" ? value : ratio));
    const count = cells.length / entries.length;
    const { format, bare } = selectedQuantity();
    const formatRatio = (/** @type {number} */ ratio) => `${ratio.toFixed(2)}×`;
    const names = entries.map(({ region }) => shortName(regionName(region)));
    const margin = Math.round(
      Math.min(Math.max(width / 4, 130), 20 + 7 * extent(names.map(({ length }) => length))[1]),
    );
    const map = heatMap({
      key: "Heat map of the regions",
      rows: {
        count: entries.length,
        size: entries.length > 12 ? 22 : 32,
        label: (row) => names[row],
      },
      columns: {
        count,
        size: Math.max(1, Math.min(120, Math.floor((4 * (width - margin - 16)) / count) / 4)),
        title: capitalize(placeName(orderedPlaces[0]).replace(/ \d+/g, "").replaceAll(", ", ".")),
        label: (column) => placeNumber(orderedPlaces[column * block]),
      },
      margin,
      values,
      scale: heatExtent(values),
      format: coloring === "value" ? bare : formatRatio,
      markedRow: entries.findIndex(({ region }) => region === state.region),
      describe: (cell) =>
        `${regionName(cells[cell].region)}\n${format(cells[cell].value)} on ${placeDescription(cells[cell].place)}`,
      activate: (cell) => selectRegion(cells[cell].region),
    });
    return [
      toolbar(metricMenu(), scopeSwitch(), coloringMenu),
      card(
        [
          `Regions across ${listedPlaces}`,
          block > 1 && html("small", {}, `a cell shows the highest of ${block} ${placeNoun}s`),
        ],
        values.some(isFinite)
          ? [
              map,
              heatLegend(
                selectedHeading(),
                heatExtent(values),
                coloring === "value" ? format : formatRatio,
              ),
            ]
          : hint("The page holds no values of this metric."),
        thinningNote && hint(thinningNote),
      ),
    ];
  },
};

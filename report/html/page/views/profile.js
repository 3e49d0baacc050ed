// The table of regions, and the selected one in detail.
import { data, sumOf } from "../model/data.js";
import {
  CALLS,
  TIME,
  UNTIMED_CALLS,
  columnName,
  entriesOfGroup,
  eventColumns,
  hasNesting,
  metricColumns,
  summary,
} from "../model/entries.js";
import { allPlaces, isParallel, placeNoun } from "../model/places.js";
import { regionName, routineOfRegion, sourcePosition } from "../model/routines.js";
import { valueAtPlace } from "../model/series.js";
import { selectRegion, selectedEntry, state, update } from "../model/state.js";
import {
  metricMenu,
  placeSwitch,
  scopeSwitch,
  searchBox,
  selectedQuantity,
  toolbar,
} from "../widgets/controls.js";
import { card, hint, html, sideBySide } from "../widgets/dom.js";
import {
  ABSENT,
  capitalize,
  formatCount,
  formatPercent,
  formatTime,
  quantityOf,
} from "../widgets/format.js";
import { explanationOf, fittedName } from "../widgets/name.js";
import { spreadCard } from "../widgets/spread.js";
import { nameCell, sortableTable } from "../widgets/table.js";

/** @typedef {import("../widgets/table.js").TableColumn<Entry>} ProfileColumn */

/**
 * The mean, the total or one place's value, as the reader chose.
 * @param {Entry} entry
 * @param {Scope} scope
 * @param {number} column
 */
function chosenValue(entry, scope, column) {
  const figures = summary(entry, scope, column);
  return state.over === "place"
    ? (valueAtPlace(entry, figures.values, state.place) ?? NaN)
    : figures[state.over];
}

/** @returns {ProfileColumn[]} the selected scope first */
function quantityColumns() {
  const { heading, bare } = selectedQuantity();
  const nested = hasNesting && state.column !== CALLS;
  /** @type {Scope[]} */
  const scopes = nested
    ? [state.scope, state.scope === "exclusive" ? "inclusive" : "exclusive"]
    : [state.scope];
  return scopes.map((scope, i) => ({
    title: nested ? capitalize(scope) : heading,
    value: (entry) => chosenValue(entry, scope, state.column),
    format: bare,
    bar: i === 0,
  }));
}

/** @returns {ProfileColumn[]} */
function profileColumns() {
  const calls = (/** @type {Entry} */ entry) => chosenValue(entry, "inclusive", CALLS);
  /** @type {(ProfileColumn | false)[]} */
  const columns = [
    {
      title: "Region",
      value: ({ region }) => regionName(region),
      cell: ({ region }) =>
        nameCell(
          regionName(region),
          sourcePosition(data.regions[region]),
          explanationOf(data.regions[region]),
        ),
    },
    ...quantityColumns(),
    state.column !== CALLS && { title: "Calls", value: calls, format: formatCount },
    state.column === TIME
      ? {
          title: "Per call",
          tip: "Inclusive time of one timed call",
          value: (entry) =>
            data.regions[entry.region].kind === "sample"
              ? NaN
              : chosenValue(entry, "inclusive", TIME) /
                (calls(entry) - chosenValue(entry, "inclusive", UNTIMED_CALLS)),
          format: formatTime,
        }
      : {
          title: "Time",
          value: (entry) => chosenValue(entry, state.scope, TIME),
          format: formatTime,
        },
    data.cost.share !== null &&
      state.column === TIME && {
        title: "Measuring",
        tip: `An estimate of what measuring its calls cost, over all ${placeNoun}s`,
        value: ({ region }) => data.cost.regions[region] / data.runsOfRegion[region] || NaN,
        format: formatTime,
      },
    isParallel &&
      state.over !== "place" && {
        title: "Max/mean",
        tip: `The highest ${placeNoun} of a run over the mean`,
        value(entry) {
          const { peak, mean, count } = summary(entry, state.scope, state.column);
          return count > entry.runs ? peak / mean : NaN;
        },
        format: (ratio) => (isFinite(ratio) ? ratio.toFixed(2) : ABSENT),
      },
  ];
  return columns.filter((column) => column !== false);
}

/** @param {number} region */
const searchedText = (region) =>
  `${regionName(region)} ${data.regions[region].file} ${data.regions[region].label}`;

function regionsCard() {
  const [matches, box] = searchBox("Search regions", selectedEntry() && searchedText(state.region));
  const rows = (entriesOfGroup.get(state.group) ?? []).filter((entry) => {
    const ran =
      state.over !== "place" || valueAtPlace(entry, entry.places, state.place) !== undefined;
    return ran && matches(searchedText(entry.region));
  });
  return card(
    [
      selectedQuantity().heading,
      data.places.length > 1 &&
        state.over === "mean" &&
        html("small", {}, `mean over the ${allPlaces} that ran the region`),
      box,
    ],
    sortableTable({
      key: "Profile",
      rows,
      columns: profileColumns(),
      sortedBy: 1,
      select: ({ region }) => selectRegion(region),
      isSelected: ({ region }) => region === state.region,
    }),
  );
}

/**
 * Every metric and event of one region.
 * @param {Entry} entry
 */
function quantitiesCard(entry) {
  const rows = [TIME, CALLS, ...metricColumns(entry.group), ...eventColumns(entry.group)].map(
    (column) => ({
      column,
      ...quantityOf(columnName(entry.group, column)),
      ...summary(entry, state.scope, column),
    }),
  );
  /** @typedef {(typeof rows)[number]} Row */
  const figure = (
    /** @type {string} */ title,
    /** @type {"total" | "mean" | "minimum" | "maximum"} */ key,
  ) => ({
    title,
    value: (/** @type {Row} */ row) => row[key],
    cell: (/** @type {Row} */ row) =>
      html("span", { "data-tip": isNaN(row[key]) && row.reason }, row.bare(row[key])),
  });
  const total = {
    ...figure("Total", "total"),
    tip: "Of one run. A metric's total follows from the summed counts and the longest time",
  };
  /** @type {import("../widgets/table.js").TableColumn<Row>[]} */
  const columns = [
    { title: "Metric", value: ({ heading }) => heading, cell: ({ heading }) => nameCell(heading) },
    ...(entry.count > 1
      ? [
          ...(isParallel ? [total] : []),
          figure("Mean", "mean"),
          figure("Lowest", "minimum"),
          figure("Highest", "maximum"),
        ]
      : [figure("Value", "total")]),
  ];
  if (sumOf(rows.map(({ coverage }) => coverage)) < rows.length)
    columns.push({
      title: "Coverage",
      value: ({ coverage, count }) => (count ? coverage : NaN),
      format: formatPercent,
    });
  return card(
    [fittedName(regionName(entry.region)), hasNesting && html("small", {}, state.scope)],
    explanationOf(data.regions[entry.region]) && hint(explanationOf(data.regions[entry.region])),
    sortableTable({
      key: "Metrics",
      rows,
      columns,
      select: ({ column }) => update({ column }),
      isSelected: ({ column }) => column === state.column,
    }),
  );
}

/** @type {View} */
export const profileView = {
  id: "profile",
  title: "Profile",
  available: data.entries.length > 0,
  render(width) {
    const entry = selectedEntry();
    const absent = routineOfRegion[state.region]
      ? `under ${data.groups[state.group].name}`
      : "in this run";
    // The metrics have more room under a short table than beside it.
    const metricsBelow =
      (entriesOfGroup.get(state.group)?.length ?? 0) <= 8 && entry && entry.count > 1;
    const table = () => [regionsCard(), metricsBelow && quantitiesCard(entry)];
    const details = (/** @type {number} */ room) =>
      entry
        ? [entry.count > 1 && spreadCard(entry, room), !metricsBelow && quantitiesCard(entry)]
        : card(null, hint(`The selected routine was not measured ${absent}.`));
    return [
      toolbar(metricMenu(), scopeSwitch(), placeSwitch(true)),
      sideBySide(width, entry?.count === 1 ? 0.56 : 0.62, table, details),
    ];
  },
};

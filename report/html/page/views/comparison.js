// The change in each region and metric from the old result to the new one.
import { data, extent } from "../model/data.js";
import { baseName, regionName } from "../model/routines.js";
import { selectRegion, state } from "../model/state.js";
import { searchBox, setting, toolbar } from "../widgets/controls.js";
import { card, hint, html, tiles } from "../widgets/dom.js";
import { ABSENT, formatCount, quantityOf } from "../widgets/format.js";
import { nameCell, sortableTable } from "../widgets/table.js";

/** @typedef {import("../widgets/table.js").TableColumn<Change>} ChangeColumn */

const { old: oldName = "", new: newName = "", changes: allChanges = [] } = data.comparison ?? {};

/** @param {Change} change */
const verdictKind = ({ verdict }) =>
  verdict === "worse" || verdict === "better" ? verdict : "neutral";

/** @param {Change} change */
const changedName = ({ region, line }) => (line ? `${region}:${line}` : region);

/**
 * Its region in the new result, or -1.
 * @param {Change} change
 */
const changedRegion = ({ region, file, line }) =>
  data.regions.findIndex(
    (other) =>
      other.name === region &&
      baseName(other.file) === baseName(file) &&
      (!line || other.line === line),
  );

/** A change too small for one decimal keeps a digit, so that it never reads as none.
 * @param {number} percent */
function formatChange(percent) {
  const size = Math.abs(percent);
  if (size < 1e-9) return "0%";
  return `${percent > 0 ? "+" : "−"}${size < 0.05 ? Number(size.toPrecision(1)) : size.toFixed(1)}%`;
}

/**
 * A bar from the middle, over a band for the noise.
 * @param {Change} change
 * @param {number} widest the change, in per cent, that fills one side
 */
function changeGauge(change, widest) {
  const { percent, noise } = change;

  const half = (/** @type {number} */ value) => 50 * Math.min(1, Math.abs(value) / widest);
  if (percent === null)
    return html(
      "div",
      { class: "gauge" },
      html("span", {}, ABSENT),
      html("span", { class: "swing" }),
    );
  return html(
    "div",
    { class: "gauge" },
    html("span", {}, formatChange(percent)),
    html(
      "span",
      { class: "swing" },
      noise !== null &&
        html("span", {
          class: "noise",
          style: `left:${50 - half(noise)}%;width:${2 * half(noise)}%`,
        }),
      html("span", {
        class: `shift ${verdictKind(change)}`,
        style: `left:${percent < 0 ? 50 - half(percent) : 50}%;width:${half(percent)}%`,
      }),
    ),
  );
}

/**
 * @param {Change[]} changes
 * @param {boolean} withMetric
 * @returns {ChangeColumn[]}
 */
function changeColumns(changes, withMetric) {
  const widest = Math.min(
    100,
    extent([1, ...changes.map(({ percent }) => Math.abs(percent ?? 0))])[1],
  );
  /** @type {(title: string, side: "old" | "new") => ChangeColumn} */
  const sideColumn = (title, side) => ({
    title,
    value: (change) => change[side] ?? NaN,
    cell: (change) => quantityOf(change.quantity).format(change[side] ?? NaN),
  });
  /** @type {(ChangeColumn | false)[]} */
  const columns = [
    {
      title: "Region",
      value: changedName,
      cell: (change) => nameCell(changedName(change), withMetric ? "" : change.group),
    },
    withMetric && {
      title: "Metric",
      value: ({ quantity }) => quantity,
      cell: ({ quantity, group }) => [quantityOf(quantity).name, " ", html("small", {}, group)],
    },
    sideColumn("Old", "old"),
    sideColumn("New", "new"),
    {
      title: "Change",
      gauged: true,
      value: ({ percent }) => percent ?? NaN,
      cell: (change) => changeGauge(change, widest),
    },
    {
      title: "Noise",
      tip: "Half of the 95% confidence interval",
      value: ({ noise }) => noise ?? NaN,
      format: (noise) => (isNaN(noise) ? ABSENT : `± ${noise.toFixed(1)}%`),
    },
    {
      title: "Verdict",
      value: ({ verdict }) => verdict,
      cell: (change) => html("span", { class: `verdict ${verdictKind(change)}` }, change.verdict),
    },
  ];
  return columns.filter((column) => column !== false);
}

/** @type {View} */
export const comparisonView = {
  id: "comparison",
  title: "Comparison",
  available: allChanges.length > 0,
  render() {
    const quantities = [...new Set(allChanges.map(({ quantity }) => quantity))];
    const [chosen, quantityMenu] = setting(
      "Metric",
      [...quantities, ""].map((name) => [name, name || "All"]),
      data.comparison?.metric,
    );
    const sizes = [...new Set(allChanges.map(({ size }) => size))].reverse();
    const [chosenSize, sizeMenu] = setting(
      "Runs with",
      sizes.map((size) => [size, size]),
    );
    const changes = allChanges.filter(
      ({ quantity, size }) => size === chosenSize && (!chosen || quantity === chosen),
    );
    const count = (/** @type {string} */ verdict) =>
      formatCount(changes.filter((change) => change.verdict === verdict).length);
    const noiseKnown = changes.some(({ noise }) => noise !== null);
    const selectedName = state.region < 0 ? "" : regionName(state.region);
    const [matches, box] = searchBox("Search regions", data.regions[state.region]?.name);
    return [
      toolbar(quantityMenu, sizeMenu),
      tiles([
        { label: "Worse", value: count("worse"), kind: "worse" },
        { label: "Better", value: count("better"), kind: "better" },
        { label: "Within the noise", value: noiseKnown ? count("within the noise") : ABSENT },
        { label: "Compared", value: formatCount(changes.length) },
      ]),
      card(
        [`${oldName} → ${newName}`, html("small", {}, chosenSize), box],
        sortableTable({
          key: chosen ? "Changes" : "All changes",
          rows: changes.filter(({ region }) => matches(region)),
          columns: changeColumns(changes, !chosen),
          select: (change) => changedRegion(change) >= 0 && selectRegion(changedRegion(change)),
          isSelected: (change) => changedName(change) === selectedName,
        }),
        hint(
          noiseKnown
            ? "The grey band is the noise: the change that the spread of the repeated runs explains."
            : "The noise is unknown: repeat the runs with likwid-perfctr -r N.",
          ` The other tabs show the new result${sizes[0] && ` with ${sizes[0]}`}.`,
        ),
      ),
    ];
  },
};

// The overview's cards for groups that were sampled, and for the placement of pages.
import { data } from "../model/data.js";
import { card, hint, html } from "../widgets/dom.js";
import { formatNumber, formatPercent } from "../widgets/format.js";
import { fittedName } from "../widgets/name.js";
import { nameCell, sortableTable } from "../widgets/table.js";

/** @param {{routine: string, file: string, line: number}} code */
const describeCode = ({ routine, file, line }) =>
  file && line
    ? `${fittedName(routine)} at ${file.slice(file.lastIndexOf("/") + 1)}:${line}`
    : routine;

/**
 * @param {string} title
 * @param {(row: EstimatedRow) => Estimate} pick
 */
function estimateColumn(title, pick) {
  return {
    title,
    value: (/** @type {EstimatedRow} */ row) => pick(row)?.estimate ?? NaN,
    cell: (/** @type {EstimatedRow} */ row) => {
      const figure = pick(row);
      if (!figure) return "–";
      const error = Math.ceil((100 * figure.error) / Math.abs(figure.estimate));
      return `${formatNumber(figure.estimate)} ± ${error}%`;
    },
  };
}

/** @param {SampledGroup} sampled */
function estimatesCard({ group, absent, total, functions, loops }) {
  const rows = [
    ...functions,
    ...loops.map((loop) => ({ ...loop, routine: `Loop in ${describeCode(loop)}` })),
  ];
  const kind = Object.keys(total?.metrics ?? {}).length ? "metrics" : "events";
  return card(
    [group, html("small", {}, "estimates from samples; rates are for one thread")],
    rows.length
      ? sortableTable({
          key: `Estimates of ${group}`,
          rows,
          columns: [
            {
              title: "Function or loop",
              value: ({ routine }) => routine,
              cell: ({ routine }) => nameCell(routine),
            },
            estimateColumn("Sampled time [s]", ({ seconds }) => seconds),
            ...Object.keys(rows[0][kind]).map((name) =>
              estimateColumn(name, (row) => row[kind][name]),
            ),
          ],
        })
      : hint("No function has enough samples."),
    Object.entries(absent).map(([event, reason]) => hint(`${event} is absent: ${reason}.`)),
  );
}

export const estimatesCards = () => data.sampled_groups.filter(Boolean).map(estimatesCard);

/** @param {(number | null)[]} shares */
const listShares = (shares) =>
  shares
    .map((share, node) => share && share > 0.005 && `${node}: ${formatPercent(share)}`)
    .filter(Boolean)
    .join(", ");

export function placementCard() {
  return (
    data.placement.length > 0 &&
    card(
      "Page placement",
      sortableTable({
        key: "Page placement",
        rows: data.placement,
        columns: [
          { title: "Mapping", value: ({ address, name }) => `${address} ${name}`.trim() },
          { title: "Rank", value: ({ rank }) => rank },
          { title: "MBytes", value: ({ bytes }) => Math.round(bytes / 1e6) },
          { title: "Pages by node", value: (mapping) => listShares(mapping.page_shares) },
          { title: "CPU time by node", value: (mapping) => listShares(mapping.time_shares) },
          { title: "Mismatch", value: ({ mismatch }) => mismatch ?? NaN, format: formatPercent },
          {
            title: "First touched in",
            value: (mapping) => (mapping.first_touch ? describeCode(mapping.first_touch) : "–"),
          },
        ],
      }),
      data.placement.some(({ misplaced }) => misplaced) &&
        hint(
          "Pages are not on the nodes where the threads ran. If the threads share them, pin the " +
            "threads, and let each initialise the part that it works on.",
        ),
    )
  );
}

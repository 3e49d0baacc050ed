// Who waited for whom in MPI, where, and what the late rank was doing.
import { data } from "../model/data.js";
import { card, hint, html } from "../widgets/dom.js";
import { ABSENT, formatCount, formatTime, plural } from "../widgets/format.js";
import { nameCell, sortableTable } from "../widgets/table.js";

/** @typedef {import("../widgets/table.js").TableColumn<WaitAmount>} WaitColumn */

/** @type {WaitColumn[]} */
const waitColumns = [
  {
    title: "Waiting",
    value: ({ waited }) => waited ?? NaN,
    format: formatTime,
    tip: "Summed over the ranks",
  },
  {
    title: "Basis",
    value: ({ waited, basis, error }) =>
      waited === null ? ABSENT : basis === "measured" ? basis : `${basis}, ±${formatTime(error)}`,
    tip: "A wait for a rank of another host, or for one that is not measured, is an estimate",
  },
];

/**
 * @param {string} title
 * @param {number} shown
 * @param {number} count
 */
const waitsTitle = (title, shown, count) => [
  title,
  shown < count && html("small", {}, `the first ${formatCount(shown)} of ${formatCount(count)}`),
];

/** @param {Waits} waits */
const waitCausesCard = ({ causes, causeCount }) =>
  card(
    waitsTitle("Who waited for whom", causes.length, causeCount),
    sortableTable({
      key: "Causes of waits",
      rows: causes,
      columns: [
        { title: "Waited in", value: ({ site }) => site },
        { title: "Ranks", value: ({ ranks }) => ranks },
        ...waitColumns,
        { title: "Cause", value: ({ kind }) => kind },
        {
          title: "Late rank",
          value: ({ lateRank }) => (lateRank < 0 ? NaN : lateRank),
          format: (rank) => (isNaN(rank) ? ABSENT : String(rank)),
        },
        { title: "Came to", value: ({ lateSite }) => lateSite || ABSENT },
        {
          title: "Had been",
          value: ({ activity }) => activity || ABSENT,
          tip: "What the late rank was doing while the others waited",
        },
      ],
    }),
  );

/** @param {Waits} waits */
const waitSitesCard = ({ sites, siteCount }) =>
  card(
    waitsTitle("By call site", sites.length, siteCount),
    sortableTable({
      key: "Sites of waits",
      rows: sites,
      columns: [
        {
          title: "Call site",
          value: ({ site }) => site,
          cell: ({ site, routine }) => nameCell(site, routine),
        },
        { title: "Calls", value: ({ calls }) => calls, format: formatCount },
        { title: "Time", value: ({ time }) => time, format: formatTime },
        ...waitColumns,
        {
          title: "Not told",
          value: ({ untold }) => untold,
          format: formatTime,
          tip: "Waiting or transfer, but nothing tells which",
        },
      ],
    }),
  );

/** @type {View} */
export const waitsView = {
  id: "waits",
  title: "Waits",
  available: Boolean(data.waits),
  render: () =>
    data.waits && [
      data.waits.damagedRanks > 0 &&
        hint(`The waits of ${plural(data.waits.damagedRanks, "rank")} are damaged, and left out.`),
      data.repeats > 1 && hint("These are the waits of the first run."),
      data.waits.causes.length > 0 && waitCausesCard(data.waits),
      waitSitesCard(data.waits),
    ],
};

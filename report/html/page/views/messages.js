// The MPI communication matrix.
import { data, extent, sumOf } from "../model/data.js";
import { seriesValue } from "../model/series.js";
import { setting, toolbar } from "../widgets/controls.js";
import { card, factList, html, sideBySide } from "../widgets/dom.js";
import { formatBytes, formatCount, plural } from "../widgets/format.js";
import { heatLegend, heatMap } from "../widgets/heat.js";
import { sortableTable } from "../widgets/table.js";

const {
  ranks: peerCount = 0,
  block: peerBlock = 1,
  bytes: byteSeries = -1,
  messages: messageSeries = -1,
} = data.traffic ?? {};
const matrixSide = Math.ceil(peerCount / peerBlock);

/** @param {number} block */
function blockName(block) {
  const [first, last] = [block * peerBlock, Math.min(peerCount, (block + 1) * peerBlock) - 1];
  return first === last ? `rank ${first}` : `ranks ${first}–${last}`;
}

/** @param {number} cell */
const pairAt = (cell) => ({
  cell,
  from: Math.floor(cell / matrixSide),
  to: cell % matrixSide,
  messages: seriesValue(messageSeries, cell),
  bytes: seriesValue(byteSeries, cell),
});

/** @typedef {ReturnType<typeof pairAt>} Pair */

/**
 * @param {Pair[]} pairs
 * @param {"bytes" | "messages"} quantity
 * @param {boolean} logarithmic
 * @param {number} width
 */
function matrixCard(pairs, quantity, logarithmic, width) {
  const values = new Float64Array(matrixSide ** 2).fill(NaN);
  for (const pair of pairs)
    values[pair.cell] = logarithmic ? Math.log(Math.max(1, pair[quantity])) : pair[quantity];
  const formatAmount = quantity === "bytes" ? formatBytes : formatCount;
  const format = (/** @type {number} */ value) =>
    formatAmount(logarithmic ? Math.round(Math.exp(value)) : value);
  const scale = extent(pairs.map(({ cell }) => values[cell]));
  const margin = 36 + 7 * String(peerCount).length;
  const size = Math.max(
    1,
    Math.min(96, Math.floor(Math.min(width - margin - 16, 528) / matrixSide)),
  );
  const axis = {
    count: matrixSide,
    size,
    label: (/** @type {number} */ block) => String(block * peerBlock),
  };
  return card(
    [
      "Point-to-point messages",
      peerBlock > 1 &&
        html("small", {}, `a cell sums ${peerBlock} senders and ${peerBlock} receivers`),
    ],
    heatMap({
      key: "Communication matrix",
      rows: { ...axis, title: "Sending rank" },
      columns: { ...axis, title: "Receiving rank" },
      margin,
      values,
      scale,
      format,
      describe(cell) {
        const { from, to, messages, bytes } = pairAt(cell);
        return `${blockName(from)} → ${blockName(to)}\n${formatBytes(bytes)} in ${plural(messages, "message")}`;
      },
    }),
    heatLegend(quantity === "bytes" ? "Volume" : "Messages", scale, format),
  );
}

/** @param {Pair[]} pairs */
function pairCards(pairs) {
  const bytes = sumOf(pairs.map((pair) => pair.bytes));
  const messages = sumOf(pairs.map((pair) => pair.messages));
  const heaviest = [...pairs].sort((a, b) => b.bytes - a.bytes).slice(0, 12);
  return [
    card(
      data.repeats > 1 ? "In all, for one run" : "In all",
      factList([
        ["Volume", formatBytes(bytes)],
        ["Messages", formatCount(messages)],
        ["Mean size", formatBytes(bytes / messages)],
      ]),
    ),
    card(
      "Heaviest pairs",
      sortableTable({
        key: "Pairs",
        rows: heaviest,
        sortedBy: 1,
        columns: [
          { title: "Pair", value: ({ from, to }) => `${blockName(from)} → ${blockName(to)}` },
          { title: "Volume", value: (pair) => pair.bytes, format: formatBytes, bar: true },
          { title: "Messages", value: (pair) => pair.messages, format: formatCount },
        ],
      }),
    ),
  ];
}

/** @type {View} */
export const messagesView = {
  id: "messages",
  title: "Messages",
  available: matrixSide > 0,
  render(width) {
    const [quantity, quantityMenu] = setting("Show", [
      ["bytes", "Volume"],
      ["messages", "Messages"],
    ]);
    const [scale, scaleMenu] = setting("Scale", [
      ["linear", "Linear"],
      ["logarithmic", "Logarithmic"],
    ]);
    /** @type {Pair[]} */
    const pairs = [];
    for (let cell = 0; cell < matrixSide ** 2; cell++)
      if (seriesValue(messageSeries, cell) > 0) pairs.push(pairAt(cell));
    return [
      toolbar(quantityMenu, scaleMenu),
      sideBySide(
        width,
        0.55,
        (room) =>
          matrixCard(pairs, quantity === "bytes" ? "bytes" : "messages", scale !== "linear", room),
        () => pairCards(pairs),
      ),
    ];
  },
};

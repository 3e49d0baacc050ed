// The hot loops in the Source view: as a table, and as a remark on each one's first line.
import { data } from "../model/data.js";
import { shortName } from "../model/names.js";
import { baseName } from "../model/routines.js";
import { selectCode, state } from "../model/state.js";
import { card, hint, html } from "../widgets/dom.js";
import { ABSENT, formatCount, formatPercent } from "../widgets/format.js";
import { nameCell, sortableTable } from "../widgets/table.js";

/** @typedef {import("../widgets/table.js").TableColumn<Loop>} LoopColumn */

/** @param {Loop} loop */
export const placeOfLoop = ({ file, line, last_line: last, offset = 0 }) =>
  file ? `${baseName(file)}:${line}${last > line ? `-${last}` : ""}` : `+0x${offset.toString(16)}`;

/** @param {Loop} loop */
const widthOf = ({ vector_bits: bits, cpu_vector_bits: most }) =>
  `${bits === 0 ? "scalar" : (bits ?? ABSENT)}${most ? ` of ${most}` : ""}`;

/**
 * @param {string} title
 * @param {(loop: Loop) => number | null} count
 * @returns {LoopColumn}
 */
const perIteration = (title, count) => ({
  title,
  tip: "In one iteration of the machine code, which may do several of the source's",
  value: (loop) => count(loop) ?? NaN,
  cell: (loop) => (loop.upper_bounds && count(loop) ? "≤" : "") + formatCount(count(loop) ?? NaN),
});

/** @type {LoopColumn[]} */
export const LOOP_COLUMNS = [
  {
    title: "Loop in",
    value: ({ routine }) => routine,
    cell: (loop) => nameCell(shortName(loop.routine), placeOfLoop(loop)),
  },
  {
    title: "Share",
    tip: "Of the sampled CPU time, without inner loops and callees",
    value: ({ share }) => share,
    format: formatPercent,
    bar: true,
  },
  {
    title: "Vector",
    tip: "The share of its arithmetic instructions that work on vectors",
    value: (loop) => loop.vector_share ?? NaN,
    format: formatPercent,
  },
  {
    title: "Width [bit]",
    tip: "Its widest vector, and the CPU's",
    value: (loop) => loop.vector_bits ?? NaN,
    cell: widthOf,
  },
  perIteration("FLOPs/it", (loop) => loop.flops),
  perIteration("Bytes/it", (loop) => (loop.bytes_loaded ?? NaN) + (loop.bytes_stored ?? NaN)),
  perIteration("Div", (loop) => loop.divides),
  perIteration("Sqrt", (loop) => loop.square_roots),
  perIteration("Gather", (loop) => loop.gathers),
  perIteration("Call", (loop) => loop.calls),
  { title: "Level", value: (loop) => loop.optimisation ?? ABSENT },
];

export function loopsCard() {
  if (!data.loops.length) return undefined;
  return card(
    "Hot loops",
    sortableTable({
      key: "loops",
      columns: LOOP_COLUMNS,
      rows: data.loops,
      select: (loop) => selectCode(loop, "source"),
      isSelected: ({ file, line }) =>
        file === state.settings.file && String(line) === state.settings.line,
    }),
    data.loops_absent && hint(`Loops are missing: ${data.loops_absent}.`),
  );
}

/**
 * @param {string} file
 * @param {number} line
 */
export const loopRemarks = (file, line) =>
  data.loops
    .filter((loop) => loop.line === line && loop.file === file)
    .map((loop) =>
      html(
        "span",
        { class: "chip", "data-tip": `${placeOfLoop(loop)}, width ${widthOf(loop)}` },
        `loop: ${formatPercent(loop.share)} of CPU, ${formatPercent(loop.vector_share ?? NaN)} vector`,
      ),
    );

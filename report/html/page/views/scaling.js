// Speed-up and efficiency over runs of different sizes, as findings/scaling.c worked them out.
import { data, extent, range } from "../model/data.js";
import { findCode, sourcePosition } from "../model/routines.js";
import { changeSettings, selectCode, selectionOf, state, update } from "../model/state.js";
import { linearAxis, plot } from "../widgets/chart.js";
import { button, searchBox, setting } from "../widgets/controls.js";
import { card, colorKey, hint, html, sideBySide, svg, tiles } from "../widgets/dom.js";
import { ABSENT, formatCount, formatNumber, formatPercent, formatTime } from "../widgets/format.js";
import { fittedName } from "../widgets/name.js";
import { nameCell, sortableTable } from "../widgets/table.js";

/** @typedef {{kind: string, name: string, points: ScalingPoint[]}} ScalingLine */

const SCALED_FIGURES = {
  efficiency: { title: "Efficiency", format: formatPercent },
  speedup: {
    title: "Speed-up",
    format: (/** @type {number} */ value) => (isNaN(value) ? ABSENT : `${value.toFixed(2)}×`),
  },
  seconds: { title: "Time", format: formatTime },
};

/** @param {Scaling["sizes"][number]} size */
const threadsOf = ({ ranks, threads }) => Math.round(ranks * threads);

/**
 * An axis on which each doubling is as long as the others.
 * @param {string} title
 * @param {[number, number]} extent
 * @returns {import("../widgets/chart.js").Axis}
 */
function doublingAxis(title, [low, highest]) {
  const count = Math.max(1, Math.ceil(Math.log2(highest / low) - 1e-9));
  const ticks = range(count + 1).map((i) => low * 2 ** i);
  const share = (/** @type {number} */ value) => Math.log2(value / low) / count;
  return { title, low, high: ticks[count], ticks, label: formatNumber, share };
}

/**
 * @param {Scaling} scaling
 * @param {ScalingLine[]} lines
 * @param {"speedup" | "efficiency"} figure
 * @param {number} width
 */
function scalingCard({ sizes, base, mode }, lines, figure, width) {
  const { title, format } = SCALED_FIGURES[figure];
  const threads = sizes.map(threadsOf);
  const ideal = threads.map((count) => (figure === "speedup" ? count / threads[base] : 1));
  const known = lines.flatMap(({ points }) => points.map((point) => point[figure] ?? NaN));
  const [lowest, highest] = extent([...ideal, ...known]);
  const up =
    figure === "speedup"
      ? doublingAxis(title, [2 ** Math.floor(Math.log2(lowest)), highest])
      : {
          ...linearAxis(title, [0, highest], { steps: 5 }),
          label: (/** @type {number} */ value) => `${Math.round(100 * value)}%`,
        };
  const unit = sizes.every((size) => size.threads === 1) ? "Ranks" : "Threads in all";
  const { figure: chart, x, y } = plot(width, 260, doublingAxis(unit, extent(threads)), up);
  const path = (/** @type {(number | null)[]} */ values) =>
    values
      .flatMap((value, i) => (value === null ? [] : [`${x(threads[i])} ${y(value)}`]))
      .map((point, i) => (i ? "L" : "M") + point)
      .join("");
  chart.append(
    svg("path", { class: "curve ideal", d: path(ideal) }),
    ...lines.map(({ kind, name, points }) => {
      const values = points.map((point) => point[figure]);
      const dots = values.map(
        (value, i) =>
          value !== null &&
          svg("circle", {
            cx: x(threads[i]),
            cy: y(value),
            r: 4.5,
            "data-tip": `${name}\n${sizes[i].label}: ${format(value)}`,
          }),
      );
      return svg(
        "g",
        { class: `dotted ${kind}` },
        svg("path", { class: "curve", d: path(values) }),
        dots,
      );
    }),
  );
  return card(
    mode === "weak" && figure === "speedup" ? "Scaled speed-up" : title,
    chart,
    colorKey([
      ...lines.map(({ kind, name }) => /** @type {[string, string]} */ ([kind, name])),
      ["ideal", "Ideal"],
    ]),
  );
}

/** @param {Scaling} scaling */
function scalingTiles({ sizes, base, mode }) {
  const last = sizes.filter(({ runs }) => runs).pop() ?? sizes[base];
  return tiles([
    {
      label: "Scaling",
      value: mode === "weak" ? "Weak" : "Strong",
      remark:
        mode === "weak" ? "the problem grew with the size" : "one problem; otherwise give --weak",
    },
    { label: "Against", value: sizes[base].label, remark: formatTime(sizes[base].seconds ?? NaN) },
    .../** @type {const} */ (["speedup", "efficiency"]).map((figure) => ({
      label: SCALED_FIGURES[figure].title,
      value: SCALED_FIGURES[figure].format(last[figure] ?? NaN),
      remark: `with ${last.label}`,
    })),
  ]);
}

/**
 * @param {ScaledRoutine} code
 * @param {Scaling} scaling
 * @param {number} number
 */
function stoppingItem(code, { sizes }, number) {
  const { efficiency } = code.sizes[code.judged_at];
  const name = fittedName(code.routine);
  return html(
    "li",
    { class: "warning" },
    html(
      "strong",
      {},
      findCode(code).routine
        ? button(`stopping ${number}`, name, () => selectCode(code, "profile"), { class: "link" })
        : name,
    ),
    html(
      "span",
      {},
      code.scales_up_to !== null && `It scales up to ${sizes[code.scales_up_to].label}. `,
      `With ${sizes[code.judged_at].label} it `,
      efficiency !== null && `is ${formatPercent(efficiency)} efficient, and `,
      `loses ${formatPercent(code.lost ?? NaN)} of the run.`,
    ),
  );
}

/** @param {Scaling} scaling */
function stoppingCard(scaling) {
  const stopping = scaling.routines.filter((code) => code.stops_scaling);
  return (
    scaling.judged &&
    card(
      "Routines that stop scaling",
      stopping.length
        ? html(
            "ul",
            { class: "findings" },
            stopping.map((code, i) => stoppingItem(code, scaling, i)),
          )
        : hint("No routine stops scaling."),
    )
  );
}

/** @param {Scaling} scaling */
const sizesCard = ({ sizes }) =>
  card(
    "The program",
    sortableTable({
      key: "Sizes",
      rows: sizes,
      columns: [
        { title: "Size", value: ({ label }) => label },
        .../** @type {const} */ (["seconds", "speedup", "efficiency"]).map((figure) => ({
          ...SCALED_FIGURES[figure],
          value: (/** @type {ScalingPoint} */ size) => size[figure] ?? NaN,
        })),
        {
          title: "Runs",
          value: ({ runs }) => runs,
          cell: ({ runs, failed }) => formatCount(runs) + (failed ? `, and ${failed} failed` : ""),
        },
      ],
    }),
  );

/**
 * @param {Scaling} scaling
 * @param {ScaledRoutine} chosen
 */
function scaledRoutinesCard({ sizes, routines: all }, chosen) {
  const [shown, figureMenu] = setting(
    "Show",
    Object.entries(SCALED_FIGURES).map(([key, { title }]) => [key, title]),
  );
  const figure = /** @type {keyof ScalingPoint} */ (shown);
  const [matches, box] = searchBox("Search routines", chosen.routine);
  const choose = (/** @type {ScaledRoutine} */ code) => {
    const { routine, region } = findCode(code);
    const plotted = String(all.indexOf(code));
    if (!routine) return changeSettings({ plotted });
    const selection = selectionOf(routine, region);
    update({ ...selection, settings: { ...selection.settings, plotted } });
  };
  return card(
    ["Routines", figureMenu, box],
    sortableTable({
      key: "Scaled routines",
      rows: all.filter(({ routine }) => matches(routine)),
      columns: [
        {
          title: "Routine",
          value: ({ routine }) => routine,
          cell: ({ routine, file, line }) =>
            nameCell(routine, file && line ? sourcePosition({ file, line }) : ""),
        },
        ...sizes.map(({ label }, i) => ({
          title: label,
          value: (/** @type {ScaledRoutine} */ code) => code.sizes[i][figure] ?? NaN,
          format: SCALED_FIGURES[figure].format,
        })),
        {
          title: "Run lost",
          tip: "Its time beyond ideal scaling, as a share of the largest run",
          value: ({ lost }) => Math.max(0, lost ?? NaN),
          format: formatPercent,
        },
      ],
      select: choose,
      isSelected: (code) => code === chosen,
    }),
    hint(
      "A routine's time is its own, in the slowest thread. That of an MPI call or another wait is " +
        "from the thread that waits least. The other tabs show the largest size.",
    ),
  );
}

/** @type {View} */
export const scalingView = {
  id: "scaling",
  title: "Scaling",
  available: Boolean(data.scaling),
  render(width) {
    const { scaling } = data;
    if (!scaling) return null;
    const chosen = scaling.routines[Number(state.settings.plotted)] ?? scaling.routines[0];
    const lines = [
      {
        kind: "series0",
        name: "The program",
        points: /** @type {ScalingPoint[]} */ (scaling.sizes),
      },
    ];
    if (chosen?.sizes.some(({ speedup }) => speedup !== null))
      lines.push({ kind: "series1", name: fittedName(chosen.routine), points: chosen.sizes });
    return [
      scalingTiles(scaling),
      sideBySide(
        width,
        0.5,
        (room) => [scalingCard(scaling, lines, "speedup", room), sizesCard(scaling)],
        (room) => [scalingCard(scaling, lines, "efficiency", room), stoppingCard(scaling)],
      ),
      chosen && scaledRoutinesCard(scaling, chosen),
    ];
  },
};

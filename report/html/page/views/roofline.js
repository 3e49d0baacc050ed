// The machine's ceilings, with each region as a point under them.
import { data, extent, groupBy, range } from "../model/data.js";
import { rooflinePoints } from "../model/intensity.js";
import { shortName } from "../model/names.js";
import { hostNames } from "../model/places.js";
import { regionName } from "../model/routines.js";
import { selectRegion, state } from "../model/state.js";
import { logarithmicAxis, plot } from "../widgets/chart.js";
import { scopeSwitch, setting, toolbar } from "../widgets/controls.js";
import { actionable, card, clip, hint, html, sideBySide, svg } from "../widgets/dom.js";
import { formatNumber, formatPercent, plural } from "../widgets/format.js";
import { labelPlacer, labelWidth } from "../widgets/labels.js";
import { nameCell, sortableTable } from "../widgets/table.js";

/** @typedef {import("../model/intensity.js").RooflinePoint} RooflinePoint */
/** @typedef {ReturnType<typeof plot>} Plot */
/** @typedef {ReturnType<typeof labelPlacer>} Placer */

const GIGA = 1e9;
const MOST_POINTS = 200;

/** @param {Ceiling} ceiling */
const ceilingRate = ({ rate, bandwidth }) =>
  `${formatNumber(rate / GIGA)} ${bandwidth ? "GB/s" : "GFLOP/s"}`;

/**
 * @param {Ceiling[]} ceilings
 * @param {boolean} bandwidth
 */
const ratesOf = (ceilings, bandwidth) =>
  extent(
    ceilings.filter((ceiling) => ceiling.bandwidth === bandwidth).map(({ rate }) => rate / GIGA),
  );

/**
 * Nothing if no spot is free.
 * @param {string} text
 * @param {(width: number) => import("../widgets/labels.js").LabelSpot[]} spotsFor
 * @param {Placer} place
 */
function placedLabel(text, spotsFor, place) {
  const width = labelWidth(text);
  const spot = place(spotsFor(width), width);
  const degrees = ((spot?.angle ?? 0) * 180) / Math.PI;
  return (
    spot &&
    svg("text", { y: 4, transform: `translate(${spot.x} ${spot.y}) rotate(${degrees})` }, text)
  );
}

/**
 * A slope runs up to the highest peak, and a peak starts at the steepest slope.
 * @param {Ceiling} ceiling
 * @param {Plot} chart
 * @param {{left: number, right: number, floor: number, peak: number, widest: number, narrowest: number}} bounds
 * @param {boolean} strong
 * @param {Placer} place
 */
function roofLine(
  ceiling,
  { x, y },
  { left, right, floor, peak, widest, narrowest },
  strong,
  place,
) {
  const rate = ceiling.rate / GIGA;
  const [from, to] = ceiling.bandwidth
    ? [Math.max(left, floor / rate), peak / rate]
    : [Math.max(left, rate / widest), right];
  const height = (/** @type {number} */ intensity) =>
    y(ceiling.bandwidth ? rate * intensity : rate);
  const [run, rise] = [x(to) - x(from), height(to) - height(from)];
  const [angle, length] = [Math.atan2(rise, run), Math.hypot(run, rise)];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  // Along the line, from the end that is free of the other lines; above it, or else below.
  const spotsFor = (/** @type {number} */ width) =>
    range(Math.max(0, Math.floor((length - width) / 10))).flatMap((step) => {
      const along = ceiling.bandwidth ? 10 * (step + 1) : length - width - 10 * step - 4;
      return (ceiling.bandwidth && rate === narrowest ? [10, -10] : [-10, 10]).map((aside) => ({
        x: x(from) + along * cos - aside * sin,
        y: height(from) + along * sin + aside * cos,
        angle,
      }));
    });
  return svg(
    "g",
    {
      class: strong ? "roof strong" : "roof",
      "data-tip": `${ceiling.name}: ${ceilingRate(ceiling)}\n${ceiling.kernel}`,
    },
    svg("path", { d: `M${x(from)} ${height(from)}L${x(to)} ${height(to)}` }),
    placedLabel(`${ceiling.name} ${ceilingRate(ceiling)}`, spotsFor, place) ??
      placedLabel(ceiling.name, spotsFor, place),
  );
}

/** @param {RooflinePoint} point */
const pointKind = ({ precision, declared }) => (declared ? "declared" : precision);

/**
 * A point gets its name where there is room for it, and the selected one gets it first.
 * @param {RooflinePoint[]} points
 * @param {Plot} chart
 * @param {Placer} place
 */
function rooflineMarks(points, { x, y }, place) {
  const isSelected = (/** @type {RooflinePoint} */ { region }) => Number(region === state.region);
  return [...points]
    .sort((a, b) => isSelected(b) - isSelected(a))
    .map((point) => {
      const { region, declared, intensity, rate } = point;
      const [cx, cy] = [x(intensity), y(rate / GIGA)];
      const name = clip(shortName(regionName(region)), 180) + (declared ? " (declared)" : "");
      const spotsFor = (/** @type {number} */ width) =>
        [0, 17, -17].flatMap((lower) => [
          { x: cx + 11, y: cy + lower },
          { x: cx - 11 - width, y: cy + lower },
        ]);
      return svg(
        "g",
        {
          ...actionable(`point ${region} ${pointKind(point)}`, () => selectRegion(region)),
          tabindex: -1,
          class: declared ? "point declared" : "point",
          "aria-current": region === state.region,
          "data-tip": `${regionName(region)}\n${formatNumber(rate / GIGA)} GFLOP/s ${pointKind(point)}\n${formatNumber(intensity)} FLOP/B`,
        },
        svg("circle", { cx, cy, r: 6 }),
        placedLabel(name, spotsFor, place),
      );
    });
}

/**
 * @param {Ceiling[]} ceilings
 * @param {RooflinePoint[]} points
 * @param {string} level
 * @param {number} width
 */
function rooflineChart(ceilings, points, level, width) {
  const [lowPeak, peak] = ratesOf(ceilings, false);
  const [narrowest, widest] = ratesOf(ceilings, true);
  const intensities = extent([
    lowPeak / widest / 8,
    (2 * peak) / narrowest,
    ...points.flatMap(({ intensity }) => [intensity / 1.2, intensity * 1.2]),
  ]);
  const across = logarithmicAxis("Operational intensity [FLOP/B]", intensities);
  const rates = extent([
    narrowest * intensities[0],
    1.3 * peak,
    ...points.flatMap(({ rate }) => [rate / GIGA / 1.2, (1.2 * rate) / GIGA]),
  ]);
  const up = logarithmicAxis("Performance [GFLOP/s]", rates);
  const chart = plot(width, Math.min(540, width + 60), across, up);
  const bounds = { left: across.low, right: across.high, floor: up.low, peak, widest, narrowest };
  const strong = new Set([
    level,
    ...(points.length ? points.map(({ precision }) => precision) : ["DP"]),
  ]);
  const place = labelPlacer(chart);
  for (const { intensity, rate } of points)
    place([{ x: chart.x(intensity) - 7, y: chart.y(rate / GIGA) }], 14);
  // A ceiling's label can slide along its line, so the points choose first.
  const marks = rooflineMarks(points, chart, place).reverse();
  chart.figure.append(
    ...ceilings.map((ceiling) => roofLine(ceiling, chart, bounds, strong.has(ceiling.name), place)),
    ...marks,
  );
  return chart.figure;
}

/**
 * @param {Ceiling[]} ceilings
 * @param {RooflinePoint[]} points
 * @param {string} level
 */
function pointsCard(ceilings, points, level) {
  if (!points.length)
    return card(
      "Regions",
      hint(
        "No region has both a floating-point rate and a bandwidth. Measure the group MEM_DP or MEM_SP, or FLOPS_DP together with MEM, L3 or L2; or declare its work with LIKWID_MARKER_WORK.",
      ),
    );
  const rateOf = (/** @type {string} */ name) =>
    ceilings.find((ceiling) => ceiling.name === name)?.rate ?? NaN;
  // Without a precision there is a roof only where the slope is below every peak.
  const lowestPeak = ratesOf(ceilings, false)[0] * GIGA;
  const roofAt = (/** @type {RooflinePoint} */ { precision, intensity }) => {
    const slope = rateOf(level) * intensity;
    return slope <= lowestPeak ? slope : Math.min(rateOf(precision), slope);
  };
  return card(
    ["Regions", hostNames.length > 1 && html("small", {}, `mean of ${hostNames.length} hosts`)],
    sortableTable({
      key: "Roofline",
      rows: points,
      columns: [
        {
          title: "Region",
          value: ({ region }) => regionName(region),
          cell: (point) => nameCell(regionName(point.region), pointKind(point)),
        },
        { title: "FLOP/B", value: ({ intensity }) => intensity },
        { title: "GFLOP/s", value: ({ rate }) => rate / GIGA },
        {
          title: "Of roof",
          tip: "Its share of what the ceilings allow at its intensity",
          value: (point) => point.rate / roofAt(point),
          format: formatPercent,
        },
      ],
      select: ({ region }) => selectRegion(region),
      isSelected: ({ region }) => region === state.region,
    }),
  );
}

/** @param {Ceiling[]} ceilings */
const ceilingsCard = (ceilings) =>
  card(
    "Ceilings",
    sortableTable({
      key: "Ceilings",
      rows: ceilings,
      columns: [
        {
          title: "Ceiling",
          value: ({ name }) => name,
          cell: ({ name, kernel }) => nameCell(name, kernel),
        },
        { title: "Rate", value: ({ rate }) => rate, cell: ceilingRate },
      ],
    }),
  );

/** The ceilings by the number of CPUs that measured them, if they have both a slope and a peak. */
const ceilingSets = new Map(
  [
    ...groupBy(
      data.ceilings.filter(({ rate }) => rate > 0),
      ({ cpus }) => String(cpus),
    ),
  ].filter(([, ceilings]) => new Set(ceilings.map(({ bandwidth }) => bandwidth)).size === 2),
);

const cpusOfHost = Math.round(data.job.cpus / data.repeats / hostNames.length);

/** @type {View} */
export const rooflineView = {
  id: "roofline",
  title: "Roofline",
  available: ceilingSets.size > 0,
  render(width) {
    const [cpus, setMenu] = setting(
      "Ceilings of",
      [...ceilingSets.keys()].map((key) => [key, plural(Number(key), "CPU")]),
    );
    const ceilings = ceilingSets.get(cpus) ?? [];
    const levels = new Map(
      ceilings
        .filter(({ bandwidth }) => bandwidth)
        .reverse()
        .map(({ name }) => [name, rooflinePoints(name, state.scope)]),
    );
    const [level = "Memory", levelMenu] = setting(
      "Traffic with",
      [...levels].filter(([, some]) => some.length).map(([name]) => [name, name]),
    );
    const points = (levels.get(level) ?? []).filter(
      ({ region }, i) => i < MOST_POINTS || region === state.region,
    );
    return [
      toolbar(setMenu, levelMenu, points.length > 0 && scopeSwitch()),
      sideBySide(
        width,
        0.66,
        (room) =>
          card(
            [
              "Roofline",
              html("small", {}, `ceilings measured with ${plural(Number(cpus), "CPU")}`),
            ],
            rooflineChart(ceilings, points, level, room),
            points.length > 0 &&
              cpusOfHost > 0 &&
              cpusOfHost !== Number(cpus) &&
              hint(
                `The run used ${plural(cpusOfHost, "CPU")} of a host, so these ceilings are not quite its own.`,
              ),
          ),
        () => [pointsCard(ceilings, points, level), ceilingsCard(ceilings)],
      ),
    ];
  },
};

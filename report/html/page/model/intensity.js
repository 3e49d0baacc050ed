// Each region's floating-point rate and its operational intensity, for the roofline.
import { data, groupBy } from "./data.js";
import { entriesOfRegion, metricColumns, summary } from "./entries.js";
import { hostNames } from "./places.js";

/**
 * @typedef {object} RooflinePoint
 * @property {number} region
 * @property {string} precision "DP", "SP", or "" if the group does not tell them apart
 * @property {boolean} declared the program stated its work, and only the time was measured
 * @property {number} rate FLOP a second on one host
 * @property {number} intensity FLOP a byte
 */

/**
 * The measured metrics of a region under all groups, all places taken as one, in plain units.
 * @param {number} region
 * @param {Scope} scope
 */
const metricsOfRegion = (region, scope) =>
  (entriesOfRegion.get(region) ?? []).flatMap((entry) =>
    metricColumns(entry.group)
      .map((column, metric) => {
        const meaning = data.groups[entry.group].meanings[metric];
        return { ...meaning, value: meaning.scale * summary(entry, scope, column).whole };
      })
      .filter(({ value }) => value > 0),
  );

/**
 * The rate and the bandwidth may come from different groups. Declared bytes belong to no level, so
 * their point is the same for all.
 * @param {string} level a ceiling's name: the intensity is for the traffic with that level
 * @param {Scope} scope
 * @returns {RooflinePoint[]}
 */
export function rooflinePoints(level, scope) {
  return [...entriesOfRegion.keys()].flatMap((region) => {
    const metrics = metricsOfRegion(region, scope);
    const totalOf = (/** @type {string} */ role, /** @type {string} */ subject) =>
      metrics.find((metric) => metric.role === role && metric.subject === subject && !metric.flow)
        ?.value ?? NaN;
    const rates = groupBy(
      metrics.filter(({ role, subject, vectors }) => role === "flops" && !subject && !vectors),
      ({ precision }) => precision,
    );
    if (rates.size > 1) rates.delete("");
    const measured = [...rates].map(([precision, [{ value }]]) => ({
      precision,
      declared: false,
      flops: value,
      bytes: totalOf("bandwidth", level),
    }));
    const stated = {
      precision: "",
      declared: true,
      flops: totalOf("flops", "declared"),
      bytes: totalOf("bandwidth", "declared"),
    };
    return [...measured, stated]
      .filter(({ flops, bytes }) => flops > 0 && bytes > 0)
      .map(({ precision, declared, flops, bytes }) => ({
        region,
        precision,
        declared,
        rate: flops / hostNames.length,
        intensity: flops / bytes,
      }));
  });
}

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

const FLOP_METRIC = /^(DP|SP|HP|FP rate) \[MFLOP\/s\]$/;

/**
 * The measured metrics of a region under all groups, all places taken as one.
 * @param {number} region
 * @param {Scope} scope
 */
const metricsOfRegion = (region, scope) =>
  (entriesOfRegion.get(region) ?? []).flatMap((entry) =>
    metricColumns(entry.group)
      .map((column) => ({
        name: data.groups[entry.group].columns[column],
        value: summary(entry, scope, column).whole,
      }))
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
    const valueOf = (/** @type {string} */ wanted) =>
      metrics.find(({ name }) => name === wanted)?.value ?? NaN;
    const rates = groupBy(
      metrics.filter(({ name }) => FLOP_METRIC.test(name)),
      ({ name }) => /^[DSH]P/.exec(name)?.[0] ?? "",
    );
    if (rates.size > 1) rates.delete("");
    const measured = [...rates].map(([precision, [{ value }]]) => ({
      precision,
      declared: false,
      megaflops: value,
      megabytes: valueOf(`${level} bandwidth [MBytes/s]`),
    }));
    const stated = {
      precision: "",
      declared: true,
      megaflops: valueOf("Declared [MFLOP/s]"),
      megabytes: valueOf("Declared bandwidth [MBytes/s]"),
    };
    return [...measured, stated]
      .filter(({ megaflops, megabytes }) => megaflops > 0 && megabytes > 0)
      .map(({ precision, declared, megaflops, megabytes }) => ({
        region,
        precision,
        declared,
        rate: (megaflops * 1e6) / hostNames.length,
        intensity: megaflops / megabytes,
      }));
  });
}

// The measurements of each region.
import { data, groupBy, range, sumOf } from "./data.js";
import { seriesValue } from "./series.js";

// The columns of ledger.h.
export const CALLS = 0;
export const UNTIMED_CALLS = 1;
export const TIME = 2;
export const FIRST_EVENT = 3;

export const entriesOfRegion = groupBy(data.entries, (entry) => entry.region);
export const entriesOfGroup = groupBy(data.entries, (entry) => entry.group);

/**
 * What was not measured is NaN.
 * @param {Entry} entry
 * @param {Scope} scope
 * @param {number} column
 */
export function summary(entry, scope, column) {
  const [count, total, mean, minimum, maximum, whole, deviation, coverage, values, peak, reason] =
    entry[scope][column];
  return {
    count,
    total: total ?? NaN,
    mean: mean ?? NaN,
    minimum: minimum ?? NaN,
    maximum: maximum ?? NaN,
    whole: whole ?? NaN,
    deviation: deviation ?? NaN,
    coverage,
    values,
    peak: peak ?? NaN,
    reason,
  };
}

/**
 * A value for each place of the run; NaN where there is none.
 * @param {Entry} entry
 * @param {Scope} scope
 * @param {number} column
 */
export function valuesByPlace(entry, scope, column) {
  const byPlace = new Float64Array(data.places.length).fill(NaN);
  const { values } = summary(entry, scope, column);
  for (let i = 0; entry.places >= 0 && i < entry.listed; i++)
    byPlace[seriesValue(entry.places, i)] = seriesValue(values, i);
  return byPlace;
}

/**
 * A region's time under all groups, in the mean of the repeats that hold it.
 * @param {number} region
 * @param {Scope} scope
 * @param {"total" | "whole"} figure the sum over the places, or the longest
 */
export function regionTime(region, scope, figure) {
  const entries = entriesOfRegion.get(region) ?? [];
  const times = entries.map(
    (entry) => summary(entry, scope, TIME)[figure] * entry.runs * entry.weight,
  );
  const known = times.filter((time) => !isNaN(time));
  return known.length ? sumOf(known) / data.runsOfRegion[region] : NaN;
}

/** @param {number} group */
export const eventColumns = (group) => data.groups[group].counters.map((_, i) => FIRST_EVENT + i);

/** @param {number} group */
export function metricColumns(group) {
  const { columns, counters } = data.groups[group];
  return range(columns.length).slice(FIRST_EVENT + counters.length);
}

/**
 * An event that a group counts on several units is told apart by its counter.
 * @param {number} group
 * @param {number} column
 */
export function columnName(group, column) {
  const { columns, counters } = data.groups[group];
  const name = columns[column];
  const counter = counters[column - FIRST_EVENT];
  const repeated = columns.indexOf(name) !== columns.lastIndexOf(name);
  return repeated && counter ? `${name} (${counter})` : name;
}

/** Whether some region calls another, so that exclusive values tell more than inclusive ones. */
export const hasNesting = data.entries.some(
  (entry) => summary(entry, "inclusive", TIME).total > summary(entry, "exclusive", TIME).total,
);

/**
 * The routines by their own time, longest first, and the time that they are a share of. Samples
 * repeat the time of the timers that they fell in, so only one kind is listed: the samples, if most
 * of the work is in timers that do not tell which code ran.
 */
export const { hotRegions, hotTotal } = (() => {
  const all = [...entriesOfRegion.keys()]
    .map((region) => ({
      ...data.regions[region],
      region,
      time: regionTime(region, "exclusive", "total"),
    }))
    .filter(({ time }) => time > 0)
    .sort((a, b) => b.time - a.time);
  const timeOf = (/** @type {typeof all} */ some) => sumOf(some.map(({ time }) => time));
  const timed = all.filter(({ kind }) => kind !== "sample");
  const sampled = all.filter(({ kind }) => kind === "sample");
  const vague = timed.filter(({ role, placeholder }) => placeholder || role === "share");
  const telling = timed.filter(({ role, placeholder }) => !placeholder && role === "own");
  const chosen = sampled.length && timeOf(vague) >= timeOf(telling) ? sampled : timed;
  return {
    hotRegions: chosen.filter(
      ({ role, placeholder }) => !placeholder && role !== "idle" && role !== "unsampled",
    ),
    hotTotal: timeOf(chosen),
  };
})();

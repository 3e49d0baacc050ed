// The ranks, threads and CPUs of the run.
import { data, groupBy, range } from "./data.js";

export const placesOfRank = groupBy(range(data.places.length), (place) => data.places[place][0]);
export const rankCount = data.job.ranks;
export const hostNames = data.job.hosts;

/** Whether the page has the single values of only some ranks. */
export const isThinned = data.places.length < data.job.places;

/** Whether a run has places to compare with each other. Its repeats are no such places. */
export const isParallel = data.job.places > data.repeats;

/** What a place is in this run. */
export const placeNoun = (() => {
  if (!isParallel && data.repeats > 1) return "run";
  if (rankCount > 1 && data.places.length <= data.ranks.length) return "rank";
  if (data.places.every(([, kind]) => kind === "process")) return "run";
  return data.places.every(([, kind]) => kind === "cpu") ? "CPU" : "thread";
})();

/** All of them: "threads", or "threads of 3 runs". */
export const allPlaces =
  isParallel && data.repeats > 1 ? `${placeNoun}s of ${data.repeats} runs` : `${placeNoun}s`;

/** Those that a heat map shows: as above, or "12,000 of 100,000 ranks". */
export const listedPlaces = isThinned
  ? `${data.places.length.toLocaleString("en-US")} of ${data.job.places.toLocaleString("en-US")} ${allPlaces}`
  : `the ${allPlaces}`;

export const thinningNote =
  isThinned &&
  "These ranks are spread evenly over the job, with the slowest and fastest added. Totals, means and extremes are of all ranks, and the CSV has each.";

/** @param {number} place */
export const rankOf = (place) => data.ranks[data.places[place][0]];

/** The places by repeat, then by rank, however the inputs were ordered. */
export const orderedPlaces = range(data.places.length).sort(
  (a, b) => rankOf(a).repeat - rankOf(b).repeat || rankOf(a).rank - rankOf(b).rank || a - b,
);

/** @param {number} place */
export function threadName(place) {
  const [, kind, cpu, thread] = data.places[place];
  return kind === "cpu" ? `CPU ${cpu}` : kind === "thread" ? `thread ${thread}` : "all threads";
}

/**
 * As much as tells it from the others: "rank 3, thread 1".
 * @param {number} place
 */
export function placeName(place) {
  const { rank, repeat } = rankOf(place);
  const parts = [];
  if (data.repeats > 1) parts.push(`run ${repeat + 1}`);
  if (rankCount > 1) parts.push(`rank ${rank}`);
  if (!parts.length || data.places.length > data.ranks.length) parts.push(threadName(place));
  return parts.join(", ");
}

/** @param {number} place */
export function placeDescription(place) {
  const [, kind, cpu] = data.places[place];
  const where = [
    hostNames.length > 1 && rankOf(place).host,
    kind !== "cpu" && cpu >= 0 && `CPU ${cpu}`,
  ];
  const known = where.filter(Boolean).join(", ");
  return known ? `${placeName(place)} (${known})` : placeName(place);
}

/** The places that have a CPU, in groups that had the same one at the same time. */
export const cpuTenants = [
  ...groupBy(
    orderedPlaces.filter((place) => data.places[place][2] >= 0),
    (place) => `${rankOf(place).repeat} ${data.places[place][2]} ${rankOf(place).host}`,
  ).values(),
];

/**
 * The numbers of its name alone, for an axis: "3.1".
 * @param {number} place
 */
export const placeNumber = (place) => placeName(place).match(/\d+/g)?.join(".") ?? "";

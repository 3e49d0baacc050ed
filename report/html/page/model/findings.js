// What follows from the numbers, and deserves the reader's attention.
import { formatCount, formatList, formatPercent, formatTime, plural } from "../widgets/format.js";
import { data, extent, isInMpi, range, sumOf } from "./data.js";
import { CALLS, FLAGS, TIME, eventColumns, hasNesting, hotRegions, summary } from "./entries.js";
import { cpuTenants, placeName, placeNoun, rankCount, rankOf } from "./places.js";
import { regionName, routineOfRegion } from "./routines.js";

/** @typedef {{title: string, text: string, region?: number, harmless?: boolean}} Finding */

const NOTABLE_IMBALANCE = 1.2; // the slowest place over the mean
const NOTABLE_LOSS = 0.02; // of the longest time in the run
const LOW_COVERAGE = 0.75;
const SHORTEST_TRUSTED_CALL = 1e-6;
const NOTABLE_CALLS = 1000; // a short function that is seldom called misleads nobody
const NOTABLE_SHARE = 0.2;

/** @returns {Finding[]} */
function findIncompleteRun() {
  const findings = [];
  const present = new Set(data.ranks.map(({ rank }) => rank));
  const failed = data.ranks.filter(({ status }) => status > 0);
  if (present.size && present.size < data.expectedRanks) {
    const some = range(Math.min(data.expectedRanks, present.size + 3)).filter(
      (rank) => !present.has(rank),
    );
    const count = data.expectedRanks - present.size;
    findings.push({
      title: "Missing ranks",
      text: `${count} of ${data.expectedRanks} ranks left no results, among them ${formatList(some.map(String))}.`,
    });
  }
  if (failed.length) {
    const who =
      rankCount > 1
        ? `${plural(failed.length, "rank")} failed; rank ${failed[0].rank}`
        : "The command";
    findings.push({ title: "Failed run", text: `${who} ended with status ${failed[0].status}.` });
  }
  return findings;
}

/** An OpenMP thread that waits or idles shows a fault elsewhere.
 * @param {number} region */
const isWork = (region) => !["ours", "idle"].includes(data.regions[region].role);

/** @returns {Finding[]} */
function findImbalance() {
  const longest = extent(data.entries.map((entry) => summary(entry, "inclusive", TIME).maximum))[1];
  const seen = new Set();
  return data.entries
    .filter(({ count, runs, region }) => count > runs && isWork(region))
    .map((entry) => ({ region: entry.region, ...summary(entry, "exclusive", TIME) }))
    .filter(
      ({ maximum, mean }) =>
        maximum > NOTABLE_IMBALANCE * mean && maximum - mean > NOTABLE_LOSS * longest,
    )
    .sort((a, b) => b.maximum - b.mean - (a.maximum - a.mean))
    .filter(({ region }) => !seen.has(routineOfRegion[region]) && seen.add(routineOfRegion[region]))
    .slice(0, 3)
    .map(({ region, maximum, mean, highest }) => ({
      title: "Load imbalance",
      region,
      text:
        `takes ${formatTime(maximum)}${hasNesting ? " of its own" : ""} on ${placeName(highest)}, ${(maximum / mean).toFixed(2)} times ` +
        `the mean of ${formatTime(mean)} for a ${placeNoun}.`,
    }));
}

/** @returns {Finding[]} */
function findSharedCpus() {
  const shared = cpuTenants.filter((places) => places.length > 1);
  if (!shared.length) return [];
  const [places] = shared;
  const others =
    shared.length > 1 ? ` In all, ${formatCount(shared.length)} CPUs were shared.` : "";
  const text =
    `CPU ${data.places[places[0]][2]} of ${rankOf(places[0]).host} was shared by ` +
    `${formatList(places.map(placeName), "; ")}. Their times include waiting for it.${others}`;
  return [{ title: "Shared CPUs", text }];
}

/** @returns {Finding[]} */
function findLowCoverage() {
  let lowest = { coverage: LOW_COVERAGE, event: "" };
  for (const entry of data.entries)
    for (const column of eventColumns(entry.group)) {
      const { coverage } = summary(entry, "inclusive", column);
      if (coverage < lowest.coverage)
        lowest = { coverage, event: data.groups[entry.group].columns[column] };
    }
  const text =
    `${lowest.event} was counted for as little as ${formatPercent(lowest.coverage)} of the time, and ` +
    "scaled up. Measure fewer events at once for exact counts.";
  return lowest.event ? [{ title: "Low multiplex coverage", text }] : [];
}

/**
 * @param {string} title
 * @param {(entry: Entry) => unknown} applies
 * @param {string} text
 * @returns {Finding[]}
 */
function findRegions(title, applies, text) {
  const [region, ...others] = new Set(data.entries.filter(applies).map((entry) => entry.region));
  const more = others.length ? ` The same holds for ${formatList(others.map(regionName))}.` : "";
  return region === undefined ? [] : [{ title, region, text: text + more }];
}

/** @param {Entry} entry */
function isTooShort(entry) {
  const { kind } = data.regions[entry.region];
  const calls = summary(entry, "inclusive", CALLS);
  const perCall = summary(entry, "inclusive", TIME).total / calls.total;
  if (kind === "function" && calls.maximum < NOTABLE_CALLS) return false;
  const timed = kind !== "sample" && !(entry.flags & FLAGS.throttled);
  return entry.flags & FLAGS.tooShort || (timed && perCall > 0 && perCall < SHORTEST_TRUSTED_CALL);
}

/** @returns {Finding[]} */
function findHotSpots() {
  const total = sumOf(hotRegions.map(({ time }) => time));
  const inMpi = hotRegions.filter(({ region }) => isInMpi(data.regions[region]));
  const mpiShare = sumOf(inMpi.map(({ time }) => time)) / total;
  const findings = [];
  const hottest = hotRegions.find(({ region }) => data.regions[region].role !== "idle");
  if (hottest && hotRegions.length > 1 && hottest.time / total > NOTABLE_SHARE) {
    const text = `takes ${formatPercent(hottest.time / total)} of the measured time.`;
    findings.push({ title: "Hot spot", region: hottest.region, text, harmless: true });
  }
  if (mpiShare > NOTABLE_SHARE) {
    const text = `MPI calls take ${formatPercent(mpiShare)} of the measured time.`;
    findings.push({ title: "Communication", text, harmless: true });
  }
  return findings;
}

/** A finding's text continues the name of its region, if it has one. */
export const listFindings = () => [
  ...findIncompleteRun(),
  ...findImbalance(),
  ...findSharedCpus(),
  ...findLowCoverage(),
  ...findRegions(
    "Too short to trust",
    isTooShort,
    "is so short that measuring it distorts its values.",
  ),
  ...findRegions(
    "Left open",
    ({ flags }) => flags & FLAGS.open,
    "was still running when its process ended.",
  ),
  ...findRegions(
    "Overlapping regions",
    ({ flags }) => flags & FLAGS.overlapped,
    "outlasted the region around it, whose exclusive values are thus unknown.",
  ),
  ...findRegions(
    "Throttled",
    ({ flags }) => flags & FLAGS.throttled,
    "was called so often that its later calls were not timed.",
  ),
  ...findHotSpots(),
];

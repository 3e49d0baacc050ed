// Joins measured regions and the routines of executables, so that a selection holds in all views.
import { data, groupBy, isInMpi } from "./data.js";
import { identifierOf, samplePrefix } from "./names.js";

/**
 * @typedef {object} Link one routine's calls of another
 * @property {Routine} caller
 * @property {Routine} callee
 * @property {number[]} lines in the caller's file
 * @property {number} calls NaN if not counted
 * @property {number} time NaN if not measured
 * @property {"static" | "sampled" | "timed"} evidence
 *
 * @typedef {object} Routine
 * @property {number} id
 * @property {string} name
 * @property {string} file
 * @property {number} line
 * @property {number} lastLine
 * @property {boolean} library
 * @property {number[]} regions
 * @property {Map<Routine, Link>} callers
 * @property {Map<Routine, Link>} callees
 */

/** @type {Routine[]} */
export const routines = [];
/** @type {Map<string, Routine[]>} */
const routinesByName = new Map();

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {Program["routines"][number]} facts */
function addRoutine(facts) {
  /** @type {Routine} */
  const routine = {
    ...facts,
    id: routines.length,
    regions: [],
    callers: new Map(),
    callees: new Map(),
  };

  routines.push(routine);
  if (!routinesByName.get(facts.name)?.push(routine)) routinesByName.set(facts.name, [routine]);
  return routine;
}

/**
 * @param {Routine} caller
 * @param {Routine} callee
 */
function linkOf(caller, callee) {
  /** @type {Link} */
  const link = caller.callees.get(callee) ?? {
    caller,
    callee,
    lines: [],
    calls: NaN,
    time: NaN,
    evidence: "static",
  };
  caller.callees.set(callee, link);
  callee.callers.set(caller, link);
  return link;
}

/** @param {Program} program */
function addProgram(program) {
  const added = program.routines.map(addRoutine);
  for (const [caller, callee, line] of program.calls) {
    const link = linkOf(added[caller], added[callee]);
    if (line) link.lines.push(line);
  }
}

/** @param {Region} region */
function routineFor(region) {
  const { name: fullName, file, line, kind } = region;
  const name = fullName.slice(samplePrefix(fullName).length);
  const fitsFile = (/** @type {Routine} */ routine) =>
    kind !== "marker" && (!file || !routine.file || baseName(routine.file) === baseName(file));
  // TAU spells a name with its types, "int main(int, char **) C", and an MPI call with "()".
  const spelledOtherwise = (/** @type {Routine} */ routine) =>
    !routine.regions.length && (line ? routine.line === line : `${routine.name}()` === name.trim());
  return (
    routinesByName.get(name)?.find(fitsFile) ??
    compiledRoutines
      .get(foldedIdentifier(name))
      ?.find((routine) => spelledOtherwise(routine) && fitsFile(routine)) ??
    addRoutine({ name, file, line, lastLine: 0, library: kind === "function" && isInMpi(region) })
  );
}

/** @param {Data["edges"][number]} edge */
function addEdge({ caller, callee, calls, time }) {
  const sampled = data.regions[callee].kind === "sample";
  // A sample inside its own routine's timer, or on a line of its own frame, is no call.
  if (sampled && routineOfRegion[caller] === routineOfRegion[callee]) return;
  const link = linkOf(routineOfRegion[caller], routineOfRegion[callee]);
  const evidence = sampled ? "sampled" : "timed";
  if (link.evidence === evidence) {
    link.calls += calls ?? NaN;
    link.time += time ?? NaN;
  } else if (link.evidence !== "timed") {
    Object.assign(link, { evidence, calls: calls ?? NaN, time: time ?? NaN });
  }
}

data.programs.forEach(addProgram);

/** @param {string} name */
const foldedIdentifier = (name) => identifierOf(name).toLowerCase();
const compiledRoutines = groupBy(routines, ({ name }) => foldedIdentifier(name));

export const routineOfRegion = data.regions.map((region, number) => {
  const routine = routineFor(region);
  routine.regions.push(number);
  return routine;
});

data.edges.forEach(addEdge);

export const routinesOfFile = groupBy(
  routines.filter(({ file }) => file),
  ({ file }) => file,
);

/** @param {{file: string, line: number}} place */
export const sourcePosition = ({ file, line }) => baseName(file) + (file && line ? `:${line}` : "");

/**
 * The samples of a routine's lines differ by nothing but the line.
 * @param {number} number
 */
export function regionName(number) {
  const { name, kind, line } = data.regions[number];
  return kind === "sample" && line && routineOfRegion[number].regions.length > 1
    ? `${name}:${line}`
    : name;
}

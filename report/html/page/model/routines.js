// Joins measured regions and the routines of executables, so that a selection holds in all views.
import { data, groupBy, isInMpi } from "./data.js";
import { entriesOfRegion } from "./entries.js";
import { identifierOf, qualifiedName, routineName, signatureParts } from "./names.js";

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
 * @property {boolean} compiled an executable tells its lines; otherwise they are its regions'
 * @property {Routine[]} instances of a template, if its name does not tell which of them it is
 * @property {Map<Routine, Link>} callers
 * @property {Map<Routine, Link>} callees
 */

/** @type {Routine[]} */
export const routines = [];
/** @type {Map<string, Routine[]>} */
const routinesByName = new Map();

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * @param {Program["routines"][number]} facts
 * @param {boolean} compiled
 */
function addRoutine(facts, compiled) {
  /** @type {Routine} */
  const routine = {
    ...facts,
    id: routines.length,
    regions: [],
    compiled,
    instances: [],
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
  const added = program.routines.map((facts) => addRoutine(facts, true));
  for (const [caller, callee, line] of program.calls) {
    const link = linkOf(added[caller], added[callee]);
    if (line) link.lines.push(line);
  }
}

/**
 * The routine of that name in that file. An executable may have been built in another folder.
 * @param {string} name
 * @param {string} file
 */
function exactRoutine(name, file) {
  const named = routinesByName.get(name) ?? [];
  const near = named.filter((routine) =>
    file && routine.file ? routine.compiled && baseName(routine.file) === baseName(file) : true,
  );
  return (
    named.find((routine) => routine.file === file) ??
    (near.length < 2 || !file ? near[0] : undefined)
  );
}

/**
 * The routines of the executables that a region may stand for, though their names differ. TAU
 * spells a name with its types, "int main(int, char **) C", and an MPI call with "()". An inlined
 * routine has no types at all.
 * @param {Region} region
 * @param {string} name
 */
function spelledOtherwise({ file, line, kind, role }, name) {
  const alike = (compiledRoutines.get(foldedIdentifier(name)) ?? []).filter(
    (routine) => !file || !routine.file || baseName(routine.file) === baseName(file),
  );
  if (role === "inlined") return alike.filter((routine) => qualifiedName(routine.name) === name);
  if (kind === "sample" && role !== "context") return [];
  const types = (/** @type {string} */ text) =>
    signatureParts(text).map((part) => part.replace(/^[^<(]*|\s/g, ""));
  const [template, parameters] = types(name);
  const found = alike
    .filter((routine) => (line ? routine.line === line : `${routine.name}()` === name.trim()))
    .filter((routine) => !template || types(routine.name)[0] === template);
  const exact = found.filter((routine) => types(routine.name)[1] === parameters);
  return exact.length ? exact : found;
}

/** @param {Region} region */
function routineFor(region) {
  const { file, line, kind } = region;
  const name = routineName(region.name);
  const library = region.library || (kind === "function" && isInMpi(region));
  const facts = { name, file, line, lastLine: 0, library };
  if (kind === "marker") return addRoutine({ ...facts, name: region.name }, false);
  const exact = exactRoutine(name, file);
  if (exact) return exact;
  const instances = spelledOtherwise(region, name);
  return instances.length === 1
    ? instances[0]
    : Object.assign(addRoutine(facts, false), { instances });
}

/** The profiler's timers and code, and time without a place, are no part of the program's calls.
 * @param {Region} region */
const canBeCalled = ({ placeholder, role, kind }) =>
  placeholder !== "thread" &&
  placeholder !== "measuring" &&
  role !== "context" &&
  !(kind === "sample" && (role === "idle" || role === "unsampled"));

/** @param {Data["edges"][number]} edge */
function addEdge({ caller, callee, calls, time }) {
  const sampled = data.regions[callee].kind === "sample";
  const [from, named] = [routineOfRegion[caller], routineOfRegion[callee]];
  // A sample inside its own routine's timer, or on a line of its own frame, is no call.
  if (sampled && from === named) return;
  const { role, placeholder } = data.regions[from.regions[0]];
  if (!canBeCalled(data.regions[callee]) || role === "ours" || placeholder === "measuring") return;
  const called = named.instances.filter((instance) => from.callees.has(instance));
  const link = linkOf(from, called.length === 1 ? called[0] : named);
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
  if (!routine.compiled && region.line && region.file === routine.file) {
    routine.line = Math.min(routine.line || Infinity, region.line);
    routine.lastLine = Math.max(routine.lastLine, region.line);
  }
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

/**
 * Whether it has a place among the program's calls.
 * @param {Routine} routine
 */
export const isInCallGraph = ({ callers, callees, regions, library }) =>
  callers.size + callees.size > 0 ||
  (regions.length
    ? regions.some(
        (region) => canBeCalled(data.regions[region]) && !data.regions[region].placeholder,
      )
    : !library);

/**
 * The routine that a finding, a loop or a study names, and its region on that line if it has one.
 * @param {Code} code
 * @returns {{routine?: Routine, region?: number}}
 */
export function findCode({ routine: name, file, line }) {
  const plain = routineName(name ?? "");
  const here = routinesOfFile.get(file ?? "") ?? [];
  const routine =
    exactRoutine(plain, file ?? "") ??
    here.find(
      (other) => qualifiedName(other.name) === qualifiedName(plain) && other.regions.length,
    ) ??
    routinesByName.get(plain)?.[0];
  const region = routine?.regions.find((number) => {
    const other = data.regions[number];
    return other.kind === "sample" && other.line === line && entriesOfRegion.has(number);
  });
  return { routine, region };
}

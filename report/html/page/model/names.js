// Shorter forms of routines' names, which in C++ can run to hundreds of characters.
import { data, groupBy } from "./data.js";

const SAMPLE_PREFIX = /^\[(SAMPLE|UNWIND|CONTEXT|INLINED)\] /;
// What stands before a routine's name in that of a row, and what may follow it.
const ROW_PREFIX =
  /^(\[(SAMPLE|UNWIND|CONTEXT|INLINED|PTHREAD)\] |\[CALLSITE\] .*? \[@\] |OpenMP_\w+ )*/;
const COPY_SUFFIX = /( \[clone [^\]]*\]|\.(_omp_fn|constprop|isra|part|cold|lto_priv)(\.\d+)?)+$/;
const SIGNATURE = /^.*(?:::.*|\S\(.*)\)(?: const| C| &+)*$/;
const ROOM_FOR_TYPES = 48;

/**
 * What TAU puts before the name of a sampled routine, such as "[SAMPLE] "; or "".
 * @param {string} name
 */
export const samplePrefix = (name) => SAMPLE_PREFIX.exec(name)?.[0] ?? "";

/**
 * The routine that a region's name stands for. A compiler's copies of a routine are that routine.
 * @param {string} name
 */
export const routineName = (name) => name.slice(samplePrefix(name).length).replace(COPY_SUFFIX, "");

/**
 * Without types: "ns::solve" for "int ns::solve<double>(int) const".
 * @param {string} name
 */
export function qualifiedName(name) {
  const operator = /\boperator(\(\)|\[\]|<[<=]*|[^\w\s(<]+| [^(<]+)/.exec(name);
  let plain = name
    .slice(0, operator?.index)
    .replaceAll("(anonymous namespace)::", "")
    .replace(/\{lambda.*?(#\d+)\}/g, "lambda$1");
  for (let before = ""; before !== plain;)
    [before, plain] = [plain, plain.replace(/<[^<>]*>/g, "")];
  const scoped = plain.replace(/\([^()]*\)( const)?::/g, "::").split("(")[0];
  const last = (operator ? scoped : scoped.trim()).split(/[\s*&]/).pop();
  return last + (operator?.[0] ?? "");
}

/**
 * The word that source code calls it by: "solve".
 * @param {string} name
 */
export const identifierOf = (name) => qualifiedName(name).split(":").pop() ?? "";

/**
 * "ns::solve<double>" and "(int) const" for "int ns::solve<double>(int) const".
 * @param {string} name
 * @returns {[instance: string, parameters: string]}
 */
export function signatureParts(name) {
  // Neither an operator's brackets nor its blank nest or part anything.
  const masked = name.replace(/\boperator(\(\)|<[<=]*|->|>[>=]*| )/g, ({ length }) =>
    "_".repeat(length),
  );
  let [end, start] = [name.length, name.length];
  for (let depth = 0; start > 0; start--) {
    const character = masked[start - 1];
    if (")>}".includes(character)) depth++;
    else if ("(<{".includes(character)) depth--;
    if (depth) continue;
    if (character === "(" && end === name.length) end = start - 1;
    else if (" *&".includes(character) && end < name.length && !masked.startsWith("const::", start))
      break;
  }
  return [name.slice(start, end), name.slice(end).replace(/ C$/, "")];
}

/** @param {string} types */
function simplifyTypes(types) {
  const defaults = /, (allocator|char_traits|default_delete)<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*> ?/g;
  return types
    .replace(/\bstd::(__\w+::)?|\(anonymous namespace\)::/g, "")
    .replace(defaults, "")
    .replaceAll(" >", ">");
}

/**
 * For each name, its words at the places where it parts from the others.
 * @param {string[]} names
 */
function partingWords(names) {
  const items = names.map((name) => ({
    name,
    words: name.match(/\w+|\S/g) ?? [],
    marks: /** @type {string[]} */ ([]),
  }));
  const open = [{ some: items, position: 0 }];
  for (let next; (next = open.pop());) {
    const { some, position } = next;
    const branches = groupBy(some, ({ words }) => words[position] ?? "");
    for (const [word, branch] of branches) {
      if (branches.size > 1) for (const { marks } of branch) marks.push(word);
      if (word && branch.length > 1) open.push({ some: branch, position: position + 1 });
    }
  }
  return new Map(items.map(({ name, marks }) => [name, marks]));
}

/**
 * Gives each of several names with one short form as much of its types as tells it from the others.
 * @param {string} short
 * @param {string[]} names
 */
function tellApart(short, names) {
  const parts = names.map(signatureParts);
  const forms = [
    parts.map(([instance]) => simplifyTypes(instance)),
    parts.map((both) => simplifyTypes(both.join(""))),
    parts.map(([, parameters]) => short + simplifyTypes(parameters)),
  ].map((labels) => ({ labels, holders: groupBy(labels, (label) => label) }));
  const marks = partingWords(names);
  return names.map(
    (name, i) =>
      forms.find(
        ({ labels, holders }) =>
          holders.get(labels[i])?.length === 1 && labels[i].length <= short.length + ROOM_FOR_TYPES,
      )?.labels[i] ?? `${short}<…${marks.get(name)?.join("…")}…>`,
  );
}

/**
 * @param {string} name
 * @returns {[prefix: string, routine: string, line: string]}
 */
function splitRowName(name) {
  const prefix = ROW_PREFIX.exec(name)?.[0] ?? "";
  const line = /:\d+$/.exec(name)?.[0] ?? "";
  const routine = name.slice(prefix.length, name.length - line.length);
  return [prefix, routine.trimEnd().replace(COPY_SUFFIX, ""), line];
}

/** @type {Map<string, string[]> | undefined} all signatures of the page, by their identifier */
let namesakes;
/** @type {Map<string, string>} */
const shortNames = new Map();
/** @type {Map<string, number>} for whole and short names */
const tellingEndings = new Map();

function findNamesakes() {
  const names = [
    ...data.regions.filter(({ kind }) => kind !== "marker").map(({ name }) => name),
    ...data.programs.flatMap(({ routines }) => routines.map(({ name }) => name)),
    ...(data.comparison?.changes ?? []).map(({ region }) => region),
    ...[...data.loops, ...(data.scaling?.routines ?? [])].map(({ routine }) => routine),
  ];
  const signatures = [...new Set(names)].map((name) => splitRowName(name)[1]);
  return groupBy(new Set(signatures.filter((name) => SIGNATURE.test(name))), identifierOf);
}

/** @param {string[]} texts */
function noteTellingEndings(texts) {
  const reversed = texts.map((text) => text.split("").reverse().join("")).sort();
  reversed.forEach((own, i) => {
    const shared = (/** @type {string | undefined} */ other = "") => {
      let length = 0;
      while (length < own.length && own[length] === other[length]) length++;
      return length;
    };
    const length = Math.max(shared(reversed[i - 1]), shared(reversed[i + 1]));
    const word = /^\W?\w*/.exec(own.slice(length))?.[0] ?? "";
    tellingEndings.set(own.split("").reverse().join(""), length + word.length);
  });
}

/** @param {string} identifier */
function shortenNamesakes(identifier) {
  const all = (namesakes ??= findNamesakes()).get(identifier) ?? [];
  namesakes.delete(identifier);
  for (const [short, names] of groupBy(all, qualifiedName)) {
    const labels = names.length > 1 && short ? tellApart(short, names) : [short];
    names.forEach((name, i) => shortNames.set(name, labels[i] || name));
  }
  noteTellingEndings(all);
  noteTellingEndings(all.map((name) => shortNames.get(name) ?? name));
}

/**
 * For where room is scarce. Different routines keep different names. A name that is no routine's
 * signature, such as a marker's, stays whole.
 * @param {string} name
 */
export function shortName(name) {
  const [prefix, routine, line] = splitRowName(name);
  if (!SIGNATURE.test(routine)) return name;
  if (!shortNames.has(routine)) shortenNamesakes(identifierOf(routine));
  const short = shortNames.get(routine);
  return short ? prefix + short + line : name;
}

/**
 * How many of its last characters tell a name from those like it, and must outlast a cut.
 * @param {string} text a name or its short form
 */
export function tellingEnding(text) {
  const [, routine, line] = splitRowName(text);
  if (SIGNATURE.test(routine) && !tellingEndings.has(routine)) shortName(text);
  return (tellingEndings.get(routine) ?? 0) + line.length;
}

/** @param {string} path */
export const isFortran = (path) => /\.(f|for|f\d\d)$/i.test(path);

// Shorter forms of routines' names, which in C++ can run to hundreds of characters.

const SAMPLE_PREFIX = /^\[(SAMPLE|UNWIND|CONTEXT|INLINED)\] /;

/**
 * What TAU puts before the name of a sampled routine, such as "[SAMPLE] "; or "".
 * @param {string} name
 */
export const samplePrefix = (name) => SAMPLE_PREFIX.exec(name)?.[0] ?? "";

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
 * For where room is scarce. A name that is no signature, such as a marker's, stays whole.
 * @param {string} name
 */
export function shortName(name) {
  const prefix = samplePrefix(name);
  const [, signature, line = ""] =
    /^(.*(?:::.*|\S\(.*)\)(?: const| C)?) *(:\d+)?$/.exec(name.slice(prefix.length)) ?? [];
  return signature ? prefix + (qualifiedName(signature) || signature) + line : name;
}

/** @param {string} path */
export const isFortran = (path) => /\.(f|for|f\d\d)$/i.test(path);

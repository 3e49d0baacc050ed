/** @type {Data} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

/**
 * @template T, K
 * @param {Iterable<T>} items
 * @param {(item: T) => K} keyOf
 * @returns {Map<K, T[]>} in the order of first sight
 */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, i) => i);

/** @param {number[]} values */
export const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);

/**
 * The lowest and the highest of the values that are numbers; NaN without any.
 * @param {Iterable<number>} values
 * @returns {[number, number]}
 */
export function extent(values) {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low <= high ? [low, high] : [NaN, NaN];
}

/** @param {Region} region */
export const isInMpi = ({ role }) => role === "mpi" || role === "wait";

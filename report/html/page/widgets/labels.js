// Finds room for the labels of a plot, so that none covers another.

const LABEL_HEIGHT = 15;
const LABEL_GRID = 2;

/**
 * A label's left end, at half its height.
 * @typedef {{x: number, y: number, angle?: number}} LabelSpot in pixels, and radians
 */

const labelRuler = document.createElement("canvas").getContext("2d");

/**
 * In the font of the drawings, as in style.css.
 * @param {string} text
 */
export function labelWidth(text) {
  if (!labelRuler) return 8 * text.length;
  labelRuler.font = "12px system-ui, sans-serif";
  return labelRuler.measureText(text).width + 2;
}

/**
 * The points of a grid that a label covers.
 * @param {LabelSpot} spot
 * @param {number} width
 */
function* coveredPoints({ x, y, angle = 0 }, width) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (let along = 0; along <= width; along += LABEL_GRID)
    for (let across = -LABEL_HEIGHT / 2; across <= LABEL_HEIGHT / 2 + 1; across += LABEL_GRID)
      yield [x + along * cos - across * sin, y + along * sin + across * cos];
}

/**
 * Returns a function that takes the first of some spots that is free and inside the plot.
 * @param {{left: number, right: number, top: number, bottom: number}} plot
 * @returns {(spots: LabelSpot[], width: number) => LabelSpot | undefined}
 */
export function labelPlacer({ left, right, top, bottom }) {
  const taken = new Set();
  const cellOf = (/** @type {number[]} */ [x, y]) =>
    Math.round(y / LABEL_GRID) * 10000 + Math.round(x / LABEL_GRID);
  return (spots, width) => {
    const free = spots.find((spot) => {
      for (const [x, y] of coveredPoints(spot, width))
        if (x < left || x > right || y < top - 8 || y > bottom || taken.has(cellOf([x, y])))
          return false;
      return true;
    });
    if (free) for (const point of coveredPoints(free, width)) taken.add(cellOf(point));
    return free;
  };
}

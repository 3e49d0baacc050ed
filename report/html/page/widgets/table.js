// A sortable table, whose rows can be selected with the pointer or the keyboard.
import { extent } from "../model/data.js";
import { changeSettings, state } from "../model/state.js";
import { button } from "./controls.js";
import { actionable, hint, html } from "./dom.js";
import { formatCount, formatNumber } from "./format.js";
import { fittedName, wrappable } from "./name.js";

/**
 * @template Row
 * @typedef {object} TableColumn
 * @property {string} title
 * @property {(row: Row) => number | string} value what it is sorted by
 * @property {(value: number) => string} [format]
 * @property {(row: Row) => Content} [cell] instead of the formatted value
 * @property {boolean} [bar] whether a bar follows the value
 * @property {boolean} [gauged] whether `cell` draws something after the value
 * @property {string} [tip]
 */

/**
 * @template Row
 * @typedef {object} Table
 * @property {string} key
 * @property {TableColumn<Row>[]} columns the first holds the names
 * @property {Row[]} rows
 * @property {number} [sortedBy] at first; otherwise the rows keep their order
 * @property {(row: Row) => void} [select]
 * @property {(row: Row) => boolean} [isSelected]
 */

// A screenful, since laying out rows is most of what a click costs. Scrolling brings more.
const ROWS_AT_ONCE = 30;

const { compare: compareText } = new Intl.Collator("en", { numeric: true });

/** @param {number} share */
export const bar = (share) =>
  html("span", { class: "bar" }, html("span", { style: `width:${share > 0 ? 100 * share : 0}%` }));

/**
 * Lets the arrow keys move the focus among the children of an element.
 * @param {KeyboardEvent} event
 */
export function moveAmongSiblings(event) {
  const { target, key } = event;
  if (!(target instanceof Element) || (key !== "ArrowDown" && key !== "ArrowUp")) return;
  const next = key === "ArrowDown" ? target.nextElementSibling : target.previousElementSibling;
  if (next instanceof HTMLElement) next.focus();
  event.preventDefault();
}

/**
 * Numbers come largest first, and text in the order of the alphabet. What is absent stays last.
 * @template Row
 * @param {Row[]} rows
 * @param {TableColumn<Row>} column
 * @param {number} direction
 */
function sortRows(rows, column, direction) {
  return rows
    .map((row) => ({ row, value: column.value(row) }))
    .sort(({ value: a }, { value: b }) =>
      typeof a === "string" || typeof b === "string"
        ? direction * compareText(String(a), String(b))
        : +isNaN(a) - +isNaN(b) || direction * (b - a),
    )
    .map(({ row }) => row);
}

/**
 * @template Row
 * @param {TableColumn<Row>} column
 * @param {Row[]} rows
 * @returns {(row: Row) => HTMLElement}
 */
function cellMaker(column, rows) {
  const highest = column.bar ? extent(rows.map((row) => Number(column.value(row))))[1] : NaN;
  return (row) => {
    const value = column.value(row);
    if (typeof value === "string")
      return html("td", { class: "text" }, column.cell?.(row) ?? value);
    const content = column.cell?.(row) ?? (column.format ?? formatNumber)(value);
    if (!column.bar) return html("td", {}, content);
    return html(
      "td",
      {},
      html("div", { class: "gauge" }, html("span", {}, content), bar(value / highest)),
    );
  };
}

/**
 * @template Row
 * @param {Table<Row>} table
 * @param {number} sortedBy
 * @param {number} direction
 */
function headingRow({ key, columns, rows }, sortedBy, direction) {
  const headings = columns.map(({ title, tip, value, bar: hasBar, gauged }, i) => {
    const isText = typeof value(rows[0]) === "string";
    const order = isText === direction > 0 ? "ascending" : "descending";
    const sort = () =>
      changeSettings({ [`${key} order`]: `${i} ${i === sortedBy ? -direction : 1}` });
    return html(
      "th",
      {
        scope: "col",
        class: isText ? "text" : (hasBar || gauged) && "gauged",
        "aria-sort": i === sortedBy ? order : undefined,
      },
      button(`${key} heading ${i}`, title, sort, { "data-tip": tip }),
    );
  });
  return html("tr", {}, headings);
}

/**
 * @template Row
 * @param {Table<Row>} table
 */
export function sortableTable(table) {
  const { key, columns, select, isSelected } = table;
  if (!table.rows.length) return hint("Nothing matches.");
  const order = state.settings[`${key} order`] ?? `${table.sortedBy ?? -1} 1`;
  const [sortedBy, direction] = order.split(" ").map(Number);
  const rows = columns[sortedBy] ? sortRows(table.rows, columns[sortedBy], direction) : table.rows;
  const limit = Number(state.settings[`${key} rows`] ?? ROWS_AT_ONCE);
  const shown = rows
    .map((row, number) => ({ row, number }))
    .filter(({ row, number }) => number < limit || isSelected?.(row));
  const makers = columns.map((column) => cellMaker(column, rows));
  const tabStop = Math.max(
    0,
    shown.findIndex(({ row }) => isSelected?.(row)),
  );
  const lines = shown.map(({ row, number }, i) =>
    html(
      "tr",
      select && {
        ...actionable(`${key} row ${number}`, () => select(row)),
        tabindex: i === tabStop ? 0 : -1,
        "aria-current": isSelected?.(row),
      },
      makers.map((make) => make(row)),
    ),
  );
  const showMore = () => changeSettings({ [`${key} rows`]: String(limit * 3) });
  const scroll = (/** @type {{target: Element}} */ { target }) => {
    const atEnd = target.scrollTop + target.clientHeight > target.scrollHeight - 40;
    if (atEnd && shown.length < rows.length) showMore();
  };
  return html(
    "div",
    { class: "table", "data-scroll": key, scroll },
    html(
      "table",
      { "aria-label": key },
      html("thead", {}, headingRow(table, sortedBy, direction)),
      html("tbody", { keydown: moveAmongSiblings }, lines),
    ),
    shown.length < rows.length &&
      hint(
        `${shown.length} of ${formatCount(rows.length)} rows. `,
        button(`${key} more`, "Show more", showMore, { class: "link" }),
      ),
  );
}

/**
 * @param {string} name
 * @param {string} [remark]
 * @param {string} [explanation]
 */
export const nameCell = (name, remark, explanation) =>
  html(
    "div",
    {
      class: "name",
      "data-tip": explanation ? `${name}\n${explanation}` : name.length > 16 && name,
    },
    html("span", {}, wrappable(fittedName(name))),
    remark && html("small", {}, remark),
  );

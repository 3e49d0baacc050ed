// Makes elements. Text only ever becomes a text node or an attribute's value, never markup.
import { tellingEnding } from "../model/names.js";

/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * @param {Element} parent
 * @param {Content} content
 */
export function append(parent, content) {
  if (Array.isArray(content)) content.forEach((part) => append(parent, part));
  else if (content) parent.append(content);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes a function listens to the event of that name
 * @param {Content} content
 */
function fill(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && (value !== false || name.startsWith("aria-")))
      element.setAttribute(name, String(value));
  }
  append(element, content);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export const html = (tag, attributes = {}, ...content) =>
  fill(document.createElement(tag), attributes, content);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export const svg = (tag, attributes = {}, ...content) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);

/**
 * The attributes that make any element a button. `key` lets it keep the focus when it is redrawn.
 * @param {string} key
 * @param {() => void} action
 * @returns {Attributes}
 */
export const actionable = (key, action) => ({
  tabindex: 0,
  "data-key": key,
  click: action,
  keydown(/** @type {KeyboardEvent} */ event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    action();
  },
});

/**
 * @param {Content} title
 * @param {Content[]} content
 */
export const card = (title, ...content) =>
  html("section", { class: "card" }, title && html("h2", {}, title), content);

/** @param {Content[]} content */
export const hint = (...content) => html("p", { class: "hint" }, content);

/** @param {[Content, Content][]} pairs those without a value are left out */
export const factList = (pairs) =>
  html(
    "dl",
    {},
    pairs.map(([name, value]) => value && [html("dt", {}, name), html("dd", {}, value)]),
  );

/**
 * Cuts a name to what fits into a drawing. The part that tells it from others is the last to go.
 * @param {string} text
 * @param {number} pixels
 */
export function clip(text, pixels) {
  const room = Math.floor(pixels / 7);
  if (text.length <= room || room < 3) return text.length <= room ? text : "";
  const ending = text.slice(-Math.max(tellingEnding(text), Math.floor(room / 2)));
  if (ending.length < room) return `${text.slice(0, room - ending.length - 1)}…${ending}`;
  return `${(ending === text ? text : `…${ending}`).slice(0, room - 1)}…`;
}

// As in style.css, with the card's border.
export const CARD_PADDING = 19;
const CARD_GAP = 16;

/**
 * Two columns of cards, or one in a narrow window. Each side is told the room inside its cards.
 * @param {number} width
 * @param {number} share of the left side
 * @param {(width: number) => Content} left
 * @param {(width: number) => Content} right
 */
export function sideBySide(width, share, left, right) {
  if (width < 900) return [left(width), right(width)];
  const room = width - CARD_GAP - 2 * CARD_PADDING;
  const leftWidth = Math.round(room * share);
  return html(
    "div",
    {
      class: "split",
      style: `grid-template-columns:${leftWidth + 2 * CARD_PADDING}px minmax(0,1fr)`,
    },
    html("div", { class: "stack" }, left(leftWidth)),
    html("div", { class: "stack" }, right(room - leftWidth)),
  );
}

/** @param {{label: string, value: string, remark?: string | false, kind?: string}[]} figures */
export const tiles = (figures) =>
  html(
    "div",
    { class: "tiles" },
    figures.map(({ label, value, remark, kind = "" }) =>
      html(
        "div",
        { class: `tile ${kind}` },
        html("span", {}, label),
        html("strong", {}, value),
        remark && html("small", {}, remark),
      ),
    ),
  );

/** @param {[kind: string, text: string][]} items `kind` is a class that sets the colour --mark */
export const colorKey = (items) =>
  html(
    "div",
    { class: "legend" },
    items.map(([kind, text]) => html("span", {}, html("span", { class: `swatch ${kind}` }), text)),
  );

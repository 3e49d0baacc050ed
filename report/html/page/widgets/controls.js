// The controls that several views share.
import { data } from "../model/data.js";
import {
  CALLS,
  TIME,
  columnName,
  entriesOfGroup,
  eventColumns,
  hasNesting,
  metricColumns,
} from "../model/entries.js";
import {
  isParallel,
  orderedPlaces,
  placeNoun,
  placesOfRank,
  rankCount,
  rankOf,
  threadName,
} from "../model/places.js";
import { regionName, routineOfRegion, routines } from "../model/routines.js";
import { changeSettings, selectRegion, state, update } from "../model/state.js";
import { html } from "./dom.js";
import { capitalize, quantityOf } from "./format.js";
import { fittedName } from "./name.js";

/** @typedef {[value: string, text: string, heading?: string]} Choice */

/** @param {Content[]} controls */
export const toolbar = (...controls) => html("div", { class: "toolbar" }, controls);

/**
 * @param {string} key
 * @param {Content} content
 * @param {() => void} click
 * @param {import("./dom.js").Attributes} attributes
 */
export const button = (key, content, click, attributes = {}) =>
  html("button", { type: "button", "data-key": key, click, ...attributes }, content);

/**
 * @param {number} region
 * @param {string} view the one that it leads to
 */
export const regionLink = (region, view) =>
  button(`link ${region}`, fittedName(regionName(region)), () => selectRegion(region, view), {
    class: "link",
  });

/**
 * A drop-down list; nothing if there is no choice.
 * @param {string} label
 * @param {Choice[]} choices
 * @param {string} current
 * @param {(value: string) => void} choose
 */
export function menu(label, choices, current, choose) {
  if (choices.length < 2) return null;
  const select = html("select", {
    "data-key": label,
    "aria-label": label,
    change: () => choose(select.value),
  });
  /** @type {HTMLOptGroupElement | undefined} */
  let section;
  for (const [value, text, heading] of choices) {
    if (heading && section?.label !== heading)
      section = select.appendChild(html("optgroup", { label: heading }));
    (heading && section ? section : select).append(
      html("option", { value, selected: value === current }, text),
    );
  }
  return html("label", {}, label, select);
}

/**
 * A row of buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label
 * @param {[Value, string][]} choices
 * @param {Value} current
 * @param {(value: Value) => void} choose
 */
export const segments = (label, choices, current, choose) =>
  html(
    "div",
    { class: "segments", role: "group", "aria-label": label },
    choices.map(([value, text]) =>
      button(`${label} ${value}`, text, () => choose(value), { "aria-pressed": value === current }),
    ),
  );

/**
 * A choice that concerns one view: its current value, at first the first, and its control.
 * @param {string} label
 * @param {Choice[]} choices
 * @returns {[string, Content]}
 */
export function setting(label, choices, initial = choices[0]?.[0]) {
  const key = `${state.view} ${label}`;
  const current = choices.some(([value]) => value === state.settings[key])
    ? state.settings[key]
    : initial;
  return [current, menu(label, choices, current, (value) => changeSettings({ [key]: value }))];
}

/** @type {Map<string, {box: HTMLInputElement, selected?: string}>} kept, with their carets */
const searches = new Map();

/** @param {HTMLInputElement} box */
function matcherOf(box) {
  const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
}

/**
 * A search box, and whether a text has all of its words. A search from before the view was opened
 * or the selection was made ends if it would hide the selection.
 * @param {string} label
 * @param {string | undefined} selected the text by which a search finds what is selected
 * @returns {[(text: string) => boolean, HTMLInputElement]}
 */
export function searchBox(label, selected) {
  const key = `${state.view} ${label}`;
  const old = searches.get(key);
  const box =
    old?.box ??
    html("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      "data-key": label,
      input: (/** @type {InputEvent} */ event) => event.isComposing || update({}),
      compositionend: () => update({}),
    });
  if (selected && (!box.isConnected || selected !== old?.selected) && !matcherOf(box)(selected))
    box.value = "";
  searches.set(key, { box, selected });
  return [matcherOf(box), box];
}

export const selectedQuantity = () => quantityOf(columnName(state.group, state.column));

/** The selected quantity's name, with its scope where that matters. */
export const selectedHeading = () =>
  selectedQuantity().name + (hasNesting && state.column !== CALLS ? `, ${state.scope}` : "");

export function metricMenu() {
  const groups = [...entriesOfGroup.keys()].sort((a, b) => a - b);
  const choices = groups.flatMap((group) =>
    [TIME, CALLS, ...metricColumns(group), ...eventColumns(group)].map(
      (column) =>
        /** @type {Choice} */ ([
          `${group} ${column}`,
          columnName(group, column),
          groups.length > 1 ? data.groups[group].name : "",
        ]),
    ),
  );
  return menu("Metric", choices, `${state.group} ${state.column}`, (value) => {
    const [group, column] = value.split(" ").map(Number);
    update({ group, column });
  });
}

/** Offers the weightiest regions; any other can be selected in the profile. */
export function regionMenu() {
  const most = 50;
  const regions = (entriesOfGroup.get(state.group) ?? [])
    .slice(0, most)
    .map(({ region }) => region);
  /** @type {Choice[]} */
  const choices = regions.map((region) => [String(region), fittedName(regionName(region))]);
  if (regions.length && !regions.includes(state.region))
    choices.unshift([String(state.region), fittedName(routines[state.routine].name)]);
  return menu(
    "Region",
    choices,
    String(state.region),
    (value) => routineOfRegion[+value] && selectRegion(+value),
  );
}

export const scopeSwitch = () =>
  hasNesting &&
  segments(
    "Scope",
    [
      ["exclusive", "Exclusive"],
      ["inclusive", "Inclusive"],
    ],
    state.scope,
    (scope) => update({ scope }),
  );

/**
 * A number field, since a list of thousands of ranks is slow and hard to use.
 * @param {string} label
 * @param {(place: number) => number} numberOf
 * @param {(place: number) => boolean} isCandidate
 */
function placeField(label, numberOf, isCandidate) {
  const current = numberOf(state.place);
  const change = () => {
    const wanted = field.valueAsNumber;
    const candidates = orderedPlaces.filter(isCandidate);
    const place =
      wanted > current
        ? candidates.find((other) => numberOf(other) >= wanted)
        : (candidates.find((other) => numberOf(other) === wanted) ??
          candidates.reverse().find((other) => numberOf(other) < wanted));
    // Tab causes this event, and must reach the next control before that is drawn anew.
    setTimeout(() => update({ place: place ?? state.place }));
  };
  const field = html("input", {
    type: "number",
    min: 0,
    value: current,
    "data-key": label,
    change,
  });
  return html("label", {}, label, field);
}

function placePicker() {
  const { rank, repeat } = rankOf(state.place);
  const threads = placesOfRank.get(data.places[state.place][0]) ?? [];
  return [
    data.repeats > 1 &&
      placeField(
        "Run",
        (place) => rankOf(place).repeat + 1,
        (place) => rankOf(place).rank === rank,
      ),
    rankCount > 1 &&
      placeField(
        "Rank",
        (place) => rankOf(place).rank,
        (place) => rankOf(place).repeat === repeat,
      ),
    menu(
      "Thread",
      threads.map((place) => [String(place), capitalize(threadName(place))]),
      String(state.place),
      (place) => update({ place: +place }),
    ),
  ];
}

/** @param {boolean} withMean */
export function placeSwitch(withMean) {
  /** @type {[typeof state.over, string][]} */
  const choices = [
    ["mean", "Mean"],
    ["total", "Total"],
    ["place", `One ${placeNoun}`],
  ];
  // The total of a run with one place is that place's value, so repeats leave only their mean.
  if (!isParallel) choices.splice(0, 2, ["mean", "Mean"]);
  else if (!withMean) choices.shift();
  const current = choices.some(([over]) => over === state.over) ? state.over : choices[0][0];
  return (
    data.places.length > 1 && [
      segments("Over", choices, current, (over) => update({ over })),
      state.over === "place" && placePicker(),
    ]
  );
}

export const librarySwitch = () =>
  routines.some(({ library }) => library) &&
  html(
    "label",
    {},
    html("input", {
      type: "checkbox",
      checked: state.hideLibrary,
      "data-key": "library",
      change: () => update({ hideLibrary: !state.hideLibrary }),
    }),
    "Hide library and intrinsic calls",
  );

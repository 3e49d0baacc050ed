// What the reader has chosen. A change draws the current view again.
import { data } from "./data.js";
import { TIME, entriesOfRegion, hasNesting, hotRegions, regionTime } from "./entries.js";
import { isFortran } from "./names.js";
import { orderedPlaces } from "./places.js";
import { findCode, routineOfRegion, routines } from "./routines.js";

/** In Fortran, "main" is the compiler's and only calls the program. */
function mainProgram() {
  const main = routines.find(({ name }) => name === "main");
  return main && isFortran(main.file)
    ? [...main.callees.keys()].find(({ library }) => !library)
    : main;
}

// One of the user's own, where there is one: it has something to show in every view.
const firstRegion =
  (hotRegions.find(({ line, library }) => line && !library) ?? hotRegions[0] ?? data.entries[0])
    ?.region ?? -1;
const firstRoutine =
  routineOfRegion[firstRegion] ?? mainProgram() ?? routines.find(({ library }) => !library);

export const state = {
  view: "",
  routine: firstRoutine?.id ?? -1,
  region: firstRegion, // one of the routine's, or -1
  group: entriesOfRegion.get(firstRegion)?.[0].group ?? 0,
  column: TIME,
  scope: /** @type {Scope} */ (hasNesting ? "exclusive" : "inclusive"),
  over: /** @type {"mean" | "total" | "place"} */ ("mean"),
  place: orderedPlaces[0] ?? 0,
  hideLibrary: false,
  theme: /** @type {"" | "light" | "dark"} */ (""), // "" follows the system
  /** What concerns one control or table only, by its key. */
  settings: /** @type {Record<string, string>} */ ({}),
};

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  dispatchEvent(new Event("statechange"));
}

/** @param {Record<string, string>} changes */
export const changeSettings = (changes) => update({ settings: { ...state.settings, ...changes } });

/**
 * Its timer, or else its hottest line; -1 if it was not measured.
 * @param {import("./routines.js").Routine} routine
 */
function mainRegion({ regions }) {
  const measured = regions.filter((region) => entriesOfRegion.has(region));
  const weight = (/** @type {number} */ region) => regionTime(region, "exclusive", "total") || 0;
  return (
    measured.find((region) => data.regions[region].kind !== "sample") ??
    measured.sort((a, b) => weight(b) - weight(a))[0] ??
    -1
  );
}

/**
 * The changes of state that select a routine.
 * @param {import("./routines.js").Routine} routine
 * @param {number} [region]
 */
export function selectionOf(routine, region) {
  region ??= mainRegion(routine);
  const groups = entriesOfRegion.get(region)?.map(({ group }) => group) ?? [state.group];
  const metric = groups.includes(state.group) ? {} : { group: groups[0], column: TIME };
  return {
    routine: routine.id,
    region,
    ...metric,
    settings: { ...state.settings, file: "", line: "", around: "" },
  };
}

/**
 * @param {number} region
 * @param {string} [view]
 */
export const selectRegion = (region, view = state.view) =>
  update({ ...selectionOf(routineOfRegion[region], region), view });

export const selectedEntry = () =>
  entriesOfRegion.get(state.region)?.find(({ group }) => group === state.group);

/** @param {import("./routines.js").Routine} routine */
export const selectRoutine = (routine) => update(selectionOf(routine));

/**
 * Selects the routine of a finding or a loop, and marks its line.
 * @param {Code} code
 * @param {string} view
 */
export function selectCode(code, view) {
  const { routine, region } = findCode(code);
  const selection = routine ? selectionOf(routine, region) : state;
  const place = { file: code.file ?? "", line: String(code.line || ""), around: "" };
  update({ ...selection, view, settings: { ...selection.settings, ...(code.line ? place : {}) } });
}

/**
 * What is selected is never hidden.
 * @param {import("./routines.js").Routine} routine
 */
export const isListed = ({ library, id }) =>
  !(state.hideLibrary && library) || id === state.routine;

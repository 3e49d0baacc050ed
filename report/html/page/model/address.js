// The reader's choices in the page's address, for Back, Forward, reload and links to share.
import { data } from "./data.js";
import { TIME, entriesOfGroup } from "./entries.js";
import { routines } from "./routines.js";
import { selectionOf, state } from "./state.js";

const initialState = { ...state };
const CHOICES = /** @type {const} */ ([
  "region",
  "group",
  "column",
  "scope",
  "over",
  "place",
  "hideLibrary",
  "theme",
]);
const SETTING_MARK = "-";

/** "#VIEW/ROUTINE", and after a "?" all that is not as the page opened. */
export function addressOfState() {
  const query = new URLSearchParams();
  for (const name of CHOICES)
    if (state[name] !== initialState[name]) query.set(name, String(state[name]));
  for (const [name, value] of Object.entries(state.settings))
    if (value) query.set(SETTING_MARK + name, value);
  return `#${state.view}/${state.routine}${String(query) && `?${query}`}`;
}

/** What Back retraces. The other choices change the current step. */
export function stepOfState() {
  const { zoom = "", file = "", line = "", around = "" } = state.settings;
  return [state.view, state.routine, state.region, zoom, file, line, around].join();
}

/**
 * The address may be edited, or be that of an earlier report. What does not fit is left as it opens.
 * @param {string} address
 */
export function restoreState(address) {
  const [, view = "", number, rest] = /^#([^/?]*)\/?([^?]*)\??(.*)$/.exec(address) ?? [];
  const query = new URLSearchParams(rest);
  /** @type {<T>(name: string, allowed: Iterable<T>, otherwise: T) => T} */
  const choice = (name, allowed, otherwise) =>
    [...allowed].find((value) => String(value) === query.get(name)) ?? otherwise;
  // The theme is the reader's, and no step of the walk.
  const theme = state.theme || choice("theme", /** @type {const} */ (["light", "dark"]), "");
  const routine = routines[number ? Number(number) : NaN];
  Object.assign(state, initialState, { view, theme });
  if (routine && routine.id !== state.routine) Object.assign(state, selectionOf(routine));
  state.region = choice("region", routines[state.routine]?.regions ?? [], state.region);
  state.group = choice("group", entriesOfGroup.keys(), initialState.group);
  state.column = choice("column", data.groups[state.group]?.columns.keys() ?? [], TIME);
  state.scope = choice("scope", ["exclusive", "inclusive"], state.scope);
  state.over = choice("over", ["mean", "total", "place"], state.over);
  state.place = choice("place", data.places.keys(), state.place);
  state.hideLibrary = choice("hideLibrary", [true], false);
  state.settings = Object.fromEntries(
    [...query]
      .filter(([name]) => name.startsWith(SETTING_MARK))
      .map(([name, value]) => [name.slice(SETTING_MARK.length), value]),
  );
}

// Shows the names of routines, so that even those that must be cut stay distinct.
import { shortName, tellingEnding } from "../model/names.js";
import { html } from "./dom.js";

const LONGEST_WHOLE_NAME = 40;
const KEPT_ENDING = 12;
const SHORTEST_CUT = 4;

const EXPLANATIONS = {
  "": "",
  thread:
    "The profiler's timer around main() or a whole thread. Its own time is all that no other timer covers; tau_exec -ebs tells which routines that is.",
  measuring: "The profiler's own code: a cost of measuring.",
  unnamed: "Code in a file that has no names for it. Its debugging package would name it.",
  cut: "These stacks went on beyond what was recorded. TAU_EBS_UNWIND_DEPTH records more.",
  callers:
    "The profile keeps only the innermost callers, and these routines were reached in more than one way. Raise TAU_CALLPATH_DEPTH to see each of them.",
  untimed:
    "Either the routine's own time, or that of callees that were called too often to be timed. TAU_THROTTLE=0 times them.",
};

/**
 * What a row stands for if it is no routine; else "".
 * @param {Region | undefined} region
 */
export const explanationOf = (region) => EXPLANATIONS[region?.placeholder ?? ""];

/** @param {string} name */
export const fittedName = (name) => (name.length > LONGEST_WHOLE_NAME ? shortName(name) : name);

/**
 * A name that loses its middle where it does not fit, and last the part that tells it from others.
 * @param {string} text
 */
export function shrinkable(text) {
  const start = text.length - Math.max(KEPT_ENDING, tellingEnding(text));
  if (start < SHORTEST_CUT) return text;
  const parts = [text.slice(0, start), text.slice(start)];
  return html(
    "span",
    { class: "shrinkable" },
    parts.map((part) => html("span", {}, part)),
  );
}

/**
 * A name that goes on in the next line where it does not fit, if possible after a scope.
 * @param {string} text
 */
export const wrappable = (text) =>
  text.split(/(?<=::)/).map((part, i) => [i > 0 && html("wbr"), part]);

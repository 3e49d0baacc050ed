// One routine between its callers and its callees.
import { data, extent } from "../model/data.js";
import { regionTime } from "../model/entries.js";
import { shortName } from "../model/names.js";
import { isParallel, placeNoun } from "../model/places.js";
import { isInCallGraph, routines, sourcePosition } from "../model/routines.js";
import { changeSettings, isListed, selectRoutine, state } from "../model/state.js";
import { button, librarySwitch, searchBox, toolbar } from "../widgets/controls.js";
import { card, hint, html, sideBySide, svg } from "../widgets/dom.js";
import { formatList, formatTime, plural } from "../widgets/format.js";
import { shrinkable, wrappable } from "../widgets/name.js";
import { sortableTable } from "../widgets/table.js";

/** @typedef {import("../model/routines.js").Routine} Routine */
/** @typedef {import("../model/routines.js").Link} Link */

const NODE_PITCH = 58;
const NODES_AT_ONCE = 40;
const NARROWEST_COLUMNS = 480;

/**
 * Its inclusive time over all places: that of its timer, or else that of its samples.
 * @param {Routine} routine
 */
function routineTime({ regions }) {
  const timeOf = (/** @type {boolean} */ sampled) => {
    const chosen = regions.filter((region) => {
      const { kind, role } = data.regions[region];
      return (kind === "sample") === sampled && role !== "context";
    });
    return chosen.reduce((sum, region) => sum + (regionTime(region, "inclusive", "total") || 0), 0);
  };
  return timeOf(false) || timeOf(true) || NaN;
}

/** @param {Link} link */
function describeLink({ evidence, calls, time, lines }) {
  if (evidence === "static") return lines.length ? `line ${formatList(lines.map(String))}` : "";
  const count = evidence === "timed" && !isNaN(calls) && plural(calls, "call");
  return [!isNaN(time) && formatTime(time), count, evidence === "sampled" && "sampled"]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {Routine} routine
 * @param {string} side
 * @param {string} remark
 */
const callNode = (routine, side, remark) =>
  button(
    side === "Selected" ? side : `${side} ${routine.id} of ${state.routine}`,
    [html("strong", {}, shrinkable(shortName(routine.name))), html("small", {}, remark)],
    () => selectRoutine(routine),
    {
      class: routine.library ? "node library" : "node",
      "aria-current": side === "Selected",
      "data-tip": `${routine.name}\n${sourcePosition(routine)}`,
    },
  );

/**
 * Centres a short column of nodes on the row of the selected one.
 * @param {number} count
 * @param {number} middle
 */
const firstRow = (count, middle) => Math.max(0, middle - Math.max(0, count - 1) / 2);

/**
 * The curves from a column of nodes to the selected one, as thick as their time.
 * @param {Link[]} links
 * @param {{width: number, middle: number, longest: number, outward: boolean}} shape
 */
function callEdges(links, { width, middle, longest, outward }) {
  const curves = links.map(({ time, evidence }, i) => {
    const own = firstRow(links.length, middle) + i;
    const [from, to] = outward ? [middle, own] : [own, middle];
    const [y0, y1] = [from, to].map((row) => (row + 0.5) * NODE_PITCH - 4);
    return svg("path", {
      class: evidence === "static" && data.entries.length ? "edge static" : "edge",
      "stroke-width": 1.5 + (time > 0 ? (16 * time) / longest : 0),
      d: `M0 ${y0}C${width / 2} ${y0} ${width / 2} ${y1} ${width} ${y1}`,
    });
  });
  return svg(
    "svg",
    { width, height: Math.max(links.length, middle + 1) * NODE_PITCH, "aria-hidden": true },
    curves,
  );
}

/**
 * @param {Routine} routine
 * @param {number} width
 */
function callGraph(routine, width) {
  const limit = state.settings.allCalls === String(routine.id) ? Infinity : NODES_AT_ONCE;
  const [allCallers, allCallees] = [routine.callers, routine.callees].map((links) =>
    [...links]
      .filter(([other]) => !(state.hideLibrary && other.library))
      .sort(([a], [b]) => Number(a.library) - Number(b.library))
      .map(([, link]) => link)
      .sort((a, b) => (b.time || 0) - (a.time || 0)),
  );
  const [callers, callees] = [allCallers.slice(0, limit), allCallees.slice(0, limit)];
  const hidden = allCallers.length + allCallees.length - callers.length - callees.length;
  const middle = Math.min(3, Math.max(0, callers.length - 1, callees.length - 1) / 2);
  const shape = {
    width: Math.round(width / 10),
    middle,
    longest: extent([...callers, ...callees].map(({ time }) => time))[1],
  };
  const time = routineTime(routine);
  const remark = [!isNaN(time) && formatTime(time), sourcePosition(routine)]
    .filter(Boolean)
    .join(" · ");
  const column = (/** @type {string} */ side, /** @type {Content[]} */ nodes) =>
    html(
      "div",
      {
        role: "group",
        "aria-label": side,
        style: `--above:${firstRow(nodes.length, middle) * NODE_PITCH}px`,
      },
      nodes.length ? nodes : html("p", { class: "none" }, "None known"),
    );
  return [
    html(
      "div",
      { class: width < NARROWEST_COLUMNS ? "calls stacked" : "calls" },
      ["Callers", "", "Selected", "", "Callees"].map((title) => html("h3", {}, title)),
      column(
        "Callers",
        callers.map((link) => callNode(link.caller, "Callers", describeLink(link))),
      ),
      callEdges(callers, { ...shape, outward: false }),
      column("Selected", [callNode(routine, "Selected", remark)]),
      callEdges(callees, { ...shape, outward: true }),
      column(
        "Callees",
        callees.map((link) => callNode(link.callee, "Callees", describeLink(link))),
      ),
    ),
    hidden > 0 &&
      button(
        "all calls",
        `Show ${hidden} more`,
        () => changeSettings({ allCalls: String(routine.id) }),
        { class: "link" },
      ),
    data.entries.length > 0 &&
      [...callers, ...callees].some(({ evidence }) => evidence === "static") &&
      hint("A dashed call is in the executable, but was not measured."),
  ];
}

/** @type {{routine: Routine, time: number}[] | undefined} */
let timedRoutines;

function routinesCard() {
  const [matches, box] = searchBox("Search routines", routines[state.routine]?.name);
  timedRoutines ??= routines
    .filter(isInCallGraph)
    .map((routine) => ({ routine, time: routineTime(routine) }));
  /** @type {import("../widgets/table.js").TableColumn<(typeof timedRoutines)[number]>[]} */
  const columns = [
    {
      title: "Routine",
      value: ({ routine }) => shortName(routine.name),
      cell: ({ routine }) =>
        html(
          "div",
          { class: "name", "data-tip": routine.name },
          html("span", {}, wrappable(shortName(routine.name))),
        ),
    },
  ];
  if (data.entries.length)
    columns.push({ title: "Inclusive", value: ({ time }) => time, format: formatTime });
  return card(
    null,
    box,
    sortableTable({
      key: "Routines",
      rows: timedRoutines.filter(({ routine }) => isListed(routine) && matches(routine.name)),
      columns,
      sortedBy: columns.length - 1,
      select: ({ routine }) => selectRoutine(routine),
      isSelected: ({ routine }) => routine.id === state.routine,
    }),
  );
}

/** @type {View} */
export const callsView = {
  id: "calls",
  title: "Call graph",
  available: routines.some(({ callees }) => callees.size),
  render: (width) => [
    toolbar(librarySwitch()),
    sideBySide(width, 0.24, routinesCard, (room) =>
      card(
        ["Callers and callees", isParallel && html("small", {}, `summed over the ${placeNoun}s`)],
        callGraph(routines[state.routine] ?? routines[0], room),
      ),
    ),
  ],
};

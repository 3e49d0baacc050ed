// The files and their routines, with calls as links and the samples beside their lines.
import { data, extent, groupBy, sumOf } from "../model/data.js";
import { regionTime } from "../model/entries.js";
import { identifierOf, isFortran, shortName } from "../model/names.js";
import { baseName, routineOfRegion, routines, routinesOfFile } from "../model/routines.js";
import { changeSettings, isListed, selectRoutine, state } from "../model/state.js";
import { tokenizer } from "../model/tokens.js";
import { button, librarySwitch, searchBox, toolbar } from "../widgets/controls.js";
import { card, hint, html, sideBySide } from "../widgets/dom.js";
import { formatCount, formatPercent, formatTime } from "../widgets/format.js";
import { fittedName, wrappable } from "../widgets/name.js";
import { bar, moveAmongSiblings } from "../widgets/table.js";
import { loopRemarks, loopsCard } from "./loops.js";

/** @typedef {import("../model/routines.js").Routine} Routine */

const LINES_AROUND = 300;
const LONGEST_LINE = 1000;
const MOST_LISTED = 300;

const linesOfFile = new Map(data.sources.map(({ path, lines }) => [path, lines]));

/** @typedef {{caller: Routine, callee: Routine, certain: boolean}} Call */

/** @param {string} file */
const isForeignFile = (file) =>
  data.sources.length ? !linesOfFile.has(file) : (routinesOfFile.get(file)?.[0].library ?? false);

/** @param {string} file */
const routinesInOrder = (file) =>
  [...(routinesOfFile.get(file) ?? [])].sort((a, b) => a.line - b.line);

/**
 * The sampled time on each line of a file, and the CPU time of the whole run, as for loops.
 * @param {string} file
 */
function sampledLines(file) {
  const samples = data.regions
    .map((region, number) => ({ ...region, number }))
    .filter(({ kind, role }) => kind === "sample" && role !== "idle")
    .map((region) => ({ ...region, time: regionTime(region.number, "exclusive", "total") }))
    .filter(({ time }) => time > 0);
  const sum = (/** @type {typeof samples} */ some) => sumOf(some.map(({ time }) => time));
  const here = samples.filter(
    (sample) =>
      sample.file === file || (sample.file && routineOfRegion[sample.number].file === file),
  );
  // A line whose samples count on the line that inlined it shows them too.
  const inlined = data.regions
    .map((region, number) => ({ ...region, number }))
    .filter((region) => region.role === "inlined" && region.file === file)
    .map((region) => ({ ...region, time: regionTime(region.number, "inclusive", "total") }));
  const byLine = [inlined, here].flatMap((some) => [...groupBy(some, ({ line }) => line)]);
  return { total: sum(samples), times: new Map(byLine.map(([line, some]) => [line, sum(some)])) };
}

/**
 * What each line calls. An executable gives the lines, and such a call is `certain`. A measured
 * call is looked for by its name, from its caller's heading to the next routine's. The instances of
 * a template share their lines, and only the selected one's calls count there.
 * @param {string} file
 * @returns {(line: number) => Call[]}
 */
function callFinder(file) {
  const owners = routinesInOrder(file).filter(({ line }) => line);
  const links = owners
    .flatMap(({ callees }) => [...callees.values()])
    .filter(({ callee }) => isListed(callee));
  const sites = groupBy(
    links.flatMap((link) => link.lines.map((line) => ({ ...link, line, certain: true }))),
    ({ line }) => line,
  );
  const unplaced = groupBy(
    links.filter(({ lines }) => !lines.length),
    ({ caller }) => caller,
  );
  return (line) => {
    const heading = unplaced.size && owners.filter((routine) => routine.line <= line).pop()?.line;
    const measured = owners
      .filter((routine) => routine.line === heading)
      .flatMap((owner) => unplaced.get(owner) ?? []);
    const calls = [
      ...(sites.get(line) ?? []),
      ...measured.map((link) => ({ ...link, certain: false })),
    ];
    const selected = routines[state.routine];
    return calls.filter(
      ({ caller }) =>
        caller === selected || caller.line !== selected?.line || caller.file !== selected.file,
    );
  };
}

/**
 * A call that the line does not spell out, such as an operator's, gets a link after the line. So
 * does each of several routines that one word stands for.
 * @param {import("../model/tokens.js").Token[]} tokens
 * @param {Call[]} calls
 * @param {number} line
 * @param {boolean} anyCase
 */
function linkedCode(tokens, calls, line, anyCase) {
  const fold = (/** @type {string} */ word) => (anyCase ? word.toLowerCase() : word);
  const distinct = [...groupBy(calls, ({ callee }) => callee).values()].map(([call]) => call);
  const callsOfWord = groupBy(distinct, ({ callee }) => fold(identifierOf(callee.name)));
  const ambiguous = new Set();
  const linked = new Set();
  const link = (
    /** @type {Routine} */ callee,
    /** @type {string} */ text,
    /** @type {string} */ kind,
  ) => {
    linked.add(callee);
    return button(
      `call ${line} ${callee.id} from ${state.routine}`,
      text,
      () => selectRoutine(callee),
      {
        class: kind,
        "data-tip": callee.name,
      },
    );
  };
  const code = html("code");
  for (const { text, kind } of tokens) {
    const named = (kind === "word" && callsOfWord.get(fold(text))) || [];
    if (named.length > 1) for (const { callee } of named) ambiguous.add(callee);
    if (named.length === 1) code.append(link(named[0].callee, text, "link"));
    else
      code.append(
        kind === "comment" || kind === "string" ? html("span", { class: kind }, text) : text,
      );
  }
  code.normalize();
  const chips = distinct
    .filter(({ callee, certain }) => (certain || ambiguous.has(callee)) && !linked.has(callee))
    .map(({ callee }) => {
      const word = identifierOf(callee.name);
      return link(
        callee,
        callsOfWord.get(fold(word))?.length === 1 ? word : shortName(callee.name),
        "chip",
      );
    });
  return [code, chips];
}

/**
 * The line that the selection stands for, or 0 if that is not in this file.
 * @param {string} file
 */
function markedLine(file) {
  const [routine, region] = [routines[state.routine], data.regions[state.region]];
  if (state.settings.line) return Number(state.settings.line);
  if (routine?.file !== file) return 0;
  return (region?.kind === "sample" && region.line) || routine.line;
}

/**
 * A long file is shown in part, to keep each click quick.
 * @param {string} file
 * @param {string[]} lines
 */
function listing(file, lines) {
  const selected = routines[state.routine]?.file === file ? routines[state.routine] : undefined;
  const marked = markedLine(file);
  const focus = Math.min(lines.length, Number(state.settings.around) || marked || 1);
  const [first, last] = [
    Math.max(1, focus - LINES_AROUND),
    Math.min(lines.length, focus + LINES_AROUND),
  ];
  const { total, times } = sampledLines(file);
  const hottest = extent(times.values())[1];
  const callsAt = callFinder(file);
  const tokenize = tokenizer(file);
  const rows = lines.slice(first - 1, last).map((text, i) => {
    const line = first + i;
    const time = times.get(line);
    const inside =
      selected && line >= selected.line && line <= Math.max(selected.line, selected.lastLine);
    return html(
      "div",
      {
        class: `line${inside ? " selected" : ""}${time ? " sampled" : ""}`,
        "aria-current": line === marked || undefined,
        "data-reveal": line === focus,
      },
      times.size > 0 &&
        html(
          "span",
          { class: "samples", "data-tip": time && `${formatTime(time)} sampled` },
          time !== undefined && [formatPercent(time / total), bar(time / hottest)],
        ),
      html("span", { class: "number" }, String(line)),
      linkedCode(
        tokenize(text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text),
        callsAt(line),
        line,
        isFortran(file),
      ),
      loopRemarks(file, line),
    );
  });
  const jump = (/** @type {string} */ text, /** @type {number} */ line) =>
    button(text, text, () => changeSettings({ around: String(line) }), { class: "link more" });
  return html(
    "div",
    {
      class: "listing",
      tabindex: 0,
      "data-key": "listing",
      "data-scroll": `listing ${first} ${file}`,
    },
    first > 1 && jump("Earlier lines", first - 1),
    rows,
    last < lines.length && jump("Later lines", last + 1),
  );
}

/**
 * All files, with the routines of the open one; or the routines that a search finds.
 * @param {string} openFile
 */
function filesCard(openFile) {
  const current = routines[state.routine];
  const [matches, box] = searchBox(
    "Search files and routines",
    current && `${baseName(current.file)} ${current.name}`,
  );
  const items = [...routinesOfFile.keys()]
    .sort((a, b) => +isForeignFile(a) - +isForeignFile(b) || baseName(a).localeCompare(baseName(b)))
    .flatMap((file) => {
      const found = routinesInOrder(file).filter(
        (routine) => isListed(routine) && matches(`${baseName(file)} ${routine.name}`),
      );
      const routinesShown = file === openFile || box.value ? found : [];
      return found.length ? [{ file }, ...routinesShown.map((routine) => ({ file, routine }))] : [];
    });
  const isCurrent = (/** @type {{file: string, routine?: Routine}} */ { routine }) =>
    routine?.id === state.routine;
  const start = Math.max(0, items.findIndex(isCurrent) - MOST_LISTED / 2);
  const shown = items.slice(start, start + MOST_LISTED);
  const tabStop = Math.max(0, shown.findIndex(isCurrent));
  const buttons = shown.map(
    (/** @type {{file: string, routine?: Routine}} */ { file, routine }, i) => {
      const tabindex = i === tabStop ? 0 : -1;
      return routine
        ? button(
            `routine ${routine.id}`,
            wrappable(shortName(routine.name)),
            () => selectRoutine(routine),
            {
              "data-tip": shortName(routine.name) !== routine.name && routine.name,
              tabindex,
              "aria-current": routine.id === state.routine,
            },
          )
        : button(
            `file ${file}`,
            baseName(file),
            () => changeSettings({ file, line: "", around: "" }),
            {
              tabindex,
              class: isForeignFile(file) ? "file library" : "file",
              "data-tip": file,
            },
          );
    },
  );
  return card(
    null,
    box,
    html("div", { class: "files", "data-scroll": "files", keydown: moveAmongSiblings }, buttons),
    shown.length < items.length &&
      hint(`Search for any of ${formatCount(items.length - shown.length)} more.`),
  );
}

/** @param {string} file */
function sourceCard(file) {
  const lines = linesOfFile.get(file);
  if (lines) return card([baseName(file), html("small", {}, file)], listing(file, lines));
  const routine = routines[state.routine];
  if (!file)
    return card(
      routine && fittedName(routine.name),
      hint("Its source file is not known: it is in a library, or was compiled without -g."),
    );
  const line = markedLine(file);
  const where =
    line > 0 && `${routine?.file === file ? fittedName(routine.name) : "It"} is at line ${line}. `;
  const why = data.sources.length
    ? "This file is not embedded."
    : "Source is embedded only with likwid-report --source.";
  return card([baseName(file), html("small", {}, file)], hint(where, why));
}

/** @type {View} */
export const sourceView = {
  id: "source",
  title: "Source",
  available: routinesOfFile.size > 0,
  render(width) {
    const file = state.settings.file || (routines[state.routine]?.file ?? "");
    return [
      toolbar(librarySwitch()),
      sideBySide(
        width,
        0.22,
        () => filesCard(file),
        () => sourceCard(file),
      ),
      loopsCard(),
    ];
  },
};

// Why the program is slow, as findings/ judged it. This view decides nothing.
import { data } from "../model/data.js";
import { findCode, routinesOfFile, sourcePosition } from "../model/routines.js";
import { selectCode } from "../model/state.js";
import { button } from "../widgets/controls.js";
import { card, hint, html, sideBySide } from "../widgets/dom.js";
import { capitalize, formatPercent, formatTime, plural } from "../widgets/format.js";
import { fittedName } from "../widgets/name.js";
import { remarkList } from "../widgets/remarks.js";
import { bar, sortableTable } from "../widgets/table.js";
import { LOOP_COLUMNS } from "./loops.js";

const LOOPS_IN_VERDICT = 5;

/** @param {number} share */
const wholePercent = (share) =>
  share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;

/** @param {Verdict} verdict */
function timeCard({ seconds, ranks, threads, time }) {
  const parts = time.filter(({ share }) => share > 0);
  const size = [ranks > 1 && plural(ranks, "rank"), plural(threads, "thread")].filter(Boolean);
  return card(
    [
      "Where the time went",
      html(
        "small",
        {},
        `${formatTime(seconds)} with ${size.join(", ")}${ranks > 1 ? " in all" : ""}`,
      ),
    ],
    html(
      "div",
      { class: "time-bar", "aria-hidden": true },
      parts.map(({ key, label, share }) =>
        html("span", {
          class: `time-${key}`,
          style: `flex-grow:${1000 * share}`,
          "data-tip": `${label}\n${formatPercent(share)}`,
        }),
      ),
    ),
    html(
      "ul",
      { class: "time-key" },
      parts.map(({ key, label, share }) =>
        html(
          "li",
          {},
          html("span", { class: `swatch time-${key}` }),
          html("strong", {}, wholePercent(share)),
          ` ${label}`,
        ),
      ),
    ),
  );
}

/**
 * Its routine, line and rank. Each is a link if another view can show it.
 * @param {Finding} finding
 * @param {number} number
 */
function findingPlace(finding, number) {
  const { routine, file, line, rank } = finding;
  const link = (
    /** @type {string} */ text,
    /** @type {string} */ view,
    /** @type {string} */ tip,
  ) =>
    button(`finding ${number} ${view}`, text, () => selectCode(finding, view), {
      class: "link",
      "data-tip": tip,
    });
  const position = file && line ? sourcePosition({ file, line }) : "";
  const parts = [
    routine &&
      (findCode(finding).routine?.regions.length
        ? link(fittedName(routine), "profile", routine)
        : fittedName(routine)),
    file && position && (routinesOfFile.size ? link(position, "source", file) : position),
    rank !== null && `rank ${rank}`,
  ].filter(Boolean);
  return (
    parts.length > 0 &&
    html(
      "p",
      { class: "place" },
      parts.map((part, i) => [i > 0 && " · ", part]),
    )
  );
}

/**
 * @param {Finding} finding
 * @param {number} number
 */
const findingCard = (finding, number) =>
  html(
    "section",
    { class: "card finding" },
    html("span", { class: "ordinal", "aria-hidden": true }, String(number + 1)),
    html("div", {}, html("h2", {}, finding.title), findingPlace(finding, number)),
    finding.lost !== null &&
      html(
        "p",
        { class: "gain" },
        html("small", {}, "a cure gains at most "),
        html("strong", {}, wholePercent(finding.lost)),
      ),
    html(
      "div",
      { class: "account" },
      html("p", {}, finding.text),
      finding.advice && html("p", {}, html("strong", {}, "What to try. "), finding.advice),
      finding.command &&
        html(
          "p",
          { class: "run" },
          html("strong", {}, finding.cures ? "Run:" : "Look closer:"),
          html("code", { class: "command" }, finding.command),
        ),
    ),
  );

/** @param {Verdict} verdict */
const noFindingCard = ({ not_checked: unchecked }) =>
  html(
    "section",
    { class: "card healthy" },
    html("h2", {}, "No cause of lost time was found"),
    hint(
      unchecked.length
        ? "Nothing that could be checked costs a notable part of the run."
        : "Nothing costs a notable part of the run.",
    ),
  );

const efficienciesCard = () =>
  data.efficiencies.length > 0 &&
  card(
    ["Efficiency", html("small", {}, "100% is ideal")],
    html(
      "ul",
      { class: "efficiencies" },
      data.efficiencies.map(({ label, value, loss }) =>
        html(
          "li",
          {},
          html("span", {}, label),
          html("strong", {}, wholePercent(value)),
          bar(value),
          value < 0.995 && html("small", {}, `The rest is lost to ${loss}.`),
        ),
      ),
    ),
  );

const hottestLoopsCard = () =>
  data.loops.length > 0 &&
  card(
    "Hot loops",
    sortableTable({
      key: "Hottest loops",
      columns: LOOP_COLUMNS.slice(0, 4),
      rows: data.loops.slice(0, LOOPS_IN_VERDICT),
      select: (loop) => selectCode(loop, routinesOfFile.size ? "source" : "profile"),
    }),
  );

/** @param {Verdict} verdict */
const uncheckedCard = ({ not_checked: unchecked }) =>
  unchecked.length > 0 &&
  card(
    "Not checked",
    html(
      "ul",
      { class: "findings" },
      unchecked.map(({ what, why }) =>
        html("li", {}, html("strong", {}, what), html("span", {}, capitalize(why))),
      ),
    ),
  );

/** @type {View} */
export const verdictView = {
  id: "verdict",
  title: "Verdict",
  available: Boolean(data.verdict),
  render(width) {
    const { verdict } = data;
    if (!verdict) return null;
    // Those about single regions are in the overview.
    const doubts = data.remarks.filter(
      ({ topic, regions }) => topic === "trust" && !regions.length,
    );
    const causes = () => [
      verdict.findings.map(findingCard),
      !verdict.findings.length &&
        (verdict.judged ? noFindingCard(verdict) : uncheckedCard(verdict)),
      hottestLoopsCard(),
    ];
    const aside = [
      doubts.length > 0 && card("About this measurement", remarkList(doubts)),
      efficienciesCard(),
      verdict.judged && uncheckedCard(verdict),
    ].filter(Boolean);
    return [
      verdict.time.length > 0 && timeCard(verdict),
      aside.length ? sideBySide(width, 0.66, causes, () => aside) : causes(),
    ];
  },
};

// What ran where, the headline figures, and what deserves attention.
import { data, extent, groupBy, range, sumOf } from "../model/data.js";
import {
  TIME,
  columnName,
  entriesOfGroup,
  entriesOfRegion,
  hotRegions,
  hotTotal,
  metricColumns,
  regionTime,
  summary,
} from "../model/entries.js";
import { hostNames, isParallel, placeNoun, rankCount } from "../model/places.js";
import { regionName, routines, routinesOfFile } from "../model/routines.js";
import { selectRegion } from "../model/state.js";
import { card, factList, hint, html, sideBySide, tiles } from "../widgets/dom.js";
import {
  capitalize,
  formatCount,
  formatList,
  formatNumber,
  formatPercent,
  formatTime,
  plural,
  quantityOf,
} from "../widgets/format.js";
import { fittedName } from "../widgets/name.js";
import { remarkList } from "../widgets/remarks.js";
import { nameCell, sortableTable } from "../widgets/table.js";
import { estimatesCards, placementCard } from "./sampled.js";

function programTiles() {
  const own = routines.filter(({ library }) => !library);
  return [
    { label: "Routines", value: formatCount(own.length) },
    { label: "Library routines", value: formatCount(routines.length - own.length) },
    {
      label: "Source files",
      value: formatCount(
        new Set(own.map(({ file }) => file).filter((file) => routinesOfFile.has(file))).size,
      ),
    },
    {
      label: "Call sites",
      value: formatCount(sumOf(data.programs.map(({ calls }) => calls.length))),
    },
  ];
}

function runTiles() {
  const regions = [...entriesOfRegion.keys()];
  const times = regions.map((number) => regionTime(number, "inclusive", "whole"));
  const longest = extent(times)[1];
  const region = regions[times.indexOf(longest)];
  const isNamed = regions.length > 1 && longest >= 0 && !data.regions[region].placeholder;
  const placeCount = Math.round(data.job.places / data.repeats);
  const ofPlaces = placeNoun === "CPU" || placeNoun === "thread";
  return [
    {
      label: isNamed ? "Longest region" : "Time",
      value: formatTime(longest),
      remark: isNamed && fittedName(regionName(region)),
    },
    rankCount > 1 && {
      label: "Ranks",
      value: formatCount(rankCount),
      remark: `on ${plural(hostNames.length, "host")}`,
    },
    ofPlaces && { label: `${capitalize(placeNoun)}s`, value: formatCount(placeCount) },
    regions.length > 1 && { label: "Regions", value: formatCount(regions.length) },
    data.cost.share !== null && {
      label: "Cost of measuring",
      value: formatPercent(data.cost.share),
      remark: "an estimate",
    },
    data.repeats > 1 && {
      label: "Runs",
      value: formatCount(data.repeats),
      remark: "figures are their mean",
    },
  ].filter((tile) => tile !== false);
}

/** Each group's metrics for the whole program, or else for its longest region. */
function headlineCards() {
  return [...entriesOfGroup].map(([group, entries]) => {
    const entry =
      entries.find(({ region }) => data.regions[region].kind === "program") ?? entries[0];
    const figures = metricColumns(group)
      .map((column) => ({
        ...quantityOf(columnName(group, column)),
        ...summary(entry, "inclusive", column),
      }))
      .filter(({ whole }) => !isNaN(whole))
      .map(({ name, format, bare, whole, deviation }) => ({
        label: name,
        value: format(whole),
        remark: !isNaN(deviation) && `± ${bare(deviation)}`,
      }));
    const together = entry.count > entry.runs ? `, all ${placeNoun}s together` : "";
    return (
      figures.length > 0 &&
      card(
        [
          data.groups[group].name,
          html(
            "small",
            {},
            (data.regions[entry.region].placeholder
              ? "the whole run"
              : fittedName(regionName(entry.region))) + together,
          ),
        ],
        tiles(figures),
      )
    );
  });
}

function efficiencyCard() {
  const figures = data.efficiencies.map(({ label, value, loss }) => ({
    label,
    value: formatPercent(value),
    remark: `the rest is lost to ${loss}`,
  }));
  return figures.length > 0 && card("Efficiency", tiles(figures));
}

function findingsCard() {
  const remarks = data.remarks.filter(({ topic }) => topic === "trust" || !data.verdict?.judged);
  if (remarks.length) return card("Findings", remarkList(remarks));
  return (
    !data.verdict?.judged &&
    card(
      "Findings",
      hint("No imbalance, shared CPU, low multiplex coverage or too short a region was found."),
    )
  );
}

function hotRegionsCard() {
  const rest = 1 - sumOf(hotRegions.map(({ time }) => time)) / hotTotal;
  return card(
    ["Where the time goes", isParallel && html("small", {}, `summed over the ${placeNoun}s`)],
    sortableTable({
      key: "Hot regions",
      rows: hotRegions.slice(0, 8),
      columns: [
        {
          title: "Region",
          value: ({ region }) => regionName(region),
          cell: ({ region }) => nameCell(regionName(region)),
        },
        { title: "Exclusive time", value: ({ time }) => time, format: formatTime, bar: true },
        { title: "Share", value: ({ time }) => time / hotTotal, format: formatPercent },
      ],
      select: ({ region }) => selectRegion(region, "profile"),
    }),
    rest > 0.01 &&
      hint(
        `${formatPercent(rest)} is idle, or in code that `,
        hotRegions[0].kind === "sample"
          ? "has no name."
          : "has no timer; tau_exec -ebs samples that.",
      ),
  );
}

/** @param {string} word */
const quoteForShell = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @param {Machine} machine */
function describeMachine({ name, clock, sockets, numaDomains, cpus }) {
  const cores = new Set(cpus.map(({ core }) => core)).size;
  const parts = [
    sockets > 0 && plural(sockets, "socket"),
    numaDomains > 0 && plural(numaDomains, "NUMA domain"),
    cpus.length > 0 && `${plural(cores, "core")}, ${plural(cpus.length, "CPU")}`,
    clock > 0 && `${formatNumber(clock / 1e9)} GHz`,
  ].filter(Boolean);
  return [name, parts.join(", ")].filter(Boolean).join("\n");
}

function factsCard() {
  const machines = [...new Set(data.machines.map(describeMachine))].filter(Boolean);
  const groups = [...entriesOfGroup.keys()].filter((group) => data.groups[group].counters.length);
  const metadata = range(data.metadata.length / 2).map(
    (i) => /** @type {[string, string]} */ ([data.metadata[2 * i], data.metadata[2 * i + 1]]),
  );
  return card(
    data.ranks.length ? "The run" : "The inputs",
    factList([
      [
        "Command",
        data.command.length > 0 && html("code", {}, data.command.map(quoteForShell).join(" ")),
      ],
      ["Executable", data.programs.map(({ path }) => path).join("\n")],
      ["Started", data.start > 0 && new Date(data.start * 1000).toUTCString()],
      [hostNames.length > 1 ? "Hosts" : "Host", formatList(hostNames, ", ", 8)],
      ["Machine", formatList(machines, "\n")],
      ["Groups", groups.map((group) => data.groups[group].name).join(", ")],
    ]),
    metadata.length > 0 &&
      html("details", {}, html("summary", {}, "Metadata of the first rank"), factList(metadata)),
  );
}

/** The quantities that are absent somewhere, by the reason. */
function listGaps() {
  const gaps = data.entries.flatMap((entry) =>
    range(entry.inclusive.length)
      .slice(TIME)
      .filter((column) => summary(entry, "inclusive", column).count < entry.count)
      .map((column) => ({ entry, column, ...summary(entry, "inclusive", column) }))
      .filter(({ reason }) => reason),
  );
  return groupBy(gaps, ({ reason }) => reason);
}

function gapsCard() {
  const items = [...listGaps()].map(([reason = "", cases]) => {
    const names = new Set(
      cases.map(({ entry, column }) => quantityOf(columnName(entry.group, column)).name),
    );
    const regions = [...new Set(cases.map(({ entry }) => entry.region))];
    const where =
      regions.length < entriesOfRegion.size
        ? `, in ${formatList(regions.map(regionName).map(fittedName))}`
        : "";
    return html(
      "li",
      {},
      html("strong", {}, capitalize(reason)),
      html("span", {}, formatList([...names], ", ", 12), where),
    );
  });
  return items.length > 0 && card("Not measured", html("ul", { class: "findings" }, items));
}

function notesCard() {
  // A note that only repeats why something was not measured is on that card already.
  const gaps = listGaps();
  const notes = data.notes
    .filter(({ reason }) => !reason || !gaps.has(reason))
    .map(({ text }) => text)
    .concat(data.reportNotes);
  return (
    notes.length > 0 &&
    card(
      "Notes",
      html(
        "ul",
        { class: "notes" },
        [...new Set(notes)].map((note) => html("li", {}, note)),
      ),
    )
  );
}

function userEventsCard() {
  const figures = /** @type {const} */ ([
    "count",
    "total",
    "mean",
    "minimum",
    "maximum",
    "deviation",
  ]);
  return card(
    "User events",
    sortableTable({
      key: "User events",
      rows: data.userEvents,
      columns: [
        { title: "Event", value: ({ name }) => name, cell: ({ name }) => nameCell(name) },
        ...figures.map((figure) => ({
          title: capitalize(figure),
          value: (/** @type {UserEvent} */ event) => event[figure] ?? NaN,
        })),
      ],
    }),
  );
}

/** @type {View} */
export const overviewView = {
  id: "overview",
  title: "Overview",
  available: true,
  render: (width) =>
    data.entries.length
      ? [
          tiles(runTiles()),
          !data.verdict && efficiencyCard(),
          headlineCards(),
          estimatesCards(),
          placementCard(),
          sideBySide(
            width,
            0.5,
            () => [findingsCard(), gapsCard(), notesCard()],
            () => [factsCard(), hotRegions.length > 1 && hotRegionsCard()],
          ),
          data.userEvents.length > 0 && userEventsCard(),
        ]
      : [data.programs.length > 0 && tiles(programTiles()), factsCard(), notesCard()],
};

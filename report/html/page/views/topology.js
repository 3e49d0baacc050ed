// The hosts' sockets, domains and cores, with what was pinned where, coloured by a metric.
import { data, extent, groupBy, range } from "../model/data.js";
import { valuesByPlace } from "../model/entries.js";
import {
  cpuTenants,
  isThinned,
  listedPlaces,
  orderedPlaces,
  placeName,
  placeNoun,
  rankCount,
  rankOf,
} from "../model/places.js";
import { selectedEntry, state, update } from "../model/state.js";
import {
  button,
  metricMenu,
  regionMenu,
  scopeSwitch,
  selectedHeading,
  selectedQuantity,
  setting,
  toolbar,
} from "../widgets/controls.js";
import { card, hint, html } from "../widgets/dom.js";
import { formatCount, formatList } from "../widgets/format.js";
import { heatExtent, heatLegend, heatOf } from "../widgets/heat.js";

const CPUS_AT_ONCE = 128;
const MOST_HOSTS_AT_ONCE = 4;

/** @type {[keyof Cpu, string][]} from the outside in */
const TOPOLOGY_LEVELS = [
  ["socket", "Socket"],
  ["numa", "NUMA domain"],
  ["llc", "Last-level cache"],
];

/**
 * A level is drawn only where it divides the one above; the socket always is.
 * @param {Cpu[]} cpus
 * @param {number} level
 * @param {(cpu: Cpu) => Content} drawCpu
 * @returns {Content}
 */
function nestedDomains(cpus, level, drawCpu) {
  if (level === TOPOLOGY_LEVELS.length) {
    const cores = groupBy(cpus, ({ core, id }) => (core < 0 ? -1 - id : core));
    return [...cores.values()].map((siblings) =>
      html("div", { class: "core" }, siblings.map(drawCpu)),
    );
  }
  const [key, title] = TOPOLOGY_LEVELS[level];
  const domains = [...groupBy(cpus, (cpu) => cpu[key])];
  if (domains.length === 1 && (level > 0 || domains[0][0] < 0))
    return nestedDomains(cpus, level + 1, drawCpu);
  return domains.map(([number, members]) =>
    html(
      "div",
      { class: `domain ${key}` },
      html("h3", {}, `${title} ${number}`),
      html("div", {}, nestedDomains(members, level + 1, drawCpu)),
    ),
  );
}

/** @param {number} place */
function tenantLabel(place) {
  const [, kind, , thread] = data.places[place];
  const threadPart = kind === "thread" && (rankCount < 2 || placeNoun !== "rank") && `t${thread}`;
  return [rankCount > 1 && `r${rankOf(place).rank}`, threadPart].filter(Boolean).join(" ");
}

/**
 * @param {Cpu} cpu
 * @param {number[] | undefined} tenants
 * @param {ArrayLike<number>} values by place
 * @param {[number, number]} valueExtent
 */
function cpuCell({ id }, tenants, values, valueExtent) {
  if (!tenants) return html("div", { class: "cpu" }, html("span", {}, String(id)));
  const { format, bare } = selectedQuantity();
  const value = extent(tenants.map((place) => values[place]))[1];
  const { fill, ink } = heatOf(value, valueExtent);
  const shared = tenants.length > 1;
  return button(
    `cpu ${tenants[0]}`,
    [
      html(
        "span",
        {},
        String(id),
        html("em", {}, shared ? `×${tenants.length}` : tenantLabel(tenants[0])),
      ),
      html("strong", {}, bare(value)),
    ],
    () => update({ over: "place", place: tenants[0], view: "profile" }),
    {
      class: shared ? "cpu used shared" : "cpu used",
      style: !isNaN(value) && `background:${fill};color:${ink}`,
      "data-tip": `CPU ${id}\n${formatList(
        tenants.map((place) => `${placeName(place)}: ${format(values[place])}`),
        "\n",
        8,
      )}`,
    },
  );
}

/** @param {number} place */
const machineOf = (place) => data.machines[rankOf(place).machine];

const drawableTenants = cpuTenants.filter(([place]) => machineOf(place)?.cpus.length);

/** @type {View} */
export const topologyView = {
  id: "topology",
  title: "Topology",
  available: drawableTenants.length > 0,
  render() {
    const repeats = [...new Set(drawableTenants.map(([place]) => rankOf(place).repeat))];
    const [repeat, repeatMenu] = setting(
      "Run",
      repeats.map((number) => [String(number), String(number + 1)]),
    );
    const inRepeat = (/** @type {number} */ place) => rankOf(place).repeat === Number(repeat);
    const hosts = [
      ...groupBy(
        drawableTenants.filter(([place]) => inRepeat(place)),
        ([place]) => rankOf(place).host,
      ),
    ];
    const perPage = Math.min(
      MOST_HOSTS_AT_ONCE,
      Math.ceil(CPUS_AT_ONCE / machineOf(drawableTenants[0][0]).cpus.length),
    );
    const pages = range(Math.ceil(hosts.length / perPage)).map((page) =>
      hosts.slice(page * perPage, (page + 1) * perPage),
    );
    const [page, hostMenu] = setting(
      "Hosts",
      pages.map((some, i) => [
        String(i),
        [...new Set([some[0][0], some[some.length - 1][0]])].join(" to "),
      ]),
    );

    const entry = selectedEntry();
    const values = entry
      ? valuesByPlace(entry, state.scope, state.column)
      : data.places.map(() => NaN);
    const valueExtent = heatExtent(values);
    const unpinned = orderedPlaces.filter(
      (place) => inRepeat(place) && data.places[place][2] < 0,
    ).length;
    return [
      toolbar(
        regionMenu(),
        metricMenu(),
        scopeSwitch(),
        repeatMenu,
        hostMenu,
        !isNaN(valueExtent[0]) &&
          heatLegend(selectedHeading(), valueExtent, selectedQuantity().format),
      ),
      pages[Number(page)].map(([host, tenants]) => {
        const { name, cpus } = machineOf(tenants[0][0]);
        const tenantsOfCpu = new Map(tenants.map((places) => [data.places[places[0]][2], places]));
        const drawCpu = (/** @type {Cpu} */ cpu) =>
          cpuCell(cpu, tenantsOfCpu.get(cpu.id), values, valueExtent);
        return card(
          [host, html("small", {}, name)],
          html("div", { class: "machine" }, nestedDomains(cpus, 0, drawCpu)),
        );
      }),
      hint(
        "A box is a CPU, with the rank (r) and thread (t) pinned to it; the CPUs of a core stand above each other. A red frame marks a shared CPU.",
        isThinned && ` Only ${listedPlaces} are drawn, so an empty CPU may have had one.`,
        unpinned > 0 &&
          ` Not drawn, because not pinned: ${formatCount(unpinned)} of the ${placeNoun}s.`,
      ),
    ];
  },
};

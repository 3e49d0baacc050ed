// The frame of the page: its tabs, its theme, the browser's history, and drawing the current view.
import { data } from "./model/data.js";
import { routines } from "./model/routines.js";
import { selectionOf, state, update } from "./model/state.js";
import { balanceView } from "./views/balance.js";
import { callsView } from "./views/calls.js";
import { comparisonView } from "./views/comparison.js";
import { flameView } from "./views/flame.js";
import { messagesView } from "./views/messages.js";
import { overviewView } from "./views/overview.js";
import { profileView } from "./views/profile.js";
import { rooflineView } from "./views/roofline.js";
import { sourceView } from "./views/source.js";
import { timelineView } from "./views/timeline.js";
import { topologyView } from "./views/topology.js";
import { waitsView } from "./views/waits.js";
import { button } from "./widgets/controls.js";
import { CARD_PADDING, append, html } from "./widgets/dom.js";
import { hideTip, tooltip } from "./widgets/tooltip.js";

const views = [
  comparisonView,
  overviewView,
  profileView,
  balanceView,
  flameView,
  callsView,
  sourceView,
  topologyView,
  timelineView,
  waitsView,
  messagesView,
  rooflineView,
].filter(({ available }) => available);

const tabs = views.map(({ id, title }) =>
  button(`tab ${id}`, title, () => update({ view: id }), { role: "tab" }),
);
const selectionLabel = html("span", { class: "selection" });
const panel = html("main", { role: "tabpanel" });

/** @param {KeyboardEvent} event */
function moveAmongTabs({ key }) {
  const current = views.findIndex(({ id }) => id === state.view);
  const next = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 }[key];
  if (next === undefined) return;
  const tab = tabs[(next + tabs.length) % tabs.length];
  tab.focus();
  tab.click();
}

function themeButton() {
  const { classList } = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const followSystem = () => classList.toggle("dark", systemIsDark.matches);
  systemIsDark.addEventListener("change", followSystem);
  followSystem();
  const attributes = { class: "theme", "aria-label": "Light or dark", "data-tip": "Light or dark" };
  return button("theme", null, () => classList.toggle("dark"), attributes);
}

/** Notes the focus and the scrolled boxes. The function returned finds them in the new drawing. */
function rememberPosition() {
  const find = (/** @type {string} */ name, /** @type {string | null | undefined} */ key) =>
    key ? panel.querySelector(`[${name}="${CSS.escape(key)}"]`) : null;
  const focused = document.activeElement?.getAttribute("data-key");
  const boxes = [...panel.querySelectorAll("[data-scroll]")].map((box) => ({
    key: box.getAttribute("data-scroll"),
    top: box.scrollTop,
    left: box.scrollLeft,
  }));
  return () => {
    for (const { key, top, left } of boxes) find("data-scroll", key)?.scrollTo(left, top);
    if (!focused || document.activeElement !== document.body) return;
    const successor = find("data-key", focused) ?? panel.querySelector("[aria-current=true]");
    if (successor instanceof HTMLElement || successor instanceof SVGElement)
      successor.focus({ preventScroll: true });
  };
}

/** Scrolls each box, but not the page, to what is selected in it. */
function revealSelection() {
  for (const box of panel.querySelectorAll("[data-scroll]")) {
    const target = box.querySelector("[aria-current=true]")?.getBoundingClientRect();
    const frame = box.getBoundingClientRect();
    if (target && (target.top < frame.top || target.bottom > frame.bottom))
      box.scrollTop += target.top - frame.top - frame.height / 4;
  }
}

let drawnSubject = "";
let drawnWidth = 0;

function draw() {
  const view = views.find(({ id }) => id === state.view) ?? views[0];
  state.view = view.id;
  tabs.forEach((tab, i) => {
    tab.setAttribute("aria-selected", String(views[i] === view));
    tab.tabIndex = views[i] === view ? 0 : -1;
  });
  selectionLabel.replaceChildren();
  if (routines.length > 1 && routines[state.routine])
    selectionLabel.append("Selected ", html("strong", {}, routines[state.routine].name));
  panel.setAttribute("aria-label", view.title);

  const restorePosition = rememberPosition();
  const content = html("div", { class: "stack" });
  drawnWidth = panel.clientWidth;
  append(content, view.render(drawnWidth - 2 * CARD_PADDING));
  hideTip();
  panel.replaceChildren(content);
  restorePosition();

  const subject = [view.id, state.routine, state.settings.file, state.settings.line].join();
  if (subject !== drawnSubject) revealSelection();
  drawnSubject = subject;
}

// The address holds the view and the selection, so that Back retraces a walk and links can be shared.
const currentAddress = () => `#${state.view}/${state.routine}`;

function followAddress() {
  const [view, routine] = location.hash.slice(1).split("/");
  const wanted = routine ? routines[Number(routine)] : undefined;
  Object.assign(state, { view }, wanted && wanted.id !== state.routine && selectionOf(wanted));
  draw();
  history.replaceState(null, "", currentAddress());
}

document.body.append(
  html(
    "header",
    {},
    html("div", { class: "masthead" }, html("h1", {}, data.title), selectionLabel, themeButton()),
    html("nav", { role: "tablist", keydown: moveAmongTabs }, tabs),
  ),
  panel,
  html("footer", {}, data.version),
  tooltip,
);
addEventListener("statechange", () => {
  draw();
  if (location.hash !== currentAddress()) history.pushState(null, "", currentAddress());
});
addEventListener("popstate", followAddress);
addEventListener("resize", () => panel.clientWidth !== drawnWidth && draw());
followAddress();

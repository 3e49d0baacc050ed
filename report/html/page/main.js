// The frame of the page: its tabs, its theme, the browser's history, and drawing the current view.
import { addressOfState, restoreState, stepOfState } from "./model/address.js";
import { data } from "./model/data.js";
import { routines } from "./model/routines.js";
import { state, update } from "./model/state.js";
import { rememberPosition, revealSelection } from "./position.js";
import { balanceView } from "./views/balance.js";
import { callsView } from "./views/calls.js";
import { comparisonView } from "./views/comparison.js";
import { flameView } from "./views/flame.js";
import { messagesView } from "./views/messages.js";
import { overviewView } from "./views/overview.js";
import { profileView } from "./views/profile.js";
import { rooflineView } from "./views/roofline.js";
import { scalingView } from "./views/scaling.js";
import { sourceView } from "./views/source.js";
import { timelineView } from "./views/timeline.js";
import { topologyView } from "./views/topology.js";
import { verdictView } from "./views/verdict.js";
import { waitsView } from "./views/waits.js";
import { button } from "./widgets/controls.js";
import { CARD_PADDING, append, html } from "./widgets/dom.js";
import { fittedName, shrinkable } from "./widgets/name.js";
import { hideTip, tooltip } from "./widgets/tooltip.js";

const views = [
  comparisonView,
  scalingView,
  verdictView,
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
const panel = html("main", { role: "tabpanel", tabindex: -1 });

/** @param {KeyboardEvent} event */
function moveAmongTabs({ key }) {
  const current = views.findIndex(({ id }) => id === state.view);
  const next = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 }[key];
  if (next === undefined) return;
  const tab = tabs[(next + tabs.length) % tabs.length];
  tab.focus();
  tab.click();
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (state.theme ? state.theme === "dark" : systemIsDark.matches);
const applyTheme = () => document.documentElement.classList.toggle("dark", isDark());

const themeButton = () =>
  button("theme", null, () => update({ theme: isDark() ? "light" : "dark" }), {
    class: "theme",
    "aria-label": "Light or dark",
    "data-tip": "Light or dark",
  });

const NARROWEST_CARD = 240;

let drawnView = "";
let drawnStep = "";
let drawnWidth = 0;

function draw() {
  const view = views.find(({ id }) => id === state.view) ?? views[0];
  state.view = view.id;
  applyTheme();
  tabs.forEach((tab, i) => {
    tab.setAttribute("aria-selected", String(views[i] === view));
    tab.tabIndex = views[i] === view ? 0 : -1;
  });
  selectionLabel.replaceChildren();
  if (routines.length > 1 && routines[state.routine] && ![verdictView, scalingView].includes(view))
    selectionLabel.append(
      "Selected ",
      html("strong", {}, shrinkable(fittedName(routines[state.routine].name))),
    );
  panel.setAttribute("aria-label", view.title);

  const restorePosition = rememberPosition(panel);
  const content = html("div", { class: "stack" });
  drawnWidth = panel.clientWidth;
  append(content, view.render(Math.max(NARROWEST_CARD, drawnWidth - 2 * CARD_PADDING)));
  hideTip();
  panel.replaceChildren(content);
  restorePosition(view.id === drawnView);
  if (drawnView && view.id !== drawnView) scrollTo(0, 0);
  if (stepOfState() !== drawnStep) revealSelection(panel);
  [drawnView, drawnStep] = [view.id, stepOfState()];
}

/** @param {boolean} isNewStep */
function writeAddress(isNewStep) {
  try {
    if (isNewStep) history.pushState(null, "", addressOfState());
    else if (location.hash !== addressOfState()) history.replaceState(null, "", addressOfState());
  } catch {
    // Browsers refuse a flood of these, as from a key that is held. The next change catches up.
  }
}

function followAddress() {
  restoreState(location.hash);
  draw();
  writeAddress(false);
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
  const stepBefore = drawnStep;
  draw();
  writeAddress(drawnStep !== stepBefore);
});
systemIsDark.addEventListener("change", applyTheme);
addEventListener("popstate", followAddress);
addEventListener("resize", () => panel.clientWidth !== drawnWidth && draw());
followAddress();

// Usage: node timing.js FILE
// Prints the seconds that the report takes to open, and the milliseconds of its median and of its
// slowest click, and which that was. Each counts until a frame is drawn, and is the median of
// five loads.
import { setTimeout as sleep } from "node:timers/promises";
import { addressOf, launch, newPage } from "./browser.js";

const LOADS = 5;
// Milliseconds before a click: a reader looks first, and meanwhile the browser ends its own work.
const FIRST_PAUSE = 1000;
const PAUSE = 250;
const CLICKS = [
  [
    "profile",
    'tr[data-key="Profile row 7"]',
    "th:nth-child(3) button",
    '[data-key="Over total"]',
    '[data-key="Over place"]',
  ],
  ["balance", '[data-key="Scope inclusive"]'],
  ["flame", '[data-key="Over total"]', '[data-key="frame 2"]'],
  ["calls", '[aria-label="Callees"] .node'],
  ["source"],
  ["topology", '[data-key="Scope exclusive"]'],
  ["messages"],
  ["overview"],
].flatMap(([view, ...selectors]) =>
  [`[data-key="tab ${view}"]`, ...selectors].map((selector) => ({ view, selector })),
);

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** In the page: the milliseconds from a click, or else from the navigation, to the next frame. */
async function untilDrawn(selector) {
  const start = selector ? performance.now() : 0;
  if (selector) document.querySelector(selector).dispatchEvent(new MouseEvent("click"));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

const browser = await launch("chromium");
const openings = [];
const answers = CLICKS.map(() => []);
for (let load = 0; load < LOADS; load++) {
  const { page, problems } = await newPage(browser);
  await page.goto(addressOf(process.argv[2]));
  openings.push(await page.evaluate(untilDrawn));
  for (const [i, { selector }] of CLICKS.entries()) {
    await sleep(i ? PAUSE : FIRST_PAUSE);
    answers[i].push(await page.evaluate(untilDrawn, selector));
  }
  if (problems.length) throw new Error(problems.join("\n"));
  await page.close();
}
await browser.close();

const times = answers.map(median);
const slowest = Math.max(...times);
console.log(
  median(openings) / 1000,
  median([...times]),
  slowest,
  CLICKS[times.indexOf(slowest)].view,
);

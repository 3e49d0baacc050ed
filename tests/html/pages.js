// Uses the pages that browser.lab.bats wrote. The expected values follow from make_run.py.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, it } from "node:test";
import { addressOf, launch, newPage } from "./browser.js";

const browser = await launch();
const { page, problems } = await newPage(browser);
after(() => browser.close());

/** A test that starts in one view of a page, and fails on any error or request of that page. */
const check = (title, address, body) =>
  it(title, async () => {
    await page.goto("about:blank");
    await page.goto(addressOf(address));
    await body();
    assert.deepEqual(problems.splice(0), []);
  });

const texts = (selector) => page.locator(selector).allTextContents();
const click = (role, name) => page.getByRole(role, { name, exact: true }).first().click();
const selected = () => page.textContent(".selection strong");
const tip = () => page.innerText(".tooltip");
const focused = () => page.evaluate(() => document.activeElement.getAttribute("data-key"));
const rows = (table) =>
  page.$$eval(`table[aria-label="${table}"] tbody tr`, (all) =>
    all.map((row) =>
      [...row.cells].map((cell) => (cell.querySelector(".name")?.firstChild ?? cell).textContent),
    ),
  );
const row = async (table, name) => (await rows(table)).find(([first]) => first === name).slice(1);

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function shows(...parts) {
  const text = await page.textContent("main");
  for (const part of parts) assert.ok(text.includes(part), `"${part}" is not in: ${text}`);
}

describe("overview", () => {
  check("names the slow rank, once", "job.html", async () => {
    await shows("./heat --steps 100", "Test CPU", "node0, node1", "MPI calls take 49.1%");
    assert.deepEqual(await texts(".warning span"), [
      "stencil takes 6 s of its own on rank 5, 1.94 times the mean of 3.094 s for a rank.",
    ]);
    assert.deepEqual(await row("User events", "Residual"), ["64", "128", "2", "1", "3", "1"]);
  });
  check("tells of a run that broke off", "broken.html", () =>
    shows(
      "3 of 4 ranks left no results, among them 0, 2, 3.",
      "status 139",
      "open was still running",
    ),
  );
  check("tells what cannot be trusted or was not measured", "counters.html", async () => {
    assert.deepEqual(await texts(".warning > strong"), [
      "Shared CPUs",
      "Low multiplex coverage",
      "Too short to trust",
    ]);
    await shows(
      "4,000 MFLOP/s",
      "40,000 MBytes/s",
      "No energy sensorJOULES, Power",
      "newer kernel",
    );
  });
});

describe("profile", () => {
  check("gives the mean, the total and one rank", "job.html#profile", async () => {
    assert.deepEqual(await row("Profile", "solve"), ["750 ms", "9 s", "1", "9 s", "1.00"]);
    await click("button", "Total");
    assert.deepEqual(await row("Profile", "stencil"), [
      "99 s",
      "99 s",
      "3,200",
      "30.94 ms",
      "1.94",
    ]);
    await click("button", "One rank");
    await page.fill('[data-key="Rank"]', "5");
    await press("Enter");
    assert.deepEqual(await row("Profile", "stencil"), ["6 s", "6 s", "100", "60 ms"]);
  });
  check("sorts and searches", "job.html#profile", async () => {
    await page.click('th button:text-is("Inclusive")');
    assert.equal((await rows("Profile"))[0][0], "main");
    await page.getByRole("searchbox").pressSequentially("mpi_");
    await page.click('th button:text-is("Region")');
    assert.deepEqual(
      (await rows("Profile")).map(([name]) => name),
      ["MPI_Allreduce()", "MPI_Waitall()"],
    );
  });
  check("draws a heat map and a histogram", "job.html#profile", async () => {
    await page.focus(".heat");
    await press(...Array(5).fill("ArrowRight"));
    assert.equal(await tip(), "6 s\nrank 5 (node0, CPU 5)");
    const bins = await page.$$eval(".bin", (all) =>
      all.map((bin) => bin.dataset.tip.split("\n")[0]),
    );
    assert.deepEqual(bins, ["31 ranks", "1 rank"]);
  });
  check("shows a dash, never 0, for what was not measured", "counters.html#profile", async () => {
    await page.getByLabel("Metric", { exact: true }).selectOption({ label: "Power [W]" });
    assert.equal((await row("Profile", "triad"))[0], "–");
    await shows("Not measured: no energy sensor.");
  });
  check("brings more rows as one scrolls", "large.html#profile", async () => {
    await page.hover('[data-scroll="Profile"]');
    await page.mouse.wheel(0, 5000);
    await page.waitForSelector('[data-key="Profile row 89"]', { state: "attached" });
    assert.ok(await page.$eval('[data-scroll="Profile"]', (box) => box.scrollTop > 0));
  });
  check("keeps the values of a large job's ranks", "large.html#profile", async () => {
    const rank = JSON.parse(readFileSync("large.run", "utf8").split("\n")[1 + 577]);
    const [, , , calls, , [time]] = rank.places[0].rows[149];
    await click("button", "One rank");
    await page.fill('[data-key="Rank"]', "577");
    await press("Enter");
    await page.getByRole("searchbox").fill("routine_149");
    const [shownTime, , shownCalls] = await row("Profile", "routine_149");
    assert.ok(Math.abs(parseFloat(shownTime) - time * 1000) < 0.06, `${shownTime} for ${time} s`);
    assert.equal(shownCalls, calls.toLocaleString("en-US"));
  });
});

describe("calls", () => {
  const frameWidth = async (name) =>
    Number(await page.getAttribute(`.frame[aria-label="${name}"]:not(.sample) rect`, "width")) + 1;
  check("the flame graph is to scale, and zooms", "job.html#flame", async () => {
    const full = await frameWidth("main");
    assert.equal(((await frameWidth("stencil")) / full).toFixed(4), (99 / 320).toFixed(4));
    assert.deepEqual(await texts(".frame.sample"), ["stencil99 s"]);
    await click("button", "exchange");
    assert.equal(((await frameWidth("MPI_Waitall()")) / full).toFixed(4), (109 / 117).toFixed(4));
    assert.equal(await page.locator('.frame[aria-label="stencil"]').count(), 0);
    await press("ArrowUp", "Enter");
    assert.equal(await selected(), "solve");
  });
  check("a walk through the calls selects in every view", "job.html#calls", async () => {
    await page.click('[aria-label="Callers"] .node');
    assert.deepEqual(await texts('[aria-label="Callees"] .node'), [
      "exchange117 s · 3,200 calls",
      "stencil99 s · 3,200 calls",
      "MPI_Allreduce48 s · 3,200 calls",
    ]);
    await page.click('[aria-label="Callees"] .node');
    for (const view of ["Profile", "Flame graph", "Source"]) {
      await click("tab", view);
      assert.match(await page.textContent('main [aria-current="true"]'), /^exchange/);
    }
    assert.deepEqual(await texts(".line.selected .number"), ["8", "9", "10", "11", "12"]);
    for (let step = 0; step < 4; step++) await page.goBack();
    assert.equal(await selected(), "solve");
  });
  check("the source has links and samples", "job.html#source", async () => {
    assert.deepEqual(await texts(".sampled .samples, .sampled .number"), [
      "75.0%",
      "4",
      "25.0%",
      "5",
    ]);
    assert.deepEqual(await texts(".listing button"), ["cbrt", "stencil", "exchange", "solve"]);
    await page.click('.listing button:text-is("solve")');
    assert.equal(await selected(), "solve");
  });
  check("a real profile has its calls and source", "profiled.html#source", async () => {
    await page.click('.listing button:text-is("solve")');
    await click("tab", "Call graph");
    assert.match(
      (await texts('[aria-label="Callees"] .node')).sort().join(),
      /^exchange.* 100 calls,stencil.* 100 calls$/,
    );
  });
});

describe("executables", () => {
  const callees = () => texts('[aria-label="Callees"] strong');
  check("C++", "shapes.html#calls", async () => {
    assert.ok((await callees()).includes("printf"));
    await page.getByLabel("Hide library").check();
    assert.deepEqual((await callees()).sort(), ["geometry::Vector::length", "geometry::total"]);
    await click("tab", "Source");
    assert.deepEqual(await texts(".listing button"), ["operator+", "total", "length"]);
  });
  check("Fortran", "waves.html#source", async () => {
    assert.equal(await selected(), "waves");
    assert.ok((await texts(".listing button")).includes("sinf"));
    await page.getByLabel("Hide library").check();
    assert.deepEqual(await texts(".selected code button"), ["Initialize", "energy"]);
    await click("button", "Initialize");
    assert.equal(await selected(), "initialize");
  });
});

describe("drawings", () => {
  check("topology", "job.html#topology", async () => {
    assert.deepEqual(await texts(".card:nth-of-type(1) .numa:nth-child(2) .used:has-text('6 s')"), [
      "5r56 s",
    ]);
    assert.equal(await page.locator(".cpu").count(), 64);
    assert.equal(await page.locator(".cpu.used").count(), 32);
  });
  check("any metric on the topology", "counters.html#topology", async () => {
    await page.getByLabel("Metric").selectOption({ label: "Memory bandwidth [MBytes/s]" });
    assert.deepEqual(await texts(".used strong"), ["40,000", "–", "–"]);
    assert.deepEqual(await texts(".shared span"), ["2×2"]);
  });
  check("balance", "job.html#balance", async () => {
    await page.focus(".heat");
    await press(...Array(5).fill("ArrowRight"));
    assert.equal(await tip(), "MPI_Waitall()\n500 ms on rank 5 (node0, CPU 5)");
  });
  check("timeline", "timeline.html#timeline", async () => {
    await page.focus(".plot");
    await press("ArrowRight", "ArrowRight", "ArrowRight");
    assert.equal(await tip(), "3 s\nthread 0: 3 MFLOP/s\nthread 1: 6 MFLOP/s");
    assert.deepEqual(await texts(".axis-title"), [
      "Time [s]",
      "DP [MFLOP/s]",
      "Time [s]",
      "MBytes/s",
    ]);
    await shows("Not measured here: Power.");
  });
  check("matrix", "job.html#messages", async () => {
    await page.focus(".heat");
    await press("ArrowDown");
    assert.equal(await tip(), "rank 1 → rank 0\n1 MB in 50 messages");
  });
  check("a large matrix loses no message and no byte", "large.html#messages", () =>
    shows("Messages180,000", "Volume511.9 MB"),
  );
  check("waits", "waits.html#waits", async () => {
    assert.deepEqual(
      (await rows("Causes of waits")).map((cells) => cells.join("|")),
      [
        "MPI_Recv at halo.c:7|0|2 s|measured|late sender|1|MPI_Send at halo.c:9|in solve",
        "MPI_Recv at halo.c:7|0|1 s|estimate, ±250 ms|late sender|–|–|–",
      ],
    );
    assert.deepEqual(await rows("Sites of waits"), [
      ["MPI_Recv at halo.c:7", "4", "4 s", "3 s", "estimate, ±250 ms", "0 s"],
    ]);
  });
  check("roofline", "counters.html#roofline", async () => {
    assert.deepEqual(await rows("Roofline"), [
      ["triad", "0.1", "4", "80.0%"],
      ["dgemm", "10", "80", "80.0%"],
    ]);
    const tick = await page.getAttribute('.tick.middle:text-is("10")', "x");
    await page.click(`.point circle[cx^="${parseInt(tick)}"]`);
    assert.equal(await selected(), "dgemm");
  });
  check("declared work", "declared.html#roofline", async () => {
    assert.deepEqual(await rows("Roofline"), [["triad", "0.125", "2", "32.0%"]]);
    assert.equal(await page.textContent(".point.declared text"), "triad (declared)");
  });
  check("comparison", "comparison.html", async () => {
    assert.deepEqual(await rows("Changes"), [
      ["solve", "1 s", "1.2 s", "+20.0%", "± 4.5%", "worse"],
      ["io", "2 s", "2.1 s", "+5.0%", "± 22.7%", "within the noise"],
    ]);
  });
});

/** In the page: visits each view and each choice of its menus, and returns what looks broken. */
function tourOfViews() {
  const faults = [];
  const inspect = (where) => {
    const markup = new XMLSerializer().serializeToString(document.querySelector("main"));
    const [fault] =
      /.{0,80}(NaN|undefined|Infinity|\[object|>null<|<img).{0,40}/.exec(markup) ?? [];
    if (fault) faults.push(`${where}: ${fault}`);
  };
  if (!document.querySelector("[role=tab]")) faults.push("there is no view");
  for (const tab of document.querySelectorAll("[role=tab]")) {
    tab.click();
    if (document.documentElement.scrollWidth > innerWidth)
      faults.push(`${tab.textContent} is too wide`);
    inspect(tab.textContent);
    for (let i = 0; i < document.querySelectorAll("select").length; i++)
      for (
        let choice = Math.min(8, document.querySelectorAll("select")[i].length) - 1;
        choice >= 0;
        choice--
      ) {
        const menu = document.querySelectorAll("select")[i];
        menu.selectedIndex = choice;
        menu.dispatchEvent(new Event("change"));
        inspect(`${tab.textContent}, ${menu.ariaLabel} ${choice}`);
      }
  }
  return faults;
}

describe("pages", () => {
  for (const name of [
    "job",
    "counters",
    "timeline",
    "comparison",
    "shapes",
    "large",
    "named",
    "broken",
    "ceilings",
    "profiled",
    "waits",
  ])
    check(`every view of ${name}`, `${name}.html`, async () =>
      assert.deepEqual(await page.evaluate(tourOfViews), []),
    );
  check("names and source stay text", "named.html#source", async () => {
    const name = readFileSync("named.c", "utf8").trim();
    assert.deepEqual(
      [await page.title(), await selected(), ...(await texts(".line code"))],
      [name, name, name],
    );
  });
  check("the keyboard alone selects a function", "job.html", async () => {
    await press("Tab", "Tab", "ArrowRight");
    for (let step = 0; step < 30 && !/^Profile row/.test(await focused()); step++)
      await press("Tab");
    await press("ArrowDown", "ArrowDown", "Enter");
    assert.equal(await selected(), "MPI_Allreduce()");
    assert.equal(await focused(), "Profile row 3");
  });
  check("text has contrast in both themes", "job.html", async () => {
    const luminance = (color) =>
      [0.2126, 0.7152, 0.0722].reduce(
        (sum, weight, i) =>
          sum +
          weight * ((parseInt(color.slice(1 + 2 * i, 3 + 2 * i), 16) / 255 + 0.055) / 1.055) ** 2.4,
        0.05,
      );
    const theme = (name) =>
      page
        .evaluate((key) => getComputedStyle(document.body).getPropertyValue(key), `--${name}`)
        .then(luminance);
    for (const dark of [false, true]) {
      assert.equal((await theme("card")) < (await theme("ink")), dark);
      for (const ink of ["ink", "muted", "accent", "warning", "worse", "better"]) {
        const ratio = (await theme(ink)) / (await theme("card"));
        assert.ok(Math.max(ratio, 1 / ratio) >= 4.5, ink);
      }
      await click("button", "Light or dark");
    }
  });
  check("a narrow window needs no scrolling sideways", "job.html", async () => {
    await page.setViewportSize({ width: 700, height: 900 });
    await page.reload();
    assert.deepEqual(await page.evaluate(tourOfViews), []);
  });
});

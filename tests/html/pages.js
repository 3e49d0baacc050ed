// Uses the pages that browser.lab.bats wrote, in the browser that its argument names. The expected
// values follow from make_run.py.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, describe, it } from "node:test";
import { addressOf, launch, newPage } from "./browser.js";

const browser = await launch(process.argv[2]);
const { page, problems } = await newPage(browser);
after(() => browser.close());

/** A test that starts in one view of a page, and fails on any error or request of that page. */
const check = (title, address, body, width = 1400) =>
  it(title, async () => {
    await page.goto("about:blank");
    if (page.viewport().width !== width) await page.setViewport({ width, height: 900 });
    await page.goto(addressOf(address));
    await body();
    assert.deepEqual(problems.splice(0), []);
  });

const texts = (selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent));
const text = (selector) => page.$eval(selector, (one) => one.textContent);
const attribute = (selector, name) =>
  page.$eval(selector, (one, key) => one.getAttribute(key), name);
const count = async (selector) => (await texts(selector)).length;
const selected = () => text(".selection strong");
const tip = () => page.$eval(".tooltip", (one) => one.innerText);
const focus = (selector) => page.$eval(selector, (one) => one.focus());
const focused = () => page.evaluate(() => document.activeElement.getAttribute("data-key"));

/** The first match of a selector that has this label or text. */
async function named(selector, name) {
  const labels = await page.$$eval(selector, (all) =>
    all.map((one) => one.getAttribute("aria-label") ?? one.textContent),
  );
  assert.ok(labels.includes(name), `no ${selector} is "${name}", only: ${labels}`);
  return (await page.$$(selector))[labels.indexOf(name)];
}

const click = async (name, selector = "button, [role=button]") =>
  (await named(selector, name)).click();

async function choose(menu, label) {
  const selector = `select[aria-label="${menu}"]`;
  const option = await named(`${selector} option`, label);
  await page.select(selector, await option.evaluate(({ value }) => value));
}

async function type(selector, words) {
  await page.$eval(selector, (field) => (field.focus(), field.select()));
  await page.keyboard.type(words);
}

/** The field takes effect in a task of its own. */
async function chooseRank(rank, key = "Enter") {
  await click("One rank");
  await type('[data-key="Rank"]', rank);
  await press(key);
  await page.waitForFunction((wanted) => location.hash.includes(`place=${wanted}`), {}, rank);
}

/** Back or Forward. */
const go = (steps) =>
  page.evaluate(
    (delta) =>
      new Promise((resolve) => {
        addEventListener("popstate", () => resolve(), { once: true });
        history.go(delta);
      }),
    steps,
  );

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
  const all = await text("main");
  for (const part of parts) assert.ok(all.includes(part), `"${part}" is not in: ${all}`);
}

describe("overview", () => {
  check("names the slow rank, once", "job.html", async () => {
    await shows("./heat --steps 100", "Test CPU", "node0, node1", "MPI calls take 49.1%");
    assert.deepEqual(await texts(".warning span"), [
      "stencil takes 6 s of its own on rank 5, 1.94 times the mean of 3.094 s.",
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
    await click("Total");
    assert.deepEqual(await row("Profile", "stencil"), [
      "99 s",
      "99 s",
      "3,200",
      "30.94 ms",
      "1.94",
    ]);
    await chooseRank("5");
    assert.deepEqual(await row("Profile", "stencil"), ["6 s", "6 s", "100", "60 ms"]);
  });
  check("sorts and searches", "job.html#profile", async () => {
    await click("Inclusive", "th button");
    assert.equal((await rows("Profile"))[0][0], "main");
    await type("[type=search]", "mpi_");
    await click("Region", "th button");
    assert.deepEqual(
      (await rows("Profile")).map(([name]) => name),
      ["MPI_Allreduce()", "MPI_Waitall()"],
    );
  });
  check("draws a heat map and a histogram", "job.html#profile", async () => {
    await focus(".heat");
    await press(...Array(5).fill("ArrowRight"));
    assert.equal(await tip(), "6 s\nrank 5 (node0, CPU 5)");
    const bins = await page.$$eval(".bin", (all) =>
      all.map((bin) => bin.dataset.tip.split("\n")[0]),
    );
    assert.deepEqual(bins, ["31 ranks", "1 rank"]);
  });
  check("shows a dash, never 0, for what was not measured", "counters.html#profile", async () => {
    await choose("Metric", "Power [W]");
    assert.equal((await row("Profile", "triad"))[0], "–");
    await shows("Not measured: no energy sensor.");
  });
  check("brings more rows as one scrolls", "large.html#profile", async () => {
    await page.hover('[data-scroll="Profile"]');
    await page.mouse.wheel({ deltaY: 5000 });
    await page.waitForSelector('[data-key="Profile row 89"]');
    assert.ok(await page.$eval('[data-scroll="Profile"]', (box) => box.scrollTop > 0));
  });
  check("keeps the values of a large job's ranks", "large.html#profile", async () => {
    const rank = JSON.parse(readFileSync("large.run", "utf8").split("\n")[1 + 577]);
    const [, , , calls, , [time]] = rank.places[0].rows[149];
    await chooseRank("577");
    await type("[type=search]", "routine_149");
    const [shownTime, , shownCalls] = await row("Profile", "routine_149");
    assert.ok(Math.abs(parseFloat(shownTime) - time * 1000) < 0.06, `${shownTime} for ${time} s`);
    assert.equal(shownCalls, calls.toLocaleString("en-US"));
  });
  check("says that it has only some ranks of a huge job", "huge.html#profile", async () => {
    assert.match((await texts("main")).join(), /across 12,\d{3} of 20,000 ranks/);
    await click("One rank");
    await type('[data-key="Rank"]', "4321");
    await press("Enter");
    await page.waitForFunction(() => /place=[1-9]/.test(location.hash));
    assert.equal((await row("Profile", "solve"))[0], "3 s");
  });
});

describe("calls", () => {
  const frameWidth = async (name) =>
    Number(await attribute(`.frame[aria-label="${name}"]:not(.sample) rect`, "width")) + 1;
  check("the flame graph is to scale, and zooms", "job.html#flame", async () => {
    const full = await frameWidth("main");
    assert.equal(((await frameWidth("stencil")) / full).toFixed(4), (99 / 320).toFixed(4));
    assert.deepEqual(await texts(".frame.sample"), ["stencil99 s"]);
    await click("exchange");
    assert.equal(((await frameWidth("MPI_Waitall()")) / full).toFixed(4), (109 / 117).toFixed(4));
    assert.equal(await count('.frame[aria-label="stencil"]'), 0);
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
      await click(view);
      assert.match(await text('main [aria-current="true"]'), /^exchange/);
    }
    assert.deepEqual(await texts(".line.selected .number"), ["8", "9", "10", "11", "12"]);
    await go(-4);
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
    await click("solve", ".listing button");
    assert.equal(await selected(), "solve");
  });
  check("a real profile has its calls and source", "profiled.html#source", async () => {
    await click("solve", ".listing button");
    await click("Call graph");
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
    await page.click('[data-key="library"]');
    assert.deepEqual((await callees()).sort(), ["geometry::Vector::length", "geometry::total"]);
    await click("Source");
    assert.deepEqual(await texts(".listing button"), ["operator+", "total", "length"]);
  });
  check("Fortran", "waves.html#source", async () => {
    assert.equal(await selected(), "waves");
    assert.ok((await texts(".listing button")).includes("sinf"));
    await page.click('[data-key="library"]');
    assert.deepEqual(await texts(".selected code button"), ["Initialize", "energy"]);
    await click("Initialize");
    assert.equal(await selected(), "initialize");
  });
});

describe("drawings", () => {
  check("topology", "job.html#topology", async () => {
    assert.deepEqual(
      (await texts(".card:nth-of-type(1) .numa:nth-child(2) .used")).filter((cpu) =>
        cpu.endsWith("6 s"),
      ),
      ["5r56 s"],
    );
    assert.equal(await count(".cpu"), 64);
    assert.equal(await count(".cpu.used"), 32);
  });
  check("any metric on the topology", "counters.html#topology", async () => {
    await choose("Metric", "Memory bandwidth [MBytes/s]");
    assert.deepEqual(await texts(".used strong"), ["40,000", "–", "–"]);
    assert.deepEqual(await texts(".shared span"), ["2×2"]);
  });
  check("balance", "job.html#balance", async () => {
    await focus(".heat");
    await press(...Array(5).fill("ArrowRight"));
    assert.equal(await tip(), "MPI_Waitall()\n500 ms on rank 5 (node0, CPU 5)");
  });
  check("timeline", "timeline.html#timeline", async () => {
    await focus(".plot");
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
    await focus(".heat");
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
    const tick = await (await named(".tick.middle", "10")).evaluate((one) => one.getAttribute("x"));
    await page.click(`.point circle[cx^="${parseInt(tick)}"]`);
    assert.equal(await selected(), "dgemm");
  });
  check("declared work", "declared.html#roofline", async () => {
    assert.deepEqual(await rows("Roofline"), [["triad", "0.125", "2", "32.0%"]]);
    assert.equal(await text(".point.declared text"), "triad (declared)");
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
    "verdict",
    "analysis",
    "scaling",
    "repeats",
    "templates",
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
      await click("Light or dark");
    }
  });
  for (const name of ["verdict", "counters", "timeline", "comparison", "scaling", "templates"])
    check(
      `a narrow window needs no scrolling sideways in ${name}`,
      `${name}.html`,
      async () => assert.deepEqual(await page.evaluate(tourOfViews), []),
      400,
    );
});

describe("verdict", () => {
  check("opens the page, and replaces the overview's guesses", "verdict.html", async () => {
    assert.equal(await text("[aria-selected=true]"), "Verdict");
    assert.deepEqual(await texts(".time-key li"), ["51% Computing", "49% In MPI"]);
    assert.deepEqual(await texts(".finding h2, .finding .place, .gain, .command"), [
      "Uneven work between ranks",
      "stencil · heat.c:4 · rank 5",
      "a cure gains at most 29%",
      "likwid-report job.run -o job.html",
      "Threads share a CPU",
      "a cure gains at most 6%",
      "likwid-pin -c 0-1 ./heat",
    ]);
    await shows(
      "Rank 5 works <twice> as long.",
      "What to try. Share it out.Look closer:",
      "Pin them.Run:",
      "Memory bandwidthThere is no PMU.",
    );
    await click("Overview");
    assert.equal(await count(".findings li"), 0);
  });
  check("leads to the routine and to the line", "verdict.html", async () => {
    await click("stencil");
    assert.equal(await text("[aria-selected=true]"), "Profile");
    assert.match(await text("tr[aria-current=true]"), /stencil/);
    await go(-1);
    await click("heat.c:4");
    assert.deepEqual(await texts(".line[aria-current=true] .number"), ["4"]);
  });
  check("of a real run leads to its line", "analysis.html", async () => {
    await click("slow.c:3");
    assert.match(await text(".line[aria-current=true] code"), /^void add/);
    assert.equal(await selected(), "add");
  });
  check("of a run that was not judged claims no health", "short.html", async () => {
    assert.equal(await count(".healthy"), 0);
    await shows("Not checked");
    await click("Overview");
    await shows("Load imbalance");
  });
  check("says so if nothing was found", "healthy.html", async () => {
    await shows("No cause of lost time was found");
    assert.equal(await count(".finding"), 0);
  });
});

describe("scaling", () => {
  check("opens the page of a study", "scaling.html", async () => {
    assert.deepEqual(await rows("Sizes"), [
      ["1 thread", "18 s", "1.00×", "100.0%", "1"],
      ["2 threads", "10 s", "1.80×", "90.0%", "1"],
      ["4 ranks x 2 threads", "5 s", "3.60×", "45.0%", "1"],
    ]);
    assert.deepEqual(await texts(".warning"), [
      "setupWith 4 ranks x 2 threads it is 12.5% efficient, and loses 35.0% of the run.",
      "MPI_Allreduce()With 4 ranks x 2 threads it loses 20.0% of the run.",
    ]);
    await choose("Show", "Speed-up");
    assert.deepEqual(await row("Scaled routines", "relax._omp_fn.0"), [
      "1.00×",
      "2.00×",
      "8.00×",
      "0.0%",
    ]);
    await click("setup");
    assert.equal(await selected(), "setup");
    await shows("mean over the threads that");
  });
  check("draws ideal scaling on the ideal line", "scaling.html", async () => {
    await click("relax._omp_fn.0app.c:12", "td");
    assert.equal(await attribute(".series1 .curve", "d"), await attribute(".curve.ideal", "d"));
    assert.notEqual(await attribute(".series0 .curve", "d"), await attribute(".curve.ideal", "d"));
  });
});

describe("numbers", () => {
  check("a region that one input lacks keeps its time", "different.html", async () => {
    assert.deepEqual(await rows("Hot regions"), [
      ["solve", "6 s", "75.0%"],
      ["io", "2 s", "25.0%"],
    ]);
    await click("Flame graph");
    assert.deepEqual(await texts(".frame"), ["all8 s", "solve6 s", "io2 s"]);
  });
  check("groups that were counted at once have one time", "groups.html", () => shows("Time2 s"));
  check("repeats are runs, and no imbalance", "repeats.html#profile", async () => {
    await shows("across the runs", "mean over the runs");
    assert.ok(
      !/thread|Max\/mean|Balance|Total/.test((await text("body > header")) + (await text("main"))),
    );
  });
  check("repeats that differ leave even threads even", "even.html#profile", async () => {
    assert.equal((await row("Profile", "solve")).pop(), "1.00");
    await shows("across the threads of 2 runs");
    await click("Balance");
    await choose("Colour by", "Ratio to the region's mean in its run");
    assert.deepEqual(await texts(".heat .cell"), Array(4).fill("1.00×"));
  });
  check("no placeholder is the hot spot", "sampled.html#overview", async () => {
    assert.equal(await selected(), "relax");
    assert.deepEqual(
      (await rows("Hot regions")).map(([name]) => name),
      ["relax._omp_fn.0:12", "setup", "relax._omp_fn.0:13", "opal_progress"],
    );
  });
  check("a single run's tiny change is not worse", "tiny.html", async () =>
    assert.deepEqual(await rows("Changes"), [
      ["solve", "1 s", "1 s", "+0.01%", "–", "too small to tell"],
    ]),
  );
});

describe("names", () => {
  const callees = () => texts('[aria-label="Callees"] strong');
  const selectRoutine = (name) => click(name, '[aria-label="Routines"] .name');
  check(
    "a template's instance keeps its own time and callees",
    "templates.html#calls",
    async () => {
      await selectRoutine("outer<int>(int)");
      assert.match(await text('[aria-label="Selected"]'), /1 s/);
      assert.deepEqual(await callees(), ["inner<int>"]);
      await selectRoutine("outer<double>(double)");
      assert.match(await text('[aria-label="Selected"]'), /4 s/);
      assert.deepEqual(await texts('[aria-label="Callees"] .node'), ["inner<double>3 s · sampled"]);
    },
  );
  check("the source links the selected instance's callee", "templates.html#calls", async () => {
    for (const kind of ["int", "double"]) {
      await selectRoutine(`outer<${kind}>(${kind})`);
      await click("Source");
      await click("inner", ".listing button");
      assert.equal(await selected(), `${kind} inner<${kind}>(${kind})`);
      assert.deepEqual((await texts(".chip")).filter((chip) => chip.startsWith("outer")).sort(), [
        "outer<double>(double)",
        "outer<int>(int)",
      ]);
      await click("Call graph");
    }
  });
  check(
    "long names differ in what can be seen of them",
    "long.html#profile",
    async () => {
      const names = (await rows("Profile")).map(([name]) => name);
      assert.deepEqual(names, [
        "physics::ocean::Stepper<float, 3>::advance",
        "physics::ocean::Stepper<double, 3>::advance",
        "physics::ocean::Mesh::refine(vector<int>&)",
        "physics::ocean::Mesh::refine(vector<long>&)",
        "Kokkos::parallel_for<…Advect…>",
        "Kokkos::parallel_for<…Diffuse…>",
      ]);
      const cut = await page.$$eval(
        ".name",
        (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length,
      );
      assert.equal(cut, 0);
      await click("Flame graph");
      assert.equal(new Set(await texts(".frame text:not(.figure)")).size, 7);
    },
    1000,
  );
  check("our own code and idle time are no callees", "sampled.html#calls", async () => {
    await selectRoutine("taupreload_main");
    assert.deepEqual((await callees()).sort(), [
      "MPI_Allreduce",
      "OpenMP_Implicit_Task relax",
      "UNRESOLVED /lib/libm.so.6",
      "setup",
    ]);
    assert.equal(await count('[aria-label="Callers"] .node'), 0);
    assert.ok(!/measuring|asleep/.test(await text("main")));
  });
  check("the selected line is marked, and no other", "sampled.html#profile", async () => {
    const marked = () => texts(".line[aria-current=true] .number");
    for (const line of ["13", "12"]) {
      await click(`relax._omp_fn.0:${line}`, ".name > span");
      await click("Source");
      assert.deepEqual(await marked(), [line]);
      await click("Profile");
    }
    await page.goto(addressOf("templates.html#source/0?-file=app.c"));
    assert.deepEqual(await marked(), []);
  });
  check(
    "a narrow call graph has room for its names",
    "templates.html#calls",
    async () => {
      const widths = await page.$$eval(".node", (all) => all.map((one) => one.clientWidth));
      assert.ok(widths.length > 1 && Math.min(...widths) > 280, String(widths));
    },
    400,
  );
  check("several callers are explained", "callers.html#flame", () =>
    shows("[several callers]: The profile keeps only", "TAU_CALLPATH_DEPTH"),
  );
  for (const width of [1400, 400])
    check(
      `no two labels of a crowded roofline meet at ${width} pixels`,
      "crowded.html#roofline",
      async () => {
        const { labels, clashes } = await page.evaluate(findClashes);
        assert.deepEqual(clashes, []);
        assert.ok(labels >= 7, `${labels} labels`);
      },
      width,
    );
});

/** In the page: the pairs of labels of which one has a point inside the other. */
function findClashes() {
  const all = [...document.querySelectorAll(".roof text, .point text")];
  const meets = (one, other) => {
    const [own, box] = [one.getBBox(), other.getBBox()];
    const across = other.getScreenCTM().inverse().multiply(one.getScreenCTM());
    for (let x = own.x + 1; x < own.x + own.width - 1; x += 2)
      for (let y = own.y + 2; y < own.y + own.height - 2; y += 2) {
        const at = new DOMPoint(x, y).matrixTransform(across);
        if (
          at.x > box.x &&
          at.x < box.x + box.width &&
          at.y > box.y + 2 &&
          at.y < box.y + box.height - 2
        )
          return true;
      }
    return false;
  };
  const clashes = all.flatMap((one, i) =>
    all
      .slice(i + 1)
      .filter((other) => meets(one, other))
      .map((other) => `${one.textContent} and ${other.textContent}`),
  );
  return { labels: all.length, clashes };
}

describe("history", () => {
  /** All that the reader sees. */
  const view = () =>
    page.evaluate(() => ({
      text: document.querySelector("main").textContent,
      chosen: [
        ...document.querySelectorAll(
          "select, [type=number], [aria-pressed=true], [aria-selected=true]",
        ),
      ].map((one) => one.value || one.textContent),
    }));
  const isDark = () => page.evaluate(() => document.documentElement.classList.contains("dark"));
  check("Back, Forward and reload keep every choice", "job.html#profile", async () => {
    const steps = [];
    await choose("Metric", "Calls");
    await click("Inclusive", ".segments button");
    await chooseRank("5");
    steps.push(await view());
    await click("Flame graph");
    steps.push(await view());
    await click("exchange");
    steps.push(await view());
    await click("Light or dark");
    assert.notDeepEqual(steps[1], steps[2]);
    for (const [move, step] of [
      [0, 2],
      [-1, 1],
      [-1, 0],
      [0, 0],
      [1, 1],
      [1, 2],
    ]) {
      await (move ? go(move) : page.reload());
      assert.deepEqual(await view(), steps[step]);
      assert.ok(await isDark());
    }
  });
  check("they keep the file", "templates.html#source", async () => {
    const heading = () =>
      page.$eval(".listing", (one) => one.parentElement.firstChild.firstChild.textContent);
    await click("app.c");
    await click("Call graph");
    await go(-1);
    await page.reload();
    assert.equal(await heading(), "app.c");
    await go(-1);
    assert.equal(await heading(), "templates.cpp");
  });
  check(
    "an address that does not fit opens the page",
    "job.html#profile/99?region=77&group=4&column=9&place=-1&scope=x",
    async () => assert.equal(await selected(), "stencil"),
  );
  check("an old search does not hide the selection", "job.html#profile", async () => {
    await type("[type=search]", "mpi_");
    await click("Flame graph");
    await click("solve");
    await click("Profile");
    assert.match(await text("tr[aria-current=true]"), /^solve/);
    await click("Call graph");
    await type("[type=search]", "solve");
    await page.click('[aria-label="Callees"] .node');
    assert.match(await text("tr[aria-current=true]"), /^exchange/);
  });
  check("the focus stays where the reader is", "job.html#calls", async () => {
    await focus('[aria-label="Callers"] .node');
    await press("Enter");
    assert.equal(await focused(), "Selected");
    await click("Source");
    await (await named(".listing button", "exchange")).focus();
    await press("Enter");
    assert.equal(await focused(), "listing");
    await click("Profile");
    await chooseRank("7", "Tab");
    assert.equal(await focused(), "Search regions");
  });
});

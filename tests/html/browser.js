// The system's Chromium and Firefox, for the tests and the benchmark.
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const BROWSERS = {
  chromium: {
    browser: "chrome",
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"],
  },
  firefox: {
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    extraPrefsFirefox: { "network.dns.disabled": true, "general.smoothScroll": false },
  },
};

/** Neither browser can look up a host, so the tests stay offline. */
export const launch = (name) => puppeteer.launch({ ...BROWSERS[name], timeout: 180000 });

/** The address of "FILE" or "FILE#VIEW" in the current folder. */
export const addressOf = (name) => new URL(name, pathToFileURL("./")).href;

// Firefox loads the font of its own controls from a data URL.
const isOutward = (request) => !request.isNavigationRequest() && !request.url().startsWith("data:");

/** A page, and a list that gains each error, dialog and request for more than a report. */
export async function newPage(browser) {
  const page = await browser.newPage();
  const problems = [];
  await page.setViewport({ width: 1400, height: 900 });
  page.setDefaultTimeout(120000);
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("dialog", (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => isOutward(request) && problems.push(request.url()));
  return { page, problems };
}

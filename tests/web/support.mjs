// Runs the real program, and opens the reports that it writes in Chromium.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { browser } from "./browser.mjs";
import { endJobs, eventually, PATIENCE, program, root, scratch } from "./program.mjs";

/** Runs the tests in order, then lets the process end. */
export async function runTests(tests) {
  for (const [name, body] of Object.entries(tests)) {
    await test(name, body);
    await endJobs();
  }
  await browser.close();
}

/** The object that --json prints, and the report's path. */
export function run(scenario, ...options) {
  const out = mkdtempSync(join(scratch, "run-"));
  const { status, stdout, stderr } = spawnSync(
    program,
    ["run", scenario, "--json", "--out", out, ...options],
    { cwd: root, encoding: "utf8", maxBuffer: 1 << 28 },
  );
  assert.ok(status === 0 || status === 1, stderr);
  return { json: JSON.parse(stdout), report: join(out, "report.html") };
}

/** Without a GPU, Chromium remarks on its own copying of a WebGL canvas. */
const isFault = (message) => !message.text().includes("GPU stall due to ReadPixels");

const viewport = { width: 1280, height: 900 };
const tabs = new Map();

/** Tests with the same settings share a tab, because opening one takes longer than most tests. */
async function tabFor(settings) {
  const key = JSON.stringify(settings);
  if (tabs.has(key)) return tabs.get(key);
  const page = await browser.newPage({ offline: true, ...settings });
  const tab = { page, faults: [] };
  page.setDefaultTimeout(PATIENCE);
  page.on("request", (request) => request.url() !== tab.address && tab.faults.push(request.url()));
  page.on("console", (message) => isFault(message) && tab.faults.push(message.text()));
  page.on("pageerror", (error) => tab.faults.push(error.stack));
  page.on("dialog", (dialog) => tab.faults.push(dialog.message()) && dialog.dismiss());
  tabs.set(key, tab);
  return tab;
}

/** Calls `body` with the page of a report, or of an address, which needs `offline: false`. Any
 * request, dialog or console message meanwhile is a failure. */
export async function visit(report, body, { viewport: size = viewport, ...settings } = {}) {
  const tab = await tabFor(settings);
  const address = report.startsWith("http:") ? report : pathToFileURL(report).href;
  const { page, faults } = Object.assign(tab, { address, faults: [] });
  await page.setViewportSize(size);
  await page.goto(tab.address);
  assert.deepEqual(faults, []);
  await body(page, faults);
  assert.doesNotMatch(await page.locator("main").innerText(), /\b(NaN|undefined|null)\b|\[object/);
  assert.deepEqual(faults, []);
}

/** The rows of a section's table, each as an object by the columns' titles. */
export function rowsOf(page, section) {
  return page.locator(`#${section} table`).evaluate((table) => {
    const [titles, ...rows] = [...table.rows].map((row) =>
      [...row.cells].map((cell) => cell.textContent),
    );
    return rows.map((row) => Object.fromEntries(row.map((text, i) => [titles[i], text])));
  });
}

export function sectionsOf(page) {
  return page.locator("section").evaluateAll((sections) => sections.map(({ id }) => id));
}

/** The lines of the tooltip at a place. Scrolling closes it, as does a chart that moves. */
export function tooltipAt(target, position) {
  return eventually(async () => {
    await target.evaluate(async (element) => {
      element.scrollIntoView({ block: "center" });
      for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    });
    await target.hover({ position });
    const lines = await target.page().locator(".tooltip:visible > *").allTextContents();
    assert.ok(lines.length, "there is no tooltip");
    return lines;
  });
}

const units = {
  "": 1,
  "%": 0.01,
  points: 0.01,
  ms: 1e-3,
  s: 1,
  min: 60,
  h: 3600,
  d: 86400,
  "/s": 1,
  "/h": 1 / 3600,
  "/d": 1 / 86400,
  m: 1,
  km: 1000,
};

function assertDigits(digits, unit, expected, text) {
  const shown = Number(digits.replaceAll(",", "").replace("−", "-"));
  const lastDigit = 10 ** -(digits.split(".")[1]?.length ?? 0);
  const off = Math.abs(shown - expected / units[unit]);
  assert.ok(off <= lastDigit * 0.5001, `'${text}' does not show ${expected}`);
}

/** That a text such as "2.59 min ± 0.08" is the estimate, correctly rounded. */
export function assertShows(text, { mean, half_width }) {
  if (mean === null) return assert.equal(text, "–");
  const [, digits, unit, margin] = text.match(/^([+−]?[\d,.]+) ?([^\s±]*)(?: ± ([\d,.]+))?$/) ?? [];
  assert.ok(unit in units, `'${text}' is no quantity`);
  assertDigits(digits, unit, mean, text);
  assert.equal(
    margin !== undefined,
    half_width > 1e-9 * Math.abs(mean),
    `the interval of '${text}'`,
  );
  // An interval too narrow for the last digit is rounded up, so that it never reads as none.
  const least = units[unit] * 10 ** -(margin?.split(".")[1]?.length ?? 0);
  if (margin) assertDigits(margin, unit, Math.max(half_width, least), text);
}

export const HOSTILE = `</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>&amp;"'\\ ü 工`;
export const phone = { viewport: { width: 320, height: 640 } };

/** Charts follow the window a frame later. */
export function assertFits(page) {
  return eventually(async () => {
    const [content, window] = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      innerWidth,
    ]);
    assert.ok(content <= window, `${content} pixels in a window of ${window}`);
  });
}

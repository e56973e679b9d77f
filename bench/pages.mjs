// node pages.mjs [--pictures FOLDER] [PATTERN]: opens the live page, `orrery view` and the report of
// large models in Chromium. For each, prints the page's processor time until the first picture, and
// for each frame after it, in milliseconds: in scripts, and in all, with styles, layout and painting.
import assert from "node:assert/strict";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { browser } from "../tests/web/browser.mjs";
import {
  endJobs,
  Job,
  PATIENCE,
  program,
  root,
  save,
  scratch,
  serve,
} from "../tests/web/program.mjs";
import { factory, jobShop, radios, signals, study, tasks } from "./crowds.mjs";

const MEASURED_MILLISECONDS = 2000;

const { values: options, positionals } = parseArgs({
  options: { pictures: { type: "string" } },
  allowPositionals: true,
});

const runOf = (scenario) => ["run", save("crowd.yaml", JSON.stringify(scenario)), "--workers", "1"];

const live = (scenario, speed, tab, ready) => async () => {
  const { address } = await serve([...runOf(scenario), "--live", "--speed", speed]);
  return { address: `${address}#${tab}`, ready, moves: true };
};

async function resultsOf(scenario, until) {
  const out = join(scratch, "results");
  const job = new Job([program, ...runOf({ ...scenario, until }), "--out", out, "--replace"]);
  const { status, stderr } = await job.ended;
  assert.ok(status === 0 || status === 1, stderr);
  return out;
}

const report = (scenario, until) => async () => {
  return { address: `file://${await resultsOf(scenario, until)}/report.html`, ready: "footer" };
};

const view = (scenario, until, tab, ready) => async () => {
  const { address } = await serve(["view", await resultsOf(scenario, until)]);
  return { address: `${address}#${tab}`, ready, moves: true, stored: true };
};

const federation = (objects) => async () => {
  const [, rti] = await new Job([program, "rti", "--listen", "127.0.0.1:0"]).prints(/on (\S+)\n/);
  const traffic = [join(root, "examples/airspace/traffic.yaml"), "--rti", rti, "--realtime"];
  new Job([program, "run", ...traffic, "--set", `intruder.count=${objects}`, "--json"]);
  const { address } = await serve(["view", "--rti", rti]);
  return { address, ready: "[aria-label=objects] tbody tr", moves: true };
};

const cases = {
  "live, 200 stations": live(factory(200), "60", "factory", ".node"),
  "live, 2,000 stations": live(factory(2000), "60", "factory", ".node"),
  "live, 2,000 stations on a floor": live(factory(2000, true), "60", "factory", ".node"),
  "live, 100,000 stations": live(factory(100000), "1", "factory", ".node"),
  "live, a job shop of 2,000": live(jobShop(2000), "60", "factory", ".node"),
  "live, 1,000 signals": live(signals(1000), "1", "signals", ".panel"),
  "live, 200 tasks": live(tasks(200), "1", "signals", ".panel"),
  "live, 2,000 radios": live(radios(2000), "1", "positions", ".plane canvas"),
  "live, the schedule of 2,000 radios": live(radios(2000), "1", "signals", ".panel"),
  "live, 10,000 objects": federation(10000),
  "view, 2,000 stations": view(factory(2000), "10 h", "factory", ".node"),
  "view, 100,000 stations": view(factory(100000), "10 min", "factory", ".node"),
  "view, 1,000 signals": view(signals(1000), "20 s", "signals", ".panel"),
  "view, 200 tasks": view(tasks(200), "1 min", "signals", ".panel"),
  "view, 2,000 radios": view(radios(2000), "20 s", "positions", ".plane .legend > *"),
  "report, 200 stations": report(factory(200), "10 h"),
  "report, 2,000 stations": report(factory(2000), "10 h"),
  "report, a job shop of 290": report(jobShop(290), "10 h"),
  "report, 1,000 signals": report(signals(1000), "20 s"),
  "report, 200 tasks": report(tasks(200), "1 min"),
  "report, 2,000 radios": report(radios(2000), "20 s"),
  "report, 100 variants": report(study(200), "1 h"),
};

/** The live page sets its tabs anew in each frame that it draws. */
function countFrames() {
  window.frames_drawn = 0;
  const observer = new MutationObserver(() => window.frames_drawn++);
  observer.observe(document, { subtree: true, attributeFilter: ["aria-selected"] });
}

/** The live page, or each section of a report. */
async function photograph(page, stem) {
  const sections = await page.locator("section.card").all();
  if (!sections.length) await page.screenshot({ path: `${stem}.png` });
  for (const one of sections)
    await one.screenshot({ path: `${stem}-${await one.getAttribute("id")}.png` });
}

async function measure(name, { address, ready, moves, stored }) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => assert.fail(error));
  await page.addInitScript(countFrames);
  const inspector = await page.context().newCDPSession(page);
  // The page's thread is timed by its own processor time, which other programs hardly change.
  await inspector.send("Performance.enable", { timeDomain: "threadTicks" });
  async function reading() {
    const frames = await page.evaluate("frames_drawn");
    const { metrics } = await inspector.send("Performance.getMetrics");
    const of = (metric) => 1000 * metrics.find((one) => one.name === metric).value;
    return { script: of("ScriptDuration"), all: of("TaskDuration"), frames };
  }

  await page.goto(address);
  await page.waitForFunction((selector) => document.querySelector(selector), ready, {
    polling: 50,
  });
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const { script, all } = await reading();
  const figures = { name, first: { script, all } };
  if (stored) await page.keyboard.press("Space");
  if (moves) {
    await page.waitForTimeout(MEASURED_MILLISECONDS);
    const before = await reading();
    await page.waitForTimeout(MEASURED_MILLISECONDS);
    const after = await reading();
    const per = (part, whole) => (after[part] - before[part]) / (after[whole] - before[whole]);
    figures.frame = { script: per("script", "frames"), all: per("all", "frames") };
  }
  console.log(JSON.stringify(figures));
  if (options.pictures) await photograph(page, join(options.pictures, name.replace(/\W+/g, "-")));
  await page.close();
}

for (const [name, begin] of Object.entries(cases)) {
  if (!name.match(positionals[0] ?? "")) continue;
  await measure(name, await begin());
  await endJobs();
}
await browser.close();

// node globe.mjs AIRCRAFT SPEED RUNS: watches the fleet in Chromium. For the whole earth
// and for a region, prints the page's milliseconds of script a frame, the feed's messages included.
import { join } from "node:path";
import { browser } from "../tests/web/browser.mjs";
import { root, serve } from "../tests/web/program.mjs";

const MEASURED_MILLISECONDS = 2000;
const LEAST_FRAMES = 20;

const [aircraft, speed, runs] = process.argv.slice(2);
const settings = [`aircraft=${aircraft}`, "range=16km"].flatMap((one) => ["--set", one]);
const options = ["--until", "10d", "--workers", "1", "--live", "--speed", speed];
const scenario = join(root, "examples/fleet/fleet.yaml");
const run = await serve(["run", scenario, ...settings, ...options]);

/**
 * Counts the frames, and the symbols of the largest draw in the last of them. The GPU's own work is
 * left out: done in software it allows a frame or two a second, each with that much of the feed.
 * All that leads up to it, with the upload of the vertices, is still done and timed.
 */
function count() {
  Object.assign(window, { frames_drawn: 0, symbols: 0 });
  Object.assign(WebGL2RenderingContext.prototype, {
    clear() {
      Object.assign(window, { frames_drawn: window.frames_drawn + 1, symbols: 0 });
    },
    drawArrays(mode, _, vertices) {
      if (mode === this.POINTS) window.symbols = Math.max(window.symbols, vertices);
    },
    drawElements() {},
  });
}

const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
const inspector = await page.context().newCDPSession(page);
await page.addInitScript(count);
await page.goto(run.address);
// The near half of the earth has about half of them.
await page.waitForFunction((least) => window.symbols > least, 0.45 * aircraft, { timeout: 120e3 });
// The page's thread is timed by its own processor time, which other programs hardly change.
await inspector.send("Performance.enable", { timeDomain: "threadTicks" });

async function reading() {
  const { metrics } = await inspector.send("Performance.getMetrics");
  const script = metrics.find(({ name }) => name === "ScriptDuration").value;
  return { script, ...(await page.evaluate("({ frames: frames_drawn, symbols })")) };
}

async function measure(view) {
  const first = await reading();
  await page.waitForTimeout(MEASURED_MILLISECONDS);
  const enough = (least) => window.frames_drawn >= least;
  await page.waitForFunction(enough, first.frames + LEAST_FRAMES, { polling: 200 });
  const { script, frames, symbols } = await reading();
  const drawn = frames - first.frames;
  const milliseconds = (1000 * (script - first.script)) / drawn;
  console.log(JSON.stringify({ view, milliseconds, frames: drawn, symbols }));
}

async function measureRuns(view) {
  await page.waitForTimeout(1000);
  for (let i = 0; i < runs; i++) await measure(view);
}

await measureRuns("whole earth");
for (const _ of [1, 2, 3, 4]) await page.locator(".globe .stage").press("+");
await measureRuns("a region");
await browser.close();
await run.end();

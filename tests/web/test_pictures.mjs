// The timeline and the plane, against the database and what fixtures/painters.c draws.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import {
  assertFits,
  assertShows,
  HOSTILE,
  phone,
  rowsOf,
  run,
  runTests,
  sectionsOf,
  tooltipAt,
  visit,
} from "./support.mjs";

const fixture = (name, ...settings) =>
  run(`tests/web/fixtures/${name}.yaml`, ...settings.flatMap((one) => ["--set", one])).report;
const [loop, rover] = ["loop", "rover"].map((name) => fixture(name));

function query(report, statement) {
  const database = join(dirname(report), "results.sqlite");
  return JSON.parse(execFileSync("sqlite3", ["-json", database, statement]));
}

/** The places of the pixels that have a colour of the style sheet, as shares of the canvas. */
function pixelsIn(canvas, colour) {
  return canvas
    .evaluate((element, name) => {
      const hex = getComputedStyle(element).getPropertyValue(`--${name}`);
      const wanted = [1, 3, 5].map((i) => Number.parseInt(hex.slice(i, i + 2), 16));
      const { width, height } = element;
      const copy = new OffscreenCanvas(width, height).getContext("2d");
      copy.drawImage(element, 0, 0);
      const { data } = copy.getImageData(0, 0, width, height);
      const found = [];
      for (let i = 0; i < width * height; i++) {
        if (
          data[4 * i + 3] > 120 &&
          wanted.every((part, k) => Math.abs(data[4 * i + k] - part) < 12)
        )
          found.push([((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height]);
      }
      return JSON.stringify(found);
    }, colour)
    .then(JSON.parse);
}

const spanOf = (values) => [Math.min(...values), Math.max(...values)];
const middleOf = (pixels) =>
  [0, 1].map((k) => spanOf(pixels.map((p) => p[k])).reduce((a, b) => a + b) / 2);

function assertNear(value, expected, tolerance) {
  assert.ok(Math.abs(value - expected) <= tolerance, `${value} is not ${expected}`);
}

async function tooltipAtShares(canvas, x, y) {
  const { width, height } = await canvas.boundingBox();
  return tooltipAt(canvas, { x: x * width, y: y * height });
}

const chart = (page, name) => page.locator(`#timeline canvas[aria-label^="${name}"]`);
const period = (page) => page.locator("#timeline output").textContent();
const zoomIn = (canvas, times) =>
  canvas.evaluate((element, count) => {
    for (let i = 0; i < count; i++)
      element.dispatchEvent(new KeyboardEvent("keydown", { key: "+" }));
  }, times);

/** Puts a time in the middle of the timeline, and zooms in by that power of two. */
async function look(page, time, doublings) {
  await page.getByLabel("Show all").click();
  await zoomIn(chart(page, "Schedule"), doublings);
  await page.getByLabel("Start of the period").evaluate(
    (slider, start) => {
      slider.value = start;
      slider.dispatchEvent(new Event("input"));
    },
    time - 2 ** -doublings / 2,
  );
}

await runTests({
  "a smooth signal is drawn where the database has it": () =>
    visit(loop, async (page) => {
      assert.deepEqual(await sectionsOf(page), [
        "answer",
        "variants",
        "timeline",
        "tasks",
        "metrics",
        "run",
      ]);
      const pixels = await pixelsIn(chart(page, "cpu.high"), "series-0");
      const [top, bottom] = spanOf(pixels.map(([, y]) => y));
      const points = query(
        loop,
        "SELECT time, value FROM signals WHERE variant = 0 AND name = 'cpu.high'",
      );
      assert.ok(points.length > 100);
      for (const { time, value } of points) {
        const y = top + ((1 - value) / 2) * (bottom - top);
        assert.ok(
          pixels.some((p) => Math.abs(p[0] - time) < 0.002 && Math.abs(p[1] - y) < 0.015),
          `at ${time}`,
        );
      }
      const [when, reading] = await tooltipAtShares(chart(page, "cpu.high"), 0.52, 0.5);
      const value = Number(reading.match(/^cpu\.high: (.*) V$/)[1].replace("−", "-"));
      assertNear(value, Math.sin(10 * Math.PI * (Number.parseFloat(when) / 1000)), 0.004);
    }),

  "edges and intervals stay exact down to microseconds": () =>
    visit(loop, async (page) => {
      await look(page, 0.37, 18);
      assert.match(await period(page), /^369\.998\d* ms to 370\.001\d* ms$/);
      const steps = await pixelsIn(chart(page, "cpu.count"), "series-0");
      const riser = steps.filter(([, y]) => Math.abs(y - 0.5) < 0.3);
      for (const x of spanOf(riser.map(([x]) => x))) assertNear(x, 0.5, 0.002);
      assert.equal(
        (await tooltipAtShares(chart(page, "cpu.count"), 0.49, 0.5))[1],
        "cpu.count: 36",
      );
      assert.equal(
        (await tooltipAtShares(chart(page, "cpu.count"), 0.51, 0.5))[1],
        "cpu.count: 37",
      );

      await look(page, 0.37, 8);
      const [{ time, duration }] = query(
        loop,
        "SELECT * FROM schedule WHERE variant = 0 AND lane = 'low' AND state = 'running' AND time > 0.37",
      );
      const low = (await pixelsIn(chart(page, "Schedule"), "busy")).filter(([, y]) => y > 1 / 3);
      const [left, right] = spanOf(low.map(([x]) => 0.37 + (x - 0.5) / 256));
      assertNear(left, time, 1e-5);
      assertNear(right, time + duration, 1e-5);
      assert.deepEqual(await tooltipAtShares(chart(page, "Schedule"), 0.7, 0.5), [
        "low",
        "Running for 1 ms",
        "core 1",
        "From 370.25 ms",
      ]);
    }),

  "a missed deadline is found, and variants are compared in the same period": () =>
    visit(loop, async (page) => {
      await page.getByRole("button", { name: "Next trouble" }).click();
      const lines = await tooltipAtShares(chart(page, "Schedule"), 0.5, 0.5);
      assert.equal(lines.at(-1), "Missed deadline at 71.25 ms");
      const before = await period(page);
      await page.getByLabel("Details of").selectOption("slow");
      assert.equal(await period(page), before);
      assert.deepEqual(await rowsOf(page, "tasks"), [
        { Name: "cpu", Jobs: "101", Missed: "1", "Worst response": "5 ms" },
      ]);
      await page.getByLabel("Compare with").selectOption("Base case");
      assert.deepEqual(await page.locator("#timeline h3").allTextContents(), [
        "cpu (slow)",
        "cpu (Base case)",
      ]);
      const [, ...readings] = await tooltipAtShares(chart(page, "cpu.high"), 0.5, 0.5);
      const values = readings.map((text) => Number(text.match(/: (.*) V$/)[1]));
      assertNear(values[0], Math.sin(4 * Math.PI * 0.07125), 0.01);
      assertNear(values[1], Math.sin(10 * Math.PI * 0.07125), 0.01);
      await page.getByText("Choose what is shown").click();
      await page.locator(".arrange").getByLabel("cpu.count").selectOption("Hidden");
      assert.equal(await chart(page, "cpu.count").count(), 0);
    }),

  "a wave faster than the pixels is a full band, and a cut is named": () =>
    visit(fixture("loop", "frequency=3000"), async (page) => {
      assert.match(
        await page.locator("#timeline > .hint").textContent(),
        /shows a part.*is simplified in some signals/,
      );
      const pixels = await pixelsIn(chart(page, "cpu.high"), "series-0");
      const columns = new Set(pixels.filter(([, y]) => y > 0.08 && y < 0.12).map(([x]) => x));
      assert.ok(columns.size > 0.97 * (await chart(page, "cpu.high").boundingBox()).width);
    }),

  "the plane follows its slider": () =>
    visit(rover, async (page) => {
      const canvas = page.locator("#plane canvas");
      const relay = middleOf(await pixelsIn(canvas, "fails"));
      assert.deepEqual(await tooltipAtShares(canvas, ...relay), ["relay (off)", "At 5 m, 3 m"]);
      assert.equal((await pixelsIn(canvas, "holds")).length, 0);
      await page.getByLabel("Time").fill("2.5");
      const [row] = await rowsOf(page, "plane");
      assert.deepEqual(
        [row["True position"], row.Estimate, row.Error],
        ["2.5 m, 0 m", "2.5 m, 0.5 m", "0.5 m"],
      );

      // The next hop is a line from the rover to the relay, 2.5 m east and 3 m north of it.
      const hop = await pixelsIn(canvas, "holds");
      const { width, height } = await canvas.boundingBox();
      const [[left, right], [top, bottom]] = [0, 1].map((k) => spanOf(hop.map((p) => p[k])));
      assertNear(((right - left) * width) / ((bottom - top) * height), 2.5 / 3, 0.03);
      assert.deepEqual(await tooltipAtShares(canvas, left, bottom), [
        "rover",
        "At 2.5 m, 0 m",
        "Estimate: 2.5 m, 0.5 m",
        "Error: 0.5 m",
        "Reach: 2 m",
        "To base by relay",
      ]);
      await page.getByRole("button", { name: "Play" }).click();
      await page.waitForFunction(() => document.querySelector(".player input").value > 2.5);
      assert.equal((await rowsOf(page, "queries"))[0].Answer, "range 1.5 kmport relay");
    }),

  "the servos' reference joins their outputs, and the table of tasks has the metrics": () => {
    const { json, report } = run("examples/three-servos/three-servos.yaml");
    return visit(report, async (page) => {
      const first = await page.locator("#timeline canvas").first().getAttribute("aria-label");
      assert.match(first, /^ref, servo1\.y, servo2\.y, servo3\.y over time/);
      const rows = await rowsOf(page, "tasks");
      assert.equal(rows.length, 3);
      for (const row of rows) {
        assertShows(row.Missed, json.metrics[`${row.Name}.missed`]);
        assertShows(row["Worst response"], json.metrics[`${row.Name}.response_max`]);
      }
    });
  },

  "the tunnel's robots end where the database has them": () => {
    const { report } = run("examples/tunnel/tunnel.yaml", "--replications", "1");
    const last = query(
      report,
      "SELECT node, x, y, max(time) FROM positions WHERE estimated GROUP BY node",
    );
    return visit(report, async (page) => {
      const rows = await rowsOf(page, "plane");
      assert.equal(rows.length, last.length);
      for (const { Node, Estimate } of rows) {
        const { x, y } = last.find(({ node }) => node.startsWith(Node));
        const shown = Estimate.replaceAll("−", "-").split(", ").map(Number.parseFloat);
        assertNear(Math.hypot(shown[0] - x, shown[1] - y), 0, 1e-3);
      }
    });
  },

  "a short burst in a long run is what the timeline opens on": () =>
    visit(run("examples/voyage/voyage.yaml").report, async (page) => {
      assert.match(await page.locator(".timeline output").innerText(), /^0 s to \d\d s$/);
    }),

  "names stay text, fit a phone, and a crowd is named": async () => {
    const name = JSON.stringify(HOSTILE);
    const reports = [
      fixture("loop", `label=${name}`),
      fixture("rover", `label=${name}`),
      fixture("seas", `side=${name}`, "buoys=100000"),
    ];
    for (const report of reports) {
      const check = async (page) => {
        assert.ok((await page.locator("main").textContent()).includes(HOSTILE));
        assert.equal(await page.locator("main img, main script").count(), 0);
        await assertFits(page);
        if (report === reports[2])
          await page.getByText("Of 100,000 “buoy”, the first 200 are drawn.").waitFor();
      };
      await visit(report, check, phone);
    }
  },
});

// Each section shows what --json gives for the same run, or what the fixture is known to add.
import assert from "node:assert/strict";
import { assertShows, rowsOf, run, runTests, sectionsOf, visit } from "./support.mjs";

const works = run("tests/web/fixtures/works.yaml");
const cases = [works.json, ...works.json.variants];
const [base, , cheapest] = cases;
const WAIT = "milling.dock.wait";

const showBase = (page) => page.getByLabel("Details of").selectOption("Base case");

await runTests({
  "the verdict comes first, and names the cheapest variant": () =>
    visit(works.report, async (page) => {
      assert.equal((await sectionsOf(page))[0], "answer");
      assert.match(await page.locator(".answer.holds .headline").innerText(), /cheapest.*mills=2/);
      const [cost, wait] = await page.locator("#answer dt + dd").allTextContents();
      assert.equal(cost, "2,000");
      assertShows(wait, cheapest.metrics[WAIT]);
    }),

  "the variants have their verdicts, intervals and paired differences": () =>
    visit(works.report, async (page) => {
      const rows = await rowsOf(page, "variants");
      assert.deepEqual(
        rows.map((row) => [row.Variant, row.Requirements, row["Against base case"]]),
        [
          ["Base case", "Not met", "–"],
          ["mills=3", "Met", "+2,000"],
          ["mills=2Recommended", "Met", "+1,000"],
        ],
      );
      for (const [i, row] of rows.entries()) assertShows(row[WAIT], cases[i].metrics[WAIT]);
      const changes = await page.locator(".intervals .numeric").allTextContents();
      assert.equal(changes.length, 2);
      for (const [i, text] of changes.entries())
        assertShows(text, cases[i + 1].metrics[WAIT].difference);
    }),

  "the chart of cost puts just the variants that meet the requirement in its zone": () =>
    visit(works.report, async (page) => {
      const zone = await page.locator("#variants svg .zone").boundingBox();
      const dots = await Promise.all(
        (await page.locator(".point > circle:last-child").all()).map((dot) => dot.boundingBox()),
      );
      const inZone = dots.map(({ y, height }) => y + height / 2 > zone.y);
      assert.deepEqual(inZone, [false, true, true]);
      assert.ok(Math.abs(dots[2].x - (dots[0].x + dots[1].x) / 2) < 1, "2,000 lies halfway");
    }),

  "each plant has its key figures": () =>
    visit(works.report, async (page) => {
      const rows = await rowsOf(page, "figures");
      assert.deepEqual(
        rows.map((row) => row["Plant and product"]),
        ["cutting", "milling"],
      );
      const titles = {
        Throughput: "throughput",
        "Lead time": "lead_time",
        "95% within": "lead_time_p95",
        WIP: "wip",
      };
      for (const [title, name] of Object.entries(titles)) {
        assertShows(rows[1][title], cheapest.metrics[`milling.plant.${name}`]);
      }
      const tile = await page.locator("#figures dt:text-is('WIP') + dd").last().textContent();
      assertShows(tile, cheapest.metrics["milling.plant.wip"]);
    }),

  "every metric of every case is listed": () =>
    visit(works.report, async (page) => {
      for (const [index, { metrics }] of cases.entries()) {
        await page.getByLabel("Details of").selectOption({ index });
        await page.locator("#metrics").getByText("Show all").click();
        const rows = await rowsOf(page, "metrics");
        assert.deepEqual(rows.map((row) => row.Metric).sort(), Object.keys(metrics).sort());
        for (const row of rows) {
          assertShows(row.Mean, metrics[row.Metric]);
          assertShows(row["Highest run"], { mean: metrics[row.Metric].max });
        }
        const [requirement] = await rowsOf(page, "requirements");
        assertShows(requirement.Result, metrics[WAIT]);
      }
    }),

  "the state bars are as long as the shares": () =>
    visit(works.report, async (page) => {
      await showBase(page);
      const bar = page
        .locator(".state-bars .row", { hasText: "cutting.saw" })
        .locator(".state-bar");
      const { width } = await bar.boundingBox();
      for (const state of ["busy", "down", "starved"]) {
        const segment = await bar.locator(`.${state}`).boundingBox();
        assert.ok(Math.abs(segment.width - width * base.metrics[`cutting.saw.${state}`].mean) < 1);
      }
    }),

  "the flow diagram has a panel for each plant, and marks the bottleneck": () =>
    visit(works.report, async (page) => {
      await showBase(page);
      const names = (plant) => page.locator(".plant").nth(plant).locator(".name").allTextContents();
      assert.deepEqual((await names(0)).sort(), ["bars", "orders", "saw", "to milling", "truck"]);
      assert.deepEqual((await names(1)).sort(), ["dock", "done", "from cutting", "mill"]);
      assert.equal(await page.locator("#flow .edge").count(), 8);
      assert.equal(await page.locator("#flow .edge[marker-start]").count(), 1, "rework runs back");
      const busy = Math.round(base.metrics["milling.mill.busy"].mean * 100);
      assert.deepEqual(await page.locator(".node.bottleneck text").allTextContents(), [
        "mill",
        `${busy}% busy`,
        "Bottleneck",
      ]);
      assert.equal((await rowsOf(page, "machines"))[0].Machine, "milling.mill");
    }),

  "orders have dates, whatever the reader's time zone and language": () =>
    visit(
      works.report,
      async (page) => {
        await page.locator("#orders").getByText("Show all").click();
        const rows = new Map((await rowsOf(page, "orders")).map((row) => [row.Order, row]));
        const cells = (order) =>
          ["Due", "Likely finish", "Chance of being late"].map((title) => rows.get(order)[title]);
        assert.equal(rows.size, 30);
        assert.deepEqual(cells("order 1"), [
          "Mon 1 Mar 2027, 07:00",
          "Mon 1 Mar 2027, 06:30",
          "0%",
        ]);
        assert.deepEqual(cells("order 18"), [
          "Mon 1 Mar 2027, 24:00",
          "Tue 2 Mar 2027, 00:30",
          "100%",
        ]);
        assert.deepEqual(cells("order 30"), ["Tue 2 Mar 2027, 12:00", "not finished", "100%"]);
      },
      { timezoneId: "Pacific/Auckland", locale: "de-DE" },
    ),

  "distances, signals and the run's details": () =>
    visit(works.report, async (page) => {
      const moves = (await rowsOf(page, "distances")).map((row) => [row.Trips, row.Distance]);
      assert.deepEqual(moves, [
        ["40", "1.2 km"],
        ["10", "300 m"],
      ]);
      const signals = await page.locator("#series figcaption").allTextContents();
      assert.deepEqual(signals.sort(), ["milling.clerk.pump", "milling.mill.finished"]);
      const facts = await page.locator("#run dd").allTextContents();
      assert.ok(facts.includes(works.json.digest));
      assert.ok(facts.includes(works.json.events.toLocaleString("en")));
      assert.ok(facts.includes("2 Mar 2027 to 11 Mar 2027"));
    }),

  "a distribution has the mean and percentiles of its run": () => {
    const { json, report } = run("examples/bank/bank.yaml", "--replications", "1");
    return visit(report, async (page) => {
      const chart = page.locator("#distributions figure", { hasText: "Wait in line" });
      const texts = (await chart.locator(".hint").textContent()).match(/[\d.]+\u00a0\w+/g);
      for (const [i, name] of ["wait", "wait_p50", "wait_p95", "wait_max"].entries()) {
        assertShows(texts[i].replace("\u00a0", " "), json.metrics[`line.${name}`]);
      }
    });
  },
});

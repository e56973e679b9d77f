import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { save } from "./program.mjs";
import { assertShows, rowsOf, run, runTests, tooltipAt, visit } from "./support.mjs";

const works = run("tests/web/fixtures/works.yaml");

const period = (page) => page.locator("#gantt output").textContent();
const picture = (canvas) => canvas.evaluate((element) => element.toDataURL());

/** The report with a longer schedule than a study keeps, as a live run would have. */
function withIntervals(lanes, each) {
  const html = readFileSync(works.report, "utf8");
  const [json] = html.match(/(?<=id="data">).*?(?=<\/script>)/);
  const report = JSON.parse(json);
  const lane = (_, unit) => ({
    machine: "press",
    unit,
    intervals: Array.from({ length: each }, (_, i) => [60 * i, 60 * i + 60, 1 + (i % 2), 0, 0]),
  });
  Object.assign(report.cases[report.answer.recommended].detail.gantt, {
    to: 60 * each,
    texts: ["", "busy", "starved"],
    lanes: Array.from({ length: lanes }, lane),
  });
  return save(
    "long.html",
    html.replace(json, () => JSON.stringify(report)),
  );
}

await runTests({
  "a variant's name opens its details, also from the keyboard": () =>
    visit(works.report, async (page) => {
      await page.getByRole("button", { name: "Base case", exact: true }).press("Enter");
      assert.equal((await rowsOf(page, "requirements"))[0].Verdict, "Not met");
      await page.keyboard.press("ArrowDown");
      const [{ Result }] = await rowsOf(page, "requirements");
      assertShows(Result, works.json.variants[0].metrics["milling.dock.wait"]);
    }),

  "switching variants keeps the reader's place": () =>
    visit(works.report, async (page) => {
      await page.getByRole("link", { name: "Orders" }).click();
      const top = async () => (await page.locator("#orders").boundingBox()).y;
      const before = await top();
      await page.getByLabel("Details of").selectOption("Base case");
      assert.ok(Math.abs((await top()) - before) < 2);
    }),

  "variants can be compared by any metric": () =>
    visit(works.report, async (page) => {
      await page.getByLabel("Compare by").selectOption("milling.mill.busy");
      const text = await page.locator(".intervals .numeric").first().textContent();
      assertShows(text, works.json.variants[0].metrics["milling.mill.busy"].difference);
    }),

  "orders sort both ways, and can be searched": () =>
    visit(works.report, async (page) => {
      const orders = async () => (await rowsOf(page, "orders")).map((row) => row.Order.slice(6));
      const sortBy = (name) =>
        page.locator("#orders").getByRole("button", { name, exact: true }).click();
      await sortBy("Order");
      assert.deepEqual(await orders(), ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"]);
      await sortBy("Likely finish");
      await sortBy("Likely finish");
      assert.deepEqual((await orders()).slice(0, 2), ["30", "29"]);
      await page.getByLabel("Search orders").fill("ORDER 26");
      assert.deepEqual(await orders(), ["26"]);
      await page.getByLabel("Search orders").fill("gearbox");
      assert.equal(await page.locator("#orders .table-footer").innerText(), "Nothing matches.");
    }),

  "the schedule zooms and moves by button, key, drag and wheel": () =>
    visit(works.report, async (page) => {
      const canvas = page.locator("#gantt canvas");
      await page.locator("#gantt").getByLabel("Show all").click();
      assert.equal(await period(page), "Mon 1 Mar 2027, 06:00 to Thu 11 Mar 2027, 06:00");
      const whole = await picture(canvas);
      await page.getByLabel("Zoom in").click();
      assert.equal(await period(page), "Wed 3 Mar 2027, 18:00 to Mon 8 Mar 2027, 18:00");
      assert.notEqual(await picture(canvas), whole);
      await canvas.press("Home");
      await canvas.press("ArrowRight");
      assert.equal(await period(page), "Tue 2 Mar 2027, 06:00 to Sun 7 Mar 2027, 06:00");

      const { x, y, width } = await canvas.boundingBox();
      await page.mouse.move(x + width - 5, y + 5);
      await page.mouse.down();
      await page.mouse.move(0, y + 5);
      await page.mouse.up();
      assert.equal(await period(page), "Sat 6 Mar 2027, 06:00 to Thu 11 Mar 2027, 06:00");
      await canvas.dispatchEvent("wheel", { deltaY: 100, ctrlKey: true });
      assert.equal(await picture(canvas), whole);
    }),

  "the schedule names what is under the pointer, and colours by product": () =>
    visit(works.report, async (page) => {
      const canvas = page.locator("#gantt canvas");
      const lane = await page.locator(".lanes > div", { hasText: "clerk" }).boundingBox();
      const y = lane.y - (await canvas.boundingBox()).y + lane.height / 2;
      assert.deepEqual(await tooltipAt(canvas, { x: 1, y }), [
        "milling.clerk",
        "Busy for 60 min",
        "pump, pump",
        "From Mon 1 Mar 2027, 06:00",
      ]);
      const byState = await picture(canvas);
      await page.getByLabel("Colour by").selectOption("Product");
      assert.match(await page.locator("#gantt .legend").textContent(), /pump.*plain/);
      assert.notEqual(await picture(canvas), byState);
    }),

  "100,000 intervals take no more shapes than a lane has pixels": () =>
    visit(withIntervals(5, 20000), async (page) => {
      const shapes = await page.evaluate(() => {
        let count = 0;
        CanvasRenderingContext2D.prototype.fillRect = () => count++;
        document.querySelector("#gantt [aria-label='Show all']").click();
        return count;
      });
      assert.equal(await period(page), "Mon 1 Mar 2027, 06:00 to Mon 15 Mar 2027, 03:20");
      const { width } = await page.locator("#gantt canvas").boundingBox();
      assert.ok(shapes > 0 && shapes <= 5 * width, `${shapes} shapes`);
    }),

  "a signal's chart gives the value under the pointer": () =>
    visit(works.report, async (page) => {
      const plot = page.locator("#series figure", { hasText: "pump" }).locator(".u-over");
      const [hours, instant] = await tooltipAt(plot);
      assert.ok(Math.abs(hours - 120) <= 1);
      assert.equal(Date.parse(`${instant} UTC`), Date.UTC(2027, 2, 1, 6 + Number(hours)));
    }),

  "a dark page is printed light, and is dark again afterwards": () =>
    visit(
      works.report,
      async (page) => {
        const ink = () => page.evaluate(() => getComputedStyle(document.body).color);
        const canvas = page.locator("#gantt canvas");
        const [darkInk, darkChart] = [await ink(), await picture(canvas)];
        await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
        const printedInk = await ink();
        await page.evaluate(() => dispatchEvent(new Event("afterprint")));
        assert.equal(await picture(canvas), darkChart);
        await page.emulateMedia({ colorScheme: "light" });
        assert.equal(printedInk, await ink());
        assert.notEqual(printedInk, darkInk);
      },
      { colorScheme: "dark" },
    ),
});

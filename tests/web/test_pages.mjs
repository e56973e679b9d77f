// Whole pages: of every kind of run, on small screens, and with names that look like markup.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { factory, jobShop, radios, signals, tasks } from "../../bench/crowds.mjs";
import { Job, program, root, save, scratch } from "./program.mjs";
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

const WORKS = "tests/web/fixtures/works.yaml";

function hostileRun(...options) {
  const quoted = JSON.stringify(HOSTILE);
  const scenario = readFileSync(join(root, WORKS), "utf8")
    .replace("name: Works", `name: ${quoted}`)
    .replace("label: pump", `label: ${quoted}`)
    .replace(/^sweep:.*/m, `variants: {${quoted}: {mills: 2}, __proto__: {mills: 3}}`);
  copyFileSync(join(root, "tests/web/fixtures/clerk.c"), join(scratch, "clerk.c"));
  return run(save("hostile.yaml", scenario), ...options);
}

const reportOf = (scenario, until) =>
  run(save("crowd.yaml", JSON.stringify(scenario)), "--until", until).report;

/** Stops an endless run once it has printed a line, and so has begun. */
async function interruptedReport() {
  const out = join(scratch, "interrupted");
  const models = JSON.stringify([join(root, "tests/cli/fixtures/trouble.c")]);
  const scenario = save("endless.yaml", `models: ${models}\ncomponents: {belt: {type: trouble}}\n`);
  const job = new Job([program, "run", scenario, "--out", out]);
  await job.nextLine();
  job.child.kill("SIGINT");
  assert.equal((await job.ended).status, 130);
  return join(out, "report.html");
}

await runTests({
  "names stay text, and long ones fit a phone": () =>
    visit(
      hostileRun("--set", "milling.clerk.jam=true").report,
      async (page) => {
        assert.equal(await page.locator("h1").textContent(), HOSTILE);
        assert.ok((await page.title()).startsWith(HOSTILE));
        for (const id of ["answer", "problems", "variants", "orders", "distances", "series"]) {
          assert.ok((await page.locator(`#${id}`).textContent()).includes(HOSTILE), id);
        }
        await page.getByLabel("Colour by").selectOption("Product");
        assert.ok((await page.locator("#gantt .legend").textContent()).includes(HOSTILE));
        assert.equal((await tooltipAt(page.locator(".point .ring + circle")))[0], HOSTILE);
        assert.equal(await page.locator("img").count(), 0);
        assert.equal(await page.locator("script").count(), 2);
        await assertFits(page);
      },
      phone,
    ),

  "the page's policy refuses other scripts and every request": () =>
    visit(run("examples/bank/bank.yaml", "--until", "2 d").report, async (page, faults) => {
      const refused = await page.evaluate(async () => {
        const directives = [];
        addEventListener("securitypolicyviolation", (event) =>
          directives.push(event.effectiveDirective),
        );
        document.body.append(Object.assign(document.createElement("script"), { text: "1" }));
        await fetch("data:,").catch(() => {});
        while (directives.length < 2) await new Promise(requestAnimationFrame);
        return directives.sort();
      });
      assert.deepEqual(refused, ["connect-src", "script-src-elem"]);
      assert.ok(faults.splice(0).every((text) => /Content.Security.Policy/.test(text)));
    }),

  "the page carries the licences of its libraries": () => {
    const html = readFileSync(run("examples/bank/bank.yaml", "--until", "2 d").report, "utf8");
    for (const name of ["uplot", "@dagrejs/dagre", "@dagrejs/graphlib"]) {
      const licence = readFileSync(join(root, "web/node_modules", name, "LICENSE"), "utf8");
      assert.ok(html.includes(`${name}\n\n${licence.trim()}`), name);
    }
  },

  "a window that shrinks takes the charts with it": () =>
    visit(run(WORKS).report, async (page) => {
      for (const width of [800, 320]) {
        await page.setViewportSize({ width, height: 640 });
        await page.waitForFunction(() =>
          [...document.querySelectorAll("orr-drawing")].every(
            (chart) => chart.firstChild.getBoundingClientRect().width <= chart.clientWidth + 1,
          ),
        );
        await assertFits(page);
      }
    }),

  "the plants study has every section of a factory, in each variant": () => {
    const { json, report } = run(
      "examples/plants/plants.yaml",
      "--until",
      "40 d",
      "--replications",
      "2",
    );
    const expected = [
      "figures",
      "flow",
      "machines",
      "levels",
      "gantt",
      "distributions",
      "orders",
      "distances",
      "checks",
    ];
    return visit(
      report,
      async (page) => {
        for (const [index, { metrics }] of [json, ...json.variants].entries()) {
          await page.getByLabel("Details of").selectOption({ index });
          const shown = (await sectionsOf(page)).filter((id) => expected.includes(id));
          assert.deepEqual(shown, expected);
          const [{ Result }] = await rowsOf(page, "requirements");
          assertShows(Result, metrics["plant_b.orders.on_time"]);
          await assertFits(page);
        }
      },
      phone,
    );
  },

  "booked orders are listed, however many others a year brings": () => {
    const { json, report } = run("examples/plants/plants.yaml", "--replications", "2");
    const booked = json.orders
      .filter(({ replications }) => replications > 1)
      .map(({ order }) => order);
    assert.ok(booked.length > 0 && json.orders.length > 500);
    return visit(report, async (page) => {
      await page.getByLabel("Details of").selectOption("Base case");

      await page.locator("#orders").getByText("Show all").click();
      assert.deepEqual(
        (await rowsOf(page, "orders")).map((row) => row.Order).slice(0, booked.length),
        booked,
      );
    });
  },

  "a model that is no factory has no factory's sections": () =>
    visit(
      run("examples/phold/phold.yaml", "--until", "5 s").report,
      async (page) => {
        assert.deepEqual(await sectionsOf(page), ["answer", "metrics", "run"]);
        assert.equal(await page.locator("select").count(), 0);
        await assertFits(page);
      },
      phone,
    ),

  "a job shop's diagram has every station, and says which links it leaves out": () => {
    const stations = Array.from({ length: 30 }, (_, i) => {
      const [a, b, c] = [1, 7, 19].map((step) => `q${(i + step) % 30}`);
      return `  q${i}: {type: queue, to: m${i}}
  m${i}: {type: machine, time: 1 min, to: {${a}: 0.3, ${b}: 0.3, ${c}: 0.3, out: 0.1}}\n`;
    });
    const ends = "  in: {type: source, every: 5 min, to: q0}\n  out: {type: sink}\n";
    const shop = save("shop.yaml", `until: 1 d\ncomponents:\n${ends}${stations.join("")}`);
    return visit(run(shop).report, async (page) => {
      const [, hidden] = (await page.locator("#flow").innerText()).match(/leaves out (\d+) links/);
      assert.equal(await page.locator("#flow .node").count(), 62);
      assert.equal((await page.locator("#flow .edge").count()) + Number(hidden), 151);
      assert.ok((await page.locator("#flow").boundingBox()).height < 2000);
      const lines = await tooltipAt(page.locator(".node:has(.name:text-is('m29'))"));
      assert.deepEqual(lines.at(-1).slice(2).split(", ").sort(), ["out", "q0", "q18", "q6"]);
    });
  },

  "a job shop is known as one, though the part around a station has no loops": () =>
    visit(reportOf(jobShop(2000), "1 min"), (page) =>
      page.getByText("70 of 2,002 stations are drawn").waitFor(),
    ),

  "a large plant is drawn in whole lines around its bottleneck, or another station": () => {
    const plant = factory(400);
    for (const one of Object.values(plant.components)) one.time &&= "45 s";
    plant.components.m7_1.time = "5 min";
    return visit(reportOf(plant, "30 min"), async (page) => {
      const line = (number) => page.locator("#flow .name", { hasText: RegExp(`^[qm]${number}_`) });
      assert.equal(await page.locator("#flow .bottleneck .name").textContent(), "m7_1");
      assert.deepEqual([await line(7).count(), await line(2).count()], [20, 0]);
      await page.getByLabel("Around").selectOption("q2_0");
      assert.equal(await line(2).count(), 20);
      await page.getByText("300 of 421 stations are drawn").waitFor();
    });
  },

  "among many lanes and signals, trouble is shown and any other can be found": () => {
    const { components } = tasks(60);
    components.cpu.tasks.t59.deadline = "1 ms";
    const scenario = { components: { ...components, ...signals(60).components } };
    return visit(reportOf(scenario, "1 s"), async (page) => {
      const lanes = () => page.locator("#timeline .lanes > div").allTextContents();
      assert.deepEqual((await lanes()).slice(-2), ["t38", "t59"]);
      await page.getByLabel("Search the lanes of cpu").fill("t47");
      assert.deepEqual(await lanes(), ["t47"]);
      await page.getByText("Choose what is shown").click();
      await page.getByLabel("Search signals").fill("lag59");
      await page.locator(".arrange").getByLabel("lag59.x").selectOption("Chart 2");
      await page.getByRole("img", { name: /^lag59\.x/ }).waitFor();
    });
  },

  "the plane says that it leaves out some of a crowd of radios": () =>
    visit(reportOf(radios(300), "1 s"), (page) =>
      page.locator("#plane").getByText("Of 270 “mote”, the first 200 are drawn.").waitFor(),
    ),

  "a deadlock is shown under the verdict": () =>
    visit(
      run(WORKS, "--set", "milling.clerk.jam=true", "--set", "mills=2").report,
      async (page) => {
        assert.equal((await sectionsOf(page))[1], "problems");
        assert.match(
          await page.locator("#problems").innerText(),
          /Deadlock in milling\.\s+pump\s+In 5 of 5/,
        );
      },
    ),

  "no variant meets the requirement": () =>
    visit(run(WORKS, "--set", "milling.mill.time=40 min").report, async (page) => {
      assert.match(await page.locator(".answer.fails .headline").innerText(), /^No variant meets/);
      assert.equal(await page.getByText("Recommended").count(), 0);
      assert.match(await page.locator("#problems").innerText(), /Warning.*mill/);
    }),

  "a model error is shown with its message": () =>
    visit(hostileRun("--set", "milling.clerk.fail=true").report, async (page) => {
      assert.equal(await page.locator(".answer.fails").count(), 1);
      assert.ok((await page.locator("#problems").textContent()).includes(`${HOSTILE} tore`));
      assert.ok((await rowsOf(page, "variants")).every((row) => row.Requirements === "Error"));
    }),

  "an interrupted run says that it is partial": async () =>
    visit(await interruptedReport(), async (page) => {
      assert.match(await page.locator(".answer.undecided .headline").innerText(), /partial/);
    }),
});

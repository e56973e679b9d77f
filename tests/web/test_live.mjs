// The live page's views and commands, against runs whose course can be worked out on paper.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { factory } from "../../bench/crowds.mjs";
import { eventually, Job, program, root, save, scratch, serve } from "./program.mjs";
import { assertFits, HOSTILE, run, runTests, tooltipAt } from "./support.mjs";
import {
  answers,
  give,
  look,
  press,
  restsAt,
  runTo,
  shows,
  slideTo,
  steer,
  watch,
} from "./watch.mjs";

const fixture = (name) => join(root, "tests/web/fixtures", name);
const ramp = fixture("ramp.yaml");
const named = `name: ${JSON.stringify(HOSTILE)}`;
const cell = save(
  "cell.yaml",
  readFileSync(fixture("cell.yaml"), "utf8").replace("name: Cell", () => named),
);

const station = (page, name) => page.getByRole("button", { name, exact: true });
const mean = ({ metrics }, name) => metrics[name].mean;

function assertReplays(scenario, { json, out }, ...options) {
  assert.equal(run(scenario, "--replay", out, ...options).json.digest, json.digest);
}

function assertTruckAt(page, share) {
  return eventually(async () => {
    const road = await page.locator(".road > rect").getAttribute("width");
    const [, x] = (await page.locator(".road .vehicle").getAttribute("transform")).split(/[( ]/);
    assert.ok(Math.abs((x - 34) / (road - 60) - share) < 0.01, `${x} of ${road}`);
  });
}

/** What the chart says at that share of its width. */
async function readOff(canvas, share, y = 10) {
  const { width } = await canvas.boundingBox();
  return tooltipAt(canvas, { x: share * width, y });
}

const tableOf = (page, name) =>
  page
    .getByRole("group", { name })
    .evaluate((box) =>
      [...box.querySelectorAll("tbody tr")].map((row) =>
        [...row.cells].map((one) => one.textContent),
      ),
    );

/** Radio 5 leaves (5, 5) at 3 s, at 2 m/s. What is known of the plane is from (-15, -10) to (15, top). */
const findRadio = (page, y, top) =>
  eventually(async () => {
    const canvas = page.locator(".plane canvas");
    const { width, height } = await canvas.boundingBox();
    const scale = Math.min((width - 88) / 31.5, (height - 88) / (top + 11.5));
    const position = { x: width / 2 + 5 * scale, y: height / 2 - (y - (top - 10) / 2) * scale };
    const [name, place] = await tooltipAt(canvas, position);
    assert.deepEqual([name, place], ["radio5", `At 5 m, ${y} m`]);
    return position;
  });

/** North asks for 9 and south for 4, so with a lookahead of 2 only south gets there. */
async function checkHarbour(page, north, south) {
  await shows(page, "tr", /^Ferry(publishessubscribes){2}$/);
  north.write(`9 ${HOSTILE}\n`);
  south.write("4 Borealis\n");
  await shows(page, "tr", /^southferryregulating, constrained420Holds time back$/);
  await shows(page, "tr", /^north.*Waits for a grant$/);
  await shows(page, "tr", /^Hailsouth.*Words Borealis$/);
  await page.locator("tr", { hasText: "Ferrynorth" }).getByRole("button").click();
  await answers(page, "Position.X", "9");
  assert.equal(await page.locator('dt:text-is("Name") + dd').textContent(), HOSTILE);
  for (const input of [north, south]) input.end();
  await shows(page, ".sheet", "All federates have left");
  await eventually(async () => assert.deepEqual(await tableOf(page, "members"), []));
}

let broken;

await runTests({
  async "the bar steps, paces and pauses, and leaves the digest alone"() {
    const { json } = await steer(cell, [], async (page) => {
      assert.equal(await page.locator("h1").textContent(), HOSTILE);
      await shows(page, ".floor text", "<img src=x onerror=alert(1)>");
      await page.getByLabel("Length of a step").selectOption("10 min");
      await press(page, "Step");
      await restsAt(page, "06:10");
      await station(page, "mill: Busy: bolt").waitFor();
      await page.getByLabel("Length of a step").selectOption("next event");
      await page.locator("h1").click();
      await page.keyboard.press(".");
      await restsAt(page, "06:14");
      await station(page, "forklift 1: Busy, with 1").waitFor();

      await page.getByLabel("Pause at", { exact: true }).fill("05 kg");
      await press(page, "Set");
      await shows(page, ".notice.fails", /time/);
      await page.getByLabel("Pause at", { exact: true }).fill("2027-03-01 06:20");
      await press(page, "Set");
      await press(page, "Cancel the pause at Mon 1 Mar 2027, 06:20");
      await page.locator(".pauses li").waitFor({ state: "detached" });

      // The third part is at the dock at 06:38.
      await runTo(page, "06:43", "06:43");
      await station(page, "truck 1: Busy, with 3").waitFor();
      await page.waitForFunction(() => !document.querySelector(".moving circle"));
      await assertTruckAt(page, 0.5);

      await page.getByLabel("Speed").selectOption("5 min a second");
      await page.locator("h1").click();
      // A dot is gone in a moment, so the page itself takes note of it.
      await page.locator(".view").evaluate((view) => {
        const note = () => view.querySelector(".moving circle") && view.classList.add("seen");
        new MutationObserver(note).observe(view, { childList: true, subtree: true });
      });
      await page.keyboard.press("Space");
      await page.locator(".view.seen").waitFor();
      await press(page, "Pause");
      await shows(page, ".state", "Paused");
      await page.getByLabel("Speed").selectOption("Full speed");
    });
    assert.equal(json.digest, run(cell).json.digest);
  },

  async "a machine is broken and repaired, and the log repeats it"() {
    broken = await steer(cell, [], async (page) => {
      await runTo(page, "07:07", "07:07");
      await station(page, "mill: Idle").press("Enter");
      await answers(page, "finished", "6");
      assert.match(await give(page, "mill.break", { for: "soon" }), /soon/);
      await page.keyboard.press("Escape");
      await station(page, "mill: Idle").click();
      assert.equal(await give(page, "mill.break"), "Given for Mon 1 Mar 2027, 07:07.");
      await runTo(page, "07:57", "07:57");
      await answers(page, "down", "1");
      await station(page, "line: 5 of 8").waitFor();

      const again = page.waitForEvent("websocket");
      await page.evaluate(() => {
        const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function () {
          WebSocket.prototype.send = send;
          this.close();
        };
      });
      await station(page, "line: 5 of 8").click();
      await again;
      await answers(page, "length", "5");
      await page.reload();
      await station(page, "line: 5 of 8").click();
      await answers(page, "length", "5");
      await page.getByRole("combobox", { name: "Show" }).selectOption("Flow diagram");
      await station(page, "done: 6 done").waitFor();

      await station(page, "mill: Down").click();
      await give(page, "mill.repair");
      await page.getByLabel("When").fill("12:05");
      await give(page, "mill.break", { for: "10 min" });
      await shows(page, ".log li", /12:05mill.break for: 10 min/);
      assert.equal(await page.locator(".log li").count(), 3);
      for (const width of [1024, 1920, 1366]) {
        await page.setViewportSize({ width, height: 768 });
        await assertFits(page);
      }
    });
    assert.ok(Math.abs(mean(broken.json, "mill.down") - 0.1) < 1e-9);
    assert.equal(mean(broken.json, "mill.failed"), 2);
    assertReplays(cell, broken);
  },

  async "a run that is too fast says so, and is shown exactly once it is paused"() {
    const endless = save("endless.yaml", `resolution: 1 s\n${readFileSync(cell, "utf8")}`);
    await watch(
      ["run", endless, "--live", "--paused", "--json", "--until", "7000 yr"],
      async (page) => {
        await press(page, "Resume");
        await shows(page, ".tabs .hint:visible", "Too fast");
        await page.getByRole("button", { name: /^door: [\d,]{5,} made$/ }).waitFor();
        await press(page, "Pause");
        await shows(page, ".state", "Paused");
        // The clock glides to where the run has stopped.
        await eventually(async () => {
          const [, date] = (await page.locator(".clock").textContent()).split(/^\w+ /);
          const made = Math.floor((Date.parse(`${date} UTC`) - Date.UTC(2027, 2, 1, 6)) / 600000);
          assert.equal(await station(page, `door: ${made.toLocaleString("en")} made`).count(), 1);
        });
      },
    );
  },

  async "a forklift that is picked with the keyboard keeps the focus"() {
    await watch(["run", cell, "--live", "--paused", "--json"], async (page) => {
      await runTo(page, "06:15", "06:15");
      await station(page, "forklift 1: Busy, with 1").press("Enter");
      await answers(page, "finished", "0");
      assert.equal(await page.locator(".vehicle:focus").count(), 1);
    });
  },

  async "a station of a large plant is found by name, and comes into view"() {
    const works = save("works.yaml", JSON.stringify(factory(400)));
    await watch(["run", works, "--live", "--paused", "--json"], async (page) => {
      await shows(page, ".factory .hint", "300 of 421 stations");
      const last = page.getByRole("button", { name: /^m19_9: / });
      assert.equal(await last.count(), 0);
      await page.getByLabel("Find an entity").fill("m19_9");
      await page.keyboard.press("Enter");
      await eventually(async () => {
        const [box, window] = [
          await last.boundingBox(),
          await page.locator(".plants").boundingBox(),
        ];
        assert.ok(box.y >= window.y && box.y + box.height <= window.y + window.height);
      });
    });
  },

  async "the slider takes a result's factory back and forth, and the report is a click away"() {
    await watch(["view", broken.out], async (page, { address, faults }) => {
      await station(page, "line: 0 of 8").waitFor();
      await slideTo(page, 115 * 60);
      await station(page, "line: 5 of 8").waitFor();
      await station(page, "mill: Down").click();
      await answers(page, "down", "1");
      await slideTo(page, 40.5 * 60);
      await station(page, "truck 1: Busy, with 3").waitFor();
      await assertTruckAt(page, 0.25);
      await page.getByLabel("Speed").selectOption("15 min a second");
      await press(page, "Play");
      await page.getByRole("button", { name: /^door: ([5-9]|\d\d) released$/ }).waitFor();
      await page.getByRole("link", { name: "Report" }).click();
      await shows(page, "#run", broken.json.digest);
      assert.deepEqual(faults.splice(0), [`${address}report`]);
    });
  },

  async "on a terminal: a member's own levels, a C type's metrics, and then the report"() {
    const pair = save(
      "pair.yaml",
      `until: 1 h
models: [${join(root, "examples/mm1/mm1.c")}]
entities:
  plant:
    count: 2
    components:
      door: {type: source, every: 1 min, to: line}
      line: {type: queue, to: mill}
      mill: {type: machine, time: 30 s, to: done}
      done: {type: sink}
  office:
    components:
      desk: {type: mm1, customers: 7, every: 1 s, service: 1 s}
schedule: [{at: 270 s, command: "plant[1].mill.break"}]
`,
    );
    const line = `exec '${program}' run '${pair}' --live --paused --out '${scratch}/pair'`;
    const { address } = await serve(["-qefc", line, "/dev/null"], ["script"]);
    await look(address, async (page, faults) => {
      await runTo(page, "615 s", "10:15");
      await station(page, "plant[0].line: 0 waiting").waitFor();
      await station(page, "plant[1].line: 6 waiting").waitFor();
      await press(page, "office.desk");
      await answers(page, "served", "7");
      await press(page, "Resume");
      const digest = await page.locator(".notice code").textContent();
      await page.getByRole("link", { name: "Open the report" }).click();
      await shows(page, "#run", digest);
      assert.deepEqual(faults.splice(0), [`${address}report`]);
    });
  },

  async "a site shows its own part of each run"() {
    const sites = save(
      "sites.yaml",
      `until: 1 h
entities:
  maker:
    components:
      door: {type: source, every: $every, to: road}
      road: {type: delay, time: 1 min, to: buyer.gate}
  buyer:
    components:
      gate: {type: queue, to: line}
      line: {type: queue, capacity: $places, to: done}
      done: {type: sink}
parameters: {every: 1 min, places: 3}
variants: {slow: {every: 5 min, places: 4}}
`,
    );
    const job = new Job([program, "federation", "run", sites, "--live", "--paused", "--json"]);
    const [, maker] = await job.prints(/maker: Watch it at (\S+)\n/);
    const [, buyer] = await job.prints(/buyer: Watch it at (\S+)\n/);
    await look(maker, async (page) => {
      await press(page, "Resume");
      await page.locator(".state", { hasNotText: "Paused" }).waitFor();
    });
    await look(buyer, async (page) => {
      await runTo(page, "50 min", "50:00");
      await station(page, "buyer.done: 49 done").waitFor();
      await station(page, "buyer.line: 0 of 3").waitFor();
      assert.equal(await page.locator(".found li", { hasText: "maker" }).count(), 0);
      await page.getByLabel("Length of a step").selectOption("10 min");
      await press(page, "Step");
      await shows(page, ".top .hint", "Variant 1, replication 1");
      await runTo(page, "52 min", "52:00");
      await station(page, "buyer.done: 10 done").waitFor();
      await station(page, "buyer.line: 0 of 4").waitFor();
      await press(page, "Resume");
      await job.ended;
      await shows(page, ".notice", "manager has its result");
      assert.equal(await page.locator(".notice").count(), 1);
    });
  },

  async "a site keeps its controls between two runs, and says so if that lasts"() {
    const study = save(
      "lull.yaml",
      `until: 1 h
components:
  door: {type: source, every: 1 s, to: done}
  done: {type: sink}
sweep: {until: [50000 d, 1 h]}
`,
    );
    const words = [study, "--live", "--runs-at-once", "2", "--json"];
    const job = new Job([program, "federation", "run", ...words]);
    const [, site] = await job.prints(/: Watch it at (\S+)\n/);
    await look(site, async (page) => {
      await shows(page, ".state", "Between runs");
      await shows(page, ".top .hint", "% of the study done");
      await shows(page, ".notice", "to see the next");
      await press(page, "Pause");
      await shows(page, ".notice", "will wait for you");
      await press(page, "Resume");
      await shows(page, ".notice", "to see the next");
      await press(page, "End run");
      await press(page, "End it now");
      await shows(page, ".notice.fails", "the next one waits for you");
    });
    await job.end();
  },

  async "signals and the schedule scroll, and a processor obeys"() {
    const steered = await steer(ramp, ["--speed", "0.01"], async (page) => {
      await runTo(page, "5 ms", "0.005 s");
      await page.getByLabel("Length of a step").selectOption("1 s");
      await press(page, "Step");
      await restsAt(page, "1.005 s");
      await shows(page, ".ruler output", "925 ms to 1.005 s");
      const [, held] = await readOff(page.getByRole("img", { name: /^cpu.u/ }), 0.5);
      assert.equal(held, "cpu.u: 1.92");
      const schedule = page.getByRole("img", { name: /^Schedule of cpu/ });
      assert.deepEqual((await readOff(schedule, 26 / 80)).slice(0, 2), [
        "beat",
        "Running for 2 ms",
      ]);

      await press(page, "cpu");
      await answers(page, "beat · jobs", "101");
      assert.match(await give(page, "cpu.create_job", { task: "extar" }), /extra/);
      await page.keyboard.press("Escape");
      await press(page, "cpu");
      await give(page, "cpu.create_job", { task: "extra" });
      for (const [command, time] of Object.entries({
        switch_off: "3.005 s",
        switch_on: "4.005 s",
      })) {
        await page.getByLabel("When").fill(time);
        await give(page, `cpu.${command}`);
      }

      // More intervals than the page keeps: the oldest go.
      await page.getByLabel("Length of a step").selectOption("1 min");
      await press(page, "Step");
      await restsAt(page, "61.005 s");
      await shows(page, ".ruler output", "60.925 s to 61.005 s");
      await press(page, "Show all");
      await shows(page, ".ruler output", "0 s to 61");
      assert.deepEqual(await readOff(schedule, 0.02), ["beat", "Not kept"]);
      await page.getByLabel("Speed").selectOption("Full speed");
    });
    assert.equal(mean(steered.json, "cpu.extra.jobs"), 1);
    assert.equal(mean(steered.json, "cpu.beat.jobs"), 9900);
    assertReplays(ramp, steered);
    await watch(["view", steered.out], async (page) => {
      await page.locator(".panel").first().waitFor();
      await slideTo(page, 25);
      await shows(page, ".clock", "25.000 s");
      const [now, chart] = await Promise.all(
        [".now", ".panel canvas"].map((one) => page.locator(one).first().boundingBox()),
      );
      assert.ok(Math.abs((now.x - chart.x) / chart.width - 0.25) < 0.01);
    });
  },

  async "a node on the plane is picked and switched off"() {
    const scenario = join(root, "examples/aodv/aodv.yaml");
    const steered = await steer(scenario, ["--replications", "1"], async (page) => {
      await runTo(page, "5 s", "5.000 s");
      await page.locator(".plane canvas").click({ position: await findRadio(page, 9, 10) });
      await answers(page, "power", "on");
      await give(page, "radio5.switch_off");
      await runTo(page, "5.2 s", "5.200 s");
      await answers(page, "power", "off");
      await shows(page, ".plane .legend", "Off");
      await give(page, "radio5.set_power", { power: "1 W" });
      await page.getByLabel("When").fill("20 s");
      await give(page, "radio5.switch_on");
    });
    // Of the messages that go every half second from 0, those up to 5 s at most.
    assert.ok([10, 11].includes(mean(steered.json, "router5.forwarded")));
    assertReplays(scenario, steered, "--replications", "1");
    await watch(["view", steered.out], async (page) => {
      await page.locator(".plane canvas").waitFor();
      await slideTo(page, 4);
      await shows(page, ".clock", "4.000 s");
      await findRadio(page, 7, 16);
    });
  },

  async "the engine's counts are the result's, by worker, and a run can be ended"() {
    const scenario = join(root, "examples/phold/phold.yaml");
    const options = ["--workers", "2", "--sync", "time-warp", "--set", "entities=16"];
    let rows;
    const body = async (page) => {
      await runTo(page, "10 s", "10");
      await shows(page, ".tiles > div", /^GVT10 s/);
      await shows(page, ".tiles > div", "time-warp2 workers");
      await shows(page, ".tiles > div", /^Events a second0/);
      rows = await tableOf(page, "workers");
      const hidden = (box) => box.scrollHeight - box.clientHeight;
      assert.equal(await page.getByRole("group", { name: "workers" }).evaluate(hidden), 0);
    };
    const { json } = await steer(scenario, options, body, async (page) => {
      await press(page, "End run");
      await press(page, "End it now");
    });
    const committed = rows.map((row) => Number(row[3].replaceAll(",", "")));
    assert.equal(committed[0] + committed[1], json.events);
    assert.equal(json.events, run(scenario, ...options, "--until", "10 s").json.events);
  },

  async "a federation shows who holds time back, and its objects' values"() {
    const ferry = join(scratch, "ferry");
    const libraries = dirname(program);
    execFileSync("cc", [
      fixture("ferry.c"),
      `-I${root}/include`,
      `-L${libraries}`,
      `-Wl,-rpath,${libraries}`,
      "-lorrery-hla",
      "-o",
      ferry,
    ]);
    const rti = new Job([program, "rti", "--listen", "127.0.0.1:0"]);
    const [, address] = await rti.prints(/(127.0.0.1:\d+)\D/);
    const sail = async (name) => {
      const job = new Job([ferry, name, address, fixture("harbour.xml")]);
      await job.prints(/joined/);
      return job.child.stdin;
    };
    await watch(["view", "--rti", address], async (page) => {
      await shows(page, ".sheet", "not there yet");
      await checkHarbour(page, await sail("north"), await sail("south"));
    });
  },
});

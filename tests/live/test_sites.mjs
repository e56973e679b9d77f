// The feeds of a federation's sites.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "../../examples/feed/feed.mjs";
import { eventually, save, scratch, serve } from "../web/program.mjs";
import { orrery, plain, twins } from "./support.mjs";

const studyOf = (more) => save("study.yaml", readFileSync(twins, "utf8") + more);

/** A watched federation, with a client at each site. `shown` gets the replications it is shown. */
async function federate(...words) {
  const run = await serve(["federation", "run", ...words, "--json", "--live"]);
  const [, rti] = await run.prints(/--rti (\S+)\n/);
  const sites = {};
  for (const name of ["shop", "depot"]) {
    const [, address] = await run.prints(new RegExp(`${name}: Watch it at (\\S+)\\n`));
    const feed = await connect(address);
    feed.shown = [];
    feed.status = () => feed.rows("status")[0];
    feed.is = (state) => feed.until(() => feed.status()?.state === state);
    feed.on("put", (table, row) => table === "run" && feed.shown.push(row.replication));
    await feed.request("subscribe", { tables: ["run", "status", "components", "result"] });
    sites[name] = feed;
  }
  return {
    ...sites,
    order: (...verb) => orrery("federation", ...verb, "--rti", rti),
    result: async () => JSON.parse((await run.ended).stdout),
  };
}

test("each site of a federation has a page, which says when it waits for another", async () => {
  const study = studyOf("replications: 2\nsweep: {shop.count: [2]}\n");
  const { shop, depot, result } = await federate(study, "--paused", "--runs-at-once", "1");
  assert.match(shop.hello.name, /^shop · /);
  assert.match(depot.hello.name, /^depot · /);
  await Promise.all([shop.is("paused"), depot.is("paused")]);
  const doors = () => shop.rows("components").filter(({ name }) => name === "shop.door");
  const members = [doors()[0].members];
  shop.on("put", (_, row) => row.name === "shop.door" && members.push(row.members));
  await depot.request("resume");
  await depot.until(() => depot.status().waiting);
  await shop.request("resume");
  assert.equal((await result()).digest, plain(study).digest);
  await shop.until(() => shop.closed);
  assert.deepEqual(members, [4, 2], "the model is listed once for each variant");
});

test("a site shows every run while it is steered, and otherwise only some", async () => {
  const study = studyOf("replications: 11\n");
  const { shop, depot, result } = await federate(study, "--paused", "--runs-at-once", "3");
  await Promise.all([shop.is("paused"), depot.is("paused")]);
  await depot.request("resume");
  for (const replication of [1, 2, 3]) {
    await shop.request("step", { seconds: "3 h" });
    await shop.until(() => shop.shown.includes(replication));
    await shop.is("paused");
  }
  await shop.request("resume");
  assert.equal((await result()).digest, plain(study).digest);
  await shop.until(() => shop.closed);
  assert.deepEqual(shop.shown.slice(0, 5), [0, 1, 2, 3, 4]);
  for (let i = 5; i < shop.shown.length; i++) assert.ok(shop.shown[i] - shop.shown[i - 1] >= 3);
  assert.equal(shop.status().state, "ended");
  assert.equal(shop.rows("result")[0].error, "");
});

test("a site that is paused gets the next run, even if that has begun early", async () => {
  const study = studyOf("sweep: {until: [3 h, 1 h]}\n");
  const endless = save("endless.yaml", readFileSync(study, "utf8").replace("2 h", "100000 d"));
  const { shop, result } = await federate(endless, "--runs-at-once", "3");
  await shop.is("running");
  await shop.request("pause");
  await shop.is("paused");
  await shop.request("stop");
  await shop.until(() => shop.rows("run")[0].until === 3 * 3600);
  await shop.is("paused");
  assert.deepEqual([shop.shown.length, shop.status().time], [2, 0]);
  await shop.request("resume");
  const digests = ({ variants }) => variants.slice(-2).map(({ digest }) => digest);
  assert.deepEqual(digests(await result()), digests(plain(study)));
});

test("a site tells how far its unseen last run has come, and its pause holds that", async () => {
  const study = studyOf("sweep: {until: [100000 d]}\n");
  const { shop, order } = await federate(study, "--runs-at-once", "2");
  const held = () => JSON.parse(order("status", "--json").stdout).federations[0].study.seconds;
  await shop.until(() => shop.status()?.progress > 1 / 2);
  await shop.request("pause");
  await eventually(() => assert.equal(held(), held()));
  const share = held() / (100000 * 86400);
  await shop.until(() => shop.status().progress >= (1 + share) / 2 - 1e-15);
  assert.equal(shop.status().state, "between");
  const { progress } = shop.status();
  await shop.request("resume");
  await shop.until(() => shop.status().progress > progress);
  order("stop");
  await shop.is("ended");
});

test("a pause is never lost between runs, and a command beside side runs is replayed", async () => {
  const study = studyOf("replications: 100000\n");
  const words = [study, "--until", "10 min", "--runs-at-once", "4", "--out", "kept"];
  const { shop, order, result } = await federate(...words);
  const commanded = [];
  for (let i = 0; i < 5; i++) {
    const seen = shop.shown.length;
    await shop.until(() => shop.shown.length > seen && shop.shown.at(-1) - shop.shown.at(-2) >= 4);
    await shop.request("pause");
    await shop.is("paused");
    await shop.request("command", { name: "shop[0].lathe.break", with: { for: "2 min" } });
    commanded.push(shop.shown.at(-1));
    await shop.request("resume");
  }
  await shop.until(() => shop.shown.at(-1) > commanded.at(-1));
  order("stop");
  await result();
  const log = readFileSync(join(scratch, "kept/inputs.jsonl"), "utf8").trim().split("\n");
  const commands = log.map(JSON.parse).filter(({ kind }) => kind === "command");
  assert.deepEqual(
    commands.map(({ run }) => run),
    commanded,
  );

  // A replay checks the digest of each run, and fails with status 2.
  const sofar = [study, "--until", "10 min", "--replications", String(commanded.at(-1) + 1)];
  const again = orrery("federation", "run", ...sofar, "--json", "--replay", "kept");
  assert.equal(again.status, 0, again.stderr);
  assert.notEqual(JSON.parse(again.stdout).digest, plain(...sofar).digest);
});

test("while only side runs are under way, controls are taken and commands refused", async () => {
  const study = studyOf("sweep: {until: [100000 d, 1 h]}\n");
  const { shop, depot, order } = await federate(study, "--runs-at-once", "2");
  await Promise.all([shop.is("between"), depot.is("between")]);
  for (const type of ["command", "query", "stop"])
    await assert.rejects(shop.request(type, { name: "shop[0].lathe.break" }), /the next one waits/);
  await shop.request("pause_at", { time: 60 });
  await shop.request("pause");
  const { state, time, pauses, pause_asked } = shop.status();
  assert.deepEqual([state, time, pauses, pause_asked], ["between", 7200, [60], true]);

  // The pages see the manager's pause, and can lift it also from a side run.
  const progress = () => JSON.parse(order("status", "--json").stdout).federations[0].study;
  const seconds = () => progress().federates.find(({ name }) => name === "shop").seconds;
  order("pause");
  const held = seconds();
  await depot.until(() => depot.status().pause_asked);
  for (const site of [shop, depot]) await site.request("resume");
  await eventually(() => assert.ok(seconds() > held));
  order("stop");
  await shop.is("ended");
});

test("a save leaves a site paused that its page has paused", async () => {
  const { shop, depot, order } = await federate(twins, "--paused");
  await Promise.all([shop.is("paused"), depot.is("paused")]);
  await depot.request("resume");
  assert.equal(order("save", "saved.json").status, 0);
  await depot.until(() => !depot.status().pause_asked && depot.status().waiting);
  await shop.request("speed", { factor: 0 });
  assert.equal(shop.status().state, "paused");
});

test("a run that is made again takes no command", async () => {
  const study = save(
    "alarm.yaml",
    `until: 2 h
entities:
  shop:
    components:
      door: {type: source, every: 1 s, to: road}
      road: {type: delay, time: 1 min, to: depot.dock}
  depot:
    components:
      alarm: {type: ode, states: {x: 0}, derivatives: {x: 1}, events: {late: {when: x > 10, stop: true}}}
      dock: {type: queue, to: lathe}
      lathe: {type: machine, time: 0.5 s, to: done}
      done: {type: sink}
`,
  );
  const { shop, depot, result } = await federate(study, "--paused");
  await Promise.all([shop.is("paused"), depot.is("paused")]);
  await shop.request("resume");
  await shop.until(() => shop.status().time > 10);
  await depot.request("step", { seconds: "1 h" });
  await depot.until(() => depot.shown.length === 2);
  await depot.is("paused");
  await assert.rejects(depot.request("command", { name: "depot.lathe.break" }), /made again/);
  await depot.request("resume");
  assert.equal((await result()).digest, plain(study).digest);
});

// The protocol of docs/feed.md, and what watching and steering do to a run.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { factory, radios, tasks } from "../../bench/crowds.mjs";
import { connect } from "../../examples/feed/feed.mjs";
import { eventually, program, root, save, scratch, serve } from "../web/program.mjs";
import { orrery, plain, shop, twins, watch } from "./support.mjs";

const example = (name) => join(root, `examples/${name}/${name}.yaml`);

/** A results database, but for what depends on the wall clock. */
function stored(folder) {
  return execFileSync("sqlite3", [join(scratch, folder, "results.sqlite"), ".dump"], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  }).replace(/^INSERT INTO (study|replications) .*$/gm, "");
}

test("a client gets every change in order, and one that comes late catches up", async () => {
  const run = await watch([shop]);
  const { feed } = run;
  assert.deepEqual(feed.hello, { type: "hello", protocol: 1, kind: "run", name: "<Shop>" });
  const starts = [];
  feed.on(
    "put",
    (table, row) => table === "states" && row.state === "busy" && starts.push(row.time),
  );
  await run.step("10.25 min");
  assert.deepEqual(starts, [60, 120, 180, 240, 300, 360, 420, 480, 540, 600]);
  assert.equal(run.status().time, 615);

  const late = await connect(run.address);
  await late.request("subscribe", { tables: ["states", "history"], components: ["lathe"] });
  await late.until(() => late.rows("states").length);
  assert.deepEqual(late.rows("states"), feed.rows("states"));
  assert.ok(late.rows("history").every((row) => row.component === "lathe"));
  assert.ok(late.tables.has("status") && late.rows("status").length === 0);

  await run.step();
  assert.equal(run.status().time, 630);
  await feed.request("sample", { metrics: ["done.count"] });
  assert.deepEqual(feed.rows("samples"), [{ time: 630, name: "done.count", value: 10 }]);
  assert.deepEqual(
    feed.rows("components").map((row) => row.name),
    ["done", "door", "lathe", "line", "plant"],
  );
  assert.equal(feed.rows("edges").filter((edge) => edge.flow).length, 3);
  const { metrics } = feed.rows("metrics").find(({ owners }) => owners.includes("lathe"));
  assert.equal(metrics.find(({ name }) => name === "busy").unit, "share");
  const breaking = feed
    .rows("commands")
    .find((row) => row.type === "machine" && row.name === "break");
  assert.equal(breaking.fields.find((field) => field.name === "for").unit, "s");

  await feed.request("pause_at", { time: "1 h" });
  await feed.request("pause_at", { time: 1800 });
  await feed.request("cancel_pause", { time: 1800 });
  assert.deepEqual(run.status().pauses, [3600]);
  await feed.request("speed", { factor: 50000 });
  await feed.request("resume");
  await run.rest();
  assert.equal(run.status().time, 3600);
  await feed.until(() => feed.rows("engine")[0]?.time === 3600);
  assert.equal(feed.rows("workers")[0].events, feed.rows("engine")[0].events);

  const result = await run.finish();
  await feed.until(() => feed.rows("result").length);
  assert.equal(feed.rows("result")[0].digest, result.digest);
  assert.equal(result.digest, plain(shop).digest);
});

test("bad requests get clear errors, and change nothing", async () => {
  const run = await watch([shop]);
  await run.step(100);
  const refusals = [
    ["pasue", {}, /did you mean 'pause'/],
    [7, {}, /an object with a `type`/],
    ["subscribe", { tables: "states" }, /list of up to 256 names/],
    ["subscribe", { tables: Array(257).fill("states") }, /list of up to 256 names/],
    ["credit", { messages: 1001 }, /from 1 to 1000/],
    ["step", { seconds: -1 }, /0 or more seconds/],
    ["step", { seconds: "3 kg" }, /^seconds: /],
    ["speed", { factor: "fast" }, /must be a number/],
    ["pause_at", { time: 50 }, /has passed/],
    ["pause_at", { time: 1e300 }, /end of the clock/],
    ["command", { name: "lathe.brake" }, /did you mean 'break'/],
    ["command", { name: "lathe.break", with: { for: "long" } }, /long/],
    ["command", { name: "lathe.break", with: "1 h" }, /must be an object/],
    ["command", { name: "lathe.break", time: 100 }, /has passed/],
    ["query", { name: "lath.status" }, /did you mean 'lathe'/],
    ["query", {}, /`name` must be a text/],
    ["sample", { metrics: ["done.cuont"] }, /did you mean 'done.count'/],
    ["pdu", { pdu: { type: 1 } }, /has no DIS link/],
  ];
  // More than are taken at once.
  const all = [...refusals, ...refusals, ...refusals];
  await Promise.all(
    all.map(([type, members, error]) =>
      assert.rejects(run.feed.request(type, members), { message: error }),
    ),
  );
  assert.equal((await run.finish()).digest, plain(shop).digest);
});

// MPI's hardware probes leak memory, which a sanitizer would hold against the program.
process.env.HWLOC_PLUGINS_PATH = "";
const hasMpi = existsSync(join(dirname(program), "liborrery-mpi.so"));

test("a command has one effect in every mode, and is replayed", async () => {
  const modes = ["sequential", "buckets", "breathing-buckets", "time-warp", "breathing-warp"];
  const cases = modes.map((mode) => [mode, undefined]);
  if (hasMpi) cases.push(["time-warp", ["mpiexec", "-n", "2", program]]);
  const digests = new Set();
  for (const [mode, launcher] of cases) {
    const words = [twins, "--sync", mode, "--workers", "2", "--out", "steered", "--replace"];
    const run = await watch(words, ["states", "inputs", "samples"], launcher);
    await run.step(1000);
    const order = { name: "shop[3].lathe.break", with: { for: "30 min" }, time: 1200 };
    assert.equal((await run.feed.request("command", order)).time, 1200);
    assert.deepEqual(run.feed.rows("inputs"), [order]);
    await run.step(500);
    const down = run.feed.rows("states").filter((row) => row.state === "down");
    assert.deepEqual(
      down.map((row) => [row.component, row.time]),
      [["shop[3].lathe", 1200]],
    );
    const { answers } = await run.feed.request("query", { name: "shop[3].lathe.status" });
    assert.ok(answers.length && answers.every((part) => part.component === "shop[3].lathe"));

    // The broken lathe has finished 19 parts, and each of the others 24.
    const names = ["shop[3].lathe.finished", "shop[0].lathe.finished", "shop.lathe.finished"];
    await run.feed.request("sample", { metrics: names });
    const sampled = (name) => run.feed.rows("samples").find((row) => row.name === name).value;
    assert.deepEqual(names.map(sampled), [19, 24, 91]);
    const beyond = { metrics: ["shop[4].lathe.finished"] };
    await assert.rejects(run.feed.request("sample", beyond), /the last index is 3/);
    const result = await run.finish();
    assert.ok(Math.abs(result.metrics["shop.lathe.down"].mean - 1 / 16) < 1e-12, mode);
    digests.add(result.digest);
  }
  assert.deepEqual([...digests], [plain(twins, "--replay", "steered").digest]);
});

test("watching on and off leaves the digest and the stored results alone", async () => {
  const crowd = [
    "--set",
    "aircraft=230",
    "--set",
    "range=100km",
    "--sync",
    "time-warp",
    "--workers",
    "2",
  ];
  const cases = [
    [shop, 7200, "lathe.status"],
    [example("aodv"), 20, undefined],
    [example("three-servos"), 0.2, undefined],
    [example("fleet"), 60, "ship0.position", ...crowd],
  ];
  for (const [file, until, query, ...options] of cases) {
    const words = [file, "--until", `${until} s`, "--replications", "1", "--replace", ...options];
    const run = await watch([...words, "--out", "watched"]);
    await run.step(until / 4);
    if (query) await run.feed.request("query", { name: query });
    await run.feed.request("pause_at", { time: until / 2 });
    await run.feed.request("resume");
    await run.rest();
    if (options.length) assert.equal(run.feed.rows("objects").length, 234);
    await run.step(until / 4);
    assert.equal((await run.finish()).digest, plain(...words, "--out", "unwatched").digest);
    assert.ok(stored("watched") === stored("unwatched"), file);
  }
});

test("a watcher gets every radio of a crowd, and the results only their own share", async () => {
  const words = [save("radios.yaml", JSON.stringify(radios(300))), "--until", "10 ms", "--replace"];
  const run = await watch([...words, "--out", "watched"], ["positions"]);
  await run.step("5 ms");
  assert.equal(new Set(run.feed.rows("positions").map(({ node }) => node)).size, 300);
  assert.equal((await run.finish()).digest, plain(...words, "--out", "unwatched").digest);
  assert.ok(stored("watched") === stored("unwatched"));
});

test("the metrics of a run and of its result are the summary's, in few rows", async () => {
  const listed = (feed) =>
    feed
      .rows("metrics")
      .flatMap(({ owners, metrics }) =>
        owners.flatMap((owner) => metrics.map(({ name, unit }) => `${owner}.${name} ${unit}`)),
      )
      .map((text) => text.replace(/ share$/, " "));
  for (const [name, scenario] of Object.entries({ lines: factory(1200), tasks: tasks(300) })) {
    const file = save(`${name}.yaml`, JSON.stringify({ ...scenario, until: "1 s" }));
    const run = await watch([file, "--out", name], ["metrics"]);
    const { metrics } = await run.finish();
    const expected = Object.entries(metrics).map(([name, { unit }]) => `${name} ${unit}`);
    assert.deepEqual(listed(run.feed).sort(), expected.sort());
    assert.ok(run.feed.rows("metrics").length < expected.length / 50);

    const view = await connect((await serve(["view", name])).address);
    await view.request("subscribe", { tables: ["metrics"] });
    await view.until(() => view.rows("metrics").length);
    assert.deepEqual(listed(view).sort(), expected);
  }
});

test("what is shown does not count against --memory", async () => {
  const words = [example("fleet"), "--until", "4 s", "--workers", "1"];
  words.push("--set", "aircraft=1900", "--set", "range=1km", "--memory", "19MB");
  const run = await watch(words, ["objects"]);
  await run.step(2);
  assert.equal(run.feed.rows("objects").length, 1904);
  assert.equal((await run.finish()).digest, plain(...words).digest);
});

test("a client's requests beyond those that are taken at once wait their turn", async () => {
  const run = await watch([shop]);
  const order = [];
  const times = Array.from({ length: 50 }, (_, i) => i + 1);
  await Promise.all(
    times.map((time) => run.feed.request("pause_at", { time }).then(() => order.push(time))),
  );
  assert.deepEqual(order, times);
  assert.deepEqual(run.status().pauses, times);
});

test("a run that goes flat out is shown but not streamed, until it is paused", async () => {
  const run = await watch([shop, "--until", "100000 d"], ["states"]);
  await run.feed.request("resume");
  assert.equal(run.status().streaming, false);
  await run.feed.until(() => run.status().time > 1000);
  await run.feed.request("pause");
  await run.feed.until(() => run.status().state === "paused" && run.status().streaming);
  const { time } = run.status();
  assert.equal(run.feed.rows("states")[0].state, time % 60 < 30 ? "busy" : "starved");
  const result = await run.finish("stop");
  assert.equal(result.metrics["done.count"].mean, Math.floor((time - 30) / 60));
});

test("a run's PDUs pass both ways, and a client's entity is sensed", async () => {
  const words = [example("exercise"), "--offline", "--until", "30 s"];
  orrery("run", ...words, "--set", "dis.site=5", "--dis-out", "others.pcap", "--json");
  const hearing = await watch([...words, "--dis-in", "others.pcap"], ["pdus"]);
  await hearing.step(10);
  const sites = hearing.feed
    .rows("pdus")
    .map((row) => `${row.direction} ${row.pdu.entity?.site ?? ""}`);
  assert.ok(sites.includes("in 5") && sites.includes("out 1") && !sites.includes("in 1"));
  await hearing.finish("stop");

  const run = await watch([...words, "--out", "joined"], ["pdus", "detections"]);
  await run.step(10);
  const tank = run.feed.rows("pdus").find(({ pdu }) => pdu.marking?.text === "T72-1").pdu;
  await assert.rejects(run.feed.request("pdu", { pdu: tank }), /are the run's/);
  await assert.rejects(run.feed.request("pdu", { pdu: { ...tank, exercise: 2 } }), /exercise 2/);
  await run.feed.request("pdu", {
    pdu: { ...tank, entity: { site: 9, application: 1, entity: 1 } },
  });
  assert.equal(run.feed.rows("pdus").at(-1).direction, "in");
  const steered = await run.finish();
  const detections = (result) => result.metrics["helicopter.radar.detections"].mean;
  assert.ok(detections(steered) > detections(plain(...words)));
  assert.equal(plain(...words, "--replay", "joined").digest, steered.digest);
});

test("a client's shot goes on to the network, and its echo does no second harm", async () => {
  // Programs share a port of a broadcast address, so the test holds it while the run listens there.
  const host = "127.255.255.255";
  const socket = createSocket({ type: "udp4", reuseAddr: true }).bind(0, host).unref();
  await once(socket, "listening");
  const address = `${host}:${socket.address().port}`;
  const loop = ["--set", `dis.address=${address}`, "--set", `dis.listen=${address}`];
  const words = [example("exercise"), "--until", "30 s", "--speed", "100", ...loop];
  const run = await watch([...words, "--dis-out", "relayed.pcap"], ["pdus"]);
  await run.step(1);
  const entity = { site: 9, application: 1, entity: 1 };
  await run.feed.request("pdu", { pdu: { type: "detonation", timestamp: 1234, entity } });
  assert.equal((await run.finish()).metrics["dis.dis.detonations"].mean, 1);
  const sent = orrery("dis", "decode", "relayed.pcap", "--entity", "9:1:1").stdout;
  assert.equal(JSON.parse(sent).timestamp, 1234);
  socket.close();
});

test("orrery view serves the newest result, whole, with its report", async () => {
  assert.match(orrery("view").stderr, /no results in results\//);
  assert.match(orrery("view", shop).stderr, /orrery run .*--live/);
  assert.match(orrery("view", ".").stderr, /these are not results/);
  orrery("run", twins);
  orrery("run", shop);
  assert.match(orrery("view", "--variant", "9").stderr, /there is no variant '9'/);
  const view = await serve(["view"]);
  const feed = await connect(view.address);
  assert.deepEqual([feed.hello.kind, feed.hello.name], ["result", "<Shop>"]);
  await feed.request("subscribe", { tables: ["*"] });
  await assert.rejects(feed.request("pause"), /recording/);
  await feed.until(() => feed.rows("states").length);
  const busy = feed.rows("states").filter((row) => row.state === "busy");
  assert.ok(
    busy.length >= 119 &&
      busy.slice(0, 119).every((row, i) => row.time === 60 * (i + 1) && row.duration === 30),
  );
  assert.equal(feed.rows("run")[0].until, 7200);
  assert.deepEqual(feed.rows("edges")[0], { from: "door", to: "line", label: "to", flow: true });
  assert.match(await (await fetch(`${view.address}report`)).text(), /Orrery report/);
  view.child.kill("SIGINT");
  assert.equal((await view.ended).status, 0);
});

test("on a terminal the finished result is served until Ctrl-C", async () => {
  const line = `exec '${program}' run '${shop}' --live --out lingering`;
  const run = await serve(["-qefc", line, "/dev/null"], ["script"]);
  await run.prints(/until Ctrl-C/);
  const feed = await eventually(async () => {
    const client = await connect(run.address);
    if (client.hello.kind !== "result") client.close();
    assert.equal(client.hello.kind, "result");
    return client;
  });
  await feed.request("subscribe", { tables: ["result"] });
  await feed.until(() => feed.rows("result").length);
  const report = await (await fetch(`${run.address}report`)).text();
  assert.equal(report, readFileSync(join(scratch, "lingering/report.html"), "utf8"));
  run.child.stdin.write("\x03");
  assert.equal((await run.ended).status, 0);
});

test("the example follows and steers a run", async () => {
  const run = await serve(["run", shop, "--live", "--paused", "--json"]);
  const script = join(root, "examples/feed/steer.mjs");
  const { stdout, status } = spawnSync(process.execPath, [script, run.address, "lathe"], {
    encoding: "utf8",
  });
  assert.equal(status, 0);
  const result = JSON.parse((await run.ended).stdout);
  assert.match(stdout, /^3600\.0 s: lathe is down$/m);
  assert.ok(stdout.includes(result.digest));
  assert.ok(Math.abs(result.metrics["lathe.down"].mean - 1 / 6) < 1e-9);
});

test("the first client of a fast run has the model with its first rows", async () => {
  const run = await serve(["run", shop, "--live", "--until", "250 yr"]);
  const feed = await connect(run.address);
  const firstCommit = once(feed, "commit").then(() =>
    ["stations", "components", "metrics"].map((table) => feed.rows(table).length > 0),
  );
  await feed.request("subscribe", { tables: ["*"] });
  const [stations, ...model] = await firstCommit;
  assert.ok(!stations || model.every(Boolean));
});

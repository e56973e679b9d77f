// The globe on the live page: a run that is redirected from it, its result, and DIS exercises.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../../examples/feed/feed.mjs";
import { clickAt, countPixels, find, placeIn, press, probe } from "./globe.mjs";
import { eventually, Job, program, root, save, scratch, serve } from "./program.mjs";
import { runTests } from "./support.mjs";
import { look, slideTo } from "./watch.mjs";

const MARKUP = "<img src=x>";

function show(address, body) {
  const begin = async (page) => {
    await page.locator(".globe .stage").waitFor();
    await body(page);
  };
  return look(address, begin, { width: 900, height: 600 });
}

function assertPlace(found, expected, degrees) {
  const off = Math.hypot(found[0] - expected[0], found[1] - expected[1]);
  assert.ok(off <= degrees, `${found} is not ${expected}`);
}

// A run

const out = join(scratch, "redirected");
let picked;

async function redirect(page, feed) {
  await eventually(async () =>
    assert.equal((await find(page, "tug")).Position, "50.000° N 179.500° E"),
  );
  await page.keyboard.press("Escape");
  await page.getByRole("group", { name: "Redirect" }).waitFor({ state: "hidden" });
  await clickAt(page, [0, 0]);
  const inspector = page.getByRole("complementary", { name: "Inspector" });
  await inspector.getByRole("heading", { name: "tug", exact: true }).waitFor();
  await inspector.getByRole("heading", { name: "hull: Position" }).waitFor();
  await page.getByLabel("Redirect to a place").selectOption(MARKUP);
  await feed.until(() => feed.rows("inputs").length === 1);

  await find(page, "ferry");
  await page.getByRole("button", { name: "Pick a point" }).click();
  picked = placeIn((await probe(page, [[60, 80]]))[0].place);
  await clickAt(page, [60, 80]);
  await feed.until(() => feed.rows("inputs").length === 2);

  await feed.request("step", { seconds: "40 h" });
  await feed.until(() => feed.rows("status")[0].state === "paused");
  await eventually(async () =>
    assert.equal((await find(page, "tug")).Position, "51.000° N 179.000° W"),
  );
  await eventually(async () =>
    assertPlace(placeIn((await find(page, "ferry")).Position), picked, 0.02),
  );
  assert.equal(await page.locator(".live img").count(), 0);

  // A page that comes later gets the crowd too, beyond the copies that a report draws.
  await page.reload();
  const { answers } = await feed.request("query", { name: "gull[399].position" });
  const truth = ["latitude", "longitude"].map(
    (key) => answers.find(({ name }) => name === key).value,
  );
  await eventually(async () => {
    const { title, Position } = await find(page, "gull[399]");
    assert.equal(title, "gull[399]");
    assertPlace(placeIn(Position), truth, 0.001);
    assert.ok((await countPixels(page, "side-red")) > 200);
  });
}

async function redirected() {
  const harbour = join(root, "tests/web/fixtures/harbour.yaml");
  const { address, ended } = await serve(["run", harbour, "--live", "--paused", "--out", out]);
  const feed = await connect(address);
  await feed.request("subscribe", { tables: ["inputs", "status"] });
  await show(address, (page) => redirect(page, feed));
  await feed.request("resume");
  assert.equal((await ended).status, 0);
  const statement = `SELECT object, latitude, longitude, max(time) FROM waypoints
        WHERE object IN ('ferry', 'tug') GROUP BY object ORDER BY object`;
  const [ferry, tug] = JSON.parse(
    execFileSync("sqlite3", ["-json", join(out, "results.sqlite"), statement]),
  );
  assertPlace([tug.latitude, tug.longitude], [51, -179], 1e-6);
  assertPlace([ferry.latitude, ferry.longitude], picked, 0.02);
}

async function playedBack() {
  const { address } = await serve(["view", out]);
  await show(address, async (page) => {
    await slideTo(page, 0);
    await eventually(async () =>
      assert.equal((await find(page, "tug")).Position, "50.000° N 179.500° E"),
    );
    await slideTo(page, 40 * 3600);
    assert.equal((await find(page, "tug")).Position, "51.000° N 179.000° W");
    assert.ok(await page.getByRole("group", { name: "Redirect" }).isHidden());
  });
}

// DIS. At latitude and longitude 0, x points up, y east and z north.

const EQUATOR = 6378137;
const id = (entity) => ({ site: 1, application: 1, entity });
const at = (east, north, up = 0) => ({ x: EQUATOR + up, y: east, z: north });
const eastward = { psi: Math.PI / 2, theta: 0, phi: -Math.PI / 2 };

const tank = {
  type: 1,
  entity: id(1),
  force: 2,
  entity_type: { kind: 1, domain: 1, category: 1 },
  marking: { text: MARKUP },
  location: at(0, 0),
  orientation: eastward,
  algorithm: 1,
};

const helicopter = {
  ...tank,
  entity: id(2),
  force: 1,
  entity_type: { kind: 1, domain: 2, category: 20 },
  marking: { text: "Hawk" },
  location: at(-1500, 0, 200),
  velocity: { y: 50 },
  algorithm: 2,
};

const beam = {
  frequency: 9.4e9,
  power: 60,
  scan: { azimuth_sweep: 0.5 },
  targets: [{ entity: id(1) }],
};
const shot = { entity: id(2), target: id(1), event: { site: 1, application: 1, event: 7 } };
const lines = (pdus) => pdus.map((pdu) => `${JSON.stringify(pdu)}\n`).join("");

async function skirmish(page) {
  await slideTo(page, 10);
  await eventually(async () => assert.equal((await find(page, "Hawk")).title, "Hawk"));
  const hawk = await find(page, "Hawk");
  assert.deepEqual(
    [hawk.Number, hawk.Side, hawk.Kind, hawk.Speed, hawk.Heading, hawk["Emits on"]],
    ["1:1:2", "friendly", "helicopter", "50 m/s", "90°", "9.40 GHz"],
  );
  assertPlace(placeIn(hawk.Position), [0, (-1000 / EQUATOR / Math.PI) * 180], 1e-5);
  assert.deepEqual([hawk.Altitude, hawk.Type], ["200 m", "1:2:0:20:0:0:0"]);
  const target = await find(page, "1:1:1");
  assert.deepEqual([target.title, target.Kind, target.Status], [MARKUP, "tank", "intact"]);
  await page.getByRole("heading", { name: MARKUP }).waitFor();
  assert.equal(await page.locator(".live img").count(), 0);

  // At two centimetres to the pixel, a float's half metre would leave the symbol far behind.
  await press(page, ...Array(12).fill("+"));
  await page.getByRole("button", { name: "Follow" }).click();
  await find(page, "Hawk");
  for (const time of [10.25, 10.5]) {
    await slideTo(page, time);
    const [{ lines, colour }] = await probe(page, [[0, 0]], ["side-blue", "wash", "card"]);
    assert.deepEqual([lines[0], colour], ["Hawk", "side-blue"]);
  }

  await page.getByRole("button", { name: "Follow" }).click();
  await find(page, "1:1:1");
  await page.getByRole("combobox", { name: "Show" }).selectOption("What friendly sees");
  assert.equal((await probe(page, [[0, 0]]))[0].lines[1], "Follows 1:1:1");
  await slideTo(page, 30);
  assert.equal((await probe(page, [[0, 0]]))[0].lines[0], "Shot 7 of Hawk at 1:1:1");
  await page.getByRole("combobox", { name: "Show" }).selectOption("Truth");
  assert.equal((await find(page, "1:1:1")).Status, "destroyed");
  await page.getByRole("button", { name: "Show all" }).click();
  assert.equal(await countPixels(page, "side-blue"), 0, "the helicopter has timed out");
}

async function recorded() {
  const capture = join(scratch, "skirmish.pcap");
  const wreck = { ...tank, appearance: 3 << 3 };
  const emission = { type: 23, entity: id(2), systems: [{ number: 1, beams: [beam] }] };
  const script = [
    [0, tank],
    [0, helicopter],
    [5, emission],
    [8, { type: 2, ...shot }],
    [11, { type: 3, ...shot, result: 1 }],
    [11, wreck],
    [40, wreck],
  ].map(([time, pdu]) => ({ ...pdu, time: 1.6e9 + time, timestamp: 2000 * time }));
  execFileSync(program, ["dis", "encode", "--out", capture], { input: lines(script) });
  await show((await serve(["view", capture])).address, skirmish);
}

async function owned() {
  const socket = createSocket("udp4").unref();
  await once(socket.bind(0, "127.0.0.1"), "listening");
  const to = `127.0.0.1:${socket.address().port}`;
  const view = await serve(["view", "--dis", "127.0.0.1:0", "--to", to]);
  const [, port] = await view.prints(/Listening on \S+:(\d+)\D/);
  const send = (bytes) => socket.send(bytes, Number(port), "127.0.0.1");
  const encoded = (pdu) => execFileSync(program, ["dis", "encode"], { input: lines([pdu]) });
  const feed = await connect(view.address);
  await feed.request("subscribe", { tables: ["pdus", "entities"] });

  const owner = new Job([process.execPath, join(root, "examples/feed/own.mjs"), view.address]);
  await owner.prints(/Waiting/);
  send(encoded(tank));
  const [datagram] = await once(socket, "message");
  // On a broadcast network it would come back, and is then not shown twice.
  send(datagram);
  const sent = JSON.parse(execFileSync(program, ["dis", "decode", "-"], { input: datagram }));
  assert.deepEqual([sent.marking.text, sent.entity.site], ["Escort", 9]);
  assert.ok(Math.abs(sent.location.x - EQUATOR - 100) < 1e-6);
  await owner.end();

  const deactivated = { ...tank, timestamp: 2000, appearance: 1 << 23 };
  send(encoded(deactivated));
  await feed.until(() => feed.rows("pdus").at(-1)?.pdu.timestamp === deactivated.timestamp);
  assert.ok(feed.rows("entities").every(({ object }) => object === "9:1:1"));
  assert.deepEqual(
    feed.rows("pdus").map(({ direction }) => direction),
    ["in", "out", "in"],
  );

  // An entity that falls silent times out, so it speaks before each look.
  await show(view.address, (page) =>
    eventually(async () => {
      await feed.request("pdu", { pdu: { ...sent, timestamp: undefined } });
      assert.equal((await find(page, "Escort")).Number, "9:1:1");
      assert.ok((await countPixels(page, "side-red")) > 0);
    }),
  );
  await assert.rejects(feed.request("pdu", { pdu: { type: 1, markng: {} } }), /did you mean/);
  await assert.rejects(feed.request("pdu", {}), /`pdu` is missing/);
  socket.close();
}

/** The counts are those of the capture's own list of sources. */
async function convoy(context) {
  const capture = join(root, "../shared/data/dis/captures/vrforces3-v5-convoy.pcap");
  if (!existsSync(capture)) return context.skip("the captures are absent");
  const feed = await connect((await serve(["view", capture])).address);
  await feed.request("subscribe", { tables: ["entities", "shots", "run"] });
  await feed.until(() => feed.rows("run").length);
  feed.close();
  const fired = feed.rows("shots").filter(({ event }) => event === "fired");
  assert.equal(new Set(feed.rows("entities").map(({ object }) => object)).size, 22);
  assert.deepEqual([fired.length, feed.rows("shots").length], [15, 15 + 13]);
}

function refused() {
  const path = save("notes.txt", "This is no capture, though it is long enough to be one.\n");
  const { status, stdout, stderr } = spawnSync(program, ["view", path], { encoding: "utf8" });
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /notes\.txt: /);
}

await runTests({
  "ships go to a named place and a picked point, and the results have it": redirected,
  "the same globe plays the result back": playedBack,
  "a capture shows a tank and a helicopter, their fire and their time-outs": recorded,
  "a client of the feed owns an entity in a live exercise": owned,
  "a real capture has all its entities and shots": convoy,
  "a file that is no capture is refused": refused,
});

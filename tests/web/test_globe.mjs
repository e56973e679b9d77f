// The globe on the live page: a run that is redirected from it, its result, and DIS exercises.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../../examples/feed/feed.mjs";
import { clickAt, countPixels, find, placeIn, press, probe } from "./globe.mjs";
import { serve, withProgram } from "./program.mjs";
import { program, root, runTests, scratch, visit } from "./support.mjs";

const settings = { offline: false, viewport: { width: 900, height: 600 } };
const MARKUP = "<img src=x>";

/** The page is left before its server ends, or it would complain of the lost connection. */
async function show(address, body) {
  let shown;
  const begin = async (page) => {
    await page.locator(".globe .stage").waitFor();
    await body(page);
    shown = page;
  };
  await visit(address, begin, settings);
  await shown.goto("about:blank");
}

/** The page follows the feed in its own time. */
async function eventually(check) {
  for (const deadline = Date.now() + 30e3; ; ) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((done) => setTimeout(done, 100));
    }
  }
}

function assertPlace(found, expected, degrees) {
  const off = Math.hypot(found[0] - expected[0], found[1] - expected[1]);
  assert.ok(off <= degrees, `${found} is not ${expected}`);
}

const goTo = (page, seconds) => page.getByLabel("Time", { exact: true }).fill(String(seconds));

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
  await eventually(async () =>
    assert.equal((await find(page, "tug")).Position, "51.000° N 179.000° W"),
  );
  await eventually(async () =>
    assertPlace(placeIn((await find(page, "ferry")).Position), picked, 0.02),
  );
  assert.equal(await page.locator(".live img").count(), 0);

  // A page that comes later gets the crowd too, beyond the copies that a report draws.
  await page.reload();
  await eventually(async () => assert.equal((await find(page, "gull[399]")).title, "gull[399]"));
  const { answers } = await feed.request("query", { name: "gull[399].position" });
  const truth = ["latitude", "longitude"].map(
    (key) => answers.find(({ name }) => name === key).value,
  );
  assertPlace(placeIn((await find(page, "gull[399]")).Position), truth, 0.001);
  assert.ok((await countPixels(page, "side-red")) > 200);
}

const redirected = () =>
  serve(
    ["run", "tests/web/fixtures/harbour.yaml", "--live", "--paused", "--out", out],
    async ({ address, ended }) => {
      const feed = await connect(address);
      await feed.request("subscribe", { tables: ["inputs"] });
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
    },
  );

const playedBack = () =>
  serve(["view", out], ({ address }) =>
    show(address, async (page) => {
      await goTo(page, 0);
      await eventually(async () =>
        assert.equal((await find(page, "tug")).Position, "50.000° N 179.500° E"),
      );
      await goTo(page, 40 * 3600);
      assert.equal((await find(page, "tug")).Position, "51.000° N 179.000° W");
      assert.ok(await page.getByRole("group", { name: "Redirect" }).isHidden());
    }),
  );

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
  await goTo(page, 10);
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
    await goTo(page, time);
    const [{ lines, colour }] = await probe(page, [[0, 0]], ["side-blue", "wash", "card"]);
    assert.deepEqual([lines[0], colour], ["Hawk", "side-blue"]);
  }

  await page.getByRole("button", { name: "Follow" }).click();
  await find(page, "1:1:1");
  await page.getByRole("combobox", { name: "Show" }).selectOption("What friendly sees");
  assert.equal((await probe(page, [[0, 0]]))[0].lines[1], "Follows 1:1:1");
  await goTo(page, 30);
  assert.equal((await probe(page, [[0, 0]]))[0].lines[0], "Shot 7 of Hawk at 1:1:1");
  await page.getByRole("combobox", { name: "Show" }).selectOption("Truth");
  assert.equal((await find(page, "1:1:1")).Status, "destroyed");
  await page.getByRole("button", { name: "Show all" }).click();
  assert.equal(await countPixels(page, "side-blue"), 0, "the helicopter has timed out");
}

function recorded() {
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
  return serve(["view", capture], ({ address }) => show(address, skirmish));
}

async function owned() {
  const socket = createSocket("udp4").unref();
  await once(socket.bind(0, "127.0.0.1"), "listening");
  const to = `127.0.0.1:${socket.address().port}`;
  await serve(["view", "--dis", "127.0.0.1:0", "--to", to], async ({ address, match }) => {
    const port = Number(match.input.match(/Listening on \S+:(\d+)/)[1]);
    const send = (pdu) =>
      socket.send(
        execFileSync(program, ["dis", "encode"], { input: lines([pdu]) }),
        port,
        "127.0.0.1",
      );
    const feed = await connect(address);
    await feed.request("subscribe", { tables: ["pdus", "entities"] });
    await withProgram([process.execPath, "examples/feed/own.mjs", address], /Waiting/, async () => {
      send(tank);
      const [datagram] = await once(socket, "message");
      const sent = JSON.parse(execFileSync(program, ["dis", "decode", "-"], { input: datagram }));
      assert.deepEqual([sent.marking.text, sent.entity.site], ["Escort", 9]);
      assert.ok(Math.abs(sent.location.x - EQUATOR - 100) < 1e-6);
      // On a broadcast network it would come back, and is then not shown twice.
      socket.send(datagram, port, "127.0.0.1");
    });
    await show(address, async (page) => {
      await eventually(async () => assert.equal((await find(page, "Escort")).Number, "9:1:1"));
      assert.ok((await countPixels(page, "side-red")) > 0);
    });
    send({ ...tank, timestamp: 2000, appearance: 1 << 23 });
    await feed.until(() => feed.rows("entities").length === 1);
    assert.deepEqual(
      feed.rows("pdus").map(({ direction }) => direction),
      ["in", "out", "in"],
    );
    await assert.rejects(feed.request("pdu", { pdu: { type: 1, markng: {} } }), /did you mean/);
    await assert.rejects(feed.request("pdu", {}), /`pdu` is missing/);
    feed.close();
  });
  socket.close();
}

/** The counts are those of the capture's own list of sources. */
function convoy(context) {
  const capture = join(root, "../shared/data/dis/captures/vrforces3-v5-convoy.pcap");
  if (!existsSync(capture)) return context.skip("the captures are absent");
  return serve(["view", capture], async ({ address }) => {
    const feed = await connect(address);
    await feed.request("subscribe", { tables: ["entities", "shots", "run"] });
    await feed.until(() => feed.rows("run").length);
    feed.close();
    const fired = feed.rows("shots").filter(({ event }) => event === "fired");
    assert.equal(new Set(feed.rows("entities").map(({ object }) => object)).size, 22);
    assert.deepEqual([fired.length, feed.rows("shots").length], [15, 15 + 13]);
  });
}

function refused() {
  const path = join(scratch, "notes.txt");
  writeFileSync(path, "This is no capture, though it is long enough to be one.\n");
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

// The browser's reckoning and motion segments, run in Node, against references and the C library.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "../../examples/feed/feed.mjs";
import { root, serve } from "./program.mjs";

const modules = ["camera", "earth", "motion", "reckoning", "sketch", "swarm", "world"];
const { outputFiles } = createRequire(join(root, "web/"))("esbuild").buildSync({
  stdin: {
    contents: modules.map((name) => `export * from "./${name}";`).join("\n"),
    resolveDir: join(root, "web/src/globe"),
  },
  bundle: true,
  write: false,
  format: "esm",
});
const globe = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
const { Camera, DEGREE, Reckoning, Swarm, Vertices, World } = globe;
const { length, minus, normalAt, placeOf, positionOf, segment, velocityOf } = globe;

function reference(name) {
  const path = join(root, "../shared/data/dis", name);
  if (!existsSync(path)) return { skip: `${name} is absent` };
  const [titles, ...lines] = readFileSync(path, "utf8").trim().split(/\r?\n/);
  const rowOf = (line) => line.split(",").map((cell, i) => [titles.split(",")[i], Number(cell)]);
  return { rows: lines.map((line) => Object.fromEntries(rowOf(line))) };
}

function assertNear(found, expected, tolerance, what) {
  const off = length(minus(found, expected));
  assert.ok(off <= tolerance, `${off} off in ${JSON.stringify(what)}`);
}

const reckonings = reference("dead-reckoning.csv");
await test("all nine algorithms reckon as the references do", reckonings, () => {
  assert.equal(reckonings.rows.length, 306);
  for (const row of reckonings.rows) {
    const first = ["x", "y", "z", "psi", "theta", "phi"].map((key) => [key, row[`${key}0`]]);
    const motion = new Reckoning({ ...row, ...Object.fromEntries(first), time: 100 });
    assertNear(motion.at(100 + row.dt_s), row, 1e-4, row);
    assertNear(motion.facing(100 + row.dt_s), normalAt(-row.theta, row.psi), 1e-6, row);
  }
});

const TIMES = [0, 0.5, 700, 5000, 40000, 2e6];

/** The rows of fixtures/movers.c, and at each of those times the C library's answers by name. */
async function watchMovers() {
  const scenario = join(root, "tests/web/fixtures/movers.yaml");
  const run = await serve(["run", scenario, "--json", "--live", "--paused"]);
  const feed = await connect(run.address);
  await feed.request("subscribe", { tables: ["motions", "status"] });
  const states = [];
  for (const [i, time] of TIMES.entries()) {
    if (i) await feed.request("step", { seconds: time - TIMES[i - 1] });
    await feed.until(() => feed.rows("status")[0]?.state === "paused");
    const { answers, time: asked } = await feed.request("query", { name: "mover.position" });
    const byObject = {};
    for (const { component, name, value } of answers) {
      const [object] = component.split(".");
      byObject[object] = { ...byObject[object], [name]: value };
    }
    states.push({ time: Math.max(0, asked), byObject });
  }
  feed.close();
  await run.end();
  return { rows: feed.rows("motions"), states };
}

const movers = await watchMovers();

await test("every kind of segment leads where the C library has it", () => {
  assert.equal(movers.rows.length, 120);
  assert.equal(new Set(movers.rows.map(({ kind }) => kind)).size, 6);
  for (const { time, byObject } of movers.states) {
    for (const row of movers.rows) {
      const [motion, truth] = [segment(row), byObject[row.object]];
      // The terms of a pace that the feed leaves out are worth a millimetre each.
      assertNear(motion.at(time), positionOf(truth), 0.005, { time, row });
      const speed = length(velocityOf(motion, time));
      assert.ok(Math.abs(speed - truth.speed) < 0.01, `${speed} is not ${truth.speed}`);
      const { latitude, altitude } = placeOf(motion.at(time));
      assert.ok(Math.abs(latitude - truth.latitude) < 1e-7);
      assert.ok(Math.abs(altitude - truth.altitude) < 0.005);
    }
  }
});

function cameraAt(pose) {
  const camera = new Camera();
  camera.resize(800, 600);
  camera.set(pose);
  return camera;
}

await test("a crowd is drawn within a pixel of its motions, at any scale and pace", () => {
  const world = new World(true);
  const vertices = new Vertices();
  const swarm = new Swarm(world, vertices);
  for (const row of movers.rows) {
    world.describe(row.object, 0, { side: "", kind: "", status: "intact" });
    world.move(row.object, segment(row));
  }
  let drawn = 0;
  for (const [i, followed] of world.things.slice(0, 36).entries()) {
    const camera = cameraAt({ scale: 0.05 * 7 ** (i % 7) });
    for (let frame = 0, time = 0; frame < 60; frame++) {
      time = Math.max(0, time + (frame % 10 ? 1 : -4) * 0.02 * 12 ** (i % 5));
      camera.centre(followed.motionAt(time).at(time));
      vertices.count = 0;
      swarm.draw(camera, time, {});
      assert.ok(swarm.shown().includes(followed));
      for (const [k, thing] of swarm.shown().entries()) {
        const { x, y } = camera.project(thing.motionAt(time).at(time));
        const off = Math.hypot(vertices.numbers[6 * k] - x, vertices.numbers[6 * k + 1] - y);
        assert.ok(off < 1, `${thing.name} is ${off} pixels off at ${time}`);
        drawn++;
      }
    }
  }
  assert.ok(drawn > 36 * 60);
});

await test("a pixel leads back to its place, and a drag goes over the pole", () => {
  for (const latitude of [-90, -35, 0, 89.9999]) {
    for (const [scale, tilt] of [0.02, 5, 3000].flatMap((one) => [0, 1].map((by) => [one, by]))) {
      const camera = cameraAt({
        up: normalAt(latitude * DEGREE, Math.PI),
        scale,
        tilt,
        bearing: 2,
      });
      const ground = camera.groundAt(650, 380);
      const { x, y, near } = camera.project(ground);
      assert.ok(near && Math.hypot(x - 650, y - 380) < 1e-3);
      assert.ok(Math.abs(placeOf(ground).altitude) < 1e-3);
    }
  }
  const camera = new Camera(() => {});
  camera.resize(800, 600);
  camera.set({ up: normalAt(89 * DEGREE, 0), scale: 100 });
  for (let i = 0; i < 10; i++) camera.pan(0, -22.3 / 60);
  const { latitude, longitude } = placeOf(camera.target);
  assert.ok(Math.abs(latitude - 89) < 0.02 && Math.abs(longitude) > 179.9, `${latitude}`);
});

// The globe in a report, against what fixtures/painters.c draws and d3's reading of the coastlines.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { countPixels, find, placeIn, press, probe } from "./globe.mjs";
import { root } from "./program.mjs";
import { rowsOf, run, runTests, visit } from "./support.mjs";
import { slideTo } from "./watch.mjs";

const require = createRequire(join(root, "web/"));
const { geoCircle, geoContains } = await import(require.resolve("d3-geo"));
const world = require("world-atlas/land-110m.json");
const land = require("topojson-client").feature(world, world.objects.land);

const seas = run("tests/web/fixtures/seas.yaml").report;
const small = { viewport: { width: 560, height: 700 } };

function lattice(reach, step) {
  const steps = Array.from({ length: (2 * reach) / step + 1 }, (_, i) => i * step - reach);
  return steps.flatMap((x) => steps.map((y) => [x, y]));
}

/** Off the graticule, a pixel is wrong if nothing near it has its colour. A few lie on routes. */
async function assertLand(page) {
  const all = await probe(page, lattice(120, 24), ["sea", "land"]);
  const onLine = (place) =>
    placeIn(place).some((angle) => Math.abs(angle - 30 * Math.round(angle / 30)) < 0.5);
  const pixels = all.filter(({ place }) => !onLine(place));
  const wrong = pixels.filter(({ place, colour }) => {
    const centre = placeIn(place).reverse();
    const [around] = geoCircle().center(centre).radius(0.6).precision(45)().coordinates;
    return ![centre, ...around].some((point) => geoContains(land, point) === (colour === "land"));
  });
  assert.ok(pixels.filter(({ colour }) => colour === "land").length > 15);
  assert.ok(wrong.length < 0.05 * pixels.length, JSON.stringify(wrong));
}

async function routes(page) {
  const frigate = await find(page, "frigate");
  assert.deepEqual(
    [frigate.title, frigate.Side, frigate.Kind, frigate.Status, frigate.Position, frigate.under],
    ["frigate", "blue", "Ship", "intact", "30.000° N 171.000° W", "30.000° N 171.000° W"],
  );
  const wreck = await find(page, "raider");
  assert.deepEqual([wreck.Status, wreck.Position], ["destroyed", "0.000° 20.000° E"]);
  assert.equal((await probe(page, [[0, 0]], ["side-red", "land"]))[0].colour, "side-red");
  await assertLand(page);

  // Halfway, the great circle has the latitude whose tangent is tan 30° / cos 9°.
  await slideTo(page, 18000);
  const { Position, Heading } = await find(page, "frigate");
  assert.deepEqual([Position, Heading], ["30.308° N 180.000°", "90°"]);
  for (const [time, place, heading] of [
    [13500, "85.000° N 100.000° E", "0°"],
    [22500, "85.000° N 80.000° W", "180°"],
  ]) {
    await slideTo(page, time);
    const polar = await find(page, "polar");
    assert.deepEqual([polar.Position, polar.Heading], [place, heading]);
  }
  await assertLand(page);
  await find(page, "buoy");
  await press(page, "ArrowDown", "ArrowDown");
  await assertLand(page);
}

async function perception(page) {
  await slideTo(page, 18000);
  await find(page, "frigate");
  await press(page, "+", "+");
  const viewpoint = page.getByRole("combobox", { name: "Show" });
  const titles = async () => {
    const near = lattice(100, 10).filter(([, down]) => down > 0);
    return new Set((await probe(page, near)).map(({ lines }) => lines[0]));
  };
  await viewpoint.selectOption("What blue sees");
  assert.ok((await titles()).has("Track 7 of frigate.hull"));
  await page.getByText("Layers").click();
  await page.getByLabel("Tracks").uncheck();
  assert.ok((await titles()).has("Shot 1 of frigate at raider"));
  await page.getByLabel("Shots").uncheck();
  assert.ok((await titles()).has("Detection of raider"));
  await viewpoint.selectOption("What red sees");
  assert.equal(await countPixels(page, "side-blue"), 0);
  await viewpoint.selectOption("Red against the truth");
  assert.equal((await find(page, "frigate")).title, "frigate");
  await viewpoint.selectOption("Truth");
  assert.ok((await countPixels(page, "side-blue")) > 50);
}

await runTests({
  "routes and land are right at the date line and the poles": () => visit(seas, routes, small),

  "a side sees its own platforms, detections and tracks": () => visit(seas, perception, small),

  "without WebGL the report says so, and has its table": () =>
    visit(
      seas,
      async (page) => {
        await page.addInitScript(() => {
          const { getContext } = HTMLCanvasElement.prototype;
          HTMLCanvasElement.prototype.getContext = function (kind) {
            return kind === "2d" ? getContext.call(this, kind) : null;
          };
        });
        await page.reload();
        await page.getByText("The globe needs WebGL 2").waitFor();
        const frigate = (await rowsOf(page, "map")).find((row) => row.Object === "frigate");
        assert.deepEqual(
          [frigate["Last position"], frigate.Shots, frigate.Hits],
          ["30.000° N 171.000° W", "1", "1"],
        );
      },
      small,
    ),

  "a report without a map has neither three.js nor coastlines": () => {
    const plain = readFileSync(run("tests/web/fixtures/rover.yaml").report, "utf8");
    for (const mark of ["WebGLRenderer", '"arcs"']) {
      assert.ok(readFileSync(seas, "utf8").includes(mark));
      assert.ok(!plain.includes(mark));
    }
  },
});

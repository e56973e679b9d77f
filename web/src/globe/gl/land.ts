// Natural Earth's land as triangles and coastlines, for each face of a cube around the earth. On a
// face, straight lines are great circles, and neither the date line nor a pole is special.
import { geoGnomonic, geoStream } from "d3-geo";
import { ShapeUtils, Vector2 } from "three";
import { feature } from "topojson-client";
import type { Topology } from "topojson-specification";
import fine from "world-atlas/land-50m.json" with { type: "text" };
import coarse from "world-atlas/land-110m.json" with { type: "text" };
import { clamp } from "../../numbers";
import { compassAt, DEGREE, normalAt, over, plus, unit, type Vector } from "../earth";

/** The longitude and latitude of each face's middle. */
export const FACES: [number, number][] = [
  [0, 0],
  [90, 0],
  [180, 0],
  [-90, 0],
  [0, 90],
  [0, -90],
];

/** Of a face's width in d3's pixels, whose tolerances suit this size. */
const HALF = 1000;

/** A longer side of a triangle is halved, so that the land follows the earth's curve. */
const LONGEST_SIDE = 0.07 * HALF;

/** A part of a face, with geocentric coordinates: three for each corner or end. */
export interface Tile {
  /** All of it lies within `radius` radians of this normal. */
  middle: Vector;
  radius: number;
  land: number[];
  lakes: number[];
  coasts: number[];
}

const shapes = new Map<string, GeoJSON.GeoJSON>();

function ringsOn([longitude, latitude]: [number, number], text: string): Vector2[][] {
  if (!shapes.has(text)) {
    const topology: Topology = JSON.parse(text);
    shapes.set(text, feature(topology, topology.objects.land ?? { type: null }));
  }
  const projection = geoGnomonic()
    .rotate([-longitude, -latitude])
    .scale(HALF)
    .translate([0, 0])
    .precision(0)
    .clipExtent([
      [-HALF, -HALF],
      [HALF, HALF],
    ]);
  const rings: Vector2[][] = [];
  const nothing = () => {};
  geoStream(
    shapes.get(text) as GeoJSON.FeatureCollection,
    projection.stream({
      lineStart: () => rings.push([]),
      point: (x, y) => rings.at(-1)?.push(new Vector2(x, y)),
      lineEnd: nothing,
      polygonStart: nothing,
      polygonEnd: nothing,
    }),
  );
  return rings;
}

/** Both triangles on a side halve it alike, so no crack opens between them. */
function divide(a: Vector2, b: Vector2, c: Vector2, add: (...corners: Vector2[]) => void): void {
  const [ab, bc, ca] = [a.distanceTo(b), b.distanceTo(c), c.distanceTo(a)];
  if (Math.max(ab, bc, ca) <= LONGEST_SIDE) {
    add(a, b, c);
  } else if (ab < bc || ab < ca) {
    divide(b, c, a, add);
  } else {
    const middle = a.clone().add(b).divideScalar(2);
    divide(a, middle, c, add);
    divide(middle, b, c, add);
  }
}

/** A detailed face has many tiles, so that a close view draws little of it. */
export function tilesOf(face: [number, number], detailed: boolean): Tile[] {
  const up = normalAt(face[1] * DEGREE, face[0] * DEGREE);
  const { east, north } = compassAt(up);
  const normalOf = (x: number, y: number) => unit(plus(plus(up, east, x / HALF), north, -y / HALF));
  const across = detailed ? 6 : 1;
  const side = (2 * HALF) / across;
  const tiles = Array.from({ length: across * across }, (_, i): Tile => {
    const [x = 0, y = 0] = [i % across, Math.floor(i / across)].map((k) => (k + 0.5) * side - HALF);
    const radius = (side / Math.SQRT2 + LONGEST_SIDE) / HALF;
    return { middle: normalOf(x, y), radius, land: [], lakes: [], coasts: [] };
  });
  const step = (coordinate = 0) => clamp(Math.floor((coordinate + HALF) / side), 0, across - 1);
  const adder =
    (part: "land" | "lakes" | "coasts") =>
    (...points: Vector2[]) => {
      const tile = tiles[step(points[0]?.x) + across * step(points[0]?.y)];
      for (const point of points) {
        const { x, y, z } = over(normalOf(point.x, point.y), 0);
        tile?.[part].push(x, y, z);
      }
    };
  const isCut = (point: Vector2) => Math.max(Math.abs(point.x), Math.abs(point.y)) > HALF - 1e-6;
  for (const ring of ringsOn(face, detailed ? fine : coarse)) {
    // The data go round the South Pole in a ring of 100 m, which is no lake.
    if (ring.every((point) => point.length() < HALF / 1e4)) continue;
    const add = adder(ShapeUtils.area(ring) < 0 ? "lakes" : "land");
    for (const triangle of ShapeUtils.triangulateShape(ring, [])) {
      const [a, b, c] = triangle.map((index) => ring[index]);
      if (a && b && c) divide(a, b, c, add);
    }
    ring.forEach((point, index) => {
      const ends = [ring.at(index - 1) ?? point, point];
      if (!ends.every(isCut)) adder("coasts")(...ends);
    });
  }
  return tiles;
}

// Natural Earth's land, from world-atlas. A page has it only if it has a map.
import { geoDistance } from "d3-geo";
import type { MultiPolygon, Position } from "geojson";
import { feature } from "topojson-client";
import type { Topology } from "topojson-specification";
import { extent } from "../numbers";
import type { MapCamera } from "./map-camera";
import type { LonLat } from "./map-state";

/** In pixels to the radian: from here on, the fine coastlines are drawn. */
const FINE_SCALE = 700;

/** A piece of land, and a circle around it. */
interface Island {
  rings: Position[][];
  centre: LonLat;
  radius: number;
}

let topologies: Topology[] | undefined;
const islands = new Map<number, Island[]>();

function read(level: number): Island[] {
  topologies ??= JSON.parse(document.getElementById("coastlines")?.textContent ?? "[]");
  const topology = topologies?.[level];
  const land = topology?.objects.land;
  if (land?.type !== "GeometryCollection" || !topology) return [];
  const polygons = feature(topology, land).features.flatMap(({ geometry }) =>
    geometry.type === "MultiPolygon" ? geometry.coordinates : [],
  );
  return polygons.map((rings) => {
    const shore = (rings[0] ?? []) as LonLat[];
    const centre = shore[0] ?? [0, 0];
    const [, radius] = extent(rings.flat().map((point) => geoDistance(point as LonLat, centre)));
    return { rings, centre, radius };
  });
}

/** What the camera may see of it. */
export function landFor(camera: MapCamera): MultiPolygon {
  const level = camera.scale < FINE_SCALE ? 0 : 1;
  const all = islands.get(level) ?? read(level);
  islands.set(level, all);
  const near = all.filter(
    ({ centre, radius }) => geoDistance(centre, camera.centre) < radius + camera.horizon,
  );
  return { type: "MultiPolygon", coordinates: near.map(({ rings }) => rings) };
}

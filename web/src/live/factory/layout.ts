// Where a plant's stations stand: in a flow diagram as the report lays it out, or on their floor.
import { clamp, extent, sum } from "../../numbers";
import { type Folded, folded, inColumns, NODE_HEIGHT } from "../../views/flow-layout";
import { legibleLinks } from "../../views/flow-links";
import type { Point } from "../../widgets/stage";
import type { Plant, PlantStop } from "./plant";

export interface Layout {
  width: number;
  height: number;
  /** Of the stops; none for one that is not drawn. */
  centres: (Point | undefined)[];
  paths: Folded["paths"];
  areas: { label: string; x: number; y: number; width: number; height: number }[];
  /** These two are those of a floor. */
  aisles?: string;
  pixelsPerMetre?: number;
}

export const NODE_WIDTH = 108;

const MARGIN = 22;
const LANE = NODE_HEIGHT / 2 + 24;
const BAY = 30;
const CLEARANCE = 40;
const MOST_AISLES = 2000;
const BESIDE = NODE_WIDTH + 22;

/** Pixels: a floor is at least so wide, and a few stations that stand close do not make it wider than that. */
const LEAST_FLOOR = 900;
const MOST_FLOOR = 2400;

export function flowLayout({ stops, links }: Plant, room: number): Layout {
  const columns = inColumns(stops.length, legibleLinks(stops.length, links));
  const { width, height, nodes, paths } = folded(columns, NODE_WIDTH, room);
  const centres = nodes.map(({ x, y }): Point => [x + NODE_WIDTH / 2, y + NODE_HEIGHT / 2]);
  return { width, height, centres, paths, areas: [] };
}

function placeOf({ station }: PlantStop): Point | undefined {
  return typeof station?.x === "number" ? [station.x, station.y ?? 0] : undefined;
}

/** The least at which boxes at different places keep clear of each other, or at least most do. */
function scaleFor(places: Point[], span: number): number {
  const needed = places.map(([x, y]) => {
    const each = places.map(([u, v]) =>
      Math.min(BESIDE / Math.abs(x - u), (NODE_HEIGHT + 30) / Math.abs(y - v)),
    );
    return Math.max(extent(each)[1], 0);
  });
  const usual = needed.sort((a, b) => a - b)[needed.length >> 1] ?? 0;
  const crowded = Math.min(usual, (places.length * BESIDE) / span);
  return clamp(extent(needed)[1], LEAST_FLOOR / span, Math.max(MOST_FLOOR / span, crowded));
}

/** The first free place at or below that one. */
function freePlace([x, y]: Point, taken: (Point | undefined)[]): Point {
  const clashes = (other?: Point) =>
    other && Math.abs(other[0] - x) < NODE_WIDTH && Math.abs(other[1] - y) < NODE_HEIGHT;
  return taken.some(clashes) ? freePlace([x, y + NODE_HEIGHT + 14], taken) : [x, y];
}

/** A stop without a place stands between its neighbours, or else before or after them. */
function placeTheRest({ stops, links }: Plant, centres: (Point | undefined)[]): void {
  const mean = (points: Point[], shift: number): Point => [
    sum(points.map(([x]) => x)) / points.length + shift,
    sum(points.map(([, y]) => y)) / points.length,
  ];
  for (let placed = true; placed; ) {
    placed = false;
    stops.forEach(({ station, fleet }, i) => {
      if (centres[i] || fleet || station?.role === "carrier") return;
      const around = (side: 0 | 1) =>
        links.flatMap((link) =>
          link[1 - side] === i && centres[link[side]] ? [centres[link[side]] as Point] : [],
        );
      const [before, after] = [around(0), around(1)];
      if (!before.length && !after.length) return;
      const queued = station?.role === "store" && after.length === 1;
      const shift = queued || !before.length ? -BESIDE : after.length ? 0 : BESIDE;
      centres[i] = freePlace(mean(queued ? after : [...before, ...after], shift), centres);
      placed = true;
    });
  }
}

/** From the edge of one box to the edge of the other. */
function straightPath([x, y]: Point, [u, v]: Point): string {
  const inside = Math.min(
    0.45,
    NODE_WIDTH / 2 / Math.abs(u - x),
    NODE_HEIGHT / 2 / Math.abs(v - y),
  );
  const at = (share: number) => `${x + share * (u - x)} ${y + share * (v - y)}`;
  return `M${at(inside)}L${at(1 - inside)}`;
}

/** A vehicle's way between two stations: along lanes below their boxes, joined beside the second. */
export function aisleBetween([x, y]: Point, [u, v]: Point): Point[] {
  const across = y === v ? u : u - NODE_WIDTH / 2 - CLEARANCE;
  return [
    [x, y + LANE],
    [across, y + LANE],
    [across, v + LANE],
    [u, v + LANE],
  ];
}

/** From each station that feeds a carrier to each that it delivers to. */
function aislesOf({ stops, links }: Plant, centres: (Point | undefined)[]): string {
  const carried = links.filter(([, to]) => stops[to]?.station?.role === "carrier");
  const ways = carried.flatMap(([first, carrier]) =>
    links.flatMap(([from, last]) => {
      const [here, there] = [centres[first], centres[last]];
      if (from !== carrier || !here || !there) return [];
      const bays = [here, there].map(([x, y]) => `M${x - BAY} ${y + LANE}h${2 * BAY}`);
      return `M${aisleBetween(here, there).join("L")}${bays.join("")}`;
    }),
  );
  return ways.slice(0, MOST_AISLES).join("");
}

export function floorLayout(plant: Plant): Layout {
  const places = plant.stops.map(placeOf);
  const corners = plant.areas.flatMap(({ x, y, x2, y2 }): Point[] => [
    [x, y],
    [x2, y2],
  ]);
  const known = places.filter((place) => place !== undefined);
  const spans = [0, 1].map((axis) => extent([...known, ...corners].map((one) => one[axis] ?? 0)));
  const scale = scaleFor(known, Math.max(...spans.map(([low, high]) => high - low)) || 1);
  const project = ([x, y]: Point): Point => [x * scale, -y * scale];
  const centres: (Point | undefined)[] = [];
  for (const place of places) centres.push(place && freePlace(project(place), centres));
  placeTheRest(plant, centres);

  const [xs, ys] = [NODE_WIDTH / 2, LANE + 4].map((half, axis) => {
    const boxes = centres.flatMap((centre) =>
      centre ? [-half, half].map((side) => (centre[axis] ?? 0) + side) : [],
    );
    const [low, high] = extent([...boxes, ...corners.map((corner) => project(corner)[axis] ?? 0)]);
    return { length: high - low + 2 * MARGIN, of: (value: number) => value - low + MARGIN };
  }) as [Axis, Axis];
  const moved = centres.map(
    (centre): Point | undefined => centre && [xs.of(centre[0]), ys.of(centre[1])],
  );
  const paths = plant.links.flatMap((link) => {
    const [from, to] = link.map((stop) => moved[stop]);
    return from && to ? { link, path: straightPath(from, to), backward: false } : [];
  });
  const areas = plant.areas.map(({ label, x, y, x2, y2 }) => ({
    label,
    x: xs.of(Math.min(x, x2) * scale),
    y: ys.of(-Math.max(y, y2) * scale),
    width: Math.abs(x2 - x) * scale,
    height: Math.abs(y2 - y) * scale,
  }));
  return {
    width: xs.length,
    height: ys.length,
    centres: moved,
    paths,
    areas,
    aisles: aislesOf(plant, moved),
    pixelsPerMetre: scale,
  };
}

interface Axis {
  length: number;
  of(value: number): number;
}

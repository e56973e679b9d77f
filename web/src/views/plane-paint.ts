// Paints the plane at one time.
import { clamp, extent, multiplesIn, type Range, roundStep } from "../numbers";
import { countUntil, type HopRow, type PositionRow, type SceneryRow } from "../picture";
import { displayFor, quantityText, valueText } from "../quantities";
import type { Point, Scene } from "../widgets/stage";
import type { Steerable } from "../widgets/steering";
import { errorAt, type PlaneNode, positionAt, positionText } from "./plane-state";

const MARGIN = 44;
const MOST_LABELS = 60;
const DEEPEST_ZOOM = 1e4;

type Spot = { x: number; y: number };

/** A metre is as long upwards as sideways. */
export class PlaneCamera implements Steerable {
  readonly linear = false;
  #whole: [Range, Range] = [
    [-1, 1],
    [-1, 1],
  ];
  #covered: [Range, Range] = [extent([]), extent([])];
  #centre: Point = [0, 0];
  #zoom = 1;
  #size: Point = [1, 1];
  #steered = false;

  constructor(private readonly changed: () => void) {}

  /** Takes in these places too, unless the user has moved it. */
  cover(spots: Spot[]): void {
    const xs = extent([...spots.map(({ x }) => x), ...this.#covered[0]]);
    const ys = extent([...spots.map(({ y }) => y), ...this.#covered[1]]);
    const least = Math.max(xs[1] - xs[0], ys[1] - ys[0]) / 40 || 1;
    const widened = ([low, high]: Range): Range =>
      low <= high ? [low - least, high + least] : [-1, 1];
    this.#covered = [xs, ys];
    if (this.#steered) return;
    this.#whole = [widened(xs), widened(ys)];
    this.#reset();
  }

  #reset(): void {
    const [[left, right], [bottom, top]] = this.#whole;
    this.#centre = [(left + right) / 2, (bottom + top) / 2];
    this.#zoom = 1;
  }

  /** Takes the canvas's width, and unless it is given one, chooses a height that suits the plane. */
  resize(width: number, height?: number): number {
    const [[left, right], [bottom, top]] = this.#whole;
    const fitting = ((width - 2 * MARGIN) * (top - bottom)) / (right - left) + 2 * MARGIN;
    this.#size = [width, height ?? Math.round(clamp(fitting, 280, 600))];
    return this.#size[1];
  }

  /** In pixels to the metre. */
  get scale(): number {
    const [[left, right], [bottom, top]] = this.#whole;
    const [width, height] = this.#size;
    return (
      this.#zoom *
      Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (top - bottom))
    );
  }

  readonly project = ({ x, y }: Spot): Point => [
    this.#size[0] / 2 + (x - this.#centre[0]) * this.scale,
    this.#size[1] / 2 - (y - this.#centre[1]) * this.scale,
  ];

  /** At those shares of the canvas. */
  spotAt(x: number, y: number): Point {
    const [width, height] = this.#size;
    return [
      this.#centre[0] + ((x - 0.5) * width) / this.scale,
      this.#centre[1] - ((y - 0.5) * height) / this.scale,
    ];
  }

  pan(right: number, down: number): void {
    this.#steered ||= right !== 0 || down !== 0 || this.#zoom !== 1;
    this.#centre = this.spotAt(0.5 + right, 0.5 + down);
    this.changed();
  }

  zoom(factor: number, x = 0.5, y = 0.5): void {
    this.#centre = this.spotAt(x, y);
    this.#zoom = clamp(this.#zoom * factor, 0.25, DEEPEST_ZOOM);
    this.pan(0.5 - x, 0.5 - y);
  }

  showAll(): void {
    this.#steered = false;
    this.cover([]);
    this.changed();
  }
}

export interface PlaneFrame {
  time: number;
  nodes: PlaneNode[];
  scenery: SceneryRow[];
  /** Those that are on show. */
  hops: HopRow[];
  estimates: boolean;
  reach: boolean;
  links: boolean;
  /** The name of a node, or of its entity. */
  selection: string;
}

function paintGrid(scene: Scene, camera: PlaneCamera): void {
  const [[left, top], [right, bottom]] = [camera.spotAt(0, 0), camera.spotAt(1, 1)];
  const step = roundStep(70 / camera.scale);
  const display = displayFor("m", [Math.max(step, 0.1)]);
  for (const x of multiplesIn([left, right], step)) {
    const at = Math.floor(camera.project({ x, y: 0 })[0]) + 0.5;
    scene
      .path([
        [at, 0],
        [at, scene.height],
      ])
      .stroke({ colour: "line" });
    if (at < scene.width - 40) scene.text(valueText(x, display, 8), [at + 4, scene.height - 6]);
  }
  for (const y of multiplesIn([bottom, top], step)) {
    const at = Math.floor(camera.project({ x: 0, y })[1]) + 0.5;
    scene
      .path([
        [0, at],
        [scene.width, at],
      ])
      .stroke({ colour: "line" });
    if (at > 16 && at < scene.height - 20) scene.text(valueText(y, display, 8), [6, at - 4]);
  }
}

function paintScenery(scene: Scene, camera: PlaneCamera, row: SceneryRow): void {
  const from = camera.project(row);
  const to = camera.project({ x: row.x2, y: row.y2 });
  if (row.shape === "wall") {
    scene.path([from, to]).stroke({ colour: "muted", width: 3 });
  } else if (row.shape === "goal") {
    scene
      .circle(from, Math.max(7, row.radius * camera.scale))
      .fill("holds", 0.12)
      .stroke({ colour: "holds", dashes: [3, 3] });
  } else {
    if (row.shape === "box") scene.path([from, [to[0], from[1]], to, [from[0], to[1]], from]);
    else scene.circle(from, Math.max(2, row.radius * camera.scale));
    scene.fill("starved").stroke({ colour: "edge" });
  }
}

function paintPaths(scene: Scene, camera: PlaneCamera, node: PlaneNode, frame: PlaneFrame): void {
  const { colour, truth, estimates } = node;
  const soFar = (rows: PositionRow[]) => {
    const now = positionAt(rows, frame.time);
    return now ? [...rows.slice(0, countUntil(rows, frame.time)), now].map(camera.project) : [];
  };
  if (node.moves) {
    scene.path(truth.map(camera.project)).stroke({ colour, alpha: 0.18, width: 1.5 });
    scene.path(soFar(truth)).stroke({ colour, width: 2 });
  }
  if (frame.estimates) scene.path(soFar(estimates)).stroke({ colour, width: 1.2, dashes: [2, 3] });
}

function paintHop(scene: Scene, from: Point, to: Point): void {
  const turn = Math.atan2(to[0] - from[0], from[1] - to[1]);
  const head: Point = [from[0] + 0.6 * (to[0] - from[0]), from[1] + 0.6 * (to[1] - from[1])];
  scene.path([from, to]).stroke({ colour: "holds", width: 1.5 });
  scene.polygon(head, 6, 3, turn).fill("holds");
}

function describe(node: PlaneNode, { time, hops }: PlaneFrame): string[] {
  const truth = positionAt(node.truth, time);
  const estimate = positionAt(node.estimates, time);
  const error = errorAt(node, time);
  return [
    node.name + (truth?.off ? " (off)" : ""),
    truth ? `At ${positionText(truth)}` : "",
    estimate ? `Estimate: ${positionText(estimate)}` : "",
    error === null ? "" : `Error: ${quantityText(error, "m", 3)}`,
    truth?.radius ? `Reach: ${quantityText(truth.radius, "m", 3)}` : "",
    ...hops
      .filter((hop) => hop.node === node.name)
      .slice(0, 5)
      .map((hop) => `To ${hop.destination} by ${hop.next}`),
  ];
}

function paintNode(scene: Scene, camera: PlaneCamera, node: PlaneNode, frame: PlaneFrame): void {
  const { colour } = node;
  const size = frame.nodes.length > MOST_LABELS ? 3.5 : 6;
  const truth = positionAt(node.truth, frame.time);
  const estimate = frame.estimates && positionAt(node.estimates, frame.time);
  if (truth) {
    const at = camera.project(truth);
    if (node.moves) scene.circle(at, size);
    else scene.polygon(at, size * 1.2, 4, Math.PI / 4);
    scene
      .fill(truth.off ? "card" : colour)
      .stroke({ colour: truth.off ? "fails" : "card", width: 1.5 });
    if (truth.off) scene.cross(at, size * 0.8).stroke({ colour: "fails", width: 1.5 });
    if (frame.selection && `${node.name}.`.startsWith(`${frame.selection}.`))
      scene.circle(at, size + 7).stroke({ colour: "accent", width: 2.5 });
    scene.reserve(at, size);
    scene.target(at, () => describe(node, frame), 0, node.name);
  }
  if (estimate) {
    const at = camera.project(estimate);
    if (estimate.radius > 0) scene.circle(at, estimate.radius * camera.scale).fill(colour, 0.14);
    scene.circle(at, size + 3).stroke({ colour, width: 1.5, dashes: [2, 2] });
    scene.target(at, () => describe(node, frame));
  }
}

/** Between nodes that are on, and within each other's reach. */
function paintLinks(scene: Scene, camera: PlaneCamera, truths: (PositionRow | undefined)[]): void {
  const radios = truths.flatMap((truth) => (truth && !truth.off && truth.radius > 0 ? truth : []));
  scene.path([]);
  radios.forEach((one, i) => {
    for (const other of radios.slice(0, i)) {
      const reach = Math.min(one.radius, other.radius);
      if (one.component !== other.component || Math.hypot(one.x - other.x, one.y - other.y) > reach)
        continue;
      scene.context.moveTo(...camera.project(one));
      scene.context.lineTo(...camera.project(other));
    }
  });
  scene.stroke({ colour: "accent", alpha: 0.6, dashes: [4, 3] });
}

export function paintPlane(scene: Scene, camera: PlaneCamera, frame: PlaneFrame): void {
  const { nodes, time } = frame;
  const truths = new Map(nodes.map((node) => [node.name, positionAt(node.truth, time)]));
  paintGrid(scene, camera);
  for (const node of frame.reach ? nodes : []) {
    const truth = truths.get(node.name);
    if (!truth || truth.off || !(truth.radius > 0)) continue;
    scene.circle(camera.project(truth), truth.radius * camera.scale);
    scene
      .fill(node.colour, node.moves ? 0.04 : 0)
      .stroke({ colour: node.colour, alpha: node.moves ? 0.4 : 0.22 });
  }
  for (const row of frame.scenery) paintScenery(scene, camera, row);
  if (frame.links) paintLinks(scene, camera, [...truths.values()]);
  for (const node of nodes) paintPaths(scene, camera, node, frame);
  for (const hop of frame.hops) {
    const [from, to] = [truths.get(hop.node), truths.get(hop.next)];
    if (from && to && !from.off) paintHop(scene, camera.project(from), camera.project(to));
  }
  for (const node of nodes) paintNode(scene, camera, node, frame);
  const placed = nodes.flatMap(({ name, label }) => {
    const truth = truths.get(name);
    return truth && scene.shows(camera.project(truth)) ? { label, at: camera.project(truth) } : [];
  });
  if (placed.length <= MOST_LABELS) for (const { label, at } of placed) scene.label(label, at);
  for (const row of frame.scenery)
    if (row.label) scene.label(row.label, camera.project(row), "muted");
}

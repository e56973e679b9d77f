// Paints one frame's things, with their trails, sensors and labels.
import type { Clock } from "../clock";
import { clamp } from "../numbers";
import { countUntil, rowAt } from "../picture";
import type { Point, Scene } from "../widgets/stage";
import type { Camera, Pixel } from "./camera";
import {
  compassAt,
  cross,
  dot,
  length,
  minus,
  normalUnder,
  over,
  plus,
  RADIUS,
  times,
  turned,
  unit,
  type Vector,
  ZERO,
} from "./earth";
import { type Motion, velocityOf } from "./motion";
import type { Curve, Pen, Sketch } from "./sketch";
import type { Filter } from "./swarm";
import { inkOf, lookOf } from "./symbols";
import type { Thing, World } from "./world";

export const LAYERS = [
  "labels",
  "routes",
  "ranges",
  "emissions",
  "detections",
  "tracks",
  "shots",
] as const;

export interface Settings extends Filter {
  layers: Record<(typeof LAYERS)[number], boolean>;
  /** In seconds; NaN is the whole way, but for a crowd a short stretch. */
  trail: number;
  selected?: Thing;
}

export interface Frame extends Settings {
  world: World;
  time: number;
  clock: Clock;
  camera: Camera;
  sketch: Sketch;
  scene: Scene;
}

const MOST_LABELS = 60;

/** Of all trails together: beyond this, they join the starts of only some motions. */
const MOST_PIECES = 3000;

/** In pixels. */
const [CROWD_TRAIL, FRAME_SIZE, BEAM_LENGTH] = [45, 30, 64];

const DAMAGE_INKS = new Map([
  ["slight", inkOf("blocked")],
  ["moderate", inkOf("fails")],
  ["damaged", inkOf("fails")],
]);

export const colourOf = ({ camp }: Thing) => camp?.colour ?? "side-neutral";

export const isOwn = ({ camp }: Filter, thing: Thing) => !camp || thing.camp === camp;

/** At the height of its centre, and so many metres from it along the earth's curve. */
function circleAround(centre: Vector, metres: number): Curve {
  const up = normalUnder(centre);
  const { east, north } = compassAt(up);
  const height = dot(minus(centre, over(up, 0)), up);
  const angle = Math.min(metres / RADIUS, 3);
  return {
    bend: RADIUS * Math.sin(angle),
    at: (bearing) => over(turned(up, turned(north, east, bearing), angle), height),
  };
}

export function disc({ sketch, camera }: Frame, centre: Vector, metres: number, pen: Pen, ink = 0) {
  if (metres < 4 * camera.scale) return;
  const middle = camera.project(centre);
  sketch.trace(circleAround(centre, metres), 0, 2 * Math.PI, (from, to) => {
    if (ink) sketch.shade([middle, from, to], ink);
    sketch.line(from, to, pen);
  });
}

/** What has stopped keeps the heading that it had. */
function lastVelocity(path: Motion[], time: number): Vector {
  const count = countUntil(path, time);
  const recent = path.slice(Math.max(0, count - 2), count).reverse();
  const velocities = recent.map((motion, i) =>
    velocityOf(motion, Math.min(recent[i - 1]?.time ?? time, motion.end - 0.01)),
  );
  return velocities.find(length) ?? ZERO;
}

/** A thing as it is in this frame. */
interface Figure {
  thing: Thing;
  motion: Motion;
  position: Vector;
  /** Zero if it has no heading. */
  nose: Vector;
  at: Point | null;
  status: string;
  opacity: number;
  full: boolean;
}

export class Painter {
  readonly figures: Figure[];

  /** `crowd` are the members of crowds that get trails and, with `inFull`, all the rest. */
  constructor(
    private readonly frame: Frame,
    crowd: Thing[],
    inFull: boolean,
  ) {
    const { world, time, camera, selected, ghosts } = frame;
    const things = new Set([...crowd, ...world.notables(), ...(selected ? [selected] : [])]);
    this.figures = [...things].flatMap((thing) => {
      const motion = thing.motionAt(time);
      const own = isOwn(frame, thing);
      if (!motion || !(own || ghosts)) return [];
      const position = motion.at(time);
      return {
        thing,
        motion,
        position,
        nose: motion.facing?.(time) ?? lastVelocity(thing.path, thing.movesUntil(time)),
        at: camera.point(position),
        status: thing.statusAt(time),
        opacity: own ? 1 : 0.55,
        full: !thing.inCrowd || thing === selected || inFull,
      };
    });
  }

  #ranges({ thing, position, full, status, opacity }: Figure): void {
    const { frame } = this;
    if (!thing.sensors || status === "destroyed" || opacity < 1 || !full) return;
    const [colour, chosen] = [colourOf(thing), thing === frame.selected];
    for (const rows of thing.sensors.values()) {
      const range = rowAt(rows, frame.time)?.range ?? 0;
      const pen = { ink: inkOf(colour, chosen ? 0.8 : 0.4), width: 1 };
      disc(frame, position, range, pen, inkOf(colour, chosen ? 0.08 : 0.035));
    }
  }

  /** A beam's range is not told, so its sector has a fixed size. */
  #emissions({ thing, position, nose, opacity }: Figure): void {
    const { camera, sketch, time } = this.frame;
    for (const emission of thing.emissionsAt(time)) {
      const up = normalUnder(position);
      const right = unit(cross(nose, up));
      const radius = BEAM_LENGTH * camera.scale;
      const at = (angle: number) => plus(position, turned(cross(up, right), right, angle), radius);
      const [middle, half] = [camera.project(position), clamp(emission.sweep, 0.05, Math.PI)];
      const pen = { ink: inkOf(colourOf(thing), 0.6 * opacity), width: 1.2 };
      const [first, last] = [emission.azimuth - half, emission.azimuth + half];
      sketch.trace({ at, bend: radius }, first, last, (from, to) => {
        sketch.shade([middle, from, to], inkOf(colourOf(thing), 0.14 * opacity));
        sketch.line(from, to, pen);
      });
    }
  }

  /** Follows a path from one time to another, in about so many pieces at most. */
  #follow(path: Motion[], from: number, to: number, most: number, pen: (time: number) => Pen) {
    const { sketch, camera } = this.frame;
    const [first, count] = [Math.max(0, countUntil(path, from) - 1), countUntil(path, to)];
    const stride = Math.ceil((count - first) / most);
    let last: Pixel | undefined;
    const reach = (pixel: Pixel, time: number) => {
      if (last && Math.abs(pixel.x - last.x) + Math.abs(pixel.y - last.y) < 2) return;
      if (last) sketch.line(last, pixel, pen(time));
      last = pixel;
    };
    sketch.lift();
    for (let i = first; i < count; i += i < count - 1 ? Math.min(stride, count - 1 - i) : 1) {
      const motion = path[i] as Motion;
      const start = Math.max(from, motion.time);
      const end = Math.min(to, motion.end, path[i + 1]?.time ?? to);
      reach(camera.project(motion.at(start)), start);
      // An hour of circling would take a thousand chords, and shows no more than one round.
      const begin = Math.max(start, end - (2 * Math.PI) / motion.spin);
      if (begin > start) last = camera.project(motion.at(begin));
      if (stride > 1 && i < count - 1) continue;
      if (end > begin) sketch.trace(motion, begin, end, (_, pixel, time) => reach(pixel, time));
    }
  }

  #trail({ thing, motion, position, full, opacity }: Figure): void {
    const { time, trail, camera, selected } = this.frame;
    const small = thing.group?.silhouette === "munition" || (thing.inCrowd && thing !== selected);
    const speed = length(velocityOf(motion, time, position));
    const usual = small ? ((full ? 2 : 1) * CROWD_TRAIL * camera.scale) / speed : Infinity;
    const known = thing.path[0]?.time ?? time;
    const born = Math.min(known, thing.plan[0]?.time ?? known);
    const from = Math.max(born, time - (Number.isNaN(trail) ? usual : trail));
    const to = thing.movesUntil(time);
    const [colour, width] = [colourOf(thing), small ? 1.2 : 2.2];
    const pen = (when: number) => {
      const recent = (when - from) / (to - from);
      return {
        ink: inkOf(colour, opacity * (small ? 0.1 + 0.45 * recent : 0.3 + 0.4 * recent)),
        width,
      };
    };
    const most = MOST_PIECES / this.figures.length;
    // A page that comes late gets only the present motion, but also the waypoints behind.
    if (known > from) this.#follow(thing.plan, from, Math.min(known, to), most, pen);
    if (to > from) this.#follow(thing.path, from, to, most, pen);
  }

  /** A reckoned motion has no end, and so is no route. */
  #route({ thing, motion, status, opacity }: Figure): void {
    const { time, selected } = this.frame;
    const plain = thing.group?.silhouette === "munition" || (thing.inCrowd && thing !== selected);
    if (plain || opacity < 1 || status === "destroyed") return;
    const planned = thing.plan.at(-1)?.time ?? time;
    const [path, end] = planned > time ? [thing.plan, planned] : [[motion], motion.end];
    const pen = { ink: inkOf(colourOf(thing), 0.55), width: 1.1, dashed: true };
    if (end > time && end < Infinity) this.#follow(path, time, end, 200, () => pen);
  }

  /** Shows in a tilted view how high it is. */
  #stalk({ thing, position, opacity }: Figure): void {
    const { camera, sketch } = this.frame;
    const foot = camera.project(over(normalUnder(position), camera.pose.ground));
    const top = camera.project(position);
    if (!foot.near || Math.abs(foot.y - top.y) < FRAME_SIZE / 2 + 4) return;
    sketch.line(foot, top, { ink: inkOf(colourOf(thing), 0.5 * opacity), width: 1 });
    sketch.symbol([foot.x, foot.y], lookOf("dot", 7), inkOf(colourOf(thing), 0.5 * opacity));
  }

  /** Returns its radius in pixels. */
  #symbol({ thing, nose, position, status, opacity }: Figure, at: Point, crowded: boolean): number {
    const { sketch, camera, selected } = this.frame;
    const ink = inkOf(colourOf(thing), opacity);
    const silhouette = thing.group?.silhouette ?? "dart";
    const framed = silhouette !== "munition" && opacity === 1 && !crowded;
    const up = unit(position);
    const heading = camera.slope(minus(nose, times(up, dot(nose, up))));
    if (thing === selected) sketch.symbol(at, lookOf("selection", 48), inkOf("text"));
    if (status === "destroyed") {
      sketch.symbol(at, lookOf("wreck", 18), ink);
      return 7;
    }
    const frame = thing.camp?.frame ?? "roundFrame";
    if (framed)
      sketch.symbol(at, lookOf(frame, FRAME_SIZE + (frame === "diamondFrame" ? 6 : 0)), ink);
    const sprite = silhouette === "dart" && !length(nose) ? "dot" : silhouette;
    const size = silhouette === "munition" ? 16 : 21;
    sketch.symbol(at, lookOf(sprite, size), ink, sprite === "person" ? undefined : heading);
    const damage = DAMAGE_INKS.get(status);
    if (damage) sketch.symbol([at[0] + 11, at[1] + 11], lookOf("burst", 18), damage);
    return framed ? FRAME_SIZE / 2 - 2 : 7;
  }

  #places(): void {
    const { world, camera, sketch, scene } = this.frame;
    let named = 0;
    for (const [name, position] of world.places) {
      const at = named < MOST_LABELS && camera.point(position);
      if (!at) continue;
      named++;
      sketch.symbol(at, lookOf("ring", 7), inkOf("muted"));
      scene.label(name, at, "muted");
    }
  }

  paintBelow(): void {
    const { layers, camera } = this.frame;
    for (const figure of this.figures) {
      if (layers.ranges) this.#ranges(figure);
      if (layers.emissions) this.#emissions(figure);
    }
    for (const figure of this.figures) {
      if (layers.routes) this.#route(figure);
      this.#trail(figure);
      if (camera.tilted && figure.full) this.#stalk(figure);
    }
  }

  /** Symbols that stand close together do without their frames, which would hide each other. */
  paintSymbols(): void {
    const { scene, layers, selected } = this.frame;
    const shown = this.figures.flatMap((figure) =>
      figure.full && figure.at ? { figure, at: figure.at, radius: 0 } : [],
    );
    const large = shown.filter(
      ({ figure }) =>
        figure.thing.group?.silhouette !== "munition" && figure.status !== "destroyed",
    );
    const rank = (one: (typeof shown)[number]) =>
      one.figure.thing === selected ? 2 : Number(large.includes(one));
    shown.sort((a, b) => rank(a) - rank(b));
    for (const one of shown) {
      const [x, y] = one.at;
      const close = ({ at }: typeof one) => Math.abs(at[0] - x) + Math.abs(at[1] - y) < 24;
      one.radius = this.#symbol(one.figure, one.at, large.filter(close).length > 2);
      scene.reserve(one.at, one.radius);
    }
    if (!layers.labels) return;
    for (const { figure, at, radius } of shown.slice(-MOST_LABELS).reverse()) {
      const { thing, status, opacity } = figure;
      if (thing.group?.silhouette === "munition" && thing !== selected) continue;
      const faint = opacity < 1 || status === "destroyed";
      scene.label(thing.label, at, faint ? "muted" : "text", radius + (thing === selected ? 9 : 6));
    }
    this.#places();
  }
}

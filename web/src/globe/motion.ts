// Where something is at any time, from one row: the segments of include/orrery/geo.h.
import { clamp } from "../numbers";
import {
  cross,
  dot,
  ECCENTRICITY_SQUARED,
  length,
  normalAt,
  normalOf,
  over,
  type Place,
  plus,
  RADIUS,
  turned,
  unit,
  type Vector,
  vector,
  ZERO,
} from "./earth";

export interface Motion {
  /** From when it holds, until the next one does. */
  readonly time: number;
  /** From then on it stands still. */
  readonly end: number;
  /** About the greatest acceleration, which bounds how far it strays from a straight line. */
  readonly bend: number;
  /** How fast its heading may turn. */
  readonly spin: number;
  at(time: number): Vector;
  /** Where its nose points, if that is not just the way that it goes. */
  facing?(time: number): Vector;
}

type Pace = { [Term in `pace${number}`]?: number };

/** OrrMotionRow of include/orrery/picture.h. */
export interface SegmentRow
  extends Record<"x" | "y" | "z" | "ux" | "uy" | "uz" | "wx" | "wy" | "wz", number>,
    Pace {
  kind: string;
  start: number;
  end: number | null;
  turn: number;
  height: number;
  climb: number;
}

const PACE_COLUMNS = Array.from({ length: 12 }, (_, k) => `pace${k}` as const);

class Straight implements Motion {
  readonly bend: number;
  readonly spin = 0;

  constructor(
    readonly time: number,
    readonly end: number,
    private readonly from: Vector,
    private readonly velocity = ZERO,
    private readonly acceleration = ZERO,
  ) {
    this.bend = length(acceleration);
  }

  at(time: number): Vector {
    const t = clamp(time, this.time, this.end) - this.time;
    return plus(plus(this.from, this.velocity, t), this.acceleration, (t * t) / 2);
  }
}

class Loiter implements Motion {
  readonly bend: number;
  readonly spin: number;

  constructor(
    readonly time: number,
    readonly end: number,
    private readonly centre: Vector,
    private readonly outward: Vector,
    private readonly ahead: Vector,
    private readonly rate: number,
  ) {
    this.spin = Math.abs(rate);
    this.bend = rate * rate * length(outward);
  }

  at(time: number): Vector {
    const angle = this.rate * (clamp(time, this.time, this.end) - this.time);
    return plus(this.centre, turned(this.outward, this.ahead, angle));
  }
}

/** The path of the ellipsoid's normal over a leg. */
interface Way {
  /** In radians over the ground. */
  readonly sweep: number;
  /** Its curvature, against a great circle's. */
  readonly tightness: number;
  normal(share: number): Vector;
}

class GreatCircle implements Way {
  readonly tightness = 1;

  constructor(
    private readonly up: Vector,
    private readonly ahead: Vector,
    readonly sweep: number,
  ) {}

  normal(share: number): Vector {
    return turned(this.up, this.ahead, share * this.sweep);
  }
}

/** The change of the isometric latitude over that of the latitude, without cancellation. */
function mercatorScale(latitude: number, change: number): number {
  const [sine, cosine] = [Math.sin(latitude), Math.cos(latitude)];
  if (Math.abs(change) < 1e-100)
    return (1 - ECCENTRICITY_SQUARED) / (1 - ECCENTRICITY_SQUARED * sine * sine) / cosine;
  const rise = 2 * Math.cos(latitude + change / 2) * Math.sin(change / 2);
  const eccentricity = Math.sqrt(ECCENTRICITY_SQUARED);
  const squeeze = 1 - ECCENTRICITY_SQUARED * sine * Math.sin(latitude + change);
  const spherical = Math.asinh(rise / (cosine * Math.cos(latitude + change)));
  return (spherical - eccentricity * Math.atanh((eccentricity * rise) / squeeze)) / change;
}

function rhumbLine({ ux: latitude, uy: longitude, wx: northward, wy: eastward }: SegmentRow): Way {
  const parallel = Math.min(Math.cos(latitude), Math.cos(latitude + northward));
  const eastwardAt = (share: number) =>
    eastward && eastward * share * mercatorScale(latitude, share * northward);
  return {
    sweep: Math.hypot(northward, eastward),
    tightness: 1 / Math.max(parallel, 1e-4),
    normal: (share) => normalAt(latitude + share * northward, longitude + eastwardAt(share)),
  };
}

class Leg implements Motion {
  readonly bend: number;
  readonly spin: number;

  constructor(
    readonly time: number,
    readonly end: number,
    private readonly way: Way,
    private readonly height: number,
    private readonly climb: number,
    private readonly pace: number[],
  ) {
    const rate = way.sweep / (end - time);
    this.spin = rate * way.tightness;
    this.bend = this.spin * (rate * (RADIUS + height) + (2 * Math.abs(climb)) / (end - time));
  }

  /** Sums the pace's Chebyshev series by Clenshaw's recurrence. */
  at(time: number): Vector {
    const done = clamp((time - this.time) / (this.end - this.time), 0, 1);
    const x = 2 * done - 1;
    let sum = 0;
    let before = 0;
    for (let k = this.pace.length - 1; k >= 0; k--) {
      const next = 2 * x * sum + (this.pace[k] ?? 0) - before;
      before = sum;
      sum = next;
    }
    const share = done + (1 - x * x) * (sum - x * before);
    return over(this.way.normal(share), this.height + this.climb * done);
  }
}

export function standing(time: number, position: Vector): Motion {
  return new Straight(time, time, position);
}

export function segment(row: SegmentRow): Motion {
  const { kind, start } = row;
  const end = row.end ?? Infinity;
  const position = vector(row.x, row.y, row.z);
  const [u, w] = [vector(row.ux, row.uy, row.uz), vector(row.wx, row.wy, row.wz)];
  if (kind === "constant") return standing(start, position);
  if (kind === "straight") return new Straight(start, end, position, u);
  if (kind === "accelerated") return new Straight(start, end, position, u, w);
  if (kind === "loiter") return new Loiter(start, end, position, u, w, row.turn);
  const way = kind === "rhumb_line" ? rhumbLine(row) : new GreatCircle(u, w, row.turn);
  if (!(end > start)) return standing(start, over(way.normal(0), row.height));
  const pace = PACE_COLUMNS.map((column) => row[column] ?? 0);
  while (pace.at(-1) === 0) pace.pop();
  return new Leg(start, end, way, row.height, row.climb, pace);
}

export type Waypoint = Place & { time: number };

/** Along the great circle, at a steady pace. */
export function legBetween(from: Waypoint, to: Waypoint): Motion {
  const [up, last] = [normalOf(from), normalOf(to)];
  const axis = cross(up, last);
  const way = new GreatCircle(up, unit(cross(axis, up)), Math.atan2(length(axis), dot(up, last)));
  const height = from.altitude || 0;
  return new Leg(from.time, to.time, way, height, (to.altitude || 0) - height, []);
}

/** By the difference over a moment, in which a double still resolves a micrometre a second. */
export function velocityOf(motion: Motion, time: number, position = motion.at(time)): Vector {
  const later = Math.min(time + 0.005, motion.end);
  if (time < motion.time || later <= time) return ZERO;
  const { x, y, z } = motion.at(later);
  const rate = 1 / (later - time);
  return vector((x - position.x) * rate, (y - position.y) * rate, (z - position.z) * rate);
}

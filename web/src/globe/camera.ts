// Looks at a place from far away, so that one scale holds over the whole picture. It projects in
// doubles, and only pixels reach the GPU: nothing trembles, however close the view.
import { clamp, extent } from "../numbers";
import type { Point } from "../widgets/stage";
import type { Steerable } from "../widgets/steering";
import {
  bearingOf,
  between,
  compassAt,
  cross,
  DEGREE,
  dot,
  FLATTENING,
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
  vector,
  ZERO,
} from "./earth";

/** In metres to the pixel. */
const FINEST = 0.02;

/** Beyond this sine of the latitude the picture does not turn to keep north where it was. */
const POLAR = Math.sin(72 * DEGREE);

/** In metres across: a wider view looks straight down. */
const WIDEST_TILTED = 2e6;

/** The least that a frame shows, in metres across. */
const LEAST_FRAME = 300;

/** The view from the side is turned too, as a grid reads as ground only if it runs aslant. */
export const ASLANT = { tilt: 55 * DEGREE, bearing: -25 * DEGREE };
export const FROM_ABOVE = { tilt: 0, bearing: 0 };

export interface Pose {
  /** The normal at the middle of the picture, and the height of the ground there. */
  up: Vector;
  ground: number;
  /** Metres to the pixel. */
  scale: number;
  /** Of the direction that is up in the picture. */
  bearing: number;
  tilt: number;
}

export interface Pixel {
  x: number;
  y: number;
  /** It is not behind the earth. */
  near: boolean;
}

export function poseBetween(from: Pose, to: Pose, share: number): Pose {
  const mixed = (key: "ground" | "tilt" | "bearing") => from[key] + share * (to[key] - from[key]);
  return {
    up: unit(between(from.up, to.up, share)),
    scale: from.scale * (to.scale / from.scale) ** share,
    bearing: mixed("bearing"),
    ground: mixed("ground"),
    tilt: mixed("tilt"),
  };
}

export class Camera implements Steerable {
  readonly linear = false;
  width = 2;
  height = 1;
  pose: Pose = { up: vector(1, 0, 0), ground: 0, scale: Infinity, bearing: 0, tilt: 0 };
  /** The point at the middle, and unit vectors along the picture's axes and towards the eye. */
  target = ZERO;
  right = ZERO;
  down = ZERO;
  back = ZERO;
  /** Level, and up in the picture. */
  #ahead = ZERO;
  #tilt = 0;

  /** `moved` hears of what the user does to it. */
  constructor(
    private readonly moved: () => void,
    readonly showAll: () => void,
  ) {}

  get scale(): number {
    return this.pose.scale;
  }

  /** In metres over level ground, from the middle to a corner. */
  get reach(): number {
    return (Math.hypot(this.width, this.height / Math.cos(this.#tilt)) / 2) * this.scale;
  }

  /** The scale at which the whole earth fits. */
  get widest(): number {
    return (2.16 * RADIUS) / Math.min(this.width, this.height);
  }

  get tilted(): boolean {
    return this.#tilt > 0.05;
  }

  resize(width: number, height: number): void {
    Object.assign(this, { width, height });
    this.set({});
  }

  set(change: Partial<Pose>): void {
    const pose = { ...this.pose, ...change };
    const side = Math.min(this.width, this.height);
    pose.scale = clamp(pose.scale, FINEST, this.widest);
    pose.tilt = clamp(pose.tilt, 0, 75 * DEGREE);
    const { east, north } = compassAt(pose.up);
    this.pose = pose;
    this.#tilt = pose.tilt * clamp(2 - (2 * pose.scale * side) / WIDEST_TILTED, 0, 1);
    this.#ahead = turned(north, east, pose.bearing);
    this.target = over(pose.up, pose.ground);
    this.right = cross(this.#ahead, pose.up);
    this.back = turned(pose.up, this.#ahead, -this.#tilt);
    this.down = cross(this.right, this.back);
  }

  project(position: Vector): Pixel {
    const offset = minus(position, this.target);
    const depth = dot(position, this.back);
    return {
      x: this.width / 2 + dot(offset, this.right) / this.scale,
      y: this.height / 2 + dot(offset, this.down) / this.scale,
      near: depth > 0 || dot(position, position) - depth * depth > RADIUS * RADIUS,
    };
  }

  /** Null if it is out of sight. */
  point(position: Vector): Point | null {
    const { x, y, near } = this.project(position);
    return near && x >= 0 && x <= this.width && y >= 0 && y <= this.height ? [x, y] : null;
  }

  /** A direction as the picture has it. */
  slope(direction: Vector): Point {
    return [dot(direction, this.right), dot(direction, this.down)];
  }

  /** The ground that a pixel shows, if any. Stretching the polar axis makes the earth a sphere. */
  groundAt(x: number, y: number): Vector | null {
    const across = plus(this.target, this.right, (x - this.width / 2) * this.scale);
    const from = plus(across, this.down, (y - this.height / 2) * this.scale);
    const stretched = (a: Vector) => vector(a.x, a.y, a.z / (1 - FLATTENING));
    const [start, way] = [stretched(from), stretched(this.back)];
    const half = dot(start, way) / dot(way, way);
    const radius = length(stretched(this.target));
    const square = half * half - (dot(start, start) - radius * radius) / dot(way, way);
    return square < 0 ? null : plus(from, this.back, Math.sqrt(square) - half);
  }

  /** By so many pixels, along a great circle, which leads over a pole like over any other place. */
  #shift(right: number, down: number): void {
    const { up, bearing, scale } = this.pose;
    const level = plus(times(this.right, right), this.#ahead, -down / Math.cos(this.#tilt));
    const next = turned(up, unit(level), (length(level) * scale) / length(this.target));
    const carried = plus(
      this.#ahead,
      plus(up, next),
      -dot(this.#ahead, next) / (1 + dot(up, next)),
    );
    this.set({ up: next, bearing: Math.abs(next.z) > POLAR ? bearingOf(carried, next) : bearing });
  }

  /** Brings a position to a pixel. A shift is only nearly what it looks like, so it takes a few. */
  #bring(position: Vector, toX: number, toY: number): void {
    for (let round = 0; round < 4; round++) {
      const { x, y } = this.project(position);
      this.#shift(x - toX, y - toY);
    }
  }

  centre(position: Vector): void {
    this.set({ up: normalUnder(position) });
    if (this.tilted) this.#bring(position, this.width / 2, this.height / 2);
  }

  pan(right: number, down: number): void {
    this.#shift(right * this.width, down * this.height);
    this.moved();
  }

  zoom(factor: number, x = 0.5, y = 0.5): void {
    const anchor = this.groundAt(x * this.width, y * this.height);
    const before = this.scale;
    this.set({ scale: before / factor });
    if (anchor && this.scale !== before) this.#bring(anchor, x * this.width, y * this.height);
    this.moved();
  }

  orbit(turn: number, tilt: number): void {
    this.set({ bearing: this.pose.bearing + turn, tilt: this.pose.tilt + tilt });
    this.moved();
  }

  /** The pose that shows all positions. If no side of the earth has them, it faces the `chief`. */
  framing(positions: Vector[], chief: Vector[], setting: Partial<Pose>): Pose {
    const before = this.pose;
    const middleOf = (all: Vector[]) => all.reduce((sum, one) => plus(sum, unit(one)), ZERO);
    const facing = (middle: Vector) => (length(middle) > 1e-9 ? unit(middle) : before.up);
    const middle = facing(middleOf(positions));
    const regional = positions.every((one) => dot(unit(one), middle) > 0.45);
    const up = regional ? normalUnder(times(middle, RADIUS)) : facing(middleOf(chief));
    this.set({ ...setting, up, scale: Infinity });
    for (let round = 0; regional && round < 3; round++) this.#enclose(positions);
    const framed = this.pose;
    this.set(before);
    return framed;
  }

  #enclose(positions: Vector[]): void {
    const pixels = positions.map((one) => this.project(one));
    const [left, right] = extent(pixels.map(({ x }) => x));
    const [top, bottom] = extent(pixels.map(({ y }) => y));
    const filled = Math.max((right - left) / this.width, (bottom - top) / this.height);
    this.#shift((left + right - this.width) / 2, (top + bottom - this.height) / 2);
    this.set({ scale: Math.max((this.scale * filled) / 0.76, LEAST_FRAME / this.height) });
  }
}

// One frame's symbols, lines and shades, in pixels, as the vertices that the renderer takes.
import type { Camera, Pixel } from "./camera";
import type { Vector } from "./earth";

/** Of a symbol: x, y, its direction's two parts, look and ink. Of a corner of a line or a shade:
 * x, y, the pixels from the line's middle, half its width, the pixels along its dashes, and ink. */
export const STRIDE = 6;

/** In pixels: how far a chord may stray from its curve. */
const TOLERANCE = 0.25;
const DEEPEST = 14;

export class Vertices {
  numbers = new Float32Array(STRIDE << 12);
  count = 0;

  add(x: number, y: number, a: number, b: number, c: number, ink: number): void {
    const at = STRIDE * this.count++;
    if (at === this.numbers.length) {
      const larger = new Float32Array(2 * at);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    const { numbers } = this;
    numbers[at] = x;
    numbers[at + 1] = y;
    numbers[at + 2] = a;
    numbers[at + 3] = b;
    numbers[at + 4] = c;
    numbers[at + 5] = ink;
  }
}

export interface Pen {
  ink: number;
  width: number;
  dashed?: boolean;
}

export interface Curve {
  at(parameter: number): Vector;
  /** The greatest length of its second derivative. */
  readonly bend: number;
}

/** Takes a straight piece of a curve, and the parameter at its end. */
export type Chord = (from: Pixel, to: Pixel, parameter: number) => void;

export class Sketch {
  /** Drawn in this order. */
  readonly triangles = new Vertices();
  readonly crowd = new Vertices();
  readonly symbols = new Vertices();
  #along = 0;

  constructor(private readonly camera: Camera) {}

  clear(): void {
    for (const vertices of [this.triangles, this.crowd, this.symbols]) vertices.count = 0;
  }

  symbol([x, y]: readonly [number, number], look: number, ink: number, [dx, dy] = [0, -1]): void {
    this.symbols.add(x, y, dx, dy, look, ink);
  }

  #misses(from: Pixel, to: Pixel, margin: number): boolean {
    const { width, height } = this.camera;
    return (
      Math.max(from.x, to.x) < -margin ||
      Math.min(from.x, to.x) > width + margin ||
      Math.max(from.y, to.y) < -margin ||
      Math.min(from.y, to.y) > height + margin
    );
  }

  /** The dashes of the next line start afresh. */
  lift(): void {
    this.#along = 0;
  }

  line(from: Pixel, to: Pixel, { ink, width, dashed }: Pen): void {
    const length = Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
    const start = dashed ? this.#along : 0;
    const end = dashed ? start + length : 0;
    this.#along = end % 8;
    if (!from.near || !to.near || !(length > 0) || this.#misses(from, to, width)) return;
    const half = width / 2;
    const edge = half + 0.6;
    const x = ((from.y - to.y) * edge) / length;
    const y = ((to.x - from.x) * edge) / length;
    const { triangles } = this;
    triangles.add(from.x + x, from.y + y, edge, half, start, ink);
    triangles.add(from.x - x, from.y - y, -edge, half, start, ink);
    triangles.add(to.x + x, to.y + y, edge, half, end, ink);
    triangles.add(to.x + x, to.y + y, edge, half, end, ink);
    triangles.add(from.x - x, from.y - y, -edge, half, start, ink);
    triangles.add(to.x - x, to.y - y, -edge, half, end, ink);
  }

  shade(corners: [Pixel, Pixel, Pixel], ink: number): void {
    if (!corners.every(({ near }) => near)) return;
    for (const { x, y } of corners) this.triangles.add(x, y, 0, 1, 0, ink);
  }

  /** Cuts a curve into chords: fine where it is in the picture or meets the horizon, else coarse. */
  trace(curve: Curve, first: number, last: number, chord: Chord): void {
    const { camera } = this;
    const halve = (from: Pixel, to: Pixel, low: number, high: number, depth: number) => {
      const sag = (curve.bend * (high - low) ** 2) / 8 / camera.scale;
      const setting = from.near !== to.near && sag > TOLERANCE / 64;
      if (depth === DEEPEST || !(sag > TOLERANCE || setting) || this.#misses(from, to, sag + 2)) {
        chord(from, to, high);
        return;
      }
      const middle = (low + high) / 2;
      const pixel = camera.project(curve.at(middle));
      halve(from, pixel, low, middle, depth + 1);
      halve(pixel, to, middle, high, depth + 1);
    };
    halve(camera.project(curve.at(first)), camera.project(curve.at(last)), first, last, 0);
  }

  stroke(curve: Curve, first: number, last: number, pen: Pen): void {
    this.trace(curve, first, last, (from, to) => this.line(from, to, pen));
  }
}

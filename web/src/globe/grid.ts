// What gives the picture its measure: the graticule or, close up, a grid in metres; and a scale.
import { multiplesIn, roundStep } from "../numbers";
import { quantityText } from "../quantities";
import type { Point, Scene } from "../widgets/stage";
import type { Camera } from "./camera";
import {
  compassAt,
  DEGREE,
  dot,
  latitudeText,
  length,
  longitudeText,
  minus,
  normalAt,
  over,
  placeOf,
  plus,
  RADIUS,
  unit,
  type Vector,
  ZERO,
} from "./earth";
import type { Curve, Sketch } from "./sketch";
import { inkOf } from "./symbols";

/** In metres to the pixel: a closer view has the grid in metres. */
const LOCAL_SCALE = 30;

/** The grid's origin stays where it is until the view is this far from it. */
const LONGEST_GRID = 50e3;

export class Grid {
  #origin = ZERO;

  constructor(
    private readonly camera: Camera,
    private readonly sketch: Sketch,
  ) {}

  /** Returns its step. */
  #squares(): number {
    const { camera, sketch } = this;
    const { target, reach, pose } = camera;
    if (length(minus(target, this.#origin)) > LONGEST_GRID) this.#origin = target;
    const { east, north } = compassAt(unit(this.#origin));
    const step = roundStep(50 * camera.scale);
    const level = (way: Vector) => unit(plus(way, pose.up, -dot(way, pose.up)));
    for (const [across, along] of [
      [level(east), level(north)],
      [level(north), level(east)],
    ] as const) {
      const middle = dot(minus(target, this.#origin), across);
      for (const offset of multiplesIn([middle - reach, middle + reach], step)) {
        const through = plus(target, across, offset - middle);
        const ink = inkOf("coast", Math.round(offset / step) % 5 ? 0.35 : 0.8);
        const line = { bend: 0, at: (metres: number) => plus(through, along, metres) };
        sketch.stroke(line, -reach, reach, { ink, width: 1 });
      }
    }
    return step;
  }

  /** Draws a line of the graticule, and gives the pixel at which it crosses an edge. */
  #line(normal: Curve["at"], radius: number, span: [number, number], edge: "x" | "y") {
    const pen = { ink: inkOf("coast", 0.45), width: 0.8 };
    const curve = { bend: radius * DEGREE ** 2, at: (angle: number) => over(normal(angle), 0) };
    let crossing: Point | undefined;
    this.sketch.trace(curve, ...span, (from, to) => {
      this.sketch.line(from, to, pen);
      const share = from[edge] / (from[edge] - to[edge]);
      if (from.near && to.near && share >= 0 && share <= 1)
        crossing = [from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)];
    });
    return crossing;
  }

  #graticule(scene: Scene): void {
    const { scale, target, reach: metres } = this.camera;
    const { latitude, longitude } = placeOf(target);
    const stepFor = (degrees: number) => (degrees > 10 ? 30 : roundStep(degrees));
    const digitsFor = (step: number) => Math.max(0, -Math.floor(Math.log10(step)));
    const least = (90 * scale) / RADIUS / DEGREE;
    const reach = Math.asin(Math.min(1, (1.1 * metres) / RADIUS)) / DEGREE;
    const [south, north] = [Math.max(latitude - reach, -90), Math.min(latitude + reach, 90)];
    const sideways = Math.min(180, reach / Math.cos(Math.max(-south, north) * DEGREE));
    const [west, east] = [longitude - sideways, longitude + sideways];
    const parallels = stepFor(least);
    const meridians = sideways === 180 ? 30 : stepFor(least / Math.cos(latitude * DEGREE));
    const named = scene.width > 500 && metres < RADIUS;
    for (const meridian of multiplesIn([west, east - 1e-9], meridians)) {
      const normal = (angle: number) => normalAt(angle * DEGREE, meridian * DEGREE);
      const [x] = this.#line(normal, RADIUS, [south, north], "y") ?? [];
      if (named && x && x > 50)
        scene.text(longitudeText(meridian, digitsFor(meridians)), [x + 4, 14]);
    }
    for (const parallel of multiplesIn([south, north], parallels)) {
      const normal = (angle: number) => normalAt(parallel * DEGREE, angle * DEGREE);
      const [, y] =
        this.#line(normal, RADIUS * Math.cos(parallel * DEGREE), [west, east], "x") ?? [];
      if (named && y && y > 34 && y < scene.height - 40)
        scene.text(latitudeText(parallel, digitsFor(parallels)), [6, y - 4]);
    }
  }

  /** Only where north is not at the top. */
  #compass(scene: Scene): void {
    const { camera } = this;
    const [right, down] = camera.slope(compassAt(camera.pose.up).north);
    if (Math.abs(right) < 0.01 && down < 0) return;
    const at = (along: number, across: number): Point => {
      const size = Math.hypot(right, down);
      return [
        34 + (along * right - across * down) / size,
        scene.height - 54 + (along * down + across * right) / size,
      ];
    };
    scene.path([at(11, 0), at(-9, 6), at(-5, 0), at(-9, -6)]).fill("muted");
    const [x, y] = at(20, 0);
    scene.text("N", [x - 4, y + 4]);
  }

  /** The bar is true at the middle of the picture, from left to right. */
  draw(scene: Scene): void {
    const { scale } = this.camera;
    const step = scale < LOCAL_SCALE ? this.#squares() : 0;
    if (!step) this.#graticule(scene);
    this.#compass(scene);
    const metres = step || roundStep(60 * scale);
    const [right, y] = [14 + metres / scale, scene.height - 14];
    const bar: Point[] = [
      [14, y - 5],
      [14, y],
      [right, y],
      [right, y - 5],
    ];
    scene.path(bar).stroke({ colour: "muted" });
    scene.text(`${quantityText(metres, "m")}${step ? " grid" : ""}`, [right + 6, y + 1]);
  }
}

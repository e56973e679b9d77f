// A canvas on which things stand at places: they have labels that keep clear of each other, and
// describe themselves under the pointer.
import { html } from "../dom";
import { colour, drawing, font, freshContext } from "./drawing";
import { type Steerable, steer } from "./steering";
import { hideTooltip, showTooltip } from "./tooltip";

export type Point = [x: number, y: number];

const REACH = 12;
const LABEL_HEIGHT = 13;

interface Target {
  at: Point;
  describe(): string[];
  /** In pixels: it wins against others that are nearer by less than this. */
  weight: number;
  /** What a click on it picks. */
  name: string;
}

export interface Stroke {
  colour: string;
  width?: number;
  alpha?: number;
  dashes?: number[];
}

/** One painting of a stage. Colours are named as in the style sheet. */
export class Scene {
  readonly targets: Target[] = [];
  readonly #taken: [left: number, top: number, right: number, bottom: number][] = [];
  readonly #colours = new Map<string, string>();

  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly width: number,
    readonly height: number,
  ) {}

  #colour(name: string): string {
    const value = this.#colours.get(name) ?? colour(name);
    this.#colours.set(name, value);
    return value;
  }

  shows([x, y]: Point): boolean {
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  /** Begins a path through the points. */
  path(points: Point[]): this {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
    return this;
  }

  circle([x, y]: Point, radius: number): this {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    return this;
  }

  /** With its first corner `turn` radians clockwise from the top. */
  polygon([x, y]: Point, radius: number, corners: number, turn = 0): this {
    const angles = Array.from({ length: corners }, (_, i) => turn + (2 * Math.PI * i) / corners);
    this.path(angles.map((angle) => [x + radius * Math.sin(angle), y - radius * Math.cos(angle)]));
    this.context.closePath();
    return this;
  }

  cross([x, y]: Point, size: number): this {
    this.path([
      [x - size, y - size],
      [x + size, y + size],
    ]);
    this.context.moveTo(x - size, y + size);
    this.context.lineTo(x + size, y - size);
    return this;
  }

  stroke({ colour, width = 1, alpha = 1, dashes = [] }: Stroke): this {
    Object.assign(this.context, {
      strokeStyle: this.#colour(colour),
      lineWidth: width,
      globalAlpha: alpha,
    });
    this.context.setLineDash(dashes);
    this.context.stroke();
    return this;
  }

  fill(name: string, alpha = 1): this {
    Object.assign(this.context, { fillStyle: this.#colour(name), globalAlpha: alpha });
    this.context.fill();
    return this;
  }

  /** With a halo, so that it can be read over lines. */
  text(text: string, [x, y]: Point, name = "muted"): void {
    this.path([]).stroke({ colour: "card", width: 3, alpha: 0.8 }).context.strokeText(text, x, y);
    this.fill(name).context.fillText(text, x, y);
  }

  /** Keeps labels off a symbol. */
  reserve([x, y]: Point, radius: number): void {
    this.#taken.push([x - radius, y - radius, x + radius, y + radius]);
  }

  /** At the first corner of a place that is free, if any is. */
  label(text: string, [x, y]: Point, name = "text", gap = 7): void {
    if (!this.shows([x, y])) return;
    const { width } = this.context.measureText(text);
    const tops = [y - 6 - LABEL_HEIGHT, y + 6, y - 6 - 2 * LABEL_HEIGHT, y + 6 + LABEL_HEIGHT];
    for (const [left, top] of tops.flatMap((top): Point[] => [
      [x + gap, top],
      [x - gap - width, top],
    ])) {
      const [right, bottom] = [left + width, top + LABEL_HEIGHT];
      if (!this.shows([left, top]) || !this.shows([right, bottom])) continue;
      if (this.#taken.some(([l, t, r, b]) => left < r && right > l && top < b && bottom > t))
        continue;
      this.#taken.push([left - 4, top, right + 4, bottom]);
      this.text(text, [left, bottom - 3], name);
      return;
    }
  }

  target(at: Point, describe: () => string[], weight = 0, name = ""): void {
    if (this.shows(at)) this.targets.push({ at, describe, weight, name });
  }
}

export function nearest(targets: Target[], x: number, y: number): Target | undefined {
  const distance = ({ at }: Target) => Math.hypot(at[0] - x, at[1] - y);
  const rank = (target: Target) => distance(target) - target.weight;
  return targets.filter((target) => distance(target) <= REACH).sort((a, b) => rank(a) - rank(b))[0];
}

export interface StageOptions {
  label: string;
  camera: Steerable;
  heightFor(width: number): number;
  paint(scene: Scene): void;
  pick?(name: string): void;
}

export function stage({ label, camera, heightFor, paint, pick }: StageOptions) {
  const canvas = html("canvas", {
    tabindex: 0,
    class: "stage",
    role: "img",
    "aria-label": `${label}. The arrow keys move it; plus and minus zoom.`,
  });
  let targets: Target[] = [];
  let pointer: PointerEvent | undefined;
  const element = drawing(repaint);
  element.append(canvas);

  function repaint() {
    const width = element.clientWidth;
    if (!width) return;
    const height = Math.round(heightFor(width));
    const scene = new Scene(freshContext(canvas, width, height), width, height);
    scene.context.font = font(11, 500);
    paint(scene);
    targets = scene.targets;
    point();
  }

  /** What is under the pointer may move, or change what it says. */
  function point() {
    const target =
      pointer && canvas.matches(":hover") && nearest(targets, pointer.offsetX, pointer.offsetY);
    if (pointer && target) showTooltip(pointer.clientX, pointer.clientY, target.describe());
    else hideTooltip();
  }

  steer(canvas, camera, (event) => {
    pointer = event;
    point();
  });
  canvas.onclick = ({ offsetX, offsetY }) => {
    const name = nearest(targets, offsetX, offsetY)?.name;
    if (name) pick?.(name);
  };
  return { element, repaint };
}

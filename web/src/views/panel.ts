// What the charts that share the timeline's axis have in common.
import { type Child, html } from "../dom";
import { clamp, linearScale, type Range } from "../numbers";
import type { Tick } from "../quantities";
import { colour, freshContext } from "../widgets/drawing";

const LABEL_ROOM = 56;

export interface Frame {
  range: Range;
  width: number;
  ticks: Tick[];
  /** In a run, nothing is drawn beyond this time. */
  known: number;
  /** Of a chart of signals. */
  height: number;
}

export interface Panel {
  element: HTMLElement;
  canvas: HTMLCanvasElement;
  paint(frame: Frame): void;
  /** The lines of a tooltip, or none. `y` is from the canvas's top, and `pixel` a pixel's time. */
  describe(time: number, y: number, pixel: number): Child[];
  /** The times at which something went wrong. */
  troubles(): number[];
}

export function panelElements(label: string, heading: Child, gutter: HTMLElement) {
  const canvas = html("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": `${label}. The arrow keys move it; plus and minus zoom.`,
  });
  const head = html("div", { class: "head" }, heading);
  return { element: html("div", { class: "panel" }, head, gutter, canvas), canvas };
}

/** Clears the canvas, and draws the time grid. What lies outside `kept` is shaded. */
export function beginPanel(canvas: HTMLCanvasElement, frame: Frame, height: number, kept: Range) {
  const { range, width, ticks, known } = frame;
  const context = freshContext(canvas, width, height);
  const x = linearScale(range, [0, width]);
  const [left = 0, right = width, edge = width] = [...kept, known].map((time) =>
    clamp(x(time), 0, width),
  );
  const shade = (from: number, to: number) => {
    context.fillStyle = colour("wash");
    context.fillRect(from, 0, to - from, height);
    context.fillStyle = colour("muted");
    if (to - from > LABEL_ROOM) context.fillText("not kept", from + 8, 17);
  };
  context.fillStyle = colour("line");
  for (const { value } of ticks) context.fillRect(Math.floor(x(value)), 0, 1, height);
  shade(0, left);
  shade(right, width);
  context.rect(left, 0, edge - left, height);
  context.clip();
  return context;
}

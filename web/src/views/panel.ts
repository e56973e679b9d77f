// What the charts that share the timeline's axis have in common.
import { type Child, html } from "../dom";
import { linearScale, type Range } from "../numbers";
import type { Tick } from "../quantities";
import { colour, freshContext } from "../widgets/drawing";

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
  return { element: html("div", { class: "panel" }, head, gutter, canvas), canvas, head };
}

/** Clears the canvas, and draws the time grid. What was not kept from `end` on is shaded. */
export function beginPanel(canvas: HTMLCanvasElement, frame: Frame, height: number, end: number) {
  const { range, width, ticks, known } = frame;
  const context = freshContext(canvas, width, height);
  const x = linearScale(range, [0, width]);
  context.fillStyle = colour("line");
  for (const { value } of ticks) context.fillRect(Math.floor(x(value)), 0, 1, height);
  if (end < range[1]) {
    const left = Math.max(0, x(end));
    context.fillStyle = colour("wash");
    context.fillRect(left, 0, width - left, height);
    context.fillStyle = colour("muted");
    context.fillText("not kept", left + 8, 17);
  }
  if (known < range[1]) {
    context.rect(0, 0, x(known), height);
    context.clip();
  }
  return context;
}

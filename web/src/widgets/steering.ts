// Moving and zooming a canvas with the pointer, the wheel and the keyboard.
import { html } from "../dom";
import { clamp } from "../numbers";
import { button } from "./parts";
import { hideTooltip } from "./tooltip";

/** Distances and places are shares of the canvas's width and height. */
export interface Steerable {
  /** It moves only sideways, and has ends. */
  readonly linear: boolean;
  pan(right: number, down: number): void;
  /** What is at `x` and `y` stays there. */
  zoom(factor: number, x?: number, y?: number): void;
  showAll(): void;
}

function keysOf(target: Steerable): Partial<Record<string, () => void>> {
  return {
    ArrowLeft: () => target.pan(-0.2, 0),
    ArrowRight: () => target.pan(0.2, 0),
    "+": () => target.zoom(2),
    "=": () => target.zoom(2),
    "-": () => target.zoom(0.5),
    ...(target.linear
      ? { Home: () => target.pan(-Infinity, 0), End: () => target.pan(Infinity, 0) }
      : { ArrowUp: () => target.pan(0, -0.2), ArrowDown: () => target.pan(0, 0.2) }),
  };
}

export function steer(
  canvas: HTMLCanvasElement,
  target: Steerable,
  hover: (event: PointerEvent) => void,
): void {
  const keys = keysOf(target);
  const zoomAt = ({ offsetX, offsetY }: MouseEvent, factor: number) =>
    target.zoom(factor, offsetX / canvas.clientWidth, offsetY / canvas.clientHeight);
  canvas.onkeydown = (event) => {
    const action = keys[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
  // The plain wheel is left to the page, which could otherwise not be scrolled past the chart.
  canvas.onwheel = (event) => {
    const zooms = event.ctrlKey || event.metaKey;
    if (!zooms && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
    event.preventDefault();
    if (zooms) zoomAt(event, 2 ** clamp(-event.deltaY / 100, -1, 1));
    else target.pan(event.deltaX / canvas.clientWidth, 0);
  };
  canvas.ondblclick = (event) => zoomAt(event, event.shiftKey ? 1 / 4 : 4);
  let last = { clientX: 0, clientY: 0 };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = event;
    hover(event);
  };
  canvas.onpointermove = (event) => {
    const right = (last.clientX - event.clientX) / canvas.clientWidth;
    const down = (last.clientY - event.clientY) / canvas.clientHeight;
    last = event;
    if (canvas.hasPointerCapture(event.pointerId)) target.pan(right, down);
    else hover(event);
  };
  canvas.onpointerleave = hideTooltip;
}

export function zoomButtons(target: Pick<Steerable, "zoom" | "showAll">): HTMLElement {
  return html(
    "span",
    { class: "buttons" },
    button("−", () => target.zoom(0.5), "Zoom out"),
    button("+", () => target.zoom(2), "Zoom in"),
    button("All", () => target.showAll(), "Show all"),
  );
}

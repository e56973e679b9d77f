// Panels on one time axis, with the ruler above them and the pointer's read-out.
import { type Clock, fineInstant, fineTicks } from "../clock";
import { type Child, html, setChildren } from "../dom";
import { clamp, extent, type Range } from "../numbers";
import { drawing, font, textWidth } from "../widgets/drawing";
import { button } from "../widgets/parts";
import { steer, zoomButtons } from "../widgets/steering";
import { hideTooltip, showTooltip } from "../widgets/tooltip";
import { Viewport } from "../widgets/viewport";
import type { Panel } from "./panel";

/** The shortest period on show: in seconds, and as a share of the run, so that doubles resolve it. */
const SHORTEST = 1e-7;
const DEEPEST_ZOOM = 1e-11;

const LEAST_HEIGHT = 150;
const MOST_HEIGHT = 320;

export interface TimelineEvents {
  /** The user has moved the period, or changed its length. */
  moved(zoomed: boolean): void;
  /** A period in which single jobs can be seen. */
  closeSpan?(): number;
}

/** Fewer where the texts have many digits. */
function ticksFor(clock: Clock, range: Range, width: number) {
  const labelFont = font(12);
  for (let room = width; ; room *= 0.7) {
    const ticks = fineTicks(clock, range, room);
    const widest = Math.max(...ticks.map(({ text }) => textWidth(text, labelFont)));
    if (ticks.length * (widest + 16) < width || room < 100) return ticks;
  }
}

export class Timeline {
  readonly element: HTMLElement;
  readonly viewport: Viewport;
  readonly #axis = html("div", { class: "axis", "aria-hidden": "true" });
  readonly #period = html("output", { "aria-live": "off" });
  readonly #cursor = html("div", { class: "cursor", hidden: true });
  readonly #now = html("div", { class: "now", hidden: true });
  readonly #body = drawing(() => this.#repaint());
  readonly #trouble = button("Next trouble", () => this.#showNextTrouble());
  #panels: Panel[] = [];
  #clockTime: [time: number, marked: boolean] = [Infinity, false];
  #height = LEAST_HEIGHT;
  #painted: Range = [0, 0];

  constructor(
    private readonly clock: Clock,
    whole: Range,
    range: Range,
    controls: Child,
    private readonly events: TimelineEvents,
  ) {
    const shortest = Math.max(SHORTEST, whole[1] * DEEPEST_ZOOM);
    this.viewport = new Viewport(whole, shortest, range, (zoomed) => {
      events.moved(zoomed);
      this.#repaint();
    });
    this.#body.onpointerleave = () => this.#cursor.toggleAttribute("hidden", true);
    const toolbar = html(
      "div",
      { class: "toolbar" },
      this.#period,
      controls,
      html("span", { class: "buttons" }, this.#trouble),
      zoomButtons(this.viewport),
    );
    const ruler = html("div", { class: "ruler" }, toolbar, this.viewport.slider, this.#axis);
    this.element = html("div", { class: "timeline" }, ruler, this.#body);
  }

  show(panels: Panel[]): void {
    this.#panels = panels;
    for (const panel of panels)
      steer(panel.canvas, this.viewport, (event) => this.#hover(panel, event));
    setChildren(
      this.#body,
      panels.map(({ element }) => element),
      this.#now,
      this.#cursor,
    );
    this.#repaint();
  }

  /** `time` is the clock's. It is marked by a line in a recording, and else nothing is known beyond. */
  paint(time = Infinity, marked = false): void {
    this.#clockTime = [time, marked];
    this.#repaint();
  }

  /** Lets the charts of signals take up what a scrolling box has to spare. */
  fill(box: HTMLElement): void {
    const last = box.lastElementChild as HTMLElement;
    const spare = box.clientHeight - last.offsetTop - last.offsetHeight - 20;
    const charts = this.#body.querySelectorAll(".scale").length;
    const height = clamp(this.#height + Math.floor(spare / charts), LEAST_HEIGHT, MOST_HEIGHT);
    if (!charts || height === this.#height) return;
    this.#height = height;
    this.#repaint();
  }

  #repaint(): void {
    const { range, span } = this.viewport;
    const [time, marked] = this.#clockTime;
    const width = this.#axis.clientWidth;
    const ticks = width ? ticksFor(this.clock, range, width) : [];
    const frame = { range, width, ticks, height: this.#height, known: marked ? Infinity : time };
    for (const panel of width ? this.#panels : []) panel.paint(frame);
    this.#trouble.hidden = !this.#panels.some((panel) => panel.troubles().length);
    if (!width) return;
    if (String(range) !== String(this.#painted)) {
      hideTooltip();
      this.#cursor.hidden = true;
    }
    this.#painted = range;
    this.#now.hidden = !marked || time < range[0] || time > range[1];
    this.#now.style.left = `calc(var(--gutter) + ${((time - range[0]) / span) * (width - 2)}px)`;
    setChildren(this.#axis, this.viewport.tickLabels(ticks, width));
    this.#period.value = range.map((end) => fineInstant(this.clock, end, span / 100)).join(" to ");
  }

  #hover({ canvas, describe }: Panel, event: PointerEvent): void {
    const time = this.viewport.timeAt(event.offsetX / canvas.clientWidth);
    const lines = describe(time, event.offsetY, this.viewport.span / canvas.clientWidth);
    this.#cursor.hidden = false;
    this.#cursor.style.left = `calc(var(--gutter) + ${event.offsetX}px)`;
    if (lines.length) showTooltip(event.clientX, event.clientY, lines);
    else hideTooltip();
  }

  /** Centres the next trouble, or else the first, close enough to see single jobs around it. */
  #showNextTrouble(): void {
    const { viewport } = this;
    const troubles = this.#panels.flatMap((panel) => panel.troubles());
    const span = this.events.closeSpan?.() ?? viewport.span;
    const after = viewport.span <= span * 1.001 ? viewport.timeAt(0.501) : -Infinity;
    const [next] = extent(troubles.filter((time) => time > after));
    const time = next < Infinity ? next : extent(troubles)[0];
    const shown = Math.min(span, viewport.span, 2 * time || span);
    viewport.show(time - shown / 2, shown);
    this.events.moved(false);
  }
}

import type { Clock } from "../clock";
import type { Gantt, Lane, Machine, State } from "../data";
import { type Child, html, percent, setChildren } from "../dom";
import { clamp, linearScale, type Range } from "../numbers";
import { quantityText } from "../quantities";
import { colour, drawing, font, textWidth } from "../widgets/drawing";
import { button, choice, labelled, legend, omittedHint } from "../widgets/parts";
import { hideTooltip, showTooltip } from "../widgets/tooltip";
import { firstAfter, type Interval, LANE_HEIGHT, type Look, paintLanes } from "./gantt-paint";
import { states, stateWords } from "./states";

const PRODUCT_COLOURS = 6;
const FIRST_PIXELS_EACH = 18;
const DEEPEST_ZOOM = 1e-6;

/** A way to colour intervals: each entry of the legend, and the entry that an interval takes. */
interface Scheme {
  entries: [text: string, colour: string][];
  entryOf(interval: Interval): number;
}

function usedTexts({ lanes }: Gantt, field: 2 | 3): number[] {
  const used = new Set<number>();
  for (const lane of lanes) for (const interval of lane.intervals) used.add(interval[field]);
  return [...used];
}

function stateScheme(gantt: Gantt): Scheme {
  const used = usedTexts(gantt, 2).map((text) => gantt.texts[text] ?? "");
  const known = states.filter((state) => used.includes(state));
  const entries: Scheme["entries"] = known.map((state) => [stateWords[state], state]);
  if (used.length > known.length) entries.push(["Other", "muted"]);
  const positions = gantt.texts.map((text) => known.indexOf(text as State));
  return {
    entries,
    entryOf(interval) {
      const position = positions[interval[2]] ?? -1;
      return position < 0 ? known.length : position;
    },
  };
}

function productScheme(gantt: Gantt): Scheme | null {
  const products = usedTexts(gantt, 3).filter(Boolean);
  if (products.length < 2) return null;
  const named = products.slice(0, PRODUCT_COLOURS);
  const entries: Scheme["entries"] = named.map((text, i) => [
    gantt.texts[text] ?? "",
    `product-${i}`,
  ]);
  entries.push(["Other work", "edge"], ["Not busy", "off"]);
  const busy = gantt.texts.indexOf("busy");
  return {
    entries,
    entryOf([, , state, product]) {
      if (state !== busy) return entries.length - 1;
      return named.includes(product) ? named.indexOf(product) : named.length;
    },
  };
}

/** Green carries most of the lightness of a colour written as #rrggbb. */
function inkOn(fill: string): string {
  return Number.parseInt(fill.slice(3, 5), 16) > 0x88 ? "#000" : "#fff";
}

function lookOf({ texts }: Gantt, scheme: Scheme): Look {
  const labelFont = font(11);
  const fills = scheme.entries.map(([, name]) => colour(name));
  return {
    fills,
    fillOf: scheme.entryOf,
    inks: fills.map(inkOn),
    labelOf([, , state, product], width) {
      const text = texts[state] === "busy" ? (texts[product] ?? "") : "";
      return text && textWidth(text, labelFont) <= width ? text : "";
    },
  };
}

function laneName({ lanes }: Gantt, lane: Lane): string {
  const several = lanes.some((other) => other !== lane && other.machine === lane.machine);
  return several ? `${lane.machine} ${lane.unit + 1}` : lane.machine;
}

function describe(gantt: Gantt, lane: Lane, interval: Interval, clock: Clock): string[] {
  const [start, end, ...positions] = interval;
  const [state = "", product, part] = positions.map((position) => gantt.texts[position]);
  const word = states.includes(state as State) ? stateWords[state as State] : state;
  return [
    laneName(gantt, lane),
    `${word} for ${quantityText(end - start, "s", 3)}`,
    [product, part].filter(Boolean).join(", "),
    `From ${clock.instant(start)}`,
  ];
}

/** As much as can be told apart in all but the busiest lanes. */
function firstView({ from, to, lanes }: Gantt): Range {
  const count = Math.round(Math.min(innerWidth, 1200) / FIRST_PIXELS_EACH);
  const ends = lanes.map((lane) => lane.intervals[count]?.[0] ?? to).sort((a, b) => a - b);
  return [from, ends[ends.length >> 2] ?? to];
}

/** The period on show, which stays inside the chart's. */
class Viewport {
  constructor(
    private readonly whole: Range,
    public range: Range,
    private readonly changed: () => void,
  ) {}

  get span(): number {
    return this.range[1] - this.range[0];
  }

  show(from: number, span = this.span): void {
    const start = clamp(from, this.whole[0], this.whole[1] - span);
    this.range = [start, start + span];
    this.changed();
  }

  /** By a share of the period on show. */
  pan(share: number): void {
    this.show(this.range[0] + share * this.span);
  }

  /** The time at `anchor`, a share of the width, stays where it is. */
  zoom(factor: number, anchor = 0.5): void {
    const longest = this.whole[1] - this.whole[0];
    const span = clamp(this.span / factor, longest * DEEPEST_ZOOM, longest);
    this.show(this.range[0] + anchor * (this.span - span), span);
  }
}

function steer(
  canvas: HTMLCanvasElement,
  viewport: Viewport,
  hover: (event: PointerEvent) => void,
) {
  const keys: Record<string, () => void> = {
    ArrowLeft: () => viewport.pan(-0.2),
    ArrowRight: () => viewport.pan(0.2),
    Home: () => viewport.pan(-Infinity),
    End: () => viewport.pan(Infinity),
    "+": () => viewport.zoom(2),
    "=": () => viewport.zoom(2),
    "-": () => viewport.zoom(0.5),
  };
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
    if (zooms)
      viewport.zoom(2 ** clamp(-event.deltaY / 100, -1, 1), event.offsetX / canvas.clientWidth);
    else viewport.pan(event.deltaX / canvas.clientWidth);
  };
  let lastX = 0;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    lastX = event.clientX;
    hover(event);
  };
  canvas.onpointermove = (event) => {
    if (canvas.hasPointerCapture(event.pointerId))
      viewport.pan((lastX - event.clientX) / canvas.clientWidth);
    else hover(event);
    lastX = event.clientX;
  };
  canvas.onpointerleave = hideTooltip;
}

function paint(canvas: HTMLCanvasElement, gantt: Gantt, view: Range, width: number, look: Look) {
  const height = gantt.lanes.length * LANE_HEIGHT;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  if (!context) return;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = font(11);
  paintLanes(context, gantt.lanes, view, width, look);
}

/** With its lanes in the order in which parts meet the machines. */
export function inOrderOf(machines: Machine[], gantt: Gantt | null): Gantt | null {
  const places = new Map(machines.map(({ name }, place) => [name, place]));
  const place = (lane: Lane) => places.get(lane.machine) ?? machines.length;
  return gantt && { ...gantt, lanes: [...gantt.lanes].sort((a, b) => place(a) - place(b)) };
}

export function ganttView(gantt: Gantt | null, clock: Clock): Child {
  if (!gantt?.lanes.length || gantt.to <= gantt.from) return null;
  const byState = stateScheme(gantt);
  const byProduct = productScheme(gantt);
  let scheme = byState;

  const canvas = html("canvas", {
    tabindex: 0,
    role: "img",
    "aria-label": "Gantt chart. The arrow keys move it; plus and minus zoom.",
    style: `height: ${gantt.lanes.length * LANE_HEIGHT}px`,
  });
  const axis = html("div", { class: "axis", "aria-hidden": "true" });
  const key = html("div");
  const period = html("output");
  const slider = html("input", {
    type: "range",
    step: "any",
    min: gantt.from,
    "aria-label": "Start of the period",
  });
  const viewport = new Viewport([gantt.from, gantt.to], firstView(gantt), update);
  const plot = drawing(update);
  plot.append(axis, canvas, slider);

  function update() {
    if (!gantt) return;
    const { range, span } = viewport;
    const width = plot.clientWidth;
    const place = linearScale(range, [0, 1]);
    hideTooltip();
    paint(canvas, gantt, range, width, lookOf(gantt, scheme));
    const ticks = clock.ticks(range, width).filter(({ value }) => (1 - place(value)) * width > 56);
    setChildren(
      axis,
      ticks.map(({ value, text }) =>
        html("span", { style: `left: ${percent(place(value))}` }, text),
      ),
    );
    setChildren(key, legend(scheme.entries));
    period.value = `${clock.instant(range[0])} to ${clock.instant(range[1])}`;
    slider.max = String(gantt.to - span);
    slider.value = String(range[0]);
    slider.style.setProperty("--thumb", `${(span / (gantt.to - gantt.from)) * width}px`);
  }

  slider.oninput = () => viewport.show(slider.valueAsNumber);
  steer(canvas, viewport, (event) => {
    const lane = gantt.lanes[Math.floor(event.offsetY / LANE_HEIGHT)];
    const time = linearScale([0, canvas.clientWidth], viewport.range)(event.offsetX);
    const interval = lane?.intervals[firstAfter(lane.intervals, time)];
    if (!lane || !interval || interval[0] > time) hideTooltip();
    else showTooltip(event.clientX, event.clientY, describe(gantt, lane, interval, clock));
  });
  const recolour = (index: number) => {
    scheme = (index && byProduct) || byState;
    update();
  };
  const names = gantt.lanes.map((lane) => laneName(gantt, lane));
  return [
    html(
      "div",
      { class: "toolbar" },
      period,
      byProduct && labelled("Colour by", choice(["State", "Product"], recolour)),
      html(
        "span",
        { class: "buttons" },
        button("−", () => viewport.zoom(0.5), "Zoom out"),
        button("+", () => viewport.zoom(2), "Zoom in"),
        button("All", () => viewport.zoom(0), "Show all"),
      ),
    ),
    html(
      "div",
      { class: "gantt", style: `--lane: ${LANE_HEIGHT}px` },
      html(
        "div",
        { class: "lanes" },
        names.map((name) => html("div", { title: name }, html("bdi", {}, name))),
      ),
      plot,
    ),
    key,
    omittedHint(gantt.omitted.lanes, "machine"),
  ];
}

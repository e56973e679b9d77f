import type { Clock } from "../clock";
import type { Gantt, Lane, Machine, State } from "../data";
import { type Child, html, setChildren } from "../dom";
import type { Range } from "../numbers";
import { quantityText } from "../quantities";
import { colour, drawing, font, freshContext, inkOn, textWidth } from "../widgets/drawing";
import { choice, labelled, legend, omittedHint } from "../widgets/parts";
import { steer, zoomButtons } from "../widgets/steering";
import { hideTooltip, showTooltip } from "../widgets/tooltip";
import { Viewport } from "../widgets/viewport";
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

/** With its lanes in the order in which parts meet the machines. */
export function inOrderOf(machines: Machine[], gantt: Gantt | null): Gantt | null {
  const places = new Map(machines.map(({ name }, place) => [name, place]));
  const place = (lane: Lane) => places.get(lane.machine) ?? machines.length;
  return gantt && { ...gantt, lanes: [...gantt.lanes].sort((a, b) => place(a) - place(b)) };
}

export function laneLabels(names: string[]): HTMLElement {
  const labels = names.map((name) => html("div", { title: name }, html("bdi", {}, name)));
  return html("div", { class: "lanes", style: `--lane: ${LANE_HEIGHT}px` }, labels);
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
  const shortest = (gantt.to - gantt.from) * DEEPEST_ZOOM;
  const viewport = new Viewport([gantt.from, gantt.to], shortest, firstView(gantt), update);
  const plot = drawing(update);
  plot.append(axis, canvas, viewport.slider);

  function update() {
    if (!gantt) return;
    const { range } = viewport;
    const width = plot.clientWidth;
    hideTooltip();
    const context = freshContext(canvas, width, gantt.lanes.length * LANE_HEIGHT);
    paintLanes(context, gantt.lanes, range, width, lookOf(gantt, scheme));
    setChildren(axis, viewport.tickLabels(clock.ticks(range, width), width));
    setChildren(key, legend(scheme.entries));
    period.value = `${clock.instant(range[0])} to ${clock.instant(range[1])}`;
  }

  steer(canvas, viewport, (event) => {
    const lane = gantt.lanes[Math.floor(event.offsetY / LANE_HEIGHT)];
    const time = viewport.timeAt(event.offsetX / canvas.clientWidth);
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
      zoomButtons(viewport),
    ),
    html("div", { class: "gantt" }, laneLabels(names), plot),
    key,
    omittedHint(gantt.omitted.lanes, "machine"),
  ];
}

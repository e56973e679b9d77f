// Signals, and beneath them the schedules of processors and networks, on one time axis.
import { type Clock, fineInstant, fineTicks } from "../clock";
import { type Child, html, setChildren } from "../dom";
import { extent, groupBy, type Range, unique } from "../numbers";
import type { Picture } from "../picture";
import { drawing, font, seriesColour, textWidth } from "../widgets/drawing";
import { button, choice, type LegendEntry, labelled } from "../widgets/parts";
import { steer, zoomButtons } from "../widgets/steering";
import { collator } from "../widgets/table";
import { hideTooltip, showTooltip } from "../widgets/tooltip";
import { Viewport } from "../widgets/viewport";
import {
  type Arrangement,
  arrange,
  arranger,
  type Charts,
  chooseSchedules,
  isReference,
  type Schedules,
} from "./arrangement";
import { coverageHint } from "./coverage";
import type { Panel } from "./panel";
import { schedulePanel } from "./schedule-panel";
import { signalPanel, type Trace } from "./signal-panel";

/** The shortest period on show: in seconds, and as a share of the run, so that doubles resolve it. */
const SHORTEST = 1e-7;
const DEEPEST_ZOOM = 1e-11;

/** So many can be told apart by their colours. */
const MOST_COMPARED = 8;

export interface Variant {
  name: string;
  picture: Picture;
}

export interface OtherVariant {
  name: string;
  load(): Picture;
}

/** A second variant is dashed. With more, each signal has a chart and each variant a colour. */
function signalPanels(variants: Variant[], charts: Charts, clock: Clock): Panel[] {
  const byVariant = variants.length > 2;
  const all = variants.flatMap(({ name, picture }, place) =>
    picture.signals.strands.map((strand) => {
      const signal = strand.rows[0].name;
      const label = variants.length > 1 ? `${signal} (${name})` : signal;
      return { signal, place, label, strand, end: picture.end, chart: charts.get(signal) ?? 0 };
    }),
  );
  const shown = all.filter(({ chart }) => chart > 0);
  shown.sort((a, b) => a.chart - b.chart || collator.compare(a.signal, b.signal));
  const groups = groupBy(shown, ({ chart, signal }) => (byVariant ? signal : chart));
  return [...groups.values()].map((group) => {
    const names = unique(group.map(({ signal }) => signal).filter((name) => !isReference(name)));
    const colourOf = (name: string) =>
      names.includes(name) ? seriesColour(names.indexOf(name)) : "edge";
    const traces = group.map(
      (one): Trace => ({
        ...one,
        colour: byVariant ? seriesColour(one.place) : colourOf(one.signal),
        dashed: !byVariant && one.place > 0,
      }),
    );
    const solid = traces.filter(({ dashed }) => !dashed);
    const entries = solid.map(
      ({ label, colour, strand }): LegendEntry => [
        byVariant ? label : strand.rows[0].name,
        colour,
        "stroke",
      ],
    );
    if (solid.length < traces.length) entries.push([variants[1]?.name, "text", "dashes"]);
    return signalPanel(traces, entries, clock);
  });
}

/** Processors, then networks. Each one's schedules in all variants follow one another. */
function schedulePanels(variants: Variant[], shown: Schedules, clock: Clock): Panel[] {
  const all = variants.flatMap(({ name, picture }) =>
    picture.schedule.strands.flatMap((strand) => {
      const { owner } = strand.rows[0];
      if (!shown.get(owner)) return [];
      const marks = picture.marks.strands.find(({ rows }) => rows[0].owner === owner);
      const title = variants.length > 1 ? `${owner} (${name})` : owner;
      const network = strand.rows.some(({ state }) => state === "sending");
      return { owner, network, panel: schedulePanel(title, strand, marks, clock) };
    }),
  );
  all.sort((a, b) => Number(a.network) - Number(b.network));
  return [...groupBy(all, ({ owner }) => owner).values()].flat().map(({ panel }) => panel);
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

/** Centres the next trouble, or else the first, close enough to see single jobs around it. */
function showNextTrouble(viewport: Viewport, troubles: number[], span: number): void {
  const zoomed = viewport.span <= span * 1.001;
  const after = zoomed ? viewport.timeAt(0.501) : -Infinity;
  const [next] = extent(troubles.filter((time) => time > after));
  const time = next < Infinity ? next : extent(troubles)[0];
  const shown = Math.min(span, viewport.span, 2 * time || span);
  viewport.show(time - shown / 2, shown);
}

/** A period that holds a few dozen intervals of the busiest schedule. */
function closeSpan({ schedule, end }: Picture): number {
  return Math.min(
    end,
    ...schedule.strands.map((one) => (60 * Math.min(one.end, end)) / one.rows.length),
  );
}

function comparison(others: OtherVariant[], chosen: (variants: Variant[]) => void): Child {
  if (!others.length) return null;
  const sets = [[], ...others.map((other) => [other])];
  const names = ["Nothing", ...others.map(({ name }) => name)];
  if (others.length > 1) {
    sets.push(others.slice(0, MOST_COMPARED - 1));
    names.push(others.length < MOST_COMPARED ? "All variants" : `The first ${MOST_COMPARED - 1}`);
  }
  const choose = (i: number) =>
    chosen((sets[i] ?? []).map(({ name, load }) => ({ name, picture: load() })));
  return html("span", { class: "controls" }, labelled("Compare with", choice(names, choose)));
}

export function timelineView(
  own: Variant,
  others: OtherVariant[],
  clock: Clock,
  shown: Arrangement,
): Child {
  const { signals, schedule, marks, end } = own.picture;
  if (!(signals.strands.length + schedule.strands.length) || !(end > 0)) return null;
  arrange(shown.charts, own.picture);
  chooseSchedules(shown.schedules, own.picture);

  let variants = [own];
  let panels: Panel[] = [];
  const axis = html("div", { class: "axis", "aria-hidden": "true" });
  const period = html("output");
  const cursor = html("div", { class: "cursor", hidden: true });
  const body = drawing(paint);
  const shortest = Math.max(SHORTEST, end * DEEPEST_ZOOM);
  const viewport = new Viewport([0, end], shortest, shown.range ?? [0, end], () => {
    shown.range = viewport.span < end ? viewport.range : undefined;
    paint();
  });
  const troubles = () => panels.flatMap((panel) => panel.troubles);
  const trouble = button("Next trouble", () =>
    showNextTrouble(viewport, troubles(), closeSpan(own.picture)),
  );

  function paint() {
    const { range, span } = viewport;
    const width = axis.clientWidth;
    if (!width) return;
    const ticks = ticksFor(clock, range, width);
    hideTooltip();
    cursor.hidden = true;
    for (const panel of panels) panel.paint({ range, width, ticks });
    setChildren(axis, viewport.tickLabels(ticks, width));
    period.value = range.map((time) => fineInstant(clock, time, span / 100)).join(" to ");
  }

  function hover({ canvas, describe }: Panel, event: PointerEvent) {
    const time = viewport.timeAt(event.offsetX / canvas.clientWidth);
    const lines = describe(time, event.offsetY, viewport.span / canvas.clientWidth);
    cursor.hidden = false;
    cursor.style.left = `calc(var(--gutter) + ${event.offsetX}px)`;
    if (lines.length) showTooltip(event.clientX, event.clientY, lines);
    else hideTooltip();
  }

  function build() {
    panels = [
      ...signalPanels(variants, shown.charts, clock),
      ...schedulePanels(variants, shown.schedules, clock),
    ];
    for (const panel of panels) steer(panel.canvas, viewport, (event) => hover(panel, event));
    setChildren(
      body,
      panels.map(({ element }) => element),
      cursor,
    );
    trouble.hidden = !troubles().length;
    paint();
  }

  body.onpointerleave = () => cursor.toggleAttribute("hidden", true);
  build();
  const compare = comparison(others, (chosen) => {
    variants = [own, ...chosen];
    build();
  });
  const toolbar = html(
    "div",
    { class: "toolbar" },
    period,
    compare,
    html("span", { class: "buttons" }, trouble),
    zoomButtons(viewport),
  );
  return [
    html(
      "div",
      { class: "timeline" },
      html("div", { class: "ruler" }, toolbar, viewport.slider, axis),
      body,
    ),
    arranger(shown, own.picture, build),
    coverageHint(
      own.picture,
      { signals, schedules: schedule, "releases and misses": marks },
      clock,
    ),
  ];
}

// Signals, and beneath them the schedules of processors and networks, on one time axis.
import type { Clock } from "../clock";
import { type Child, html } from "../dom";
import { collator } from "../names";
import { groupBy, unique } from "../numbers";
import type { Picture, Timings } from "../picture";
import { seriesColour } from "../widgets/drawing";
import { choice, type LegendEntry, labelled } from "../widgets/parts";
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
import { Timeline } from "./timeline-frame";

/** So many can be told apart by their colours. */
const MOST_COMPARED = 8;

export interface Variant {
  name: string;
  picture: Timings;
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
      return { signal, place, label, strand, picture, chart: charts.get(signal) ?? 0 };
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

export function panelsFor(variants: Variant[], shown: Arrangement, clock: Clock): Panel[] {
  return [
    ...signalPanels(variants, shown.charts, clock),
    ...schedulePanels(variants, shown.schedules, clock),
  ];
}

/** A period that holds a few dozen intervals of the busiest schedule. */
export function closeSpan({ schedule, end }: Timings): number {
  const spans = schedule.strands.map(
    ({ rows, ...one }) => (60 * (Math.min(one.end, end) - rows[0].time)) / rows.length,
  );
  return Math.min(end, ...spans);
}

/** The whole run, unless what is kept of a schedule would shrink to a few pixels. */
function openingSpan(picture: Timings): number {
  const kept = Math.min(...picture.schedule.strands.map(({ end }) => end));
  return kept > 0 && kept < picture.end / 100
    ? Math.min(kept, 5 * closeSpan(picture))
    : picture.end;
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
  own: { name: string; picture: Picture },
  others: OtherVariant[],
  clock: Clock,
  shown: Arrangement,
): Child {
  const { signals, schedule, marks, end } = own.picture;
  if (!(signals.strands.length + schedule.strands.length) || !(end > 0)) return null;
  arrange(shown.charts, own.picture);
  chooseSchedules(shown.schedules, own.picture);

  let variants: Variant[] = [own];
  const build = () => timeline.show(panelsFor(variants, shown, clock));
  const compare = comparison(others, (chosen) => {
    variants = [own, ...chosen];
    build();
  });
  const opening = openingSpan(own.picture);
  const timeline: Timeline = new Timeline(clock, [0, end], shown.range ?? [0, opening], compare, {
    closeSpan: () => closeSpan(own.picture),
    moved() {
      const { span, range } = timeline.viewport;
      shown.range = span < end || opening < end ? range : undefined;
    },
  });
  build();
  return [
    timeline.element,
    arranger(shown, own.picture, build),
    coverageHint(
      own.picture,
      { signals, schedules: schedule, "releases and misses": marks },
      clock,
    ),
  ];
}

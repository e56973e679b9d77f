// Which signals share a chart of the timeline, and which schedules it shows.
import { type Child, html, setChildren } from "../dom";
import { collator, matcher } from "../names";
import { extent, groupBy, type Range, sum, unique } from "../numbers";
import { rowAt, type SignalRow, type Strand, type Timings } from "../picture";
import { countText, numberText } from "../quantities";
import { checkbox, choice, hint, labelled, searchBox } from "../widgets/parts";

const FIRST_CHARTS = 6;
const CHARTS_ABOVE_SCHEDULES = 4;
const FIRST_SCHEDULES = 6;
const PROBES = 50;

/** Each is compared with every signal. */
const MOST_REFERENCES = 16;

const MOST_CHARTS = 12;
const MOST_IN_A_CHART = 8;
const MOST_LISTED = 48;

/** For each signal's name, its chart, from 1; or 0 if it is hidden. */
export type Charts = Map<string, number>;

/** For each processor or network, whether it is shown. */
export type Schedules = Map<string, boolean>;

/** What the reader has chosen. It carries over from one variant to the next. */
export interface Arrangement {
  range?: Range;
  charts: Charts;
  schedules: Schedules;
}

type Signal = Strand<SignalRow>;

const nameOf = ({ rows }: Signal) => rows[0].name;
const stemOf = (name: string) => name.slice(name.lastIndexOf(".") + 1).replace(/\d+/g, "");
const isSmooth = ({ rows }: Signal) => !rows[0].held;

export function isReference(name: string): boolean {
  return /^(r|ref|reference|set_?point)$/i.test(stemOf(name));
}

/** Signals such as `air.x` and `vacuum.x`, `cpu.u1` and `cpu.u2`, or `servo1` and `servo2`. */
function familyOf({ rows: [{ name, unit }] }: Signal): string {
  return `${unit} ${stemOf(name)}`;
}

/** The smooth signal that keeps closest to a reference, if that is nearer than 0; else any `y`. */
function followerOf(reference: Signal, signals: Signal[], end: number): Signal | undefined {
  const times = Array.from({ length: PROBES }, (_, i) => ((i + 0.5) / PROBES) * end);
  const at = (signal: Signal | undefined, time: number) =>
    (signal && rowAt(signal.rows, time)?.value) ?? 0;
  const wanted = times.map((time) => at(reference, time));
  const distance = (signal?: Signal) =>
    sum(times.map((time, i) => Math.abs(at(signal, time) - (wanted[i] ?? 0))));
  const smooth = signals.filter((signal) => isSmooth(signal) && !isReference(nameOf(signal)));
  const distances = smooth.map(distance);
  const nearest = smooth[distances.indexOf(extent(distances)[0])];
  const outputs = smooth.filter((signal) => stemOf(nameOf(signal)) === "y");
  return distance(nearest) < distance() ? nearest : outputs[0];
}

/** Gives a chart to each signal that has none yet: what moves smoothly first, with its reference. */
export function arrange(charts: Charts, { signals: { strands }, schedule, end }: Timings): void {
  const room = schedule.strands.length ? CHARTS_ABOVE_SCHEDULES : FIRST_CHARTS;
  const fresh = strands.filter((signal) => !charts.has(nameOf(signal)));
  const references = fresh
    .filter((signal) => isReference(nameOf(signal)))
    .slice(0, MOST_REFERENCES);
  const families = groupBy(fresh, (signal) =>
    familyOf((references.includes(signal) && followerOf(signal, fresh, end)) || signal),
  );
  const ranked = [...families.values()].sort(
    (a, b) => Number(b.some(isSmooth)) - Number(a.some(isSmooth)),
  );
  let next = Math.max(0, ...charts.values()) + 1;
  for (const family of ranked) {
    const chart = next <= room ? next++ : 0;
    const leads = (signal: Signal) => Number(references.includes(signal));
    family.sort((a, b) => leads(b) - leads(a) || collator.compare(nameOf(a), nameOf(b)));
    family.map(nameOf).forEach((name, i) => {
      charts.set(name, i < MOST_IN_A_CHART ? chart : 0);
    });
  }
}

/** Shows a few schedules: those on which something went wrong, then one of each family. */
export function chooseSchedules(schedules: Schedules, { schedule, marks }: Timings): void {
  const troubled = marks.strands.filter(({ rows }) => rows.some(({ mark }) => mark !== "release"));
  const active = schedule.strands.filter(({ rows }) => rows.some(({ state }) => state !== "idle"));
  const owners = active.map(({ rows }) => rows[0].owner);
  const firsts = [...groupBy(owners, stemOf).values()].flatMap((family) => family.slice(0, 1));
  const ranked = unique([...troubled.map(({ rows }) => rows[0].owner), ...firsts, ...owners]);
  if (!ranked.length) ranked.push(...schedule.strands.map(({ rows }) => rows[0].owner));
  ranked.forEach((owner, i) => {
    if (!schedules.has(owner)) schedules.set(owner, i < FIRST_SCHEDULES);
  });
}

export function arranger(
  { charts, schedules }: Arrangement,
  picture: Timings,
  changed: () => void,
): Child {
  const names = picture.signals.strands.map(({ rows }) => rows[0].name);
  const owners = picture.schedule.strands.map(({ rows }) => rows[0].owner);
  if (names.length + owners.length < 2) return null;
  const count = Math.min(Math.max(names.length, ...charts.values()), MOST_CHARTS);
  const options = ["Hidden", ...Array.from({ length: count }, (_, i) => `Chart ${i + 1}`)];
  const summary = html("summary");
  const summarise = () => {
    const part = (all: string[], shown: Charts | Schedules, noun: string) =>
      all.length > 0 &&
      `${all.filter((name) => shown.get(name)).length} of ${countText(all.length, noun)}`;
    const parts = [part(names, charts, "signal"), part(owners, schedules, "schedule")];
    summary.textContent = `Choose what is shown: ${parts.filter(Boolean).join(", ")}`;
  };
  const change =
    <Value>(choices: Map<string, Value>, name: string) =>
    (value: Value) => {
      choices.set(name, value);
      summarise();
      changed();
    };
  const chartChoice = (name: string) => {
    const select = choice(options, change(charts, name));
    select.selectedIndex = charts.get(name) ?? 0;
    return labelled(name, select);
  };
  const scheduleBox = (owner: string) =>
    checkbox(owner, schedules.get(owner) ?? false, change(schedules, owner));

  /** Of very many, those that are shown and the first others. */
  function list(all: string[], shown: Charts | Schedules, control: (name: string) => Child) {
    const found = all.filter(matcher(search.value)).sort(collator.compare);
    const listed = found.filter((name, i) => i < MOST_LISTED || shown.get(name));
    const more = found.length - listed.length;
    return [html("div", {}, listed.map(control)), more > 0 && hint(`and ${numberText(more)} more`)];
  }

  const lists = html("div");
  const fill = () =>
    setChildren(lists, list(names, charts, chartChoice), list(owners, schedules, scheduleBox));
  const search = searchBox("signals and schedules", fill);
  const many = Math.max(names.length, owners.length) > MOST_LISTED;
  summarise();
  fill();
  return html("details", { class: "arrange" }, summary, many && search, lists);
}

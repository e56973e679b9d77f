// Which signals share a chart of the timeline, and which schedules it shows.
import { type Child, html } from "../dom";
import { groupBy, type Range, unique } from "../numbers";
import type { Picture, SignalRow } from "../picture";
import { countText } from "../quantities";
import { checkbox, choice, labelled } from "../widgets/parts";

const FIRST_CHARTS = 6;
const CHARTS_ABOVE_SCHEDULES = 4;
const FIRST_SCHEDULES = 6;
const MOST_CHARTS = 12;
const MOST_IN_A_CHART = 8;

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

/** Signals such as `air.x` and `vacuum.x`, `cpu.u1` and `cpu.u2`, or `servo1` and `servo2`. */
function familyOf({ name, unit }: SignalRow): string {
  return `${unit} ${name.slice(name.lastIndexOf(".") + 1).replace(/\d+/g, "")}`;
}

/** Gives a chart to each signal that has none yet. */
export function arrange(charts: Charts, picture: Picture): void {
  const signals = picture.signals.strands.map(({ rows }) => rows[0]);
  const room = picture.schedule.strands.length ? CHARTS_ABOVE_SCHEDULES : FIRST_CHARTS;
  let next = Math.max(0, ...charts.values()) + 1;
  for (const family of groupBy(
    signals.filter(({ name }) => !charts.has(name)),
    familyOf,
  ).values()) {
    const chart = next <= room ? next++ : 0;
    family.forEach(({ name }, i) => {
      charts.set(name, i < MOST_IN_A_CHART ? chart : 0);
    });
  }
}

/** Shows the first few schedules, and any on which something went wrong. */
export function chooseSchedules(schedules: Schedules, { schedule, marks }: Picture): void {
  const troubled = marks.strands.filter(({ rows }) => rows.some(({ mark }) => mark !== "release"));
  const owners = schedule.strands.map(({ rows }) => rows[0].owner);
  const ranked = unique([...troubled.map(({ rows }) => rows[0].owner), ...owners]);
  ranked.forEach((owner, i) => {
    if (!schedules.has(owner)) schedules.set(owner, i < FIRST_SCHEDULES);
  });
}

export function arranger(
  { charts, schedules }: Arrangement,
  picture: Picture,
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
  const selects = names.map((name) => {
    const select = choice(options, change(charts, name));
    select.selectedIndex = charts.get(name) ?? 0;
    return labelled(name, select);
  });
  const boxes = owners.map((owner) =>
    checkbox(owner, schedules.get(owner) ?? false, change(schedules, owner)),
  );
  summarise();
  return html(
    "details",
    { class: "arrange" },
    summary,
    html("div", {}, selects),
    html("div", {}, boxes),
  );
}

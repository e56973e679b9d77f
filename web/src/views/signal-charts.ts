// Which signals share a chart.
import { type Child, html } from "../dom";
import { groupBy } from "../numbers";
import type { SignalRow } from "../picture";
import { choice, labelled } from "../widgets/parts";

const FIRST_CHARTS = 4;
const MOST_CHARTS = 12;
const MOST_IN_A_CHART = 8;

/** For each signal's name, its chart, from 1; or 0 if it is hidden. */
export type Charts = Map<string, number>;

/** Signals such as `servo1.y` and `servo2.y`, or `cpu.u1` and `cpu.u2`, are compared. */
function familyOf({ name, unit }: SignalRow): string {
  return `${unit} ${name.replace(/\d+/g, "")}`;
}

/** Gives a chart to each signal that has none yet. `signals` has a row of each. */
export function arrange(charts: Charts, signals: SignalRow[]): void {
  let next = Math.max(0, ...charts.values()) + 1;
  for (const family of groupBy(
    signals.filter(({ name }) => !charts.has(name)),
    familyOf,
  ).values()) {
    const chart = next <= FIRST_CHARTS ? next++ : 0;
    family.forEach(({ name }, i) => {
      charts.set(name, i < MOST_IN_A_CHART ? chart : 0);
    });
  }
}

export function arranger(charts: Charts, names: string[], changed: () => void): Child {
  if (names.length < 2) return null;
  const count = Math.min(names.length, MOST_CHARTS);
  const options = ["Hidden", ...Array.from({ length: count }, (_, i) => `Chart ${i + 1}`)];
  const summary = html("summary");
  const summarise = () => {
    const shown = names.filter((name) => charts.get(name)).length;
    summary.textContent = `Choose signals (${shown} of ${names.length} shown)`;
  };
  const controls = names.map((name) => {
    const select = choice(options, (chart) => {
      charts.set(name, chart);
      summarise();
      changed();
    });
    select.selectedIndex = charts.get(name) ?? 0;
    return labelled(name, select);
  });
  summarise();
  return html("details", { class: "arrange" }, summary, html("div", {}, controls));
}

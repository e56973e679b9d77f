// Estimates with their intervals on one axis, a row for each.
import type { Estimate } from "../data";
import { type Child, html, percent } from "../dom";
import { clamp, linearScale, paddedRange, type Range } from "../numbers";
import { type Display, valueTicks } from "../quantities";

const FARTHEST = 25;

export interface IntervalRow {
  name: string;
  value: Estimate | null | undefined;
  text: Child;
  tone: string;
}

export interface Marks {
  /** A value that is always on the axis, with a line through it. */
  line?: number;
  /** The values that meet a requirement. An end may be infinite. */
  zone?: Range;
}

/** The ends of an estimate's interval; none if it has no mean. */
export function endsOf(value: Estimate | null | undefined): number[] {
  if (!value || value.mean === null) return [];
  return [value.mean - (value.half_width ?? 0), value.mean + (value.half_width ?? 0)];
}

/** Without those so far from the reference, as an overloaded queue is, that the rest would blur. */
function withoutOutliers(rows: IntervalRow[], reference: number): IntervalRow[] {
  const distance = ({ value }: IntervalRow) => Math.abs((value?.mean ?? reference) - reference);
  const distances = rows.map(distance).sort((a, b) => a - b);
  const usual = distances[Math.floor((distances.length - 1) * 0.7)] || Infinity;
  return rows.filter((row) => distance(row) <= FARTHEST * usual);
}

export function intervalChart(rows: IntervalRow[], display: Display, marks: Marks): HTMLElement {
  const lines = [marks.line ?? Infinity, ...(marks.zone ?? [])].filter(Number.isFinite);
  const fitted = withoutOutliers(rows, lines[0] ?? 0);
  const values = [...fitted.flatMap((row) => endsOf(row.value)), ...lines];
  const range = paddedRange(values.length ? values : [0], 0.08);
  const scale = linearScale(range, [0, 1]);
  const at = (value: number) => `left: ${percent(clamp(scale(value), 0, 1))};`;
  const between = ([low = 0, high = 0]: number[]) =>
    `${at(low)} right: ${percent(1 - clamp(scale(high), 0, 1))}`;

  const markOf = (mean: number) =>
    mean > range[1] ? "beyond" : mean < range[0] ? "beyond below" : "dot";
  const track = ({ value, tone }: IntervalRow) =>
    html(
      "div",
      { class: `track ${tone}` },
      marks.zone && html("i", { class: "zone", style: between(marks.zone) }),
      lines.map((line) => html("i", { class: "line", style: at(line) })),
      typeof value?.mean === "number" && [
        html("i", { class: "whisker", style: between(endsOf(value)) }),
        html("i", { class: markOf(value.mean), style: at(value.mean) }),
      ],
    );
  const ticks = valueTicks(range, display, 256).map(({ value, text }) =>
    html("span", { style: at(value) }, text),
  );
  return html(
    "div",
    { class: "intervals" },
    rows.map((row) =>
      html(
        "div",
        { class: "row" },
        html("div", { class: "name" }, row.name),
        track(row),
        html("div", { class: "numeric" }, row.text),
      ),
    ),
    html("div", { class: "axis", "aria-hidden": "true" }, ticks),
  );
}

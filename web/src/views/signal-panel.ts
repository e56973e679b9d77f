// A chart of signals. However many points fall on a column of pixels, it shows their extremes.
import { type Clock, fineInstant } from "../clock";
import { html, setChildren } from "../dom";
import { extent, linearScale, paddedRange, type Range } from "../numbers";
import { countUntil, type SignalRow, type Strand, stretchAt } from "../picture";
import { displayFor, NONE, quantityText, valueTicks } from "../quantities";
import { colour } from "../widgets/drawing";
import { type LegendEntry, legend } from "../widgets/parts";
import { beginPanel, type Frame, type Panel, panelElements } from "./panel";

/** Differences smaller than this share of the values are rounding errors. */
const NOISE = 1e-11;

/** A scale any smaller has no round steps left in a double. */
const TINIEST = 1e-290;

export interface Trace {
  label: string;
  colour: string;
  dashed: boolean;
  strand: Strand<SignalRow>;
  picture: { end: number };
}

type Corner = [time: number, value: number];

/** A held value lasts to the end of what was kept, and a smooth one to its last point. */
function lastTime({ strand: { rows, end }, picture }: Trace): number {
  const last = rows.at(-1) ?? rows[0];
  return last.held ? Math.min(end, picture.end) : last.time;
}

function valueAt(trace: Trace, time: number): number {
  const stretch = stretchAt(trace.strand.rows, time);
  if (!stretch || time > lastTime(trace)) return NaN;
  const { from, to, share } = stretch;
  return to.held || !share ? from.value : from.value + share * (to.value - from.value);
}

/** The line as far as it lies in the range, with both corners of each step. */
function cornersIn(trace: Trace, range: Range): Corner[] {
  const { rows } = trace.strand;
  const from = Math.max(range[0], rows[0].time);
  const to = Math.min(range[1], lastTime(trace));
  if (from > to) return [];
  let value = valueAt(trace, from);
  const corners: Corner[] = [[from, value]];
  for (const row of rows.slice(countUntil(rows, from), countUntil(rows, to))) {
    if (row.held) corners.push([row.time, value]);
    value = row.value;
    corners.push([row.time, value]);
  }
  corners.push([to, valueAt(trace, to)]);
  return corners;
}

function outline(corners: Corner[], x: (time: number) => number, y: (value: number) => number) {
  const path = new Path2D();
  const columnOf = (i: number) => Math.floor(x(corners[i]?.[0] ?? NaN) * devicePixelRatio);
  let gap = true;
  for (let first = 0, end = 1; first < corners.length; first = end++) {
    while (columnOf(end) === columnOf(first)) end++;
    let column = corners.slice(first, end);
    if (column.length > 4) {
      const extremes = extent(column.map(([, value]) => value));
      const kept = [
        0,
        column.length - 1,
        ...extremes.map((e) => column.findIndex(([, v]) => v === e)),
      ];
      column = column.filter((_, i) => kept.includes(i));
    }
    for (const [time, value] of column) {
      const finite = Number.isFinite(value);
      if (finite && gap) path.moveTo(x(time), y(value));
      if (finite) path.lineTo(x(time), y(value));
      gap = !finite;
    }
  }
  return path;
}

function valueRange(lines: Corner[][]): Range {
  const [low, high] = extent(lines.flatMap((line) => extent(line.map(([, value]) => value))));
  if (low > high || Math.max(-low, high) < TINIEST) return [-1, 1];
  return paddedRange(high - low > NOISE * Math.abs(high) ? [low, high] : [high], 0.07);
}

export function signalPanel(traces: Trace[], entries: LegendEntry[], clock: Clock): Panel {
  const units = traces.map(({ strand }) => strand.rows[0].unit);
  const unit = units.every((one) => one === units[0]) ? (units[0] ?? "") : "";
  const unitLabel = html("span", { class: "unit" });
  const gutter = html("div", { class: "scale", "aria-hidden": "true" });
  const key = legend(entries);
  const names = traces.map(({ label }) => label).join(", ");
  const { element, canvas } = panelElements(`${names} over time`, [unitLabel, key], gutter);

  function paint(frame: Frame) {
    const lines = traces.map((trace) => cornersIn(trace, frame.range));
    const range = valueRange(lines);
    const display = displayFor(unit, range);
    const ticks = valueTicks(range, display, frame.height * 2.6);
    const x = linearScale(frame.range, [0, frame.width]);
    const y = linearScale(range, [frame.height, 0]);
    const context = beginPanel(canvas, frame, frame.height, [
      Math.max(...traces.map(({ strand }) => strand.begin ?? -Infinity)),
      Math.max(...traces.map(({ strand }) => strand.end)),
    ]);
    for (const { value } of ticks) {
      context.fillStyle = colour(value ? "line" : "starved");
      context.fillRect(0, Math.floor(y(value)), frame.width, 1);
    }
    traces.forEach((trace, i) => {
      context.strokeStyle = colour(trace.colour);
      context.lineWidth = (lines[i]?.length ?? 0) > 4 * frame.width ? 1 : 1.5;
      context.setLineDash(trace.dashed ? [5, 3] : []);
      context.stroke(outline(lines[i] ?? [], x, y));
    });
    unitLabel.textContent = display.suffix.trim();
    setChildren(
      gutter,
      ticks.map(({ value, text }) => html("span", { style: `top: ${y(value)}px` }, text)),
    );
  }

  function describe(time: number, _: number, pixel: number) {
    const lines = traces.map((trace, i) => {
      const value = valueAt(trace, time);
      return `${trace.label}: ${Number.isFinite(value) ? quantityText(value, units[i] ?? "", 5) : NONE}`;
    });
    return [fineInstant(clock, time, pixel), ...lines];
  }

  return { element, canvas, paint, describe, troubles: () => [] };
}

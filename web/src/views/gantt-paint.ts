// Paints the visible part of a Gantt chart. The number of shapes is bounded by the pixels, not by
// the intervals: where intervals are too short to see, a column shows the share of each colour.
import type { Lane } from "../data";
import { firstWhere, linearScale, type Range } from "../numbers";

export type Interval = Lane["intervals"][number];

export const LANE_HEIGHT = 26;
const BAR_HEIGHT = 20;
const COLUMN = 3;
const TINT = 0.22;
const LEAST_LABELLED = 36;

export interface Look {
  fills: string[];
  /** A position in `fills`. */
  fillOf(interval: Interval): number;
  /** A text that fits the width, or "". */
  labelOf(interval: Interval, width: number): string;
  /** For a label on each of `fills`. */
  inks: string[];
  /** For each of `fills`, the share of a lane's height that its bars take, if not all. */
  heights?: number[];
  /** Every lane shows shares, over a tint wherever it has an interval, however short. */
  shares?: boolean;
}

/** The position of the first interval that ends after `time`. */
export function firstAfter(intervals: Interval[], time: number): number {
  return firstWhere(intervals, (interval) => interval[1] > time);
}

export function visibleIn(intervals: Interval[], [from, to]: Range): Interval[] {
  const last = firstAfter(intervals, to);
  const straddles = (intervals[last]?.[0] ?? to) < to;
  return intervals.slice(firstAfter(intervals, from), last + Number(straddles));
}

export function isDense(visible: Interval[], width: number): boolean {
  return visible.length > width / 2;
}

type Context = CanvasRenderingContext2D;

function paintBars(
  context: Context,
  intervals: Interval[],
  x: (time: number) => number,
  width: number,
  look: Look,
) {
  for (const interval of intervals) {
    const left = Math.max(0, x(interval[0]));
    const length = Math.min(width, x(interval[1])) - left;
    context.fillStyle = look.fills[look.fillOf(interval)] ?? "";
    const height = BAR_HEIGHT * (look.heights?.[look.fillOf(interval)] ?? 1);
    const drawn = length > 5 ? length - 1 : Math.max(length, 1);
    context.fillRect(length < 1 ? Math.floor(left) : left, BAR_HEIGHT - height, drawn, height);
    if (length < LEAST_LABELLED) continue;
    context.fillStyle = look.inks[look.fillOf(interval)] ?? "";
    context.fillText(look.labelOf(interval, length - 8), left + 4, BAR_HEIGHT / 2 + 4);
  }
}

function paintColumns(
  context: Context,
  intervals: Interval[],
  x: (time: number) => number,
  width: number,
  look: Look,
) {
  const columns = Math.ceil(width / COLUMN);
  const shares = new Float32Array(columns * look.fills.length);
  for (const interval of intervals) {
    const left = Math.max(0, x(interval[0]) / COLUMN);
    const right = Math.min(columns, x(interval[1]) / COLUMN);
    const row = look.fillOf(interval) * columns;
    for (let column = Math.floor(left); column < right; column++) {
      const covered = Math.min(right, column + 1) - Math.max(left, column);
      shares[row + column] = (shares[row + column] ?? 0) + covered;
    }
  }
  const filled = new Float32Array(columns);
  look.fills.forEach((fill, index) => {
    context.fillStyle = fill;
    for (let column = 0; column < columns; column++) {
      const height = (shares[index * columns + column] ?? 0) * BAR_HEIGHT;
      if (!height) continue;
      if (look.shares && !filled[column]) {
        context.globalAlpha = TINT;
        context.fillRect(column * COLUMN, 0, COLUMN, BAR_HEIGHT);
        context.globalAlpha = 1;
      }
      const top = (filled[column] ?? 0) + height;
      filled[column] = top;
      context.fillRect(column * COLUMN, BAR_HEIGHT - top, COLUMN, height);
    }
  });
}

export function paintLanes(
  context: Context,
  lanes: Pick<Lane, "intervals">[],
  view: Range,
  width: number,
  look: Look,
) {
  const x = linearScale(view, [0, width]);
  lanes.forEach((lane, row) => {
    const intervals = visibleIn(lane.intervals, view);
    const paint = look.shares || isDense(intervals, width) ? paintColumns : paintBars;
    context.save();
    context.translate(0, row * LANE_HEIGHT + (LANE_HEIGHT - BAR_HEIGHT) / 2);
    paint(context, intervals, x, width, look);
    context.restore();
  });
}

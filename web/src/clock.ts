// Times of a run: dates if the scenario has a `start`, and otherwise the time since it began.
import { multiplesIn, type Range, roundStep } from "./numbers";
import { displayFor, NONE, numberText, quantityText, type Tick, valueText } from "./quantities";

export interface Clock {
  /** "Mon 1 Mar 2027, 06:00" or "3 d 4 h 30 min". */
  instant(time: number | null): string;
  /** The same, but midnight belongs to the day that it ends, as in a due date. */
  deadline(time: number | null): string;
  period(from: number, to: number): string;
  ticks(range: Range, pixels: number): Tick[];
}

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;
const WEEK = 7 * DAY;
const MONTH = 30.4 * DAY;
const FIRST_MONDAY = 4 * DAY;
const TICK_PIXELS = 76;

const clockSteps = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count, count * MINUTE]),
  ...[1, 2, 3, 6, 12, 24, 48].map((count) => count * HOUR),
].sort((a, b) => a - b);

function leastStep([low, high]: Range, pixels: number): number {
  return (high - low) / Math.max(2, pixels / TICK_PIXELS);
}

/** A scenario's dates have no time zone, so they are handled as UTC, which has no summer time. */
function dateParts(seconds: number) {
  const date = new Date(Math.round(seconds) * 1000).toUTCString().replace(",", "");
  const [weekday = "", day = "", month = "", year = "", time = ""] = date.split(" ");
  return { weekday, day: `${Number(day)} ${month}`, month, year, time };
}

function timeOfDay(seconds: number, withSeconds: boolean): string {
  return dateParts(seconds).time.slice(0, withSeconds ? 8 : 5);
}

/** "3 d 4 h 30 min", without the parts that are zero. */
function elapsedText(time: number): string {
  const seconds = Math.round(time);
  const counts = [
    Math.floor(seconds / DAY),
    Math.floor(seconds / HOUR) % 24,
    Math.floor(seconds / MINUTE) % 60,
    seconds % 60,
  ];
  const parts = ["d", "h", "min", "s"].map(
    (unit, i) => counts[i] && `${numberText(counts[i])} ${unit}`,
  );
  return parts.filter(Boolean).join(" ") || "0";
}

function secondTicks(range: Range, least: number): Tick[] {
  const display = displayFor("s", [Math.min(range[1], 1)]);
  return multiplesIn(range, roundStep(least)).map((value) => ({
    value,
    text: valueText(value, display, 12),
  }));
}

function elapsedTicks(range: Range, pixels: number): Tick[] {
  const least = leastStep(range, pixels);
  if (least < 1) return secondTicks(range, least);
  // Where the texts have more parts, the ticks are further apart.
  const room = least * (range[1] > DAY && least < HOUR ? 1.8 : 1);
  const step = clockSteps.find((candidate) => candidate >= room) ?? DAY * roundStep(room / DAY);
  return multiplesIn(range, step).map((value) => ({ value, text: elapsedText(value) }));
}

function elapsedInstant(time: number | null): string {
  if (time === null || time < 2 * MINUTE) return quantityText(time, "s");
  return elapsedText(time < HOUR ? time : time - (Math.round(time) % MINUTE));
}

const elapsedClock: Clock = {
  instant: elapsedInstant,
  deadline: elapsedInstant,
  period: (from, to) =>
    from ? `${quantityText(from, "s")} to ${quantityText(to, "s")}` : quantityText(to, "s"),
  ticks: elapsedTicks,
};

function monthTicks([low, high]: Range, least: number): Tick[] {
  const months = [1, 2, 3, 6].find((n) => n * MONTH >= least) ?? 12 * Math.ceil(least / MONTH / 12);
  const indexOf = (seconds: number) => {
    const date = new Date(seconds * 1000);
    return date.getUTCFullYear() * 12 + date.getUTCMonth();
  };
  return multiplesIn([indexOf(low - 1) + 1, indexOf(high)], months).map((index) => {
    const value = Date.UTC(Math.floor(index / 12), index % 12) / 1000;
    const { month, year } = dateParts(value);
    return { value, text: `${month} ${year}` };
  });
}

/** In seconds since 1970. */
function dateTicks([low, high]: Range, least: number): Tick[] {
  const step = [...clockSteps, WEEK, 2 * WEEK].find((s) => s >= least);
  if (!step) return monthTicks([low, high], least);
  return multiplesIn([low - FIRST_MONDAY, high - FIRST_MONDAY], step).map((sinceMonday) => {
    const value = sinceMonday + FIRST_MONDAY;
    const { weekday, day } = dateParts(value);
    if (value % DAY) return { value, text: timeOfDay(value, step < MINUTE) };
    return { value, text: step < WEEK ? `${weekday} ${day}` : day };
  });
}

function calendarClock(origin: number): Clock {
  const date = (time: number) => {
    const { day, year } = dateParts(origin + time);
    return `${day} ${year}`;
  };
  return {
    instant(time) {
      if (time === null) return NONE;
      const { weekday } = dateParts(origin + time);
      return `${weekday} ${date(time)}, ${timeOfDay(origin + time, false)}`;
    },
    deadline(time) {
      if (time === null || (origin + time) % DAY) return this.instant(time);
      return this.instant(time - DAY).replace("00:00", "24:00");
    },
    period(from, to) {
      const text = to - from < 3 * DAY ? this.instant : date;
      return `${text(from)} to ${text(to)}`;
    },
    ticks(range, pixels) {
      const least = leastStep(range, pixels);
      if (least < 1) return elapsedTicks(range, pixels);
      const ticks = dateTicks([origin + range[0], origin + range[1]], least);
      return ticks.map(({ value, text }) => ({ value: value - origin, text }));
    },
  };
}

export function clockFor(start: string | null): Clock {
  return start ? calendarClock(Date.parse(`${start}Z`) / 1000) : elapsedClock;
}

/** With the digits that tell apart times as close as `resolution`. */
export function fineInstant(clock: Clock, time: number, resolution: number): string {
  if (resolution >= MINUTE / 2) return clock.instant(time);
  const step = 10 ** Math.floor(Math.log10(resolution));
  return valueText(Math.round(time / step) * step, displayFor("s", [Math.min(time, 1)]), 13);
}

/** In plain seconds early in a run, as a control engineer counts. */
export function fineTicks(clock: Clock, range: Range, pixels: number): Tick[] {
  return range[1] <= HOUR / 2
    ? secondTicks(range, leastStep(range, pixels))
    : clock.ticks(range, pixels);
}

// Times and speeds as the bar shows them, and as people type them.
import { fineInstant } from "../clock";
import { numberText, quantityText } from "../quantities";
import type { Session } from "./session";

const DAY = 86400;

export const SPEEDS = [0.001, 0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 900, 3600, 21600, DAY];

export function spanText(seconds: number): string {
  return { 60: "1 min", 3600: "1 h", [DAY]: "1 d" }[seconds] ?? quantityText(seconds, "s");
}

export function speedText(speed: number): string {
  if (!speed) return "Full speed";
  return speed < 60 ? `${numberText(speed)}×` : `${spanText(speed)} a second`;
}

/** The time from the start to the run's end, as far as it is known. */
export function lengthOf({ stored, run, committed }: Session): number {
  return (!stored && run.get()?.until) || committed;
}

/** With as many digits as suit the run's length, so that it does not jitter as it counts. */
export function clockText(session: Session, time: number): string {
  const length = lengthOf(session);
  if (session.run.get()?.start || time >= 2 * DAY) return session.clock.instant(time);
  if (length > 0 && length <= 600) return `${time.toFixed(length <= 1 ? 6 : 3)} s`;
  const hours = Math.floor(time / 3600);
  return `${hours}:${new Date(time * 1000).toISOString().slice(14, 19)}`;
}

/** Exactly, for a list. */
export function instantText(session: Session, time: number): string {
  return time < 600 && !session.run.get()?.start
    ? fineInstant(session.clock, time, 1e-6)
    : clockText(session, time);
}

/** A date, or the next such time of day, as seconds. The server reads any other text. */
export function typedTime({ run, committed }: Session, typed: string): number | string {
  const text = typed.trim();
  const origin = Date.parse(`${run.get()?.start}Z`) / 1000;
  if (Number.isNaN(origin)) return text;
  const [, date, hours = "0", minutes = "0"] =
    text.match(/^(\d{4}-\d\d-\d\d)?[ T]?(?:(\d\d?):(\d\d))?$/) ?? [];
  const timeOfDay = 3600 * Number(hours) + 60 * Number(minutes);
  const day = Date.parse(`${date}T00:00Z`) / 1000;
  if (!Number.isNaN(day)) return day + timeOfDay - origin;
  if (!/^\d\d?:\d\d$/.test(text)) return text;
  const days = Math.floor((origin + committed - timeOfDay) / DAY) + 1;
  return days * DAY + timeOfDay - origin;
}

export function timeExample({ run }: Session): string {
  return run.get()?.start ? "14:30, date, 3 d" : "such as 90 s";
}

// Values in SI units, as people read them. Nothing here depends on the browser's locale.
import type { Estimate, Unit } from "./data";
import { clamp, multiplesIn, type Range, roundStep } from "./numbers";

export const NONE = "–";
const ROUNDING_NOISE = 1e-9;

/** A unit to show values in. `suffix` follows the number, and brings its own space. */
export interface Display {
  suffix: string;
  scale: number;
}

/** As in the terminal: a unit serves from `from` of it upwards, and the last takes the rest. */
const ladders = new Map<Unit, [name: string, scale: number, from: number][]>([
  [
    "s",
    [
      ["d", 86400, 3],
      ["h", 3600, 2],
      ["min", 60, 2],
      ["s", 1, 1],
      ["ms", 1e-3, 1],
      ["µs", 1e-6, 1],
      ["ns", 1e-9, 0],
    ],
  ],
  [
    "1/s",
    [
      ["/s", 1, 1],
      ["/h", 1 / 3600, 1],
      ["/d", 1 / 86400, 0],
    ],
  ],
  [
    "m",
    [
      ["km", 1e3, 1],
      ["m", 1, 0.1],
      ["mm", 1e-3, 0],
    ],
  ],
  [
    "rad",
    [
      ["rad", 1, 0.1],
      ["mrad", 1e-3, 1e-3],
    ],
  ],
  [
    "bit/s",
    [
      ["Gbit/s", 1e9, 1],
      ["Mbit/s", 1e6, 1],
      ["kbit/s", 1e3, 1],
    ],
  ],
]);

/** The unit that suits the largest of the values, so that they can be compared. */
export function displayFor(unit: Unit, values: readonly (number | null | undefined)[]): Display {
  if (unit === "share") return { suffix: "%", scale: 0.01 };
  if (unit === "deg") return { suffix: "°", scale: 1 };
  const size = values.reduce<number>((most, value) => Math.max(most, Math.abs(value ?? 0)), 0);
  const rung = size && ladders.get(unit)?.find(([, scale, from]) => size >= from * scale);
  if (rung) return { suffix: ` ${rung[0]}`, scale: rung[1] };
  return { suffix: unit && ` ${unit.replace(/^1\//, "/")}`, scale: 1 };
}

/** Shares differ by percentage points. */
export function differenceDisplay(display: Display): Display {
  return display.suffix === "%" ? { ...display, suffix: " points" } : display;
}

function inPercent({ suffix }: Display): boolean {
  return suffix === "%" || suffix === " points";
}

function decimalsFor(value: number, digits: number): number {
  return value ? Math.max(0, digits - 1 - Math.floor(Math.log10(Math.abs(value)))) : 0;
}

/** "1.5e−7". */
function exponentText(value: number): string {
  return value
    .toExponential(3)
    .replace(/\.?0*e\+?/, "e")
    .replaceAll("-", "−");
}

function fixed(value: number, decimals: number): string {
  const size = Math.abs(value);
  const extreme = (size >= 1e10 && !decimals) || size >= 1e15 || (size > 0 && size < 1e-6);
  const [whole = "", fraction] = size.toFixed(Math.min(decimals, 20)).split(".");
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction ? `.${fraction}` : "");
  const text = extreme ? exponentText(size) : grouped;
  return value < 0 && /[1-9]/.test(text) ? `−${text}` : text;
}

/** With at most `digits` significant ones after the point, and no zeros at the end. */
export function numberText(value: number, digits = 4): string {
  return fixed(value, decimalsFor(value, digits)).replace(/\.0+$|(\.\d*[1-9])0+$/, "$1");
}

export function valueText(value: number | null, display: Display, digits = 4): string {
  return value === null ? NONE : numberText(value / display.scale, digits) + display.suffix;
}

export function quantityText(value: number | null, unit: Unit, digits = 4): string {
  return valueText(value, displayFor(unit, [value]), digits);
}

export function shareText(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}

export function countText(count: number, noun: string): string {
  return `${numberText(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The mean, to the digits that its interval supports, and "± …" or "". */
export function estimateTexts({ mean, half_width }: Estimate, display: Display): [string, string] {
  if (mean === null || !half_width || half_width < ROUNDING_NOISE * Math.abs(mean))
    return [valueText(mean, display), ""];
  const value = mean / display.scale;
  const margin = half_width / display.scale;
  const tenths = inPercent(display) && margin >= 0.05;
  const supported = tenths ? 1 : decimalsFor(margin / 3, 1);
  const decimals = Math.min(supported, decimalsFor(Math.max(Math.abs(value), margin), 5));
  const shownMargin = Math.max(margin, 10 ** -decimals);
  return [fixed(value, decimals) + display.suffix, `± ${fixed(shownMargin, decimals)}`];
}

export interface Tick {
  value: number;
  text: string;
}

/** Round values, as many as a horizontal axis of that length has room for. */
export function valueTicks([low, high]: Range, display: Display, pixels: number): Tick[] {
  const range: Range = [low / display.scale, high / display.scale];
  const step = roundStep((range[1] - range[0]) / clamp(pixels / 64, 2.5, 10));
  return multiplesIn(range, step).map((value) => ({
    value: value * display.scale,
    text: tickText(value, step),
  }));
}

function tickText(value: number, step: number): string {
  if (!value) return "0";
  if (step >= 1e9 || (step < 1e-4 && Math.abs(value) < 100 * step)) return exponentText(value);
  if (step >= 1e4 && Math.abs(value) >= 1e6) return `${numberText(value / 1e6, 12)}M`;
  if (step >= 1e4) return `${numberText(value / 1e3, 12)}k`;
  return fixed(value, decimalsFor(step, 1));
}

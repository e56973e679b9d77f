// Small pieces that many views share.
import type { Compared, Estimate, Unit, Verdict } from "../data";
import { type Child, html, percent, svg } from "../dom";
import {
  countText,
  type Display,
  differenceDisplay,
  displayFor,
  estimateTexts,
  NONE,
} from "../quantities";

export type Tone = Verdict | "note";

/** Each tone has a shape of its own, so that none is told by its colour alone. */
const marks: Record<Tone, string> = {
  holds: "M6.5 12.5l3.7 3.7 7.3-8",
  fails: "M8 8l8 8M16 8l-8 8",
  undecided: "M12 6.5v7M12 17.4v.1",
  note: "M12 17.5v-7M12 6.6v.1",
};

export function icon(tone: Tone): SVGElement {
  return svg(
    "svg",
    { class: `icon ${tone}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("circle", { cx: 12, cy: 12, r: 12 }),
    svg("path", { d: marks[tone] }),
  );
}

export const verdictWords: Record<Verdict, string> = {
  holds: "Met",
  fails: "Not met",
  undecided: "Undecided",
};

export function badge(tone: Tone, text: string): HTMLElement {
  return html("span", { class: `badge ${tone}` }, icon(tone), text);
}

export function verdictBadge(verdict: Verdict): HTMLElement {
  return badge(verdict, verdictWords[verdict]);
}

function estimateElement([mean, margin]: [string, string]): HTMLElement {
  return html("span", { class: "estimate" }, mean, margin && html("small", {}, ` ${margin}`));
}

export function estimate(value: Estimate | null | undefined, unit: Unit | Display): Child {
  if (!value) return NONE;
  const display = typeof unit === "string" ? displayFor(unit, [value.mean]) : unit;
  return estimateElement(estimateTexts(value, display));
}

/** From the base case; unless it is told otherwise, in the unit that suits the value itself. */
export function difference(compared: Compared | null | undefined, unit: Unit | Display): Child {
  const value = compared?.difference;
  if (!compared || !value || value.mean === null) return NONE;
  const display = typeof unit === "string" ? displayFor(unit, [compared.mean || value.mean]) : unit;
  const [mean, margin] = estimateTexts(value, differenceDisplay(display));
  return estimateElement([value.mean > 0 ? `+${mean}` : mean, margin]);
}

/** A number with a bar beside it, for a table's cell. */
export function meter(share: number, text: Child, tone = "plain"): HTMLElement {
  const bar = html("span", { style: `width: ${percent(share)}` });
  return html("span", { class: `meter ${tone}` }, text, html("span", { class: "track" }, bar));
}

/** `colour` names a variable of the style sheet, and `shape` a class of the swatch. */
export type LegendEntry = [text: Child, colour: string, shape?: string];

export function legend(entries: LegendEntry[]): HTMLElement {
  const item = ([text, colour, shape]: LegendEntry) =>
    html("li", {}, html("i", { class: shape, style: `--swatch: var(--${colour})` }), text);
  return html("ul", { class: "legend" }, entries.map(item));
}

export function capitalised(text: string): string {
  return text.replace(/^./, (letter) => letter.toUpperCase());
}

/** "switch off" for "switch_off". */
export function wordsOf(name: string): string {
  return name.replaceAll("_", " ");
}

export function hint(...children: Child[]): HTMLElement {
  return html("p", { class: "hint" }, children);
}

export function omittedHint(count: number, noun: string): Child {
  return count > 0 && hint(`The report leaves out ${countText(count, `more ${noun}`)}.`);
}

export function figure(title: Child, ...children: Child[]): HTMLElement {
  return html("figure", {}, html("figcaption", {}, title), children);
}

export function button(text: string, action: () => void, label?: string): HTMLButtonElement {
  const element = html("button", { type: "button", "aria-label": label }, text);
  element.onclick = action;
  return element;
}

export function choice(options: string[], chosen: (index: number) => void): HTMLSelectElement {
  const select = html(
    "select",
    {},
    options.map((text) => html("option", {}, text)),
  );
  select.onchange = () => chosen(select.selectedIndex);
  return select;
}

export function searchBox(subject: string, changed: () => void): HTMLInputElement {
  const attributes = { type: "search", placeholder: "Search", "aria-label": `Search ${subject}` };
  return Object.assign(html("input", attributes), { oninput: changed });
}

export function checkbox(text: string, checked: boolean, changed: (on: boolean) => void) {
  const box = html("input", { type: "checkbox", checked });
  box.onchange = () => changed(box.checked);
  return html("label", { class: "checkbox" }, box, text);
}

export function labelled(text: string, control: HTMLElement): HTMLElement {
  return html("label", { class: "labelled" }, html("span", {}, text), control);
}

/** One entry of a list with the class "tiles". */
export function tile(title: string, value: Child, detail?: Child): HTMLElement {
  return html(
    "div",
    {},
    html("dt", {}, title),
    html("dd", {}, value),
    detail && html("dd", { class: "detail" }, detail),
  );
}

/** The first few charts, and a button for the rest. */
export function gallery(charts: HTMLElement[], first: number, kind: "wide" | "small"): Child {
  const grid = html("div", { class: `gallery ${kind}`, tabindex: -1 }, charts.slice(0, first));
  const footer = html("p", { class: "table-footer" });
  const showAll = () => {
    grid.append(...charts.slice(first));
    grid.focus({ preventScroll: true });
    footer.remove();
  };
  footer.append(`${first} of ${charts.length}`, button("Show all", showAll));
  return [grid, charts.length > first && footer];
}

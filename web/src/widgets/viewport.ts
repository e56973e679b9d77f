// The period on show in a chart over time. It stays inside the chart's whole.
import { html, percent } from "../dom";
import { clamp, linearScale, type Range } from "../numbers";
import type { Tick } from "../quantities";
import { font, textWidth } from "./drawing";
import type { Steerable } from "./steering";

export class Viewport implements Steerable {
  readonly linear = true;
  readonly slider = html("input", {
    type: "range",
    class: "scrollbar",
    step: "any",
    "aria-label": "Start of the period",
  });
  range: Range;

  constructor(
    private whole: Range,
    private readonly shortest: number,
    [from, to]: Range,
    private readonly changed: (zoomed: boolean) => void,
  ) {
    this.range = this.#place(from, to - from);
    this.slider.oninput = () => this.show(this.slider.valueAsNumber);
  }

  get span(): number {
    return this.range[1] - this.range[0];
  }

  #allowed(span: number): number {
    return Math.min(Math.max(span, this.shortest), this.whole[1] - this.whole[0]);
  }

  #place(from: number, wanted: number): Range {
    const [first, last] = this.whole;
    const span = this.#allowed(wanted);
    const start = clamp(from, first, last - span);
    Object.assign(this.slider, { min: first, max: last - span, value: start });
    this.slider.style.setProperty("--thumb", percent(span / (last - first)));
    return [start, start + span];
  }

  show(from: number, span = this.span): void {
    const zoomed = span !== this.span;
    this.range = this.#place(from, span);
    this.changed(zoomed);
  }

  /** For a chart that grows. This is not the user's doing, so nobody is told. */
  reach(whole: Range, from: number, span: number): void {
    this.whole = whole;
    this.range = this.#place(from, span);
  }

  pan(share: number): void {
    this.show(this.timeAt(share));
  }

  zoom(factor: number, anchor = 0.5): void {
    const span = this.#allowed(this.span / factor);
    this.show(this.timeAt(anchor) - anchor * span, span);
  }

  showAll(): void {
    this.zoom(0);
  }

  /** At that share of the width. */
  timeAt(share: number): number {
    return this.range[0] + share * this.span;
  }

  /** For an element with the class "axis". Each stands to the right of its time, if it fits. */
  tickLabels(ticks: Tick[], width: number): HTMLElement[] {
    const place = linearScale(this.range, [0, 1]);
    const labelFont = font(12);
    return ticks
      .filter(({ value, text }) => (1 - place(value)) * width > textWidth(text, labelFont) + 6)
      .map(({ value, text }) => html("span", { style: `left: ${percent(place(value))}` }, text));
  }
}

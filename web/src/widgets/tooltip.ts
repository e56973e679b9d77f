import { type Child, html, setChildren } from "../dom";
import { clamp } from "../numbers";

const GAP = 14;
const tooltip = html("div", { class: "tooltip", role: "tooltip" });

export function hideTooltip(): void {
  tooltip.remove();
}

/** Beside a point of the window: a title, then one line for each of `lines`. */
export function showTooltip(x: number, y: number, [title, ...lines]: Child[]): void {
  setChildren(
    tooltip,
    html("strong", {}, title),
    lines.map((line) => line && html("div", {}, line)),
  );
  document.body.append(tooltip);
  const { width, height } = tooltip.getBoundingClientRect();
  const room = document.documentElement.clientWidth - width - 4;
  tooltip.style.left = `${clamp(x + GAP, 4, room)}px`;
  tooltip.style.top = `${y + GAP + height > innerHeight ? y - GAP - height : y + GAP}px`;
  addEventListener("scroll", hideTooltip, { once: true });
}

export function withTooltip<E extends HTMLElement | SVGElement>(element: E, lines: string[]): E {
  element.onpointermove = (event) => showTooltip(event.clientX, event.clientY, lines);
  element.onpointerleave = hideTooltip;
  return element;
}

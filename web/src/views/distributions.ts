import type { Distribution } from "../data";
import { type Child, setChildren, svg } from "../dom";
import { linearScale, type Range, sum } from "../numbers";
import {
  type Display,
  displayFor,
  numberText,
  quantityText,
  shareText,
  valueText,
  valueTicks,
} from "../quantities";
import { drawing } from "../widgets/drawing";
import { figure, gallery, hint } from "../widgets/parts";
import { withTooltip } from "../widgets/tooltip";
import { axisTitle, metricTitle } from "./measures";

const HEIGHT = 150;
const TOP = 20;
const BOTTOM = HEIGHT - 22;
const SIDE = 12;

function total({ counts, above }: Distribution): number {
  return sum(counts) + above;
}

function histogram(distribution: Distribution, display: Display, width: number): SVGElement {
  const { name, low, counts, p50, p95 } = distribution;
  const edge = (bin: number) => low + bin * distribution.width;
  const range: Range = [low, edge(counts.length)];
  const x = linearScale(range, [SIDE, width - SIDE]);
  const y = linearScale([0, Math.max(...counts, 1)], [BOTTOM, TOP]);
  const all = total(distribution);

  const bars = counts.map((count, bin) => {
    const place = { x: x(edge(bin)), width: Math.max(1, x(edge(bin + 1)) - x(edge(bin)) - 1) };
    const height = count && Math.max(1, BOTTOM - y(count));
    const bar = svg(
      "g",
      { class: "bin" },
      svg("rect", { ...place, y: TOP, height: BOTTOM - TOP, fill: "transparent" }),
      svg("rect", { ...place, class: "bar", y: BOTTOM - height, height }),
    );
    return withTooltip(bar, [
      `${valueText(edge(bin), display, 3)} to ${valueText(edge(bin + 1), display, 3)}`,
      `${numberText(count)} of ${numberText(all)} (${shareText(count / all)})`,
    ]);
  });
  const marker = (value: number, text: string) =>
    value <= range[1] && [
      svg("path", { class: "marker", d: `M${x(value)} ${BOTTOM}V${TOP - 4}` }),
      svg("text", { x: x(value), y: TOP - 8, "text-anchor": "middle" }, text),
    ];
  return svg(
    "svg",
    { class: "chart", width, height: HEIGHT, role: "img", "aria-label": `Histogram of ${name}` },
    bars,
    svg("path", { class: "baseline", d: `M${SIDE} ${BOTTOM}H${width - SIDE}` }),
    valueTicks(range, display, width * 1.4).map(({ value, text }) =>
      svg("text", { x: x(value), y: HEIGHT - 5, "text-anchor": "middle" }, text),
    ),
    x(p95) - x(p50) > 30 && marker(p50, "50%"),
    marker(p95, "95%"),
  );
}

function chart(distribution: Distribution): HTMLElement {
  const { name, unit, mean, p50, p95, max, above } = distribution;
  const display = displayFor(unit, [p95 || max]);
  const text = (value: number) => quantityText(value, unit, 3).replace(" ", "\u00a0");
  return figure(
    axisTitle(metricTitle(name), display),
    drawing((host, width) => setChildren(host, histogram(distribution, display, width))),
    hint(
      `Mean ${text(mean)}. Half within ${text(p50)}, 95% within ${text(p95)}, all within ${text(max)}.`,
      above > 0 && ` ${shareText(above / total(distribution))} lie beyond the chart.`,
    ),
  );
}

export function distributionsView(all: Distribution[]): Child {
  const shown = all.filter((distribution) => total(distribution) > 0 && distribution.width > 0);
  return shown.length > 0 && gallery(shown.map(chart), 6, "small");
}

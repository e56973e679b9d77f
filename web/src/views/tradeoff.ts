// The objective against one measure: a point for each variant, with both of its intervals.
import type { Case, Estimate, Report } from "../data";
import { setChildren, svg } from "../dom";
import { clamp, linearScale, paddedRange, type Range } from "../numbers";
import { estimateTexts, valueTicks } from "../quantities";
import { drawing, font, shortened, textWidth } from "../widgets/drawing";
import { endsOf } from "../widgets/intervals";
import { figure, hint, verdictWords } from "../widgets/parts";
import { withTooltip } from "../widgets/tooltip";
import { caseName } from "./answer";
import { axisTitle, commonDisplay, type Measure } from "./measures";

const HEIGHT = 300;
const LABEL_HEIGHT = 14;
const LABEL_GAP = 7;
const margin = { left: 46, right: 12, top: 8, bottom: 42 };
const plotRows: Range = [HEIGHT - margin.bottom, margin.top];

interface Point {
  study: Case;
  x: Estimate & { mean: number };
  y: Estimate & { mean: number };
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Where a label may go, best first: above or below its point, beside it, then further off. */
function placesAround(x: number, y: number, width: number): Box[] {
  const [centred, right, left] = [x - width / 2, x + 9, x - 9 - width];
  const corners = [
    [centred, -25],
    [centred, 10],
    [right + 2, -7],
    [left - 2, -7],
    ...[-20, 6, -34, 20, -48, 34].flatMap((down) => [
      [right, down],
      [left, down],
    ]),
  ];
  return corners.map(([at = 0, down = 0]) => ({ x: at, y: y + down, width, height: LABEL_HEIGHT }));
}

/** In the first free place; a label that has none is left to the tooltip. */
function label(name: string, x: number, y: number, taken: Box[], right: number) {
  const text = shortened(name, font(12, 600), 150);
  const width = textWidth(text, font(12, 600));
  const box = placesAround(x, y, width).find(
    (place) =>
      place.x > margin.left - 8 &&
      place.x + width < right &&
      place.y > 0 &&
      place.y + LABEL_HEIGHT < plotRows[0] &&
      !taken.some((other) => overlap(place, other)),
  );
  if (!box) return null;
  taken.push({ ...box, x: box.x - LABEL_GAP, width: width + 2 * LABEL_GAP });
  const middle = box.y + LABEL_HEIGHT / 2;
  const leader = `M${x} ${y}L${box.x > x ? box.x - 1 : box.x + width + 1} ${middle}`;
  return [
    Math.abs(middle - y) > 20 && svg("path", { class: "baseline", d: leader }),
    svg("text", { class: "name", x: box.x, y: box.y + 11 }, text),
  ];
}

function plot(report: Report, points: Point[], across: Measure, up: Measure, width: number) {
  const right = width - margin.right;
  const bounds = up.zone?.filter(Number.isFinite) ?? [];
  const xRange = paddedRange(
    points.flatMap((point) => endsOf(point.x)),
    0.1,
  );
  const yRange = paddedRange([...points.flatMap((point) => endsOf(point.y)), ...bounds], 0.14);
  const x = linearScale(xRange, [margin.left, right]);
  const y = linearScale(yRange, plotRows);
  const xDisplay = commonDisplay(across, report.cases);
  const yDisplay = commonDisplay(up, report.cases);
  const recommended = report.cases[report.answer.recommended ?? -1];
  const rule = (value: number, name: string) =>
    svg("path", { class: name, d: `M${margin.left} ${y(value)}H${right}` });
  const [zoneBottom = 0, zoneTop = 0] = up.zone?.map((end) => y(clamp(end, ...yRange))) ?? [];

  const mark = ({ study, x: cost, y: value }: Point) => {
    const [left, rightEnd] = endsOf(cost).map(x);
    const [bottom, top] = endsOf(value).map(y);
    const centre = { cx: x(cost.mean), cy: y(value.mean) };
    const element = svg(
      "g",
      { class: `point ${study.verdict ?? "note"}` },
      svg("path", { d: `M${left} ${centre.cy}H${rightEnd}M${centre.cx} ${bottom}V${top}` }),
      study === recommended && svg("circle", { class: "ring", r: 9, ...centre }),
      svg("circle", { r: 5, ...centre }),
    );
    return withTooltip(element, [
      caseName(study),
      `${across.name}: ${estimateTexts(cost, xDisplay).join(" ")}`,
      `${up.name}: ${estimateTexts(value, yDisplay).join(" ")}`,
      study.verdict ? `Requirements: ${verdictWords[study.verdict].toLowerCase()}` : "",
    ]);
  };
  const taken = points.flatMap((point) => {
    const [bottom = 0, top = 0] = endsOf(point.y).map(y);
    const dot = { x: x(point.x.mean) - 7, y: y(point.y.mean) - 7, width: 14, height: 14 };
    return [dot, { x: dot.x + 5, y: top, width: 4, height: bottom - top }];
  });
  const labels = [...points]
    .sort((a, b) => Number(b.study === recommended) - Number(a.study === recommended))
    .map((point) => label(caseName(point.study), x(point.x.mean), y(point.y.mean), taken, width));

  return svg(
    "svg",
    {
      class: "chart",
      width,
      height: HEIGHT,
      role: "img",
      "aria-label": `${up.name} against ${across.name}`,
    },
    svg("rect", {
      class: "zone",
      x: margin.left,
      y: zoneTop,
      width: right - margin.left,
      height: zoneBottom - zoneTop,
    }),
    valueTicks(yRange, yDisplay, HEIGHT * 1.4).map(({ value, text }) => [
      rule(value, "grid"),
      svg("text", { x: margin.left - 8, y: y(value) + 4, "text-anchor": "end" }, text),
    ]),
    valueTicks(xRange, xDisplay, right - margin.left).map(({ value, text }) =>
      svg("text", { x: x(value), y: plotRows[0] + 17, "text-anchor": "middle" }, text),
    ),
    rule(yRange[0], "baseline"),
    bounds.map((bound) => rule(bound, "bound")),
    svg(
      "text",
      { x: (margin.left + right) / 2, y: HEIGHT - 5, "text-anchor": "middle" },
      axisTitle(across.name, xDisplay),
    ),
    labels,
    points.map(mark),
  );
}

export function tradeoffChart(report: Report, objective: Measure, measure: Measure) {
  const points = report.cases
    .map((study) => ({ study, x: objective.of(study), y: measure.of(study) }))
    .filter((point) => endsOf(point.x).length && endsOf(point.y).length) as Point[];
  if (!points.length) return null;
  return figure(
    `${axisTitle(measure.name, commonDisplay(measure, report.cases))} against ${objective.name}`,
    drawing((host, width) => setChildren(host, plot(report, points, objective, measure, width))),
    measure.zone && hint(`Shaded: ${measure.requirement}. A filled dot meets every requirement.`),
  );
}

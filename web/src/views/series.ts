// Signals over time, each on a chart of its own, since their units and sizes differ.
import uPlot from "uplot";
import type { Clock } from "../clock";
import type { Series } from "../data";
import type { Child } from "../dom";
import { paddedRange } from "../numbers";
import { type Display, displayFor, type Tick, valueText, valueTicks } from "../quantities";
import { colour, drawing, font } from "../widgets/drawing";
import { figure, gallery, omittedHint } from "../widgets/parts";
import { hideTooltip, showTooltip } from "../widgets/tooltip";
import { axisTitle, metricTitle } from "./measures";

const HEIGHT = 160;

interface Setting {
  clock: Clock;
  /** The time before it is shaded. */
  warmup: number;
  /** Levels hold until they change, and are drawn from zero. */
  levels: boolean;
}

function axis(ticksIn: (plot: uPlot, low: number, high: number) => Tick[]): uPlot.Axis {
  let ticks: Tick[] = [];
  return {
    stroke: colour("muted"),
    font: font(12),
    grid: { stroke: colour("line"), width: 1 },
    ticks: { show: false },
    splits(plot, _, low, high) {
      ticks = ticksIn(plot, low, high);
      return ticks.map(({ value }) => value);
    },
    values: () => ticks.map(({ text }) => text),
  };
}

function shadeWarmup(plot: uPlot, warmup: number): void {
  const { left, top, width, height } = plot.bbox;
  const shaded = Math.min(width, plot.valToPos(warmup, "x", true) - left);
  if (!(shaded > 0)) return;
  plot.ctx.save();
  plot.ctx.fillStyle = colour("wash");
  plot.ctx.fillRect(left, top, shaded, height);
  plot.ctx.restore();
}

function showCursor(plot: uPlot, series: Series, display: Display, clock: Clock): void {
  const { idx, left = 0, top = 0 } = plot.cursor;
  if (idx === null || idx === undefined) {
    hideTooltip();
    return;
  }
  const area = plot.over.getBoundingClientRect();
  const lines = [
    valueText(series.values[idx] ?? null, display),
    clock.instant(series.times[idx] ?? null),
  ];
  showTooltip(area.left + left, area.top + top, lines);
}

function chart(series: Series, setting: Setting): HTMLElement {
  const { clock, warmup, levels } = setting;
  const display = displayFor(series.unit, series.values);
  const options = (width: number): uPlot.Options => ({
    width,
    height: HEIGHT,
    padding: [8, 28, 0, 0],
    legend: { show: false },
    cursor: { y: false },
    scales: {
      x: {
        time: false,
        range: (_, low, high) => (low < high ? [low, high] : paddedRange([low ?? 0], 0.5)),
      },
      y: {
        range(_, low, high) {
          if (levels && low >= 0) return [0, high * 1.08 || 1];
          return paddedRange([low ?? 0, high ?? 0], 0.08);
        },
      },
    },
    axes: [
      {
        ...axis((_, low, high) => clock.ticks([low, high], width - 72)),
        size: 26,
        grid: { show: false },
      },
      { ...axis((_, low, high) => valueTicks([low, high], display, HEIGHT * 1.5)), size: 48 },
    ],
    series: [
      {},
      {
        stroke: colour("accent"),
        width: 1,
        fill: levels ? colour("accent-wash") : undefined,
        paths: levels ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
        points: { show: series.times.length < 30, fill: colour("accent") },
      },
    ],
    hooks: {
      drawClear: [(plot) => shadeWarmup(plot, warmup)],
      setCursor: [(plot) => showCursor(plot, series, display, clock)],
    },
  });
  let plot: uPlot | undefined;
  const canvas = drawing(
    (host, width) => {
      plot = new uPlot(options(width), [series.times, series.values], host);
    },
    () => plot?.destroy(),
  );
  canvas.role = "img";
  canvas.ariaLabel = `${series.name} over time`;
  return figure(axisTitle(metricTitle(series.name), display), canvas);
}

export function seriesView(all: Series[], setting: Setting, omitted: number): Child {
  const shown = all.filter((series) => series.times.length > (setting.levels ? 1 : 0));
  if (!shown.length) return null;
  const charts = shown.map((series) => chart(series, setting));
  return [gallery(charts, 6, "wide"), omittedHint(omitted, "signal")];
}

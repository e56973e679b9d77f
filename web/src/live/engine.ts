// The engine: how far it has committed, how fast, and what each worker does.
import { whenChanged } from "../changes";
import { clockFor } from "../clock";
import { html, setChildren } from "../dom";
import type { SignalRow } from "../picture";
import { countText, numberText, quantityText, shareText } from "../quantities";
import { signalPanel } from "../views/signal-panel";
import { Timeline } from "../views/timeline-frame";
import { hint, meter, tile } from "../widgets/parts";
import { liveTable } from "../widgets/table";
import { Latest, Strands } from "./rows";
import type { Session } from "./session";
import type { ViewType } from "./view";

interface Counts {
  events: number;
  rolled_back: number;
  event_rate: number;
}

interface EngineRow extends Counts {
  time: number;
  sync: string;
  memory: number;
  wall: number;
}

interface WorkerRow extends Counts {
  worker: number;
  busy: number;
}

/** Of wall time, in seconds: the period on show, and that over which rates are taken. */
const SPAN = 60;
const INTERVAL = 0.5;

const ROOM = { each: 8000, all: Infinity };

const charts = [
  [
    ["Committed events a second", "series-0"],
    ["Rolled back", "series-1"],
  ],
  [["GVT", "series-2"]],
] as const;

function wasteOf({ events, rolled_back }: Counts): number {
  return rolled_back / (events + rolled_back || 1);
}

function memoryText(bytes: number): string {
  const [size, unit] = bytes < 1e6 ? [1e3, "kB"] : bytes < 1e9 ? [1e6, "MB"] : [1e9, "GB"];
  return `${numberText(bytes / size, 3)} ${unit}`;
}

function create(session: Session) {
  const engine = new Latest<EngineRow>();
  const workers = new Latest<WorkerRow>(({ worker }) => worker);
  const series = new Strands<SignalRow>(({ name }) => name, ROOM);
  const picture = { end: 0 };
  let last: EngineRow | undefined;
  let pace = 0;

  function measure(row: EngineRow) {
    const before = last ?? row;
    const seconds = row.wall - before.wall;
    if (last && seconds < INTERVAL) return;
    const rate = (key: "events" | "rolled_back" | "time") =>
      Math.max(row[key] - before[key], 0) / (seconds || 1);
    const values = [
      last ? rate("events") : row.event_rate,
      rate("rolled_back"),
      Math.max(row.time, 0),
    ];
    series.add(
      charts.flat().map(([name], i) => {
        const unit = name === "GVT" ? "s" : "";
        return { time: row.wall, component: "", name, unit, value: values[i] ?? 0, held: 0 };
      }),
    );
    pace = rate("time");
    last = row;
  }

  session.follow("engine", engine);
  session.follow("workers", workers);
  session.follow<EngineRow>("engine", { add: (rows) => rows.forEach(measure), reset() {} });

  const clock = clockFor(null);
  let moved = false;
  const timeline = new Timeline(clock, [0, SPAN], [0, SPAN], hint("Wall time"), {
    moved(zoomed) {
      moved = !zoomed && timeline.viewport.range[1] < picture.end;
      session.redraw();
    },
  });
  const tiles = html("dl", { class: "tiles" });
  const table = liveTable<WorkerRow>("workers", ({ worker }) => worker, [
    { title: "Worker", cell: ({ worker }) => String(worker) },
    {
      title: "Load",
      numeric: true,
      cell: ({ busy }) => meter(Math.min(busy, 1), shareText(Math.min(busy, 1))),
    },
    {
      title: "Events a second",
      numeric: true,
      cell: (row) => numberText(Math.round(row.event_rate)),
    },
    { title: "Committed", numeric: true, cell: (row) => numberText(row.events) },
    { title: "Rolled back", numeric: true, cell: (row) => numberText(row.rolled_back) },
    {
      title: "Share rolled back",
      numeric: true,
      cell: (row) => meter(wasteOf(row), shareText(wasteOf(row)), "undecided"),
    },
  ]);

  const build = whenChanged(() => {
    const panels = charts.map((chart) => {
      const traces = chart.flatMap(([label, colour]) => {
        const strand = series.strands.find(({ rows }) => rows[0].name === label);
        return strand ? { label, colour, strand, dashed: false, picture } : [];
      });
      return signalPanel(
        traces,
        chart.map(([label, colour]) => [label, colour, "stroke"]),
        clock,
      );
    });
    timeline.show(last ? panels : []);
  });

  const count = whenChanged(() => {
    const row = engine.get();
    table.show(workers.all);
    if (!row) return;
    const speed = pace > 0 ? `${quantityText(pace, "s", 2)} a second` : "Standing still";
    setChildren(
      tiles,
      tile("GVT", clock.instant(Math.max(row.time, 0)), speed),
      tile(
        "Events a second",
        numberText(Math.round(row.event_rate)),
        `${numberText(row.events)} committed`,
      ),
      tile("Rolled back", shareText(wasteOf(row)), `${numberText(row.rolled_back)} events`),
      tile("Mode", row.sync, countText(workers.all.length || 1, "worker")),
      tile("Memory", memoryText(row.memory), `after ${quantityText(row.wall, "s", 2)}`),
    );
  });

  function draw() {
    const { viewport } = timeline;
    picture.end = last?.wall ?? 0;
    count(engine.version, workers.version);
    build(series.edition);
    const first = series.strands[0]?.rows[0].time ?? 0;
    viewport.reach(
      [first, Math.max(picture.end, first + viewport.span)],
      moved ? viewport.range[0] : Infinity,
      viewport.span,
    );
    timeline.paint();
    timeline.fill(element);
  }

  const element = html("div", { class: "sheet" }, tiles, table.element, timeline.element);
  return { element, draw };
}

export const engineView: ViewType<Session> = {
  title: "Engine",
  suits: (session) => session.has("engine"),
  create,
};

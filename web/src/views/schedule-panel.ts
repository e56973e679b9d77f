// The schedule of one processor or network: a lane for each task, handler or node.
import { whenChanged, whenUnlike } from "../changes";
import { type Clock, fineInstant } from "../clock";
import { html, setChildren } from "../dom";
import { collator, matcher } from "../names";
import { groupBy, linearScale, unique } from "../numbers";
import { countUntil, labeller, type MarkRow, type ScheduleRow, type Strand } from "../picture";
import { countText, quantityText } from "../quantities";
import { colour, font, inkOn, seriesColour, textWidth } from "../widgets/drawing";
import { capitalised, hint, type LegendEntry, legend, searchBox } from "../widgets/parts";
import { laneLabels } from "./gantt";
import {
  firstAfter,
  type Interval,
  isDense,
  LANE_HEIGHT,
  type Look,
  paintLanes,
  visibleIn,
} from "./gantt-paint";
import { beginPanel, type Frame, type Panel, panelElements } from "./panel";

const MOST_LANES = 40;
const MOST_IN_KEY = 16;
const NANOSECOND = 1e-9;

/** In pixels: how near the pointer must be to a mark, and how far apart releases to be drawn. */
const NEAR = 4;
const LEAST_APART = 6;

/** The states differ in height as well as in colour. */
const knownStyles = [
  { state: "running", colour: "busy", height: 1 },
  { state: "sending", colour: "busy", height: 1 },
  { state: "collision", colour: "down", height: 1 },
  { state: "ready", colour: "blocked", height: 0.5 },
  { state: "waiting", colour: "blocked", height: 0.5 },
  { state: "blocked", colour: "setup", height: 0.3 },
  { state: "backoff", colour: "setup", height: 0.3 },
  { state: "off", colour: "starved", height: 0.15 },
];

type Style = (typeof knownStyles)[number];

/** Any other state, such as a state machine's, gets a colour in turn. */
function stylesFor(rows: ScheduleRow[]): Style[] {
  const states = unique(rows.map(({ state }) => state)).filter((state) => state !== "idle");
  const known = knownStyles.filter(({ state }) => states.includes(state));
  const own = states.filter((state) => !known.some((style) => style.state === state));
  return [...known, ...own.map((state, i) => ({ state, colour: seriesColour(i), height: 1 }))];
}

const words = new Map([
  ["backoff", "Backing off"],
  ["missed", "Missed deadline"],
  ["overrun", "Budget overrun"],
]);

const wordFor = (text: string) => words.get(text) ?? capitalised(text);

interface Lane {
  name: string;
  rows: ScheduleRow[];
  /** Its start and end, then its positions in `styles` and in `rows`. */
  intervals: Interval[];
  releases: MarkRow[];
  troubles: MarkRow[];
}

/** Of too many, first those on which something went wrong, and then the first by name. */
function chooseLanes(names: string[], marks: MarkRow[]): string[] {
  if (names.length <= MOST_LANES) return names;
  const troubled = new Set(marks.filter(({ mark }) => mark !== "release").map(({ lane }) => lane));
  return unique([...names.filter((name) => troubled.has(name)), ...names])
    .slice(0, MOST_LANES)
    .sort(collator.compare);
}

function laneOf(name: string, schedule: ScheduleRow[], marks: MarkRow[], styles: Style[]): Lane {
  const rows = schedule.filter(({ state, duration }) => state !== "idle" && duration > 0);
  const intervals = rows.map(({ time, duration, state }, i): Interval => {
    return [time, time + duration, styles.findIndex((style) => style.state === state), i, 0];
  });
  marks.sort((a, b) => a.time - b.time);
  const releases = marks.filter(({ mark }) => mark === "release");
  return {
    name,
    rows,
    intervals,
    releases,
    troubles: marks.filter(({ mark }) => mark !== "release"),
  };
}

function keyOf(lanes: Lane[], styles: Style[]): LegendEntry[] {
  const troubles = unique(lanes.flatMap((lane) => unique(lane.troubles.map(({ mark }) => mark))));
  const entries = styles
    .slice(0, MOST_IN_KEY)
    .map(({ state, colour }): LegendEntry => [wordFor(state), colour]);
  if (lanes.some(({ releases }) => releases.length)) entries.push(["Release", "text", "tick"]);
  if (troubles.length) entries.push([troubles.map(wordFor).join(", "), "fails", "wedge"]);
  return entries;
}

function paintMarks(context: CanvasRenderingContext2D, lane: Lane, frame: Frame) {
  const x = linearScale(frame.range, [0, frame.width]);
  const [from, to] = frame.range;
  const visible = (marks: MarkRow[]) =>
    marks.slice(countUntil(marks, from - (to - from) / frame.width), countUntil(marks, to));
  const releases = visible(lane.releases);
  context.fillStyle = colour("text");
  if (releases.length * LEAST_APART < frame.width)
    for (const { time } of releases) context.fillRect(Math.floor(x(time)), LANE_HEIGHT - 8, 1, 8);
  const places = unique(visible(lane.troubles).map(({ time }) => Math.round(x(time))));
  const size = places.length * 4 * LEAST_APART < frame.width ? 4 : 2;
  context.beginPath();
  for (const place of places) {
    context.moveTo(place - size, 0);
    context.lineTo(place + size, 0);
    context.lineTo(place, 2 * size);
  }
  context.fillStyle = colour("fails");
  context.fill();
}

/** `title` names the owner and, in a comparison, its variant. */
export function schedulePanel(
  title: string,
  schedule: Strand<ScheduleRow>,
  marks: Strand<MarkRow> | undefined,
  clock: Clock,
): Panel {
  const end = Math.min(schedule.end, marks?.end ?? Infinity);
  const kept = <Row extends { time: number }>(rows: Row[]) =>
    end < Infinity ? rows.filter(({ time }) => time < end) : rows;
  let styles: Style[] = [];
  /** Of all lanes that it has had. */
  let names: string[] = [];
  let lanes: Lane[] = [];
  let cores = false;
  let painted: Frame | undefined;
  const caption = ({ state, core, note }: ScheduleRow) =>
    [cores && state === "running" && `core ${core}`, note].filter(Boolean).join(", ");
  const note = hint("Heights are shares of time; zoom in for more.");
  const [gutter, key, count] = [html("div"), html("div"), hint()];
  const search = searchBox(`the lanes of ${title}`, () => painted && paint(painted));
  const heading = [html("h3", {}, title), key, note, search, count];
  const { element, canvas } = panelElements(`Schedule of ${title}`, heading, gutter);
  const showKey = whenUnlike((entries: LegendEntry[]) => setChildren(key, legend(entries)));
  const showLabels = whenUnlike((shown: string[]) =>
    setChildren(gutter, laneLabels(shown.map(labeller(shown)))),
  );

  /** A run adds rows, and may add lanes and states. */
  const read = whenChanged(() => {
    const marked = kept(marks?.rows ?? []);
    const rowsByLane = groupBy(kept(schedule.rows), ({ lane }) => lane);
    const marksByLane = groupBy(marked, ({ lane }) => lane);
    names = unique([...names, ...rowsByLane.keys()]);
    if (names.length > MOST_LANES) names.sort(collator.compare);
    const shown = chooseLanes(names.filter(matcher(search.value)), marked);
    styles = stylesFor(schedule.rows);
    cores ||= schedule.rows.some(({ core }) => core > 0);
    lanes = shown.map((name) =>
      laneOf(name, rowsByLane.get(name) ?? [], marksByLane.get(name) ?? [], styles),
    );
    showKey(keyOf(lanes, styles));
    showLabels(shown);
    search.hidden = count.hidden = names.length <= MOST_LANES;
    count.textContent = `${shown.length} of ${countText(names.length, "lane")}`;
  });
  const catchUp = () => read(schedule.rows.at(-1), marks?.rows.at(-1), search.value);

  function paint(frame: Frame) {
    painted = frame;
    catchUp();
    const context = beginPanel(canvas, frame, lanes.length * LANE_HEIGHT, [
      schedule.begin ?? -Infinity,
      end,
    ]);
    const fills = styles.map((style) => colour(style.colour));
    const labelFont = font(11);
    const heights = styles.map(({ height }) => height);
    const shares = lanes.some(({ intervals }) =>
      isDense(visibleIn(intervals, frame.range), frame.width),
    );
    note.hidden = !shares;
    lanes.forEach((lane, i) => {
      const look: Look = {
        fills,
        heights,
        shares,
        inks: fills.map(inkOn),
        fillOf: ([, , style]) => style,
        labelOf([, , style, position], width) {
          const row = lane.rows[position];
          const own = row && !knownStyles.some(({ state }) => state === row.state) ? row.state : "";
          const text = row && heights[style] === 1 ? caption(row) || own : "";
          return text && textWidth(text, labelFont) <= width ? text : "";
        },
      };
      context.save();
      context.translate(0, i * LANE_HEIGHT);
      context.fillStyle = colour("line");
      context.fillRect(0, LANE_HEIGHT - 3, frame.width, 1);
      paintLanes(context, [lane], frame.range, frame.width, look);
      paintMarks(context, lane, frame);
      context.restore();
    });
  }

  function describe(time: number, y: number, pixel: number) {
    const lane = lanes[Math.floor(y / LANE_HEIGHT)];
    if (!lane || time >= end) return [];
    if (time < (schedule.begin ?? 0)) return [lane.name, "Not kept"];
    const exactly = (instant: number) => fineInstant(clock, instant, NANOSECOND);
    const row = lane.rows[firstAfter(lane.intervals, time - pixel / 2)];
    const isNear = (mark: MarkRow) => Math.abs(mark.time - time) <= NEAR * pixel;
    const marked = [lane.troubles.find(isNear), lane.releases.find(isNear)];
    const state =
      row && row.time <= time + pixel / 2
        ? [
            wordFor(row.state) +
              (row.duration < Infinity ? ` for ${quantityText(row.duration, "s", 6)}` : ""),
            caption(row),
            `From ${exactly(row.time)}`,
          ]
        : ["Idle"];
    return [
      lane.name,
      ...state,
      ...marked.map((mark) => mark && `${wordFor(mark.mark)} at ${exactly(mark.time)}`),
    ];
  }

  catchUp();
  const troubles = () => lanes.flatMap((lane) => lane.troubles.map(({ time }) => time));
  return { element, canvas, paint, describe, troubles };
}

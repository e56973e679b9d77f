// What a model drew, as rows. include/orrery/picture.h says what they mean. The views take a
// `Picture`, and do not care whether it came packed in a report or row by row from a run.
import type { Crowd, PackedColumn, PackedLayer, PackedPicture } from "./data";
import { firstWhere, groupBy } from "./numbers";

export interface Timed {
  time: number;
  component: string;
}

export interface SignalRow extends Timed {
  name: string;
  unit: string;
  value: number;
  held: number;
}

export interface ScheduleRow extends Timed {
  owner: string;
  lane: string;
  state: string;
  core: number;
  note: string;
  duration: number;
}

export interface MarkRow extends Timed {
  owner: string;
  lane: string;
  mark: string;
}

export interface PositionRow extends Timed {
  node: string;
  x: number;
  y: number;
  estimated: number;
  radius: number;
  off: number;
  vx: number;
  vy: number;
}

export interface SceneryRow extends Timed {
  shape: string;
  label: string;
  x: number;
  y: number;
  x2: number;
  y2: number;
  radius: number;
}

export interface HopRow extends Timed {
  node: string;
  destination: string;
  next: string;
}

interface OfObject extends Timed {
  object: string;
}

export interface Placed extends OfObject {
  latitude: number;
  longitude: number;
  altitude: number;
}

export type ObjectRow = OfObject & { side: string; kind: string; status: string };
export type SensorRow = OfObject & { range: number };
export type WaypointRow = Placed & { place: string };
export type DetectionRow = Placed & { target: string };
export type TrackRow = Placed & { track: number; target: string; deviation: number };
export type ShotRow = Placed & { shot: number; event: string; target: string };

/** The rows of one signal, processor, network, node, object or track. */
export interface Strand<Row> {
  /** In the order of time; a schedule's lane by lane. */
  rows: [Row, ...Row[]];
  /** A live page lacks the rows before this time. */
  begin?: number;
  /** Rows from this time on were left out. */
  end: number;
  /** From `thinned_from` on, only the outline of each `grain` seconds is kept, if that is not 0. */
  thinned_from: number;
  grain: number;
  /** One row in so many is kept. */
  sample: number;
}

export interface Layer<Row> {
  strands: Strand<Row>[];
  omitted: number;
}

export interface Picture {
  end: number;
  crowds: Crowd[];
  signals: Layer<SignalRow>;
  schedule: Layer<ScheduleRow>;
  marks: Layer<MarkRow>;
  positions: Layer<PositionRow>;
  scenery: Layer<SceneryRow>;
  hops: Layer<HopRow>;
  objects: Layer<ObjectRow>;
  waypoints: Layer<WaypointRow>;
  sensors: Layer<SensorRow>;
  detections: Layer<DetectionRow>;
  tracks: Layer<TrackRow>;
  shots: Layer<ShotRow>;
}

/** What the timeline draws. */
export type Timings = Pick<Picture, "end" | "signals" | "schedule" | "marks">;

function columnReader([size, base64]: PackedColumn): (row: number) => number {
  const letters = atob(base64);
  const bytes = new DataView(new ArrayBuffer(letters.length));
  for (let i = 0; i < letters.length; i++) bytes.setUint8(i, letters.charCodeAt(i));
  if (size === 1) return (row) => bytes.getUint8(row);
  if (size === 2) return (row) => bytes.getUint16(2 * row, true);
  const stride = letters.length === size ? 0 : size;
  return (row) => bytes.getFloat64(stride * row, true);
}

function unpackLayer<Row>(layer: PackedLayer | undefined, texts: string[]): Layer<Row> {
  if (!layer) return { strands: [], omitted: 0 };
  const readers = Object.entries(layer.columns).map(([name, column]) => {
    const read = columnReader(column);
    return { name, read: layer.text_columns.includes(name) ? (i: number) => texts[read(i)] : read };
  });
  let next = 0;
  const nextRow = () => {
    const row: Record<string, unknown> = {};
    for (const { name, read } of readers) row[name] = read(next);
    next++;
    return row as Row;
  };
  const whole = { end: Infinity, thinned_from: 0, grain: 0, sample: 1 };
  const strands = layer.strands.map(({ count, ...coverage }): Strand<Row> => {
    return {
      ...whole,
      ...coverage,
      rows: [nextRow(), ...Array.from({ length: count - 1 }, nextRow)],
    };
  });
  return { strands, omitted: layer.omitted };
}

const unpacked = new WeakMap<PackedPicture, Picture>();

export function unpack(packed: PackedPicture): Picture {
  const layer = <Row>(name: string) => unpackLayer<Row>(packed.layers[name], packed.texts);
  const picture: Picture = unpacked.get(packed) ?? {
    end: packed.end,
    crowds: packed.crowds,
    signals: layer("signals"),
    schedule: layer("schedule"),
    marks: layer("marks"),
    positions: layer("positions"),
    scenery: layer("scenery"),
    hops: layer("hops"),
    objects: layer("objects"),
    waypoints: layer("waypoints"),
    sensors: layer("sensors"),
    detections: layer("detections"),
    tracks: layer("tracks"),
    shots: layer("shots"),
  };
  unpacked.set(packed, picture);
  return picture;
}

export function rowsOf<Row>({ strands }: Layer<Row>): Row[] {
  return strands.flatMap(({ rows }) => rows);
}

/** How many of the rows are not later than `time`. */
export function countUntil(rows: readonly { time: number }[], time: number): number {
  return firstWhere(rows, (row) => row.time > time);
}

export function rowAt<Row extends { time: number }>(rows: readonly Row[], time: number) {
  return rows[countUntil(rows, time) - 1];
}

/** The rows on either side of a time, and the share of the way between them that lies behind. */
export function stretchAt<Row extends Timed>(rows: readonly Row[], time: number) {
  const count = countUntil(rows, time);
  const from = rows[count - 1];
  const to = rows[count] ?? from;
  if (!from || !to) return undefined;
  return { from, to, share: to === from ? 0 : (time - from.time) / (to.time - from.time) };
}

/** Shortens each name to its entity's, where that tells it from the others. */
export function labeller(names: string[]): (name: string) => string {
  const entity = (name: string) => name.split(".")[0] ?? name;
  const counts = groupBy(names, entity);
  return (name) => (counts.get(entity(name))?.length === 1 ? entity(name) : name);
}

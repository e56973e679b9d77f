// What the globe knows, whether the rows come from a run, a result or an exercise.
import { countUntil, type DetectionRow, rowAt, type ShotRow, type TrackRow } from "../picture";
import { isPlace, type Place, positionOf, type Vector } from "./earth";
import { legBetween, type Motion, standing, type Waypoint } from "./motion";
import { SERIES, type Sprite, silhouetteOf } from "./symbols";

/** The members of a larger group are a crowd, which is drawn small. */
const LARGEST_NAMED_GROUP = 12;

/** What a world that only goes forward remembers. */
const KEPT = { ofCrowd: 8, ofThing: 2000, ofTrack: 64, detections: 4000, tracks: 2000, shots: 500 };

/** In seconds: an emitter of which nothing has been heard for this long is off. */
const EMISSION_LASTS = 24;

/** A side, or without sides a kind. Camps differ in their symbols' frames as well as in colour. */
export interface Camp {
  index: number;
  name: string;
  colour: string;
  frame: Sprite;
}

const NAMED_CAMPS: [RegExp, string, Sprite][] = [
  [/^(blue|friendly)$/i, "side-blue", "roundFrame"],
  [/^(red|opposing)$/i, "side-red", "diamondFrame"],
  [/^green$/i, "side-green", "squareFrame"],
  [/^(neutral|other|)$/i, "side-neutral", "squareFrame"],
];

interface Group {
  size: number;
  silhouette: Sprite;
  /** Its members, while it is no crowd. */
  few: Thing[];
}

export interface Description {
  side: string;
  kind: string;
  status: string;
  /** What it is called, if not by its name. */
  marking?: string;
  /** Of a DIS entity: its seven numbers, and their name. */
  type?: string;
  model?: string;
}

const TOLD = ["side", "kind", "status", "marking", "type", "model"] as const;

/** One emitter of a DIS entity, by its strongest beam. Angles are from the entity's nose. */
export interface Emission {
  time: number;
  beams: number;
  frequency: number;
  azimuth: number;
  sweep: number;
}

export class Thing {
  camp?: Camp;
  group?: Group;
  descriptions: (Description & { time: number })[] = [];
  motions: Motion[] = [];
  /** Between its waypoints, also those ahead. It moves by these if it has no motions. */
  plan: Motion[] = [];
  waypoints?: Waypoint[];
  sensors?: Map<string, { time: number; range: number }[]>;
  emitters?: Map<string, Emission[]>;

  /** `slot` is its place among the world's things. */
  constructor(
    readonly name: string,
    public slot: number,
  ) {}

  get label(): string {
    return this.descriptions.at(-1)?.marking || this.name;
  }

  get inCrowd(): boolean {
    return (this.group?.size ?? 0) > LARGEST_NAMED_GROUP;
  }

  get path(): Motion[] {
    return this.motions.length ? this.motions : this.plan;
  }

  statusAt(time: number): string {
    if (!this.descriptions.length) return "";
    return rowAt(this.descriptions, time)?.status ?? "unborn";
  }

  emissionsAt(time: number): Emission[] {
    const latest = [...(this.emitters?.values() ?? [])].flatMap((rows) => rowAt(rows, time) ?? []);
    return latest.filter((row) => row.beams > 0 && time - row.time <= EMISSION_LASTS);
  }

  /** A wreck stays where a plan had brought it, and what has been removed is nowhere. */
  motionAt(time: number): Motion | undefined {
    const status = this.statusAt(time);
    if (status === "unborn" || status === "removed") return undefined;
    const until = this.movesUntil(time);
    const motion = rowAt(this.path, until) ?? this.path[0];
    return motion && until < time ? standing(until, motion.at(until)) : motion;
  }

  /** The last moment up to `time` at which it followed its path. */
  movesUntil(time: number): number {
    const last = rowAt(this.descriptions, time);
    const wrecked = last?.status === "destroyed" && !this.motions.length;
    return last && (wrecked || last.status === "removed") ? last.time : time;
  }
}

export type Sighting<Row> = Row & { position: Vector; owner: Thing };

/** Adds a row in the order of time, in place of any that are not earlier. */
function supersede<Row extends { time: number }>(rows: Row[], row: Row): void {
  while ((rows.at(-1)?.time ?? -Infinity) >= row.time) rows.pop();
  rows.push(row);
}

function listIn<Row>(lists: Map<string, Row[]>, key: string): Row[] {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  return list;
}

export const trackKey = ({ component, track }: Partial<TrackRow>) => `${component} ${track}`;

export class World {
  readonly things: Thing[] = [];
  readonly camps: Camp[] = [];
  readonly groups = new Map<string, Group>();
  readonly places = new Map<string, Vector>();
  readonly detections: Sighting<DetectionRow>[] = [];
  readonly tracks = new Map<string, Sighting<TrackRow>[]>();
  readonly shots = new Map<string, Sighting<ShotRow>[]>();
  /** The layers of which it has had rows. */
  readonly layers = new Set(["labels", "routes"]);
  /** Hears of each slot whose thing has changed. */
  touch: (slot: number) => void = () => {};
  readonly #byName = new Map<string, Thing>();

  /** Unless it is `recorded`, it is only seen at its latest time, and forgets what is old. */
  constructor(public recorded: boolean) {}

  find(name: string): Thing | undefined {
    return this.#byName.get(name);
  }

  #thing(name: string): Thing {
    let thing = this.#byName.get(name);
    if (!thing) {
      thing = new Thing(name, this.things.length);
      this.things.push(thing);
      this.#byName.set(name, thing);
    }
    this.touch(thing.slot);
    return thing;
  }

  #trim(rows: unknown[], kept: number): void {
    if (!this.recorded && rows.length > 1.25 * kept) rows.splice(0, rows.length - kept);
  }

  #add<Row extends { time: number }>(thing: Thing, rows: Row[], row: Row): void {
    supersede(rows, row);
    this.#trim(rows, thing.inCrowd ? KEPT.ofCrowd : KEPT.ofThing);
  }

  #camp(name: string): Camp {
    const known = this.camps.find((camp) => camp.name === name);
    if (known) return known;
    const index = this.camps.length;
    const [, colour, frame] = NAMED_CAMPS.find(([words]) => words.test(name)) ?? [];
    const camp: Camp = {
      index,
      name,
      colour: colour ?? SERIES[(index + 2) % SERIES.length] ?? "muted",
      frame: frame ?? NAMED_CAMPS[index % 3]?.[2] ?? "roundFrame",
    };
    this.camps.push(camp);
    return camp;
  }

  /** Things are of a group if only the numbers in their names differ. */
  #join(thing: Thing, { side, kind }: Description): void {
    const key = `${thing.name.replace(/\d+/g, "")} ${side} ${kind}`;
    const group = this.groups.get(key) ?? {
      size: 0,
      silhouette: silhouetteOf(kind, thing.name),
      few: [],
    };
    if (group === thing.group) return;
    this.#leave(thing);
    this.groups.set(key, group);
    thing.group = group;
    thing.camp = this.#camp(side || kind);
    group.size++;
    if (!thing.inCrowd) group.few.push(thing);
    else for (const member of group.few.splice(0)) this.touch(member.slot);
  }

  #leave(thing: Thing): void {
    if (!thing.group || thing.inCrowd) return;
    thing.group.size--;
    thing.group.few = thing.group.few.filter((member) => member !== thing);
  }

  /** The last thing takes its slot. */
  remove(name: string): void {
    const thing = this.find(name);
    if (!thing) return;
    this.touch(thing.slot);
    const last = this.things.pop() ?? thing;
    if (last !== thing) this.things[thing.slot] = Object.assign(last, { slot: thing.slot });
    this.#leave(thing);
    this.#byName.delete(thing.name);
  }

  describe(name: string, time: number, description: Description): void {
    const thing = this.#thing(name);
    const { side, kind, status, marking, type, model } = description;
    const row = { time, side, kind, status, marking, type, model };
    const last = thing.descriptions.at(-1);
    if (status === "removed" && !this.recorded) {
      this.remove(name);
    } else if (!last || TOLD.some((key) => last[key] !== row[key])) {
      this.#join(thing, description);
      this.#add(thing, thing.descriptions, row);
    }
  }

  move(name: string, motion: Motion): void {
    const thing = this.#thing(name);
    this.#add(thing, thing.motions, motion);
  }

  addPlace(name: string, place: Place): void {
    if (name && isPlace(place)) this.places.set(name, positionOf(place));
  }

  /** It replaces the waypoints that are not earlier. */
  addWaypoint(name: string, waypoint: Waypoint & { place: string }): void {
    if (!isPlace(waypoint)) return;
    const thing = this.#thing(name);
    thing.waypoints ??= [];
    if (!thing.group) this.#join(thing, { side: "", kind: "", status: "" });
    const { plan, waypoints } = thing;
    supersede(waypoints, waypoint);
    plan.length = waypoints.length - 1;
    const before = waypoints.at(-2);
    if (before) plan[plan.length - 1] = legBetween(before, waypoint);
    plan.push(standing(waypoint.time, positionOf(waypoint)));
    for (const rows of [plan, waypoints]) this.#trim(rows, KEPT.ofThing);
    if (!this.places.has(waypoint.place))
      this.addPlace(waypoint.place, { ...waypoint, altitude: 0 });
  }

  addSensor(name: string, sensor: string, time: number, range: number): void {
    const thing = this.#thing(name);
    thing.sensors ??= new Map();
    this.#add(thing, listIn(thing.sensors, sensor), { time, range });
    this.layers.add("ranges");
  }

  addEmission(name: string, emitter: string, emission: Emission): void {
    const thing = this.find(name);
    if (!thing) return;
    thing.emitters ??= new Map();
    this.#add(thing, listIn(thing.emitters, emitter), emission);
    this.layers.add("emissions");
  }

  /** Its owner may have gone, or never have been heard of. */
  #sighting<Row extends Place & { object: string }>(row: Row): Sighting<Row> {
    const known = this.recorded ? this.#thing(row.object) : this.find(row.object);
    const owner = known ?? new Thing(row.object, -1);
    return { ...row, position: positionOf(row), owner };
  }

  addDetection(row: DetectionRow): void {
    if (!isPlace(row)) return;
    this.detections.splice(countUntil(this.detections, row.time), 0, this.#sighting(row));
    this.#trim(this.detections, KEPT.detections);
    this.layers.add("detections");
  }

  /** A map keeps the order of insertion, so the list that was added to longest ago comes first. */
  #extend<Row>(lists: Map<string, Row[]>, key: string, row: Row, kept: number): void {
    const list = lists.get(key) ?? [];
    lists.delete(key);
    lists.set(key, list);
    list.push(row);
    this.#trim(list, KEPT.ofTrack);
    if (!this.recorded && lists.size > kept) lists.delete(lists.keys().next().value ?? "");
  }

  addTrack(row: TrackRow): void {
    if (!isPlace(row)) return;
    this.#extend(this.tracks, trackKey(row), this.#sighting(row), KEPT.tracks);
    this.layers.add("tracks");
  }

  addShot(row: ShotRow): void {
    if (!isPlace(row)) return;
    const key = `${row.object} ${row.shot}`;
    const earlier = row.event === "fired" && this.shots.get(key);
    if (earlier) {
      // The numbers of DIS events come round again.
      this.shots.delete(key);
      this.shots.set(`${key} ${row.time}`, earlier);
    }
    this.#extend(this.shots, key, this.#sighting(row), KEPT.shots);
    this.layers.add("shots");
  }

  clear(): void {
    for (const list of [this.things, this.detections]) list.length = 0;
    for (const map of [this.#byName, this.groups, this.places, this.tracks, this.shots])
      map.clear();
  }

  /** Those in no crowd. */
  notables(): Thing[] {
    return [...this.groups.values()].flatMap(({ few }) => few);
  }
}

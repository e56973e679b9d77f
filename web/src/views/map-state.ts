// The objects of the globe, and where they are at a time.
import { geoInterpolate } from "d3-geo";
import { groupBy, unique } from "../numbers";
import {
  type DetectionRow,
  type Layer,
  type ObjectRow,
  type Picture,
  type Placed,
  rowAt,
  type SensorRow,
  type ShotRow,
  stretchAt,
  type TrackRow,
  type WaypointRow,
} from "../picture";
import { quantityText } from "../quantities";
import { seriesColour } from "../widgets/drawing";

export const EARTH_RADIUS = 6371e3;

/** The members of a larger group are drawn small, as is what is created during the run. */
const LARGEST_NAMED_GROUP = 12;

const NAMED_SIDES = ["blue", "red", "green", "neutral"];

export type LonLat = [longitude: number, latitude: number];

export interface Look {
  colour: string;
  /** Of its symbol; 0 for a disc. Sides differ in shape as well as in colour. */
  corners: number;
}

export interface MapObject extends Look {
  name: string;
  side: string;
  kind: string;
  minor: boolean;
  born: number;
  /** When it was destroyed or removed; else infinite. */
  gone: number;
  statuses: ObjectRow[];
  route: WaypointRow[];
  sensors: SensorRow[][];
  detections: DetectionRow[];
  tracks: TrackRow[][];
  shots: ShotRow[][];
}

export const lonLat = ({ longitude, latitude }: Placed): LonLat => [longitude, latitude];

const isPlace = ({ longitude, latitude }: Placed) =>
  Number.isFinite(longitude) && Math.abs(latitude) <= 90;

function byObject<Row extends { object: string }>({ strands }: Layer<Row>) {
  const groups = groupBy(strands, ({ rows }) => rows[0].object);
  return {
    names: [...groups.keys()],
    of: (name: string): Row[][] => groups.get(name)?.map(({ rows }) => rows) ?? [],
  };
}

/** Without sides, the kinds are told apart. */
export function campOf({ side, kind }: { side: string; kind: string }): string {
  return side || kind;
}

function lookOf(camp: string, camps: string[]): Look {
  const named = NAMED_SIDES.indexOf(camp.toLowerCase());
  const taken = camps.some((other) => NAMED_SIDES.includes(other.toLowerCase()));
  const place = named < 0 ? camps.indexOf(camp) + (taken ? 3 : 0) : Math.min(named, 2);
  const colour = named < 0 ? seriesColour(place) : `side-${NAMED_SIDES[named]}`;
  return { colour, corners: [0, 4, 3][place % 3] ?? 0 };
}

export function objectsOf(picture: Picture): MapObject[] {
  const statuses = byObject(picture.objects);
  const routes = byObject(picture.waypoints);
  const sensors = byObject(picture.sensors);
  const detections = byObject(picture.detections);
  const tracks = byObject(picture.tracks);
  const shots = byObject(picture.shots);
  const names = unique(
    [statuses, routes, detections, tracks, shots].flatMap((layer) => layer.names),
  );
  const groupOf = (name: string) => name.replace(/\[\d+\]$/, "");
  const groups = groupBy(names, groupOf);
  const objects = names.map((name) => {
    const [own = []] = statuses.of(name);
    const created = (own[0]?.time ?? 0) > 0;
    return {
      name,
      side: own[0]?.side ?? "",
      kind: own[0]?.kind ?? "",
      minor: created || (groups.get(groupOf(name))?.length ?? 0) > LARGEST_NAMED_GROUP,
      born: own[0]?.time ?? 0,
      gone:
        own.find(({ status }) => status === "destroyed" || status === "removed")?.time ?? Infinity,
      statuses: own,
      route: routes.of(name).flat().filter(isPlace),
      sensors: [...groupBy(sensors.of(name).flat(), ({ component }) => component).values()],
      detections: detections.of(name).flat().filter(isPlace),
      tracks: tracks.of(name).map((rows) => rows.filter(isPlace)),
      shots: [...groupBy(shots.of(name).flat().filter(isPlace), ({ shot }) => shot).values()],
    };
  });
  const camps = unique(objects.map(campOf));
  return objects.map((object) => ({ ...object, ...lookOf(campOf(object), camps) }));
}

/** On the great circle between the rows around that time, or at the first of them. */
export function placeAt<Row extends Placed>(rows: Row[], time: number): Row | undefined {
  const stretch = stretchAt(rows, time);
  if (!stretch?.share) return stretch?.from ?? rows[0];
  const { from, to, share } = stretch;
  const [longitude, latitude] = geoInterpolate(lonLat(from), lonLat(to))(share);
  return {
    ...from,
    time,
    longitude,
    latitude,
    altitude: from.altitude + share * (to.altitude - from.altitude),
  };
}

/** A wreck stays where it was hit, and what has been removed is nowhere. */
export function whereabouts(object: MapObject, time: number): WaypointRow | undefined {
  const destroyed = object.statuses.some((row) => row.status === "destroyed" && row.time <= time);
  if (time < object.born || (time >= object.gone && !destroyed)) return undefined;
  return placeAt(object.route, Math.min(time, object.gone));
}

export function statusAt({ statuses }: MapObject, time: number): string {
  return rowAt(statuses, time)?.status ?? "";
}

const thousandths = (degrees: number) => degrees.toFixed(3);

function angleText(degrees: number, letters: string, digits: (degrees: number) => string): string {
  const text = digits(Math.abs(degrees));
  return text === "0" || text === "180" ? `${text}°` : `${text}° ${letters[Number(degrees < 0)]}`;
}

export function latitudeText(latitude: number, digits = thousandths): string {
  return angleText(latitude, "NS", digits);
}

export function longitudeText(longitude: number, digits = thousandths): string {
  return angleText(longitude - 360 * Math.round(longitude / 360), "EW", digits);
}

export function placeText({ latitude, longitude, altitude }: Placed): string {
  const height = Math.abs(altitude) >= 1 ? `, at ${quantityText(altitude, "m", 3)}` : "";
  return `${latitudeText(latitude)} ${longitudeText(longitude)}${height}`;
}

// Paints the globe at one time.
import { type GeoPermissibleObjects, geoCircle, geoPath } from "d3-geo";
import type { Clock } from "../clock";
import { groupBy, multiplesIn, roundStep } from "../numbers";
import { countUntil, type Placed, rowAt, type ShotRow, type TrackRow } from "../picture";
import { numberText, quantityText } from "../quantities";
import { capitalised } from "../widgets/parts";
import type { Point, Scene } from "../widgets/stage";
import { landFor } from "./coastlines";
import type { MapCamera } from "./map-camera";
import {
  EARTH_RADIUS,
  type LonLat,
  latitudeText,
  longitudeText,
  lonLat,
  type MapObject,
  placeAt,
  placeText,
  statusAt,
  whereabouts,
} from "./map-state";

const DEGREE = Math.PI / 180;
const MOST_LABELS = 40;

export const layerNames = ["routes", "ranges", "detections", "tracks", "shots"] as const;

export interface MapFrame {
  time: number;
  /** What happened before this is left out. */
  since: number;
  /** Otherwise only the trails of a large group's members are shortened. */
  shortensAll: boolean;
  objects: MapObject[];
  layers: Record<(typeof layerNames)[number], boolean>;
}

function between<Row extends Placed>(rows: Row[], from: number, to: number): Row[] {
  const first = countUntil(rows, from);
  return rows.slice(first - Number(rows[first - 1]?.time === from), countUntil(rows, to));
}

export class MapPainter {
  readonly #projection;
  readonly #path;

  constructor(
    private readonly scene: Scene,
    private readonly camera: MapCamera,
    private readonly frame: MapFrame,
    private readonly clock: Clock,
  ) {
    this.#projection = camera.projection();
    this.#path = geoPath(this.#projection, scene.context);
  }

  #shape(shape: GeoPermissibleObjects): Scene {
    this.scene.context.beginPath();
    this.#path(shape);
    return this.scene;
  }

  #line(rows: (Placed | undefined)[]): Scene {
    return this.#shape({
      type: "LineString",
      coordinates: rows.flatMap((row) => (row ? [lonLat(row)] : [])),
    });
  }

  #circle(centre: Placed, metres: number): Scene {
    const degrees = Math.min(metres / EARTH_RADIUS / DEGREE, 179);
    return this.#shape(geoCircle().center(lonLat(centre)).radius(degrees).precision(4)());
  }

  /** Null if it is out of sight. */
  #point(row: Placed | undefined): Point | null {
    const at = row && this.camera.faces(lonLat(row)) ? this.#projection(lonLat(row)) : null;
    return at && this.scene.shows(at) ? at : null;
  }

  #graticule(): void {
    const { scale, centre, horizon, globe } = this.camera;
    const least = 80 / scale / DEGREE;
    const stepFor = (degrees: number) => (degrees > 10 ? 30 : roundStep(degrees));
    const step = stepFor(least);
    const reach = horizon / DEGREE + step;
    const [south, north] = [Math.max(centre[1] - reach, -90), Math.min(centre[1] + reach, 90)];
    const sideways = Math.min(180, reach / Math.cos(Math.max(-south, north) * DEGREE));
    const meridians = multiplesIn(
      [centre[0] - sideways, centre[0] + sideways],
      stepFor(globe ? least / Math.cos(centre[1] * DEGREE) : least),
    );
    const parallels = multiplesIn([south, north], step);
    const alongParallel = multiplesIn([0, 90], 1).map((i) => centre[0] + sideways * (i / 45 - 1));
    const coordinates = [
      ...meridians.map((longitude) =>
        [south, (south + north) / 2, north].map((latitude) => [longitude, latitude]),
      ),
      ...parallels.map((latitude) => alongParallel.map((longitude) => [longitude, latitude])),
    ];
    this.#shape({ type: "MultiLineString", coordinates }).stroke({
      colour: "coast",
      alpha: 0.4,
      width: 0.7,
    });
    if (!globe || horizon < 1) this.#nameLines(meridians, parallels);
  }

  /** Where they meet the top and the left edge. */
  #nameLines(meridians: number[], parallels: number[]): void {
    const { scene } = this;
    const [, top = 0] = this.#projection.invert?.([scene.width / 2, 10]) ?? [];
    const [left = 0] = this.#projection.invert?.([6, scene.height / 2]) ?? [];
    const digits = (degrees: number) => numberText(degrees, 7);
    const name = (place: LonLat, text: string, at: (point: Point) => Point) => {
      const point = this.#projection(place);
      if (point && this.camera.faces(place) && scene.width > 500) scene.text(text, at(point));
    };
    for (const longitude of meridians)
      name([longitude, top], longitudeText(longitude, digits), ([x]) => [x + 3, 13]);
    for (const latitude of parallels.filter((one) => Math.abs(one) < 90))
      name([left, latitude], latitudeText(latitude, digits), ([, y]) => [
        5,
        y > 30 && y < scene.height - 30 ? y - 3 : NaN,
      ]);
  }

  /** It is true from north to south at the centre. */
  #scaleBar(): void {
    const metresEach = EARTH_RADIUS / this.camera.scale;
    if (!this.camera.globe || this.camera.horizon > 1) return;
    const metres = roundStep(60 * metresEach);
    const [right, y] = [14 + metres / metresEach, this.scene.height - 14];
    this.scene
      .path([
        [14, y - 5],
        [14, y],
        [right, y],
        [right, y - 5],
      ])
      .stroke({ colour: "muted" });
    this.scene.text(quantityText(metres, "m"), [20, y - 5]);
  }

  #since(minor: boolean): number {
    return minor || this.frame.shortensAll ? this.frame.since : -Infinity;
  }

  #ranges(object: MapObject): void {
    const { time } = this.frame;
    const place = time < object.gone && whereabouts(object, time);
    for (const sensor of object.sensors) {
      const range = rowAt(sensor, time)?.range;
      if (!place || !range) continue;
      this.#circle(place, range)
        .fill(object.colour, 0.05)
        .stroke({ colour: object.colour, alpha: object.minor ? 0.3 : 0.5, width: 0.8 });
    }
  }

  #route({ route, colour, minor, born, gone }: MapObject): void {
    const { time } = this.frame;
    const [from, to] = [Math.max(born, this.#since(minor)), Math.min(time, gone)];
    if (from > to) return;
    const now = placeAt(route, to);
    if (!minor && time < gone)
      this.#line([now, ...route.slice(countUntil(route, time))]).stroke({
        colour,
        alpha: 0.45,
        dashes: [2, 4],
      });
    this.#line([placeAt(route, from), ...between(route, from, to), now]);
    this.scene.stroke(
      minor ? { colour, alpha: 0.45, width: 0.9 } : { colour, alpha: 0.7, width: 2.6 },
    );
  }

  #detections({ detections, colour, minor }: MapObject): void {
    const { scene, frame, clock } = this;
    const groups = groupBy(
      between(detections, this.#since(minor), frame.time),
      ({ target }) => !target,
    );
    for (const [falseAlarm, rows] of groups) {
      const size = minor ? 1.5 : 2.4;
      scene.path([]);
      for (const row of rows) {
        const at = this.#point(row);
        if (!at) continue;
        scene.context.rect(at[0] - size / 2, at[1] - size / 2, size, size);
        scene.target(at, () => [
          falseAlarm ? "False alarm" : `Detection of ${row.target}`,
          `By ${row.component}, ${clock.instant(row.time)}`,
          placeText(row),
        ]);
      }
      scene.fill(falseAlarm ? "edge" : colour, 0.6);
    }
  }

  #track({ colour, minor }: MapObject, track: TrackRow[]): void {
    const { scene, frame, clock } = this;
    const rows = between(track, this.#since(minor), frame.time);
    const [last, before] = [rows.at(-1), rows.at(-2)];
    if (!last) return;
    this.#line(rows).stroke({ colour, width: 1, dashes: [4, 3] });
    const current =
      last !== track.at(-1) || frame.time - last.time <= 2 * (last.time - (before ?? last).time);
    const at = this.#point(last);
    if (!at) return;
    if (current && last.deviation > 0) this.#circle(last, last.deviation).fill(colour, 0.15);
    if (current) scene.polygon(at, minor ? 5 : 11, 4, Math.PI / 4).stroke({ colour, width: 1.3 });
    const lines = () => [
      `Track ${last.track} of ${last.component}`,
      last.target && `Follows ${last.target}`,
      placeText(last),
      last.deviation > 0 ? `Standard error: ${quantityText(last.deviation, "m", 3)}` : "",
      `${current ? "Updated" : "Ended"} ${clock.instant(last.time)}`,
    ];
    scene.target(at, lines, 2);
  }

  #shot({ name, colour }: MapObject, rows: ShotRow[]): void {
    const { scene, frame, clock } = this;
    const [fired] = rows;
    const last = rowAt(rows, frame.time);
    if (!fired || !last || (rows.at(-1) ?? last).time < frame.since) return;
    const now = placeAt(rows, frame.time) ?? last;
    this.#line([fired, now]).stroke({ colour: "undecided", width: 1.2 });
    const at = this.#point(now);
    if (!at) return;
    if (last.event === "hit")
      scene
        .polygon(at, 7, 4)
        .fill("blocked")
        .polygon(at, 7, 4, Math.PI / 4)
        .fill("blocked");
    else if (last.event === "missed")
      scene.circle(at, 3.5).stroke({ colour: "undecided", width: 1.3 });
    else scene.circle(at, 2.5).fill(colour);
    const title = `Shot ${last.shot} of ${name}${fired.target && ` at ${fired.target}`}`;
    scene.target(
      at,
      () => [
        title,
        ...rows
          .filter((row) => row.time <= frame.time)
          .map((row) => `${capitalised(row.event)} ${clock.instant(row.time)}`),
        placeText(now),
      ],
      2,
    );
  }

  #symbol(object: MapObject): Point | null {
    const { scene } = this;
    const { time } = this.frame;
    const { colour, corners, minor, name, side, kind } = object;
    const place = whereabouts(object, time);
    const at = this.#point(place);
    if (!at || !place) return null;
    const size = minor ? 3 : 5.5;
    if (time >= object.gone) {
      scene.cross(at, size).stroke({ colour: "card", width: 4.5 }).stroke({ colour, width: 2.2 });
    } else {
      if (corners) scene.polygon(at, size * 1.25, corners);
      else scene.circle(at, size);
      scene.fill(colour).stroke({ colour: "card", width: minor ? 0.7 : 1.3 });
    }
    if (!minor) scene.reserve(at, size);
    scene.target(
      at,
      () => [
        name,
        [side, kind, statusAt(object, time)].filter(Boolean).join(", "),
        placeText(place),
      ],
      6,
    );
    return at;
  }

  #symbols(): void {
    const { objects } = this.frame;
    const placed = objects.flatMap((object) => {
      const at = this.#symbol(object);
      return at ? { object, at } : [];
    });
    const named =
      placed.length <= MOST_LABELS / 2 ? placed : placed.filter(({ object }) => !object.minor);
    for (const { object, at } of named.slice(-MOST_LABELS).reverse())
      this.scene.label(object.name, at);
    const stops = objects.flatMap(({ route }) => route.filter(({ place }) => place));
    for (const [name, [stop]] of [...groupBy(stops, ({ place }) => place)].slice(0, MOST_LABELS)) {
      const at = this.#point(stop);
      if (!at) continue;
      this.scene.circle(at, 1.8).fill("muted").label(name, at, "muted");
    }
  }

  paint(): void {
    const { objects, layers } = this.frame;
    this.#shape({ type: "Sphere" }).fill("sea").stroke({ colour: "coast", width: 0.7 });
    this.#shape(landFor(this.camera)).fill("land").stroke({ colour: "coast", width: 0.7 });
    this.#graticule();
    for (const object of layers.ranges ? objects : []) this.#ranges(object);
    for (const object of layers.detections ? objects : []) this.#detections(object);
    for (const object of layers.routes ? objects : []) this.#route(object);
    for (const object of objects) {
      for (const track of layers.tracks ? object.tracks : []) this.#track(object, track);
      for (const shot of layers.shots ? object.shots : []) this.#shot(object, shot);
    }
    this.#symbols();
    this.#scaleBar();
  }
}

// The world: routes, sensors' ranges, detections, tracks and shots, for all sides or for one.
import type { Clock } from "../clock";
import { type Child, html } from "../dom";
import { extent, groupBy, sum, unique } from "../numbers";
import { type Picture, rowsOf } from "../picture";
import { NONE, numberText, quantityText } from "../quantities";
import {
  capitalised,
  checkbox,
  choice,
  type LegendEntry,
  labelled,
  legend,
} from "../widgets/parts";
import { player } from "../widgets/player";
import { stage } from "../widgets/stage";
import { zoomButtons } from "../widgets/steering";
import { numberColumn, table, textColumn } from "../widgets/table";
import { coverageHint } from "./coverage";
import { MapCamera } from "./map-camera";
import { layerNames, type MapFrame, MapPainter } from "./map-paint";
import {
  campOf,
  EARTH_RADIUS,
  lonLat,
  type MapObject,
  objectsOf,
  placeAt,
  placeText,
  statusAt,
  whereabouts,
} from "./map-state";

/** In metres, around what there is to see. */
const LEAST_MARGIN = 2000;

const HOUR = 3600;
const TRAILS = [60, 600, HOUR, 6 * HOUR, 24 * HOUR, 7 * 24 * HOUR];

/** With more waypoints than this, the routes of the whole run would cover the map. */
const MOST_IN_TRAILS = 1500;

const symbolShapes = new Map([
  [0, "disc"],
  [3, "triangle"],
  [4, "diamond"],
]);

function placesOf(objects: MapObject[], end: number) {
  return objects.flatMap(({ route, tracks, detections, gone }) => {
    const until = Math.min(end, gone);
    const last = placeAt(route, until);
    if (!last) return [...tracks.flat(), ...detections].map(lonLat);
    return [...route.filter(({ time }) => time < until), last].map(lonLat);
  });
}

function keyOf(objects: MapObject[], picture: Picture): HTMLElement {
  const camps = [...groupBy(objects, campOf)].flatMap(([camp, [first]]): LegendEntry[] =>
    first && camp
      ? [[capitalised(camp), first.colour, symbolShapes.get(first.corners) ?? "disc"]]
      : [],
  );
  const events = unique(rowsOf(picture.shots).map(({ event }) => event));
  const detections = rowsOf(picture.detections);
  const entries: (LegendEntry | false)[] = [
    ...camps,
    ["Route", "muted", "stroke"],
    picture.sensors.strands.length > 0 && ["Sensor range", "muted", "ring"],
    detections.length > 0 && ["Detection, in the observer's colour", "text", "speck"],
    detections.some(({ target }) => !target) && ["False alarm", "edge", "speck"],
    picture.tracks.strands.length > 0 && ["Track", "muted", "dashes"],
    events.length > 0 && ["Shot", "undecided", "stroke"],
    events.includes("hit") && ["Hit", "blocked", "diamond"],
    events.includes("missed") && ["Miss", "undecided", "ring"],
    objects.some((object) => object.statuses.some(({ status }) => status === "destroyed")) && [
      "Destroyed",
      "muted",
      "cross",
    ],
  ];
  return legend(entries.filter((entry) => entry !== false));
}

function objectTable(objects: MapObject[], end: number): Child {
  const text = (title: string, of: (object: MapObject) => string) =>
    objects.some(of) && textColumn(title, of);
  const count = (title: string, of: (object: MapObject) => number) =>
    objects.some(of) && numberColumn(title, of, (object) => numberText(of(object)));
  return table<MapObject>({
    label: "objects",
    rows: [...objects].sort((a, b) => Number(a.minor) - Number(b.minor)),
    search: (object) => `${object.name} ${object.side} ${object.kind} ${statusAt(object, end)}`,
    firstRows: 6,
    columns: [
      text("Object", ({ name }) => name),
      text("Side", ({ side }) => side),
      text("Kind", ({ kind }) => kind),
      text("Status at the end", (object) => statusAt(object, end)),
      text("Last position", (object) => {
        const place = whereabouts(object, end);
        return place ? placeText(place) : NONE;
      }),
      count("Shots", ({ shots }) => shots.length),
      count("Hits", ({ shots }) => shots.flat().filter(({ event }) => event === "hit").length),
    ],
  });
}

/** A choice among the values that objects have, if there are several; "" stands for all. */
function filter(title: string, values: string[], chosen: (value: string) => void): Child {
  const options = unique(values.filter(Boolean));
  return (
    options.length > 1 &&
    labelled(
      title,
      choice(["All", ...options], (i) => chosen(options[i - 1] ?? "")),
    )
  );
}

function trailChoice(objects: MapObject[], end: number, chosen: (seconds: number) => void) {
  const lengths = [
    Infinity,
    ...TRAILS.filter((length) => length < end && length >= end / 2000).reverse(),
  ];
  const waypoints = sum(objects.map(({ route }) => route.length));
  const fitting = lengths.findIndex(
    (length) => waypoints * Math.min(1, length / end) <= MOST_IN_TRAILS,
  );
  const texts = lengths.map((length) =>
    length < Infinity ? `Last ${quantityText(length, "s")}` : "Whole run",
  );
  const select = choice(texts, (i) => chosen(lengths[i] ?? Infinity));
  select.selectedIndex = fitting < 0 ? lengths.length - 1 : fitting;
  return {
    element: lengths.length > 1 && labelled("Trails", select),
    first: lengths[select.selectedIndex] ?? Infinity,
  };
}

export function mapView(picture: Picture, clock: Clock): Child {
  const { end, waypoints, sensors, detections, tracks, shots } = picture;
  const all = objectsOf(picture);
  const places = placesOf(all, end);
  if (!places.length) return null;
  const layers = { routes: true, ranges: true, detections: true, tracks: true, shots: true };
  const trails = trailChoice(all, end, (trail) => update({ trail, shortensAll: true }));
  const shown = {
    time: end,
    trail: trails.first,
    shortensAll: false,
    side: "",
    kind: "",
    name: "",
  };

  function frame(): MapFrame {
    const objects = all.filter((object) =>
      (["side", "kind", "name"] as const).every((key) => !shown[key] || shown[key] === object[key]),
    );
    objects.sort((a, b) => Number(b.minor) - Number(a.minor));
    const drawn = shown.name ? objects.map((object) => ({ ...object, minor: false })) : objects;
    return {
      time: shown.time,
      since: shown.time - shown.trail,
      shortensAll: shown.shortensAll,
      objects: drawn,
      layers,
    };
  }

  const margin = Math.max(LEAST_MARGIN, extent(rowsOf(sensors).map(({ range }) => range))[1] / 4);
  const chief = all.flatMap(({ minor, route }) => (minor ? [] : route.map(lonLat)));
  const camera = new MapCamera(places, chief, margin / EARTH_RADIUS, () => repaint());
  const { element, repaint } = stage({
    label: "Map",
    camera,
    heightFor: (width) => camera.resize(width),
    paint: (scene) => new MapPainter(scene, camera, frame(), clock).paint(),
  });

  function update(change: Partial<typeof shown>) {
    Object.assign(shown, change);
    repaint();
  }

  const projection = choice(["Flat map", "Globe"], (i) => {
    camera.globe = i === 1;
  });
  projection.selectedIndex = Number(camera.globe);
  projection.ariaLabel = "Projection";
  const sources = { routes: waypoints, ranges: sensors, detections, tracks, shots };
  const switches = layerNames
    .filter((name) => sources[name].strands.length)
    .map((name) =>
      checkbox(capitalised(name), true, (on) => {
        layers[name] = on;
        repaint();
      }),
    );
  const controls = html(
    "span",
    { class: "controls" },
    filter(
      "Side",
      all.map(({ side }) => side),
      (side) => update({ side }),
    ),
    filter(
      "Kind",
      all.map(({ kind }) => kind),
      (kind) => update({ kind }),
    ),
    filter(
      "Object",
      all.map(({ name }) => name),
      (name) => update({ name }),
    ),
    trails.element,
    projection,
  );
  return [
    html("div", { class: "toolbar" }, controls, zoomButtons(camera)),
    element,
    player(
      end,
      (time) => clock.instant(time),
      (time) => update({ time }),
    ),
    html("div", { class: "controls" }, switches),
    keyOf(all, picture),
    objectTable(all, end),
    coverageHint(picture, { ...sources, statuses: picture.objects }, clock),
  ];
}

// The report's map: the globe with a time slider, and a table of what is on it.
import type { Clock } from "../clock";
import { type Child, html } from "../dom";
import { Controls } from "../globe/controls";
import { placeOf, placeText } from "../globe/earth";
import { Globe } from "../globe/globe";
import { readersFor } from "../globe/rows";
import { type Thing, World } from "../globe/world";
import { groupBy } from "../numbers";
import { type Picture, rowsOf } from "../picture";
import { NONE, numberText } from "../quantities";
import { drawing } from "../widgets/drawing";
import { player } from "../widgets/player";
import { numberColumn, table, textColumn } from "../widgets/table";
import { coverageHint } from "./coverage";

function worldOf(picture: Picture): World {
  const world = new World(true);
  const read = readersFor(world);
  rowsOf(picture.objects).forEach(read.objects);
  rowsOf(picture.waypoints).forEach(read.waypoints);
  rowsOf(picture.sensors).forEach(read.sensors);
  rowsOf(picture.detections)
    .sort((a, b) => a.time - b.time)
    .forEach(read.detections);
  rowsOf(picture.tracks).forEach(read.tracks);
  rowsOf(picture.shots).forEach(read.shots);
  return world;
}

function objectTable({ things }: World, { end, shots }: Picture): Child {
  const shotsBy = groupBy(rowsOf(shots), ({ object }) => object);
  const text = (title: string, of: (thing: Thing) => string) =>
    things.some(of) && textColumn(title, of);
  const count = (title: string, event: string) => {
    const of = ({ name }: Thing) =>
      shotsBy.get(name)?.filter((row) => row.event === event).length ?? 0;
    return things.some(of) && numberColumn(title, of, (thing) => numberText(of(thing)));
  };
  const told = (key: "side" | "kind") => (thing: Thing) => thing.descriptions[0]?.[key] ?? "";
  const isMinor = (thing: Thing) => Number(thing.inCrowd || (thing.descriptions[0]?.time ?? 0) > 0);
  return table<Thing>({
    label: "objects",
    rows: [...things].sort((a, b) => isMinor(a) - isMinor(b)),
    search: (thing) =>
      [thing.name, told("side")(thing), told("kind")(thing), thing.statusAt(end)].join(" "),
    firstRows: 6,
    columns: [
      text("Object", ({ name }) => name),
      text("Side", told("side")),
      text("Kind", told("kind")),
      text("Status at the end", (thing) => thing.statusAt(end)),
      text("Last position", (thing) => {
        const position = thing.motionAt(end)?.at(end);
        return position ? placeText(placeOf(position)) : NONE;
      }),
      count("Shots", "fired"),
      count("Hits", "hit"),
    ],
  });
}

export function mapView(picture: Picture, clock: Clock): Child {
  const { end, objects, waypoints, sensors, detections, tracks, shots } = picture;
  if (![waypoints, detections, tracks].some(({ strands }) => strands.length)) return null;
  const world = worldOf(picture);
  let frame = 0;
  const globe: Globe = new Globe({
    world,
    clock: () => clock,
    end: () => end,
    fillsPage: false,
    redraw() {
      frame ||= requestAnimationFrame(() => draw());
    },
  });
  const controls = new Controls(globe);
  const draw = (time = globe.time) => {
    cancelAnimationFrame(frame);
    frame = 0;
    globe.draw(time);
    controls.update();
  };
  const host = drawing(() => draw());
  const layers = {
    routes: waypoints,
    ranges: sensors,
    detections,
    tracks,
    shots,
    statuses: objects,
  };
  globe.time = end;
  host.append(globe.element);
  return [
    controls.toolbar,
    html("div", { class: "map" }, host),
    player(end, (time) => clock.instant(time), draw),
    controls.key,
    objectTable(world, picture),
    coverageHint(picture, layers, clock),
  ];
}

// What moves: parts between stations, forklifts on the floor, and trucks on their roads.
import { setAttributes, setText, svg } from "../../dom";
import { entityOf, inEntity, ownName } from "../../names";
import { clamp, sum } from "../../numbers";
import { numberText } from "../../quantities";
import { stateWords } from "../../views/states";
import { font, seriesColour, shortened } from "../../widgets/drawing";
import type { Point } from "../../widgets/stage";
import type { Session } from "../session";
import { aisleBetween, type Layout } from "./layout";
import type { Plant } from "./plant";
import { factsOf, makePressable, type Piece } from "./station";
import type { Station, Trip, UnitState, Works } from "./works";

/** A part moves in no time, so it is shown on its way for so many milliseconds. */
const CROSSING = 600;
const LEAST_HEADWAY = 180;
const MOST_AT_ONCE = 80;

const MOST_VEHICLES = 24;

export const ROAD_HEIGHT = 66;

const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** Each part follows its link by an animation that the browser runs. */
export function movingParts(works: Works, plant: Plant, layout: Layout): Piece {
  const element = svg("g", { class: "moving" });
  const places = new Map(plant.stops.map(({ name }, i) => [name, i]));
  const paths = new Map(layout.paths.map((path) => [String(path.link), path]));
  const lastLeft = new Map<string, number>();
  let shown: number | undefined;

  function wayOf(from: string, to: string) {
    const end = places.get(to) ?? -1;
    const gate = plant.links.find(([first, last]) => last === end && plant.stops[first]?.way);
    const start = places.get(from) ?? gate?.[0] ?? -1;
    const [here, there] = [layout.centres[start], layout.centres[end]];
    return (
      paths.get(`${start},${end}`) ??
      (here && there && { path: `M${here}L${there}`, backward: false })
    );
  }

  function draw(time: number) {
    const passages = calm.matches ? [] : works.passagesIn(shown ?? time, time);
    shown = time;
    for (const { from, to, product } of passages
      .filter(({ to }) => places.has(to))
      .slice(-MOST_AT_ONCE)) {
      const key = `${from} ${to}`;
      const crowded = performance.now() - (lastLeft.get(key) ?? -Infinity) < LEAST_HEADWAY;
      const way = !crowded && element.childElementCount < MOST_AT_ONCE && wayOf(from, to);
      if (!way) continue;
      lastLeft.set(key, performance.now());
      const fill = `var(--${seriesColour(works.productIndex(product))})`;
      const dot = svg("circle", { r: 5, style: `fill: ${fill}; offset-path: path("${way.path}")` });
      const direction = way.backward ? "reverse" : "normal";
      element.append(dot);
      dot.animate({ offsetDistance: ["0%", "100%"] }, { duration: CROSSING, direction }).onfinish =
        () => dot.remove();
    }
  }

  return { element, draw };
}

function progressOf({ time, wait, duration }: Trip, now: number): number {
  return duration > 0 ? clamp((now - time - wait) / duration, 0, 1) : 1;
}

const shapes = {
  truck: "M-22-11h29v17h-29zM9-6h8l5 6v6H9z",
  forklift: "M-15-2h4v-9h10l3 9h3v8h-20zM6-13h2v17h9v2H6z",
};

/** Where a vehicle is, and whether it faces left. */
type Whereabouts = (unit: UnitState, trip: Trip | undefined, time: number) => [Point, boolean];

function vehicles(session: Session, works: Works, station: Station, locate: Whereabouts): Piece {
  const element = svg("g");
  const truck = station.role !== "carrier";
  const made: { whole: SVGElement; body: SVGElement; load: SVGElement }[] = [];

  function make() {
    const body = svg(
      "g",
      {},
      svg("path", { d: truck ? shapes.truck : shapes.forklift }),
      (truck ? [-14, 14] : [-9, 1]).map((cx) => svg("circle", { cx, cy: 7, r: 3.5 })),
      !truck && svg("rect", { class: "cargo", x: 9, y: -6, width: 9, height: 9, rx: 1.5 }),
    );
    const load = svg("text", { y: 1.5 });
    const whole = svg("g", {}, body, truck && load);
    makePressable(whole, () => session.select(station.component, factsOf(session, works, station)));
    element.append(whole);
    return { whole, body, load };
  }

  function draw(time: number) {
    works
      .statesAt(station, time)
      .slice(0, MOST_VEHICLES)
      .forEach((unit, i) => {
        made[i] ??= make();
        const { whole, body, load } = made[i];
        const trip = works.tripAt(unit, time);
        const [[x, y], left] = locate(unit, trip, time);
        const pieces = unit.state === "busy" || unit.state === "blocked" ? (trip?.pieces ?? 0) : 0;
        const cargo = pieces ? `, with ${numberText(pieces)}` : "";
        setAttributes(whole, {
          transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})`,
          class: `vehicle ${unit.state}${pieces ? " loaded" : ""}`,
          "aria-label": `${station.component} ${i + 1}: ${stateWords[unit.state]}${cargo}`,
        });
        setAttributes(body, { transform: left ? "scale(-1 1)" : "" });
        setAttributes(load, { x: left ? 7.5 : -7.5 });
        setText(load, pieces ? numberText(pieces) : "");
      });
  }

  return { element, name: station.component, draw };
}

/** At that share of a way of straight pieces. */
function along(corners: Point[], share: number): [Point, boolean] {
  const pieces = corners.slice(1).map(([u, v], i) => {
    const [x, y] = corners[i] ?? [u, v];
    return { x, y, u, v, length: Math.hypot(u - x, v - y) };
  });
  let left = share * sum(pieces.map(({ length }) => length));
  for (const { x, y, u, v, length } of pieces) {
    if (left < length)
      return [[x + ((u - x) * left) / length, y + ((v - y) * left) / length], u < x];
    left -= length;
  }
  return [corners.at(-1) ?? [0, 0], false];
}

export function forklifts(
  session: Session,
  works: Works,
  station: Station,
  plant: Plant,
  layout: Layout,
): Piece {
  const centres = new Map(plant.stops.map(({ name }, i) => [name, layout.centres[i]]));
  const feeder = plant.links.find(([, to]) => plant.stops[to]?.station === station)?.[0];
  const home = layout.centres[feeder ?? 0] ?? [0, 0];
  const at = (name?: string) => centres.get(inEntity(entityOf(station.component), name ?? ""));
  return vehicles(session, works, station, ({ unit }, trip, time) => {
    const there = at(trip?.destination) ?? home;
    const way = aisleBetween(at(trip?.origin) ?? there, there);
    const share = trip ? progressOf(trip, time) : 1;
    const [[x, y], left] = along(way, share);
    const parking = (Math.max(0, Math.abs(2 * share - 1) - 0.8) / 0.2) * (18 - 36 * (unit % 3));
    return [[x + parking, y + 2], left];
  });
}

/** A fleet's way as a road from left to right: out on its far side, and back on the near one. */
export function road(
  session: Session,
  works: Works,
  station: Station,
  ends: string[],
  width: number,
): Piece {
  const [start, end] = [34, width - 34];
  const trucks = vehicles(session, works, station, ({ unit, state }, trip, time) => {
    const share = trip ? progressOf(trip, time) : 0;
    if (trip?.destination && (share < 1 || state === "busy" || state === "blocked"))
      return [[start + share * (end - start), 30], false];
    if (trip?.origin && share < 1) return [[end - share * (end - start), 52], true];
    return [[start + unit * 50, 52], false];
  });
  const label = (text: string, x: number, anchor: string) =>
    svg("text", { x, y: 11, "text-anchor": anchor }, shortened(text, font(11), width / 3));
  const element = svg(
    "g",
    { class: "road" },
    svg("rect", { x: 4, y: 17, width: width - 8, height: 48, rx: 6 }),
    svg("path", { class: "marking", d: `M14 41H${width - 14}` }),
    label(ends[0] ?? "", 6, "start"),
    svg(
      "text",
      { class: "name", x: width / 2, y: 11 },
      shortened(ownName(station.component), font(12, 600), width / 4),
    ),
    label(ends[1] ?? "", width - 6, "end"),
    trucks.element,
  );
  return { ...trucks, element };
}

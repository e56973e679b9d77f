// The factory: a flow diagram or a floor plan for each plant.
import { html, setChildren, svg } from "../../dom";
import { clamp, groupBy, roundStep, sum, unique } from "../../numbers";
import { countText, quantityText } from "../../quantities";
import { arrowMarker, edgeElement } from "../../views/flow";
import type { Link } from "../../views/flow-links";
import { states, stateWords } from "../../views/states";
import { seriesColour } from "../../widgets/drawing";
import { choice, hint, type LegendEntry, labelled, legend } from "../../widgets/parts";
import { zoomButtons } from "../../widgets/steering";
import { type Edge, entityOf, groupName, inEntity, ownName } from "../model";
import { whenChanged } from "../rows";
import type { Session } from "../session";
import { instantText } from "../times";
import type { ViewType } from "../view";
import { floorLayout, flowLayout, hasFloor, type Layout, type Plant, type Stop } from "./layout";
import { type Piece, stationBox } from "./station";
import { forklifts, movingParts, ROAD_HEIGHT, road } from "./traffic";
import { type Station, Works } from "./works";

const MOST_TOGETHER = 4;
const MOST_STATIONS = 300;
const MOST_IN_KEY = 8;

/** How far a small plant is enlarged to fill the window, and a large one reduced before it scrolls. */
const SCALES = [1.9, 1.7, 1.5, 1.35, 1.2, 1.1, 1, 0.92, 0.85];
const LEAST_SCALE = 0.6;

/** Pixels that a plant's frame and title take. */
const FRAME = 46;

/** In milliseconds. */
const REST_A_PIECE = 0.5;

function edgesOf({ model }: Session, works: Works): Edge[] {
  const all = [...model.edges.all.filter(({ flow }) => flow), ...works.deliveries.values()];
  return [...new Map(all.map((edge) => [`${edge.from} ${edge.to}`, edge])).values()];
}

/** Of a plant that is too large, those nearest to its sources. */
function firstStations({ model }: Session, stations: Station[]): Station[] {
  if (stations.length <= MOST_STATIONS) return stations;
  const named = new Map(stations.map((station) => [groupName(station.component), station]));
  const ways = groupBy(model.edges.all, ({ from }) => from);
  const reached = new Set(
    stations.filter(({ role }) => role === "source").slice(0, MOST_STATIONS / 4),
  );
  for (const { component } of reached) {
    const next = (ways.get(groupName(component)) ?? []).flatMap(({ to }) => named.get(to) ?? []);
    for (const station of next) reached.add(station);
  }
  return unique([...reached, ...stations]).slice(0, MOST_STATIONS);
}

function plantOf(session: Session, works: Works, name: string, stations: Station[]): Plant {
  const isFleet = ({ component }: Station) =>
    session.model.components.get(groupName(component))?.type === "fleet";
  const stops: Stop[] = firstStations(session, stations).map((station) => ({
    name: station.component,
    station,
    fleet: isFleet(station),
  }));
  const places = new Map(stops.map((stop, i) => [stop.name, i]));
  const inside = (component: string) => entityOf(component) === groupName(name);
  const placeOf = (component: string, way: "from" | "to") => {
    if (inside(component)) return places.get(inEntity(name, ownName(component)));
    const key = `${way} ${component}`;
    if (!places.has(key)) places.set(key, stops.push({ name: component, way }) - 1);
    return places.get(key);
  };
  const links = edgesOf(session, works).flatMap(({ from, to }): Link[] => {
    if (from === to || !(inside(from) || inside(to))) return [];
    const [first, last] = [placeOf(from, "from"), placeOf(to, "to")];
    return first === undefined || last === undefined ? [] : [[first, last]];
  });
  const areas = works.areas.all.filter(
    ({ component, shape }) => shape === "box" && entityOf(component) === name,
  );
  return { name, stops, links, areas };
}

function fleetsOf({ stops }: Plant): number[] {
  return stops.flatMap(({ fleet }, i) => (fleet ? i : []));
}

function floorMarks({ areas, aisles, pixelsPerMetre, width, height }: Layout) {
  if (!pixelsPerMetre) return null;
  const metres = roundStep(50 / pixelsPerMetre);
  const left = width - 22 - metres * pixelsPerMetre;
  return svg(
    "g",
    { class: "floor" },
    areas.map(({ label, ...box }) => [
      svg("rect", { ...box, rx: 4 }),
      svg("text", { x: box.x + 9, y: box.y + 17 }, label),
    ]),
    svg("path", { class: "aisles", d: aisles }),
    svg("path", { d: `M${left} ${height - 12}v5H${width - 22}v-5` }),
    svg("text", { class: "measure", x: left - 6, y: height - 5 }, quantityText(metres, "m")),
  );
}

function plantPicture(session: Session, works: Works, plant: Plant, layout: Layout, scale: number) {
  const { stops, links } = plant;
  const onFloor = (station?: Station) => layout.pixelsPerMetre && station?.role === "carrier";
  const roads = fleetsOf(plant).map((fleet, i) => {
    const named = (stop?: Stop) => (stop?.station ? ownName(stop.name) : (stop?.name ?? ""));
    const ends = [1, 0].map((side) =>
      named(stops[links.find((link) => link[side] === fleet)?.[1 - side] ?? -1]),
    );
    const piece = road(session, works, stops[fleet]?.station as Station, ends, layout.width);
    piece.element.setAttribute(
      "transform",
      `translate(0 ${layout.height + 4 + i * (ROAD_HEIGHT + 6)})`,
    );
    return piece;
  });
  const pieces: Piece[] = [
    movingParts(works, plant, layout),
    ...stops.flatMap((stop, i) => {
      const centre = layout.centres[i];
      return centre ? stationBox(session, works, stop, centre) : [];
    }),
    ...stops.flatMap(({ station }) =>
      station && onFloor(station) ? forklifts(session, works, station, plant, layout) : [],
    ),
    ...roads,
  ];
  const height = heightOf(plant, layout);
  const picture = svg(
    "svg",
    {
      class: "chart flow",
      width: layout.width * scale,
      viewBox: `0 0 ${layout.width} ${height}`,
      role: "group",
      "aria-label": `Factory ${plant.name}`,
    },
    arrowMarker(),
    floorMarks(layout),
    layout.paths.map(edgeElement),
    pieces.map(({ element }) => element),
  );
  return {
    element: html("figure", {}, plant.name && html("figcaption", {}, plant.name), picture),
    pieces,
  };
}

function heightOf(plant: Plant, layout: Layout): number {
  return layout.height + 4 + fleetsOf(plant).length * (ROAD_HEIGHT + 6);
}

/** At the largest scale at which all the plants fit the window, if any does. */
function arranged(plants: Plant[], floors: boolean, box: HTMLElement) {
  const [width, height] = [box.clientWidth - 16, box.clientHeight];
  const fixed = plants.map((plant) => floors && hasFloor(plant) && floorLayout(plant));
  const tries = plants.every(({ stops }) => stops.length < 40) ? SCALES : [1];
  let shown: { plant: Plant; layout: Layout; scale: number }[] = [];
  for (const most of tries) {
    shown = plants.map((plant, i) => {
      const layout = fixed[i] || flowLayout(plant, width / most);
      return { plant, layout, scale: clamp(width / layout.width, LEAST_SCALE, most) };
    });
    const heights = shown.map(
      ({ plant, layout, scale }) => heightOf(plant, layout) * scale + (plant.name ? FRAME : 0),
    );
    if (sum(heights) <= height) break;
  }
  return shown;
}

function create(session: Session) {
  const works = new Works(session);
  const controls = html("span", { class: "controls" });
  const box = html("div", { class: "plants" });
  const key = html("div", { class: "toolbar" });
  const shown = { floors: true, plant: 0, zoom: 1 };
  let pieces: Piece[] = [];
  let remarks: string[] = [];
  const change = (wish: Partial<typeof shown>) => {
    Object.assign(shown, wish);
    session.redraw();
  };
  const zoom = zoomButtons({
    zoom: (factor) => change({ zoom: clamp(shown.zoom * Math.sqrt(factor), 0.25, 4) }),
    showAll: () => change({ zoom: 1 }),
  });
  const groups = () => [...groupBy(works.stations.all, ({ component }) => entityOf(component))];

  const offerChoices = whenChanged(() => {
    const names = groups().map(([name]) => name);
    const floors = groups().some(([name, stations]) =>
      hasFloor(plantOf(session, works, name, stations)),
    );
    const sorts = choice(["Floor plan", "Flow diagram"], (i) => change({ floors: i === 0 }));
    const plants = choice(names, (plant) => change({ plant }));
    sorts.selectedIndex = Number(!shown.floors);
    plants.selectedIndex = shown.plant;
    setChildren(
      controls,
      floors && labelled("Show", sorts),
      names.length > MOST_TOGETHER && labelled("Plant", plants),
    );
  });

  const build = whenChanged(() => {
    const all = groups();
    const chosen = all.length > MOST_TOGETHER ? all.slice(shown.plant, shown.plant + 1) : all;
    const plants = chosen.map(([name, stations]) => plantOf(session, works, name, stations));
    const pictures = arranged(plants, shown.floors, box).map(({ plant, layout, scale }) =>
      plantPicture(session, works, plant, layout, scale * shown.zoom),
    );
    pieces = pictures.flatMap((picture) => picture.pieces);
    setChildren(
      box,
      pictures.map(({ element }) => element),
    );
    const stations = plants.flatMap(({ stops }) => stops.flatMap(({ station }) => station ?? []));
    session.sample(
      "view",
      stations.flatMap((station) => works.gaugeOf(station)?.metric ?? []),
    );
    const omitted = sum(chosen.map(([, own]) => own.length)) - stations.length;
    remarks = [
      !session.stored && session.run.get()?.warmup ? "Totals leave out the warm-up." : "",
      omitted > 0 ? `${countText(omitted, "more station")} can be found by name.` : "",
    ];
  });

  const showKey = whenChanged(() => {
    const products = works.products.slice(0, MOST_IN_KEY);
    const cut =
      works.keptUntil < Infinity &&
      `States and parts are kept until ${instantText(session, works.keptUntil)}.`;
    setChildren(
      key,
      legend(states.map((state) => [stateWords[state], state])),
      legend(products.map((name, i): LegendEntry => [name || "Part", seriesColour(i), "disc"])),
      [...remarks, cut].map((text) => text && hint(text)),
    );
  });

  let drawnAt = -Infinity;
  let edges = 0;
  const countEdges = whenChanged(() => {
    edges = edgesOf(session, works).length;
  });

  function draw(time: number) {
    countEdges(session.model.edges.version, works.deliveries.size);
    const count = works.stations.all.length;
    const model = [count, works.areas.all.length, edges];
    offerChoices(...model);
    showKey(works.products.length, works.keptUntil, ...remarks);
    if (count) build(...model, box.offsetWidth, box.offsetHeight, ...Object.values(shown));
    box.classList.toggle("stale", time > works.keptUntil);
    // The browser's own work grows with the stations, so a large plant is drawn less often.
    if (performance.now() < drawnAt + pieces.length * REST_A_PIECE) return session.redraw();
    drawnAt = performance.now();
    for (const piece of pieces) piece.draw(time);
  }

  const element = html(
    "div",
    { class: "factory" },
    html("div", { class: "toolbar" }, controls, zoom),
    box,
    key,
  );
  return { element, draw };
}

export const factoryView: ViewType<Session> = {
  title: "Factory",
  suits: (session) => session.has("stations"),
  create,
};

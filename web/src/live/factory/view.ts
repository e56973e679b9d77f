// The factory: a flow diagram or a floor plan for each plant.
import { whenChanged } from "../../changes";
import { html, setChildren } from "../../dom";
import { collator, entityOf } from "../../names";
import { clamp, groupBy, sum } from "../../numbers";
import { numberText } from "../../quantities";
import { MOST_TOGETHER } from "../../views/flow-shapes";
import { states, stateWords } from "../../views/states";
import { seriesColour } from "../../widgets/drawing";
import { choice, hint, type LegendEntry, labelled, legend } from "../../widgets/parts";
import { zoomButtons } from "../../widgets/steering";
import type { Session } from "../session";
import { instantText } from "../times";
import type { ViewType } from "../view";
import { arranged, plantPicture } from "./picture";
import { edgesOf, hasFloor, plantOf } from "./plant";
import type { Piece } from "./station";
import { type Station, Works } from "./works";

const MOST_IN_KEY = 8;

/** In milliseconds. */
const REST_A_PIECE = 0.5;

function firstSource(stations: Station[]): string {
  const sources = stations.filter(({ role }) => role === "source");
  return sources.map(({ component }) => component).sort(collator.compare)[0] ?? "";
}

function create(session: Session) {
  const works = new Works(session);
  const controls = html("span", { class: "controls" });
  const box = html("div", { class: "plants" });
  const key = html("div", { class: "toolbar" });
  const shown = { floors: true, plant: 0, zoom: 1, focus: "" };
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
  const boxOf = (name: string) => pieces.find((piece) => piece.name === name)?.element;
  const groups = () => [...groupBy(works.stations.all, ({ component }) => entityOf(component))];

  const offerChoices = whenChanged(() => {
    const names = groups().map(([name]) => name);
    const floors = groups().some(([, stations]) => hasFloor(stations));
    const sorts = choice(["Floor plan", "Flow diagram"], (i) => change({ floors: i === 0 }));
    const plants = choice(names, (plant) => change({ plant, focus: "" }));
    sorts.selectedIndex = Number(!shown.floors);
    plants.selectedIndex = shown.plant;
    setChildren(
      controls,
      floors && labelled("Show", sorts),
      names.length > MOST_TOGETHER && labelled("Plant", plants),
    );
  });

  const turnTo = whenChanged((focus: string) =>
    boxOf(focus)?.scrollIntoView({ block: "center", inline: "center" }),
  );

  /** A station that is found by name is brought into view. */
  const seek = whenChanged((name: string) => {
    if (!works.stations.get(name)) return;
    const drawn = boxOf(name);
    if (drawn) return drawn.scrollIntoView({ block: "nearest", inline: "nearest" });
    change({ focus: name, plant: groups().findIndex(([plant]) => plant === entityOf(name)) });
  });

  const build = whenChanged(() => {
    const all = groups();
    const chosen = all.length > MOST_TOGETHER ? all.slice(shown.plant, shown.plant + 1) : all;
    const focus = shown.focus || firstSource(chosen[0]?.[1] ?? []);
    const plants = chosen.map((group) => plantOf(session, works, group, { ...shown, focus }));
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
    turnTo(focus, shown.floors);
    const count = sum(chosen.map(([, own]) => own.length));
    remarks = [
      !session.stored && session.run.get()?.warmup ? "Totals leave out the warm-up." : "",
      stations.length < count
        ? `${stations.length} of ${numberText(count)} stations are drawn. Find another by name to go there.`
        : "",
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
    const { components, metrics } = session.model;
    const tables = [works.stations, works.areas, components];
    const model = [edges, metrics.version, ...tables.map(({ edition }) => edition)];
    seek(session.selection);
    offerChoices(...model, shown.focus);
    if (works.stations.size)
      build(...model, box.offsetWidth, box.offsetHeight, ...Object.values(shown));
    showKey(works.products.length, works.keptUntil, ...remarks);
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

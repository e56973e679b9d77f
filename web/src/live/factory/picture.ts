// A plant as a picture of pieces, at a size that suits the window.
import { html, svg } from "../../dom";
import { ownName } from "../../names";
import { clamp, roundStep, sum } from "../../numbers";
import { quantityText } from "../../quantities";
import { flowPicture } from "../../views/flow-shapes";
import type { Session } from "../session";
import { floorLayout, flowLayout, type Layout } from "./layout";
import { hasFloor, type Plant, type PlantStop } from "./plant";
import { type Piece, stationBox } from "./station";
import { forklifts, movingParts, ROAD_HEIGHT, road } from "./traffic";
import type { Station, Works } from "./works";

/** How far a small plant is enlarged to fill the window, and a large one reduced before it scrolls. */
const SCALES = [1.9, 1.7, 1.5, 1.35, 1.2, 1.1, 1, 0.92, 0.85];
const LEAST_SCALE = 0.6;

/** Pixels that a plant's frame and title take. */
const FRAME = 46;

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

export function plantPicture(
  session: Session,
  works: Works,
  plant: Plant,
  layout: Layout,
  scale: number,
) {
  const { stops, links } = plant;
  const onFloor = (station?: Station) => layout.pixelsPerMetre && station?.role === "carrier";
  const roads = fleetsOf(plant).map((fleet, i) => {
    const named = (stop?: PlantStop) => (stop?.station ? ownName(stop.name) : (stop?.name ?? ""));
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
  const picture = flowPicture(
    `Factory ${plant.name}`,
    { ...layout, height: heightOf(plant, layout) },
    pieces.map(({ element }) => element),
    { scale, floor: floorMarks(layout) },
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
export function arranged(plants: Plant[], floors: boolean, box: HTMLElement) {
  const [width, height] = [box.clientWidth - 16, box.clientHeight];
  const fixed = plants.map(
    (plant) => floors && hasFloor(plant.stops.map(({ station }) => station)) && floorLayout(plant),
  );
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

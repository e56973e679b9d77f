// A plant's stations and links, from the model and from where carriers have gone.
import { entityOf, groupName, inEntity, ownName } from "../../names";
import type { SceneryRow } from "../../picture";
import { diagramExcerpt, excerpt, plantGraph, type Stop } from "../../views/flow-graph";
import type { Link } from "../../views/flow-links";
import type { Edge } from "../model";
import type { Session } from "../session";
import type { Station, Works } from "./works";

export interface PlantStop extends Stop {
  station?: Station;
  /** It is drawn as vehicles on a road. */
  fleet?: boolean;
}

export interface Plant {
  name: string;
  stops: PlantStop[];
  links: Link[];
  areas: SceneryRow[];
}

export function edgesOf({ model }: Session, works: Works): Edge[] {
  const all = [...model.edges.all.filter(({ flow }) => flow), ...works.deliveries.values()];
  return [...new Map(all.map((edge) => [`${edge.from} ${edge.to}`, edge])).values()];
}

export function hasFloor(stations: (Station | undefined)[]): boolean {
  return stations.filter((station) => typeof station?.x === "number").length > 1;
}

/** Of a large one, the part around `focus`. The model's edges are those of a whole group. */
export function plantOf(
  session: Session,
  works: Works,
  [name, stations]: [string, Station[]],
  { focus, floors }: { focus: string; floors: boolean },
): Plant {
  const isInside = (component: string) => entityOf(component) === name;
  const own = (component: string) =>
    entityOf(component) === groupName(name) ? inEntity(name, ownName(component)) : component;
  const edges = edgesOf(session, works)
    .map(({ from, to }): [string, string] => [own(from), own(to)])
    .filter((ends) => ends.every((end) => !isInside(end) || works.stations.get(end)));
  const names = stations.map(({ component }) => component);
  const part = floors && hasFloor(stations) ? excerpt : diagramExcerpt;
  const { stops, links } = part(plantGraph(edges, isInside, names), focus);
  const withStation = (stop: Stop): PlantStop => ({
    ...stop,
    station: works.stations.get(stop.name),
    fleet: session.model.components.get(groupName(stop.name))?.type === "fleet",
  });
  return {
    name,
    stops: stops.map((stop) => (stop.way ? stop : withStation(stop))),
    links,
    areas: works.areas.all.filter(({ component, shape }) => shape === "box" && isInside(component)),
  };
}

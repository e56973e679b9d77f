// A plant's stations and the links between them, and the part of a large plant that is drawn.
import { collator } from "../names";
import { groupBy } from "../numbers";
import { isTangled, type Link } from "./flow-links";

const MOST_STOPS = 300;

/** A job shop is laid out as a tree, which soon grows far taller than it is wide. */
const MOST_TANGLED = 70;

/** With more links, such as the sink of all lines, a stop does not make its neighbours near. */
const MOST_NEIGHBOURS = 12;

/** A station or, with a `way`, a signpost to one in another plant. */
export interface Stop {
  name: string;
  way?: "from" | "to";
}

export interface PlantGraph {
  stops: Stop[];
  links: Link[];
}

/** It has the ends of the edges that touch the plant, and the `stations` even if none does. */
export function plantGraph(
  edges: [from: string, to: string][],
  isInside: (name: string) => boolean,
  stations: string[] = [],
): PlantGraph {
  const stops: Stop[] = stations.map((name) => ({ name }));
  const places = new Map(stations.map((name, i) => [name, i]));
  const placeOf = (name: string, side: "from" | "to") => {
    const way = isInside(name) ? undefined : side;
    const key = way ? `${way} ${name}` : name;
    const place = places.get(key) ?? stops.push({ name, way }) - 1;
    places.set(key, place);
    return place;
  };
  const links = edges
    .filter(([from, to]) => from !== to && (isInside(from) || isInside(to)))
    .map(([from, to]): Link => [placeOf(from, "from"), placeOf(to, "to")]);
  return { stops, links };
}

/** The stops nearest to the one named `focus`, and then those around the next by name. */
export function excerpt(graph: PlantGraph, focus: string, most = MOST_STOPS): PlantGraph {
  const { stops, links } = graph;
  if (stops.length <= most) return graph;
  const nameOf = (stop: number) => stops[stop]?.name ?? "";
  const byName = [...stops.keys()].sort((a, b) => collator.compare(nameOf(a), nameOf(b)));
  const first = Math.max(0, byName.map(nameOf).indexOf(focus));
  const bothWays = [...links, ...links.map(([from, to]): Link => [to, from])];
  const ways = groupBy(bothWays, ([from]) => from);

  const taken = new Set<number>();
  for (const start of [...byName.slice(first), ...byName.slice(0, first)]) {
    const reached = [start];
    for (const stop of reached) {
      if (taken.has(stop) || taken.size === most) continue;
      taken.add(stop);
      const near = ways.get(stop) ?? [];
      if (near.length > MOST_NEIGHBOURS && nameOf(stop) !== focus) continue;
      for (const [, next] of near) reached.push(next);
    }
  }

  const kept = byName.filter((stop) => taken.has(stop));
  const places = new Map(kept.map((stop, i) => [stop, i]));
  return {
    stops: kept.flatMap((stop) => stops[stop] ?? []),
    links: links
      .filter((link) => link.every((stop) => taken.has(stop)))
      .map((link) => link.map((stop) => places.get(stop)) as Link),
  };
}

/** As much as a flow diagram can show. */
export function diagramExcerpt(graph: PlantGraph, focus: string): PlantGraph {
  const tangled = graph.stops.length > MOST_TANGLED && isTangled(graph.stops.length, graph.links);
  return excerpt(graph, focus, tangled ? MOST_TANGLED : MOST_STOPS);
}

// The nodes of the plane, and where they are at a time.
import { collator } from "../names";
import { groupBy } from "../numbers";
import {
  type HopRow,
  labeller,
  type Picture,
  type PositionRow,
  rowAt,
  rowsOf,
  stretchAt,
} from "../picture";
import { NONE, numberText } from "../quantities";
import { seriesColour } from "../widgets/drawing";

export interface PlaneNode {
  name: string;
  label: string;
  truth: PositionRow[];
  estimates: PositionRow[];
  moves: boolean;
  colour: string;
}

export function nodesOf({ positions }: Pick<Picture, "positions">): PlaneNode[] {
  const groups = groupBy(rowsOf(positions), ({ node }) => node);
  const label = labeller([...groups.keys()]);
  let coloured = 0;
  const sorted = [...groups].sort(([a], [b]) => collator.compare(a, b));
  return sorted.map(([name, rows]) => {
    const truth = rows.filter(({ estimated }) => !estimated);
    const estimates = rows.filter(({ estimated }) => estimated);
    const moves = truth.some(
      ({ x, y, vx, vy }) => vx || vy || x !== truth[0]?.x || y !== truth[0]?.y,
    );
    const colour = moves || estimates.length ? seriesColour(coloured++) : "muted";
    return { name, label: label(name), truth, estimates, moves, colour };
  });
}

export function positionAt(rows: PositionRow[], time: number): PositionRow | undefined {
  const stretch = stretchAt(rows, time);
  if (!stretch) return undefined;
  const { from, to, share } = stretch;
  const since = time - from.time;
  if (to === from) return { ...from, x: from.x + since * from.vx, y: from.y + since * from.vy };
  return { ...from, x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

/** How far a node is from where it believes that it is. */
export function errorAt({ truth, estimates }: PlaneNode, time: number): number | null {
  const [real, believed] = [positionAt(truth, time), positionAt(estimates, time)];
  return real && believed ? Math.hypot(real.x - believed.x, real.y - believed.y) : null;
}

export function positionText(position: PositionRow | undefined): string {
  if (!position) return NONE;
  const coordinates = [position.x, position.y].map((metres) =>
    numberText(Number(metres.toFixed(3)), 9),
  );
  return coordinates.map((text) => `${text} m`).join(", ");
}

/** Each node's hops to each destination, in the order of time. */
export function routesOf({ hops }: Pick<Picture, "hops">): HopRow[][] {
  return hops.strands.flatMap(({ rows }) => [
    ...groupBy(rows, ({ destination }) => destination).values(),
  ]);
}

export function hopsAt(routes: HopRow[][], time: number): HopRow[] {
  return routes.flatMap((route) => rowAt(route, time) ?? []).filter(({ next }) => next);
}

// Lays a graph out in columns from left to right, then folds it like a snake to fit a width, so
// that a long line needs neither scrolling nor small print.
import { Graph, layout, type Point } from "@dagrejs/dagre";
import { groupBy } from "../numbers";
import type { Link } from "./flow-links";

export const NODE_HEIGHT = 48;
const GAP = 36;
const ARROW = 7;
const ROW_GAP = 30;
const TURN = 34;
const MARGIN = 12;
const BACKWARD_OFFSET = 14;

// The picture may come out wider than its room, and is then scaled down.
const MOST_SHRINKING = 1.18;
const LEAST_COLUMNS = 3;

interface Stop {
  column: number;
  y: number;
}

export interface Columns {
  nodes: Stop[];
  /** Each has a stop in every column that it meets, from left to right. */
  routes: { link: Link; stops: Stop[]; backward: boolean }[];
}

export function inColumns(count: number, links: Link[]): Columns {
  // Nodes without width and a distance of 2 put the columns at the even values of x.
  const graph = new Graph().setGraph({ rankdir: "LR", ranksep: 2, nodesep: 18, edgesep: 12 });
  for (let node = 0; node < count; node++)
    graph.setNode(`n${node}`, { width: 1e-3, height: NODE_HEIGHT });
  for (const [from, to] of links) graph.setEdge(`n${from}`, `n${to}`, {});
  layout(graph);

  const stopAt = ({ x, y }: Point): Stop => ({ column: Math.round(x / 2), y });
  const stopOf = (node: string) => stopAt(graph.node(node));
  const routes = graph.edges().map((edge) => {
    const points: Point[] = graph.edge(edge).points.slice(1, -1);
    const between = points.filter(({ x }) => Math.round(x) % 2 === 0).map(stopAt);
    const [first, last] = [stopOf(edge.v), stopOf(edge.w)];
    const backward = first.column > last.column;
    // An edge that runs against the flow keeps clear of those that run with it.
    const aside = ({ column, y }: Stop, towards = y) => ({
      column,
      y: backward ? y + BACKWARD_OFFSET * Math.sign(towards - y || 1) : y,
    });
    const ends = [aside(first, points[0]?.y), aside(last, points.at(-1)?.y)];
    const link: Link = [Number(edge.v.slice(1)), Number(edge.w.slice(1))];
    return { link, stops: [...ends, ...between].sort((a, b) => a.column - b.column), backward };
  });
  return { nodes: Array.from({ length: count }, (_, node) => stopOf(`n${node}`)), routes };
}

export interface Folded {
  width: number;
  height: number;
  /** The top left corners. */
  nodes: Point[];
  /** An arrow belongs at the start of one that is `backward`. */
  paths: { link: Link; path: string; backward: boolean }[];
}

interface Placed extends Point {
  /** 1 in a row that runs to the right, and -1 in one that runs to the left. */
  direction: number;
}

/** Straight through each column and a little beyond, for the arrow; curved between them. */
function pathThrough(points: Placed[], nodeWidth: number): string {
  const side = ({ x, y, direction }: Placed, beyond: number) => `${x + direction * beyond} ${y}`;
  const half = nodeWidth / 2;
  const pieces = points.slice(1).map((next, i) => {
    const last = points[i] ?? next;
    const turn = Math.min(TURN + 4, TURN * 0.7 + Math.abs(next.y - last.y) / 20);
    const reach = half + (last.direction === next.direction ? GAP * 0.6 : turn);
    const curve = `${side(last, reach)} ${side(next, -reach)} ${side(next, -half - ARROW)}`;
    return `${side(last, half)}L${side(last, half + ARROW)}C${curve}L${side(next, -half)}`;
  });
  return `M${pieces.join("L")}`;
}

export function folded({ nodes, routes }: Columns, nodeWidth: number, room: number): Folded {
  const columns = Math.max(...nodes.map(({ column }) => column)) + 1;
  const pitch = nodeWidth + GAP;
  const straight = columns * pitch - GAP <= room * MOST_SHRINKING;
  const side = straight ? 2 : TURN;
  const fitting = Math.max(LEAST_COLUMNS, Math.floor((room - 2 * TURN + GAP) / pitch));
  const perRow = straight ? columns : Math.min(columns, fitting);
  const rowOf = ({ column }: Stop) => Math.floor(column / perRow);

  // Every other row is turned upside down as well, so that the edges at a turn do not cross.
  const directionOf = (stop: Stop) => (rowOf(stop) % 2 ? -1 : 1);
  const rows = groupBy([...nodes, ...routes.flatMap(({ stops }) => stops)], rowOf);
  const offsets: number[] = [];
  let bottom = MARGIN - ROW_GAP;
  for (let row = 0; row * perRow < columns; row++) {
    const ys = (rows.get(row) ?? []).map((stop) => stop.y * directionOf(stop));
    offsets.push(bottom + ROW_GAP + NODE_HEIGHT / 2 - Math.min(...ys));
    bottom += ROW_GAP + NODE_HEIGHT + Math.max(...ys) - Math.min(...ys);
  }
  const place = (stop: Stop): Placed => {
    const direction = directionOf(stop);
    const slot = direction > 0 ? stop.column % perRow : perRow - 1 - (stop.column % perRow);
    const y = (offsets[rowOf(stop)] ?? 0) + stop.y * direction;
    return { x: side + slot * pitch + nodeWidth / 2, y, direction };
  };
  return {
    width: 2 * side + perRow * pitch - GAP,
    height: bottom + MARGIN,
    nodes: nodes.map(place).map(({ x, y }) => ({ x: x - nodeWidth / 2, y: y - NODE_HEIGHT / 2 })),
    paths: routes.map(({ link, stops, backward }) => ({
      link,
      path: pathThrough(stops.map(place), nodeWidth),
      backward,
    })),
  };
}

// Picks the links that a diagram can show. In a job shop, where everything leads everywhere, or
// where every machine has a link to the scrap bin, drawing them all would hide the stations.

export type Link = [from: number, to: number];

const MOST_LOOPS = 6;
const LONGEST_SPAN = 3;
const MOST_DETOURS_PER_NODE = 3;

interface Graph {
  /** Those that nothing leads to come first. */
  nodes: number[];
  next: number[][];
  entered: Set<number>;
}

function graphOf(count: number, links: Link[]): Graph {
  const next = Array.from({ length: count }, (): number[] => []);
  for (const [from, to] of links) next[from]?.push(to);
  const entered = new Set(links.map(([, to]) => to));
  const nodes = [...next.keys()].sort((a, b) => Number(entered.has(a)) - Number(entered.has(b)));
  return { nodes, next, entered };
}

/** The order in which a depth-first search is done with them. A long line would overflow recursion. */
function finishingOrder({ nodes, next }: Graph): number[] {
  const finished: number[] = [];
  const seen = new Set<number>();
  const path = [{ node: -1, ahead: nodes.values() }];
  for (let last = path.at(-1); last; last = path.at(-1)) {
    const node = last.ahead.next().value;
    if (node === undefined) {
      path.pop();
      if (path.length) finished.push(last.node);
    } else if (!seen.has(node)) {
      seen.add(node);
      path.push({ node, ahead: (next[node] ?? []).values() });
    }
  }
  return finished;
}

/** About the column of each node: after all that lead to it, except by a link that closes a loop. */
function ranksOf(graph: Graph): number[] {
  const { nodes, next, entered } = graph;
  const ranks = nodes.map(() => 0);
  const ranked = new Set<number>();
  for (const node of finishingOrder(graph).reverse()) {
    ranked.add(node);
    for (const to of next[node] ?? []) {
      if (!ranked.has(to)) ranks[to] = Math.max(ranks[to] ?? 0, (ranks[node] ?? 0) + 1);
    }
  }
  const justBefore = (node: number) =>
    Math.min(...(next[node] ?? []).map((to) => ranks[to] ?? 0)) - 1;
  return ranks.map((rank, node) => (entered.has(node) ? rank : justBefore(node)));
}

/** The fewest links from a start to each node. */
function depthsOf({ nodes, next, entered }: Graph): Map<number, number> {
  const depths = new Map<number, number>();
  const spreadFrom = (reached: number[]) => {
    for (const start of reached) depths.set(start, 0);
    for (const node of reached) {
      const fresh = new Set(next[node]?.filter((to) => !depths.has(to)));
      for (const to of fresh) depths.set(to, (depths.get(node) ?? 0) + 1);
      reached.push(...fresh);
    }
  };
  spreadFrom(nodes.filter((node) => !entered.has(node)));
  // A closed loop has no start of its own.
  for (const node of nodes) if (!depths.has(node)) spreadFrom([node]);
  return depths;
}

/** Those that keep to the order of the columns; none if too many loop back for there to be one. */
function orderlyLinks(graph: Graph, links: Link[]): Link[] | undefined {
  const ranks = ranksOf(graph);
  const span = ([from, to]: Link) => (ranks[to] ?? 0) - (ranks[from] ?? 0);
  const detours = links.reduce((total, link) => total + Math.abs(span(link)) - 1, 0);
  if (detours <= MOST_DETOURS_PER_NODE * graph.nodes.length) return links;
  if (links.filter((link) => span(link) < 0).length > MOST_LOOPS) return undefined;
  return links.filter((link) => Math.abs(span(link)) <= LONGEST_SPAN);
}

export function isTangled(count: number, links: Link[]): boolean {
  return !orderlyLinks(graphOf(count, links), links);
}

export function legibleLinks(count: number, links: Link[]): Link[] {
  const graph = graphOf(count, links);
  const orderly = orderlyLinks(graph, links);
  if (orderly) return orderly;
  const depths = depthsOf(graph);
  return links.filter(([from, to]) => depths.get(to) === (depths.get(from) ?? 0) + 1);
}

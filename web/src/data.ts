// The one JSON document that the report shows. src/results/document.c writes it.
//
// Values are in SI units, and times in seconds from the start of the run. Names and texts come from
// the scenario: they are text, never markup. Every list is bounded, and `omitted` says how much a
// bound left out. Any list may be empty: a model need not be a factory.

export interface Report {
  version: 1;
  name: string;
  digest: string;
  /** The date and time of second 0, as "2027-03-01T06:00:00", without a time zone. */
  start: string | null;
  /** The study was interrupted. */
  partial: boolean;
  run: { runs: number; events: number; seconds: number; sync: string; workers: number };
  answer: Answer;
  /** From before the run, such as a queue that must grow for ever. At most 50. */
  warnings: Warning[];
  /** The base case, then at most 100 variants, among them the recommended one. */
  cases: Case[];
  omitted: { cases: number; warnings: number };
}

export type Verdict = "holds" | "undecided" | "fails";

export interface Answer {
  /** The best verdict of any case; null without requirements. */
  verdict: Verdict | null;
  /** One sentence that answers the question, then any that qualify it. */
  headline: string;
  notes: string[];
  /** In `cases`: the cheapest that meets every requirement. */
  recommended: number | null;
  /** False if another case may be as cheap and meet them too; `notes` then says which. */
  decided: boolean;
  /** What "cheapest" means, such as "total cost"; null if the model has no costs. */
  objective: { name: string; unit: Unit } | null;
}

export interface Warning {
  text: string;
  /** Such as "plant.yaml:12:3", or "". */
  place: string;
  /** The name of the first case that has it. */
  case: string;
}

/** "s", "1/s", "m" and so on; "" for a plain number; "share" for one to be shown in percent. */
export type Unit = string;

/** A mean over replications, and half the width of its 95% interval. Null means that there is none. */
export interface Estimate {
  mean: number | null;
  half_width: number | null;
}

export interface Compared extends Estimate {
  /** This case less the base case, paired by replication; null in the base case. */
  difference: Estimate | null;
}

export interface Metric extends Compared {
  name: string;
  unit: Unit;
  min: number | null;
  max: number | null;
}

export interface Requirement extends Compared {
  text: string;
  verdict: Verdict;
  metric: string;
  unit: Unit;
  /** The unit of its bound, such as "kn", and one of those in `unit`. Not for times and rates. */
  written_unit?: string;
  written_scale?: number;
  relation: "<=" | "<" | ">=" | ">" | "~";
  bound: number;
  tolerance: number;
}

export interface Case {
  /** "base case", a variant's name, or its values, such as "tellers=3". */
  name: string;
  parameters: { name: string; value: string }[];
  replications: number;
  /** It drew random numbers, so another replication may differ. */
  random: boolean;
  /** Where the statistics start and end. */
  warmup: number;
  end: number;
  error: string | null;
  verdict: Verdict | null;
  /** The same ones, in the same order, in every case. At most 50. */
  requirements: Requirement[];
  objective: Compared | null;
  /** Those of the requirements and the figures first. At most 2,000; 30 in a case without `detail`. */
  metrics: Metric[];
  /** Only in the base case, the recommended one, and the first others up to 8 in all. */
  detail: Detail | null;
  /** What the first replication drew; only in the first 50 cases. */
  picture: PackedPicture | null;
  /** Only in a case with `detail` or a `picture`. */
  rosters: Roster[];
  /** To the first replication's queries. At most 300. */
  answers: QueryAnswer[];
  omitted: { metrics: number; requirements: number; answers: number };
}

/** A table of tasks, traffic or the like. At most 200 rows. */
export interface Roster {
  title: string;
  /** With `trouble`, anything above 0 deserves the reader's eye. */
  columns: { heading: string; trouble: boolean }[];
  rows: { name: string; cells: ((Compared & { unit: Unit }) | null)[] }[];
  omitted: number;
}

/** One part of an answer. Those with one time, component and query belong together. */
export interface QueryAnswer {
  time: number;
  component: string;
  query: string;
  name: string;
  value: number | null;
  unit: Unit;
  text: string;
}

/** picture.ts unpacks it, and src/study/layers.c has its bounds. */
export interface PackedPicture {
  end: number;
  /** What the text columns refer to by position. */
  texts: string[];
  layers: Partial<Record<string, PackedLayer>>;
  crowds: Crowd[];
}

/** Entities of one `count`, of which only the first are drawn. */
export interface Crowd {
  name: string;
  count: number;
  drawn: number;
}

export interface PackedLayer {
  columns: Record<string, PackedColumn>;
  text_columns: string[];
  /** Each takes the next `count` rows. */
  strands: {
    count: number;
    end?: number;
    thinned_from?: number;
    grain?: number;
    sample?: number;
  }[];
  omitted: number;
}

/** Little-endian unsigned integers or doubles of that many bytes. One double stands for every row. */
export type PackedColumn = [size: 1 | 2 | 8, base64: string];

export interface Detail {
  /** Problems first. At most 50. */
  findings: Finding[];
  /** Each entity's totals, followed by its products, then its other components'. At most 200. */
  figures: Figures[];
  /** In the model's order. At most 200: those that rank highest as bottlenecks. */
  machines: Machine[];
  /** The worst first. At most 10. */
  bottlenecks: Bottleneck[];
  /** At most 3,000 nodes and 6,000 edges. Several entities with over 300 nodes get one each. */
  graph: { nodes: FlowNode[]; edges: FlowEdge[] };
  /** Those late in most replications first. One drawn at random has 1 replication. At most 500. */
  orders: Order[];
  /** The longest distance first. At most 200. */
  moves: Move[];

  // The rest shows the first replication.

  /** WIP, queues and stocks over time: `wip` first, then the fullest. At most 12. */
  levels: Series[];
  /** What the scenario records. At most 12. */
  series: Series[];
  /** Lead times first, then the longest waits. At most 12. */
  distributions: Distribution[];
  gantt: Gantt | null;
  omitted: Record<
    "findings" | "figures" | "machines" | "nodes" | "orders" | "moves" | "series",
    number
  >;
}

export interface Finding {
  /** Such as "deadlock" or "balance". */
  kind: string;
  problem: boolean;
  entity: string;
  text: string;
  /** Who waits for whom; each may be "". */
  subject: string;
  waits_for: string;
  /** When, and in which replication (from 0), it was first seen; and how many had one like it. */
  time: number;
  replication: number;
  replications: number;
}

export type FigureName =
  | "throughput"
  | "lead_time"
  | "lead_time_p50"
  | "lead_time_p90"
  | "lead_time_p95"
  | "on_time"
  | "fill_rate"
  | "wip"
  | "cost";

export interface Figures {
  /** "" for a model's only, unnamed entity. */
  entity: string;
  /** "" for the entity's totals. */
  component: string;
  /** "" for all products together. */
  product: string;
  values: Partial<Record<FigureName, Compared>>;
}

export type State = "busy" | "blocked" | "starved" | "down" | "setup" | "off";

export interface Machine {
  /** Its full name, as in `FlowNode.id`. */
  name: string;
  shares: Record<State, number>;
}

export interface Bottleneck extends Estimate {
  name: string;
  /** The metric `bottleneck`, or else the share of time in which it is busy, set up or down. */
  basis: "bottleneck" | "active";
}

export interface FlowNode {
  /** The full name, such as "plant_a.lathe". */
  id: string;
  label: string;
  entity: string;
  /** The component's type, or "entity". */
  type: string;
}

export interface FlowEdge {
  /** Positions in `nodes`. */
  from: number;
  to: number;
  /** The field that makes the link, such as "to". */
  label: string;
}

export interface Order {
  order: string;
  product: string;
  component: string;
  quantity: number;
  released: number | null;
  due: number | null;
  /** Over the replications in which it was finished. */
  finish_mean: number | null;
  /** Over all replications; null if it was not finished in that many of them. */
  finish_p50: number | null;
  finish_p90: number | null;
  /** Shares of `replications`. */
  finished: number;
  late: number;
  replications: number;
}

/** Means over replications. */
export interface Move {
  from: string;
  to: string;
  carrier: string;
  trips: number;
  distance: number;
}

/** At most 1,000 points, in the order of time. */
export interface Series {
  name: string;
  unit: Unit;
  times: number[];
  values: (number | null)[];
}

export interface Distribution {
  name: string;
  unit: Unit;
  /** At most 40 bins of equal width, the first from `low`. `above` counts the tail beyond them. */
  low: number;
  width: number;
  counts: number[];
  above: number;
  mean: number;
  p50: number;
  p90: number;
  p95: number;
  max: number;
}

/** The start of the run: at most 60 lanes and 10,000 intervals. */
export interface Gantt {
  from: number;
  to: number;
  /** What the intervals refer to by position. The first is "". */
  texts: string[];
  lanes: Lane[];
  omitted: { lanes: number };
}

export interface Lane {
  machine: string;
  /** From 0. */
  unit: number;
  /** In the order of time. `state`, `product` and `part` are positions in `Gantt.texts`. */
  intervals: [start: number, end: number, state: number, product: number, part: number][];
}

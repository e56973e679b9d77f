// The factory's rows, and how it stands at any time.
import { whenChanged } from "../../changes";
import type { State } from "../../data";
import { entityOf, groupName, inEntity, ownName } from "../../names";
import { firstWhere } from "../../numbers";
import type { SceneryRow, Timed } from "../../picture";
import type { Edge } from "../model";
import { ALL_ROWS, Latest, Strands } from "../rows";
import type { Session } from "../session";

export interface Station {
  component: string;
  role: "server" | "store" | "source" | "transport" | "carrier" | "exit";
  x: number | null;
  y: number | null;
  places: number;
}

export interface UnitState extends Timed {
  unit: number;
  state: State;
  product: string;
}

export interface Trip extends Timed {
  origin: string;
  destination: string;
  unit: number;
  pieces: number;
  wait: number;
  duration: number;
}

/** A part goes from one station to the next. */
export interface Passage {
  time: number;
  from: string;
  to: string;
  product: string;
}

interface HistoryRow extends Timed {
  part: string;
  product: string;
  station: string;
  event: string;
}

type Count = Timed & { inside: number; entered: number };
type Sample = Timed & { name: string; value: number | null };

/** Of a run: enough for the time on show, which is a moment behind. */
const RECENT = { each: 64, all: 100_000 };
const MOST_PASSAGES = 5000;
const MOST_PARTS = 50_000;

const MOST_UNITS = 200;

interface Gauge {
  metric: string;
  word: string;
  /** It rises and falls, so it gets a bar. */
  fills?: boolean;
  /** In a result it is counted along the history, which takes a lot for one; then it has this word. */
  counted?: string;
}

const gauges: Gauge[] = [
  { metric: "length", word: "inside", fills: true, counted: "inside" },
  { metric: "parts", word: "on the belt", fills: true, counted: "on the belt" },
  { metric: "level", word: "in stock", fills: true },
  { metric: "used", word: "cards in use", fills: true },
  { metric: "count", word: "done", counted: "arrived" },
  { metric: "created", word: "made", counted: "released" },
  { metric: "placed", word: "orders", counted: "released" },
];

const arrivals = /^(created|entered|split from|unpacked from)/;
const departures = /^(finished|shipped|consumed|scrapped|lost|stocked|merged into|packed into)/;

export class Works {
  readonly stations = new Latest<Station>(({ component }) => component);
  readonly areas = new Latest<SceneryRow>(({ component, label }) => `${component} ${label}`);
  /** Where carriers have been seen to go. The model does not know all of that in advance. */
  readonly deliveries = new Map<string, Edge>();
  readonly #states: Strands<UnitState>;
  readonly #trips: Strands<Trip>;
  readonly #samples: Strands<Sample>;

  /** A result has few samples, so its parts are counted along their history. */
  readonly #counts = new Strands<Count>(({ component }) => component, ALL_ROWS);
  readonly #coverage = new Latest<{ table: string; until: number | null }>(({ table }) => table);

  readonly #gauges = new Map<string, Gauge | undefined>();
  readonly #forgetGauges = whenChanged(() => this.#gauges.clear());
  readonly #whereabouts = new Map<string, string>();
  #passages: Passage[] = [];
  readonly #products = new Map<string, number>();

  constructor(private readonly session: Session) {
    const room = session.stored ? ALL_ROWS : RECENT;
    const unitOf = ({ component, unit }: UnitState | Trip) => `${component} ${unit}`;
    this.#states = new Strands<UnitState>(unitOf, room);
    this.#trips = new Strands<Trip>(unitOf, room);
    this.#samples = new Strands(({ name }) => name, room);
    session.follow("stations", this.stations);
    session.follow("scenery", this.areas);
    session.follow("states", this.#states);
    session.follow("trips", this.#trips);
    session.follow("coverage", this.#coverage);
    session.follow("samples", this.#samples);
    session.follow<HistoryRow>("history", {
      add: (rows) => this.#trace(rows),
      reset: () => this.#forget(),
    });
  }

  /** A result's states and history may end early. */
  get keptUntil(): number {
    return this.#coverage.get("history")?.until ?? Infinity;
  }

  /** In the order in which they were first seen. */
  get products(): string[] {
    return [...this.#products.keys()];
  }

  productIndex(product: string): number {
    if (!this.#products.has(product)) this.#products.set(product, this.#products.size);
    return this.#products.get(product) ?? 0;
  }

  /** Of its first units. */
  statesAt({ component }: Station, time: number): UnitState[] {
    const states: UnitState[] = [];
    for (let unit = 0; unit < MOST_UNITS; unit++) {
      const key = `${component} ${unit}`;
      const state = this.#states.at(key, time) ?? this.#states.rowsOf(key)[0];
      if (!state) break;
      states.push(state);
    }
    return states;
  }

  tripAt({ component, unit }: UnitState, time: number): Trip | undefined {
    return this.#trips.at(`${component} ${unit}`, time);
  }

  /** With the metric's full name. A result has no samples of one member of a group. */
  gaugeOf(station: Station): Gauge | undefined {
    const { component } = station;
    this.#forgetGauges(this.session.model.metrics.version);
    if (!this.#gauges.has(component)) this.#gauges.set(component, this.#findGauge(station));
    return this.#gauges.get(component);
  }

  #findGauge({ component }: Station): Gauge | undefined {
    const { model, stored } = this.session;
    const own = model.metrics.byOwner.get(groupName(component)) ?? [];
    const gauge = gauges.find(({ metric }) => own.some(({ name }) => name === metric));
    if (!gauge) return undefined;
    const word = (stored && gauge.counted) || gauge.word;
    return { ...gauge, metric: `${component}.${gauge.metric}`, word };
  }

  levelAt(station: Station, time: number): number | undefined {
    const gauge = this.gaugeOf(station);
    if (!gauge) return undefined;
    if (this.session.stored && gauge.counted && time <= this.keptUntil)
      return this.#counts.at(station.component, time)?.[gauge.fills ? "inside" : "entered"] ?? 0;
    const { metric } = gauge;
    return (this.#samples.at(metric, time) ?? this.#samples.rowsOf(metric)[0])?.value ?? undefined;
  }

  /** The last of those after `from`, up to `to`. */
  passagesIn(from: number, to: number): Passage[] {
    const after = (time: number) => firstWhere(this.#passages, (passage) => passage.time > time);
    return this.#passages.slice(Math.max(after(from), after(to) - MOST_PASSAGES), after(to));
  }

  #count(name: string, time: number, change: number): void {
    if (!this.session.stored) return;
    const { inside = 0, entered = 0 } = this.#counts.rowsOf(name).at(-1) ?? {};
    this.#counts.add([
      { time, component: name, inside: inside + change, entered: entered + Math.max(change, 0) },
    ]);
  }

  #trace(rows: HistoryRow[]): void {
    for (const { time, component, part, product, station, event } of rows) {
      const arrives = arrivals.test(event);
      if (!part || !(arrives || departures.test(event))) continue;
      const key = `${entityOf(component)} ${part}`;
      const from = this.#whereabouts.get(key);
      const to = inEntity(entityOf(component), ownName(station));
      this.#whereabouts.delete(key);
      if (from) this.#count(from, time, -1);
      if (!arrives) continue;
      this.#whereabouts.set(key, to);
      this.#count(to, time, 1);
      if (from && this.session.model.components.get(groupName(from))?.type === "carrier")
        this.deliveries.set(`${from} ${to}`, {
          from: groupName(from),
          to: groupName(to),
          flow: true,
        });
      if (from !== to) this.#passages.push({ time, from: from ?? "", to, product: product ?? "" });
    }
    if (this.session.stored) return;
    if (this.#passages.length > 2 * MOST_PASSAGES)
      this.#passages = this.#passages.slice(-MOST_PASSAGES);
    for (const key of this.#whereabouts.keys()) {
      if (this.#whereabouts.size <= MOST_PARTS) break;
      this.#whereabouts.delete(key);
    }
  }

  #forget(): void {
    this.#whereabouts.clear();
    this.#passages = [];
    this.#counts.reset();
  }
}

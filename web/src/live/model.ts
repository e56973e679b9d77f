// What the scenario holds: its components, and what each can be told and asked.
import { groupName, inEntity, ownName } from "../names";
import { groupBy } from "../numbers";
import type { Feed } from "./feed";
import { Latest } from "./rows";
import type { Follower } from "./view";

export interface Component {
  /** For all members of a group, such as "ships.helm". */
  name: string;
  entity: string;
  type: string;
  members: number;
  remote?: boolean;
}

export interface Edge {
  from: string;
  to: string;
  flow: boolean;
}

export interface Field {
  name: string;
  kind: string;
  unit: string | null;
  choices: string[] | null;
  default: string | null;
  required: boolean;
  help: string | null;
}

export interface Query {
  type: string;
  name: string;
  help: string;
}

export interface Command extends Query {
  fields: Field[];
}

/** A component of one entity: "ships[2].helm". */
export interface Part {
  name: string;
  type: string;
  commands: Command[];
  queries: Query[];
}

export interface Metric {
  name: string;
  unit: string;
}

interface MetricsRow {
  owners: string[];
  metrics: Metric[];
}

/** By what their full names have before the last dot. */
class Metrics implements Follower<MetricsRow> {
  version = 0;
  readonly byOwner = new Map<string, Metric[]>();

  add(rows: MetricsRow[]): void {
    for (const { owners, metrics } of rows)
      for (const owner of owners)
        this.byOwner.set(owner, this.byOwner.get(owner)?.concat(metrics) ?? metrics);
    this.version++;
  }

  reset(): void {
    this.byOwner.clear();
    this.version++;
  }
}

export class Model {
  readonly components = new Latest<Component>(({ name }) => name);
  readonly edges = new Latest<Edge>(({ from, to, flow }) => `${from} ${to} ${flow}`);
  readonly metrics = new Metrics();
  readonly #commands = new Latest<Command>(({ type, name }) => `${type} ${name}`);
  readonly #queries = new Latest<Query>(({ type, name }) => `${type} ${name}`);
  #entities = { version: -1, groups: new Map<string, Component[]>(), types: new Set<string>() };

  constructor(feed: Feed) {
    feed.follow("components", this.components);
    feed.follow("edges", this.edges);
    feed.follow("metrics", this.metrics);
    feed.follow("commands", this.#commands);
    feed.follow("queries", this.#queries);
  }

  get #index() {
    const { version } = this.components;
    if (this.#entities.version !== version) {
      const all = this.components.all.filter(({ remote }) => !remote);
      const groups = groupBy(all, ({ entity }) => entity);
      this.#entities = { version, groups, types: new Set(all.map(({ type }) => type)) };
    }
    return this.#entities;
  }

  get types(): ReadonlySet<string> {
    return this.#index.types;
  }

  /** By the names of the entities or groups that run here. */
  get entities(): ReadonlyMap<string, Component[]> {
    return this.#index.groups;
  }

  /** By their own names. */
  metricsOf(part: Part): Metric[] {
    const prefix = `${groupName(part.name)}.`;
    return [...this.metrics.byOwner]
      .filter(([owner]) => `${owner}.`.startsWith(prefix))
      .flatMap(([owner, metrics]) =>
        metrics.map(({ name, unit }) => ({ name: `${owner}.${name}`.slice(prefix.length), unit })),
      );
  }

  /** The one component of that name, or all those of the entity. */
  partsOf(name: string): Part[] {
    const own = this.components.get(groupName(name));
    const found = own ? [own] : (name && this.entities.get(groupName(name))) || [];
    const [commands, queries] = [this.#commands.all, this.#queries.all];
    return found.map((component) => ({
      name: own ? name : inEntity(name, ownName(component.name)),
      type: component.type,
      commands: commands.filter(({ type }) => type === component.type),
      queries: queries.filter(({ type }) => type === component.type),
    }));
  }
}

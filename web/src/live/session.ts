// All that the page knows, and the one place from which it is drawn again.
import { whenChanged } from "../changes";
import { type Clock, clockFor } from "../clock";
import { Feed } from "./feed";
import { Model } from "./model";
import { Playhead } from "./playhead";
import { Latest } from "./rows";
import type { Facts, Follower, Watch } from "./view";

const MOST_SAMPLED = 500;

/** In milliseconds. A shorter gap between a site's runs is not worth a word. */
const LULL = 500;

export interface RunRow {
  name: string;
  start: string;
  until: number | null;
  warmup: number;
  runs: number;
  variant: number;
  replication: number;
}

export interface StatusRow {
  time: number;
  state: "running" | "paused" | "between" | "ended";
  speed: number;
  lag: number;
  pauses: number[];
  streaming: boolean;
  replaying: boolean;
  waiting: boolean;
  pause_asked: boolean;
  progress: number;
}

export interface ResultRow {
  /** "" from a site that is not told the result. */
  digest: string;
  ending: string;
  error: string | null;
  partial: boolean;
  failed: boolean;
  report: boolean;
}

export class Session implements Watch {
  readonly feed: Feed;
  readonly model: Model;
  readonly playhead = new Playhead();
  readonly run = new Latest<RunRow>();
  readonly status = new Latest<StatusRow>();
  readonly result = new Latest<ResultRow>();
  selection = "";
  facts: Facts | undefined;
  /** What went wrong last. */
  complaint = "";
  /** The latest time that the feed has named. */
  committed = 0;
  /** A site has been between two runs for a while. */
  lull = false;
  /** Called at most once a frame, and never while the tables are half told. */
  onFrame = () => {};

  #clock: [start: string, clock: Clock] = ["", clockFor(null)];
  readonly #federation = new Latest<{ state: string }>();
  readonly #sampled = { selection: [] as string[], view: [] as string[] };
  /** The server forgets them with the connection, and with each run of a site. */
  readonly #renewSamples = whenChanged(() => this.#askForSamples());
  readonly #awaitLull = whenChanged((between: boolean) => {
    clearTimeout(this.#lullTimer);
    this.lull = false;
    if (!between) return;
    this.#lullTimer = setTimeout(() => {
      this.lull = true;
      this.redraw();
    }, LULL);
  });
  #lullTimer = 0;
  #whole = false;
  #lastStatus = "";
  #frame = 0;
  #restsUntil = 0;

  constructor(address: string) {
    this.feed = new Feed(address, {
      began: () => {
        this.#whole = false;
      },
      linked: () => this.#linked(),
      changed: (time, tables) => this.#changed(time, tables),
    });
    this.model = new Model(this.feed);
    this.follow("run", this.run);
    this.follow("status", this.status);
    this.follow("result", this.result);
    this.follow("federation", this.#federation);
  }

  get clock(): Clock {
    const start = this.run.get()?.start ?? "";
    if (start !== this.#clock[0]) this.#clock = [start, clockFor(start)];
    return this.#clock[1];
  }

  get stored(): boolean {
    return this.feed.kind === "result";
  }

  /** Whether it takes commands and queries. */
  get steerable(): boolean {
    const { kind, link } = this.feed;
    return kind === "run" && link === "open" && this.status.get()?.state !== "ended";
  }

  /** The server has no more to say, and may close. */
  get over(): boolean {
    return Boolean(this.result.get()) || this.#federation.get()?.state === "ended";
  }

  /** Between a site's runs, it is the next one that will be. */
  get paused(): boolean {
    const status = this.status.get();
    return status?.state === "paused" || (this.between && Boolean(status?.pause_asked));
  }

  /** A site has ended a run, and the study goes on. Its controls stay, so that they do not flicker. */
  get between(): boolean {
    return this.status.get()?.state === "between";
  }

  /** False while a run is too fast for each change to be sent. */
  get streaming(): boolean {
    const status = this.status.get();
    const goesOn = status?.state === "running" || status?.state === "between";
    return this.stored || !goesOn || status.streaming;
  }

  get types(): ReadonlySet<string> {
    return this.model.types;
  }

  /** A frame is followed by a rest as long as itself, which leaves time for the feed and the user. */
  redraw(): void {
    this.#frame ||= requestAnimationFrame(() => {
      const began = performance.now();
      this.#frame = 0;
      if (began < this.#restsUntil) return this.redraw();
      this.playhead.advance();
      if (this.#whole || this.feed.link !== "open") this.onFrame();
      this.#restsUntil = 2 * performance.now() - began;
      if (this.playhead.moving) this.redraw();
    });
  }

  has(table: string): boolean {
    return this.feed.shapes.has(table);
  }

  follow<Row>(table: string, follower: Follower<Row>): void {
    this.feed.follow(table, follower);
  }

  select(name: string, facts?: Facts): void {
    this.selection = name;
    this.facts = facts;
    this.redraw();
  }

  complain(text: string): void {
    this.complaint = text;
    this.redraw();
  }

  /** A refusal is shown to the user. */
  send(type: string, members?: object): void {
    this.feed.request(type, members).then(
      () => this.complain(""),
      (error: Error) => this.complain(error.message),
    );
  }

  command(name: string, fields: Record<string, unknown>): void {
    this.send("command", { name, with: fields });
  }

  commandsOf(name: string): string[] {
    const parts = this.steerable ? this.model.partsOf(name) : [];
    return parts.flatMap((part) => part.commands.map((command) => `${part.name}.${command.name}`));
  }

  /** The metrics whose signals should go into the table `samples`. */
  sample(user: "selection" | "view", metrics: string[]): void {
    if (String(metrics) === String(this.#sampled[user])) return;
    this.#sampled[user] = metrics;
    this.#askForSamples();
  }

  #askForSamples(): void {
    const metrics = Object.values(this.#sampled).flat().slice(0, MOST_SAMPLED);
    if (!this.steerable) return;
    // A refusal means that the run has just ended, or that a site's next one lacks the metric.
    this.feed.request("sample", { metrics }).catch(() => {});
  }

  #linked(): void {
    if (this.feed.link !== "open" && !this.over) this.feed.reconnect();
    this.redraw();
  }

  #commit(time: number): void {
    const glides = this.streaming && this.committed > 0;
    this.#whole = true;
    this.committed = Math.max(time, 0);
    if (!this.stored) this.playhead[glides ? "glideTo" : "jumpTo"](this.committed);
  }

  /** A run that is held repeats its status, which is no reason to draw. */
  #changed(time: number | undefined, tables: string[]): void {
    const status = JSON.stringify([time, this.status.get()]);
    const repeated = this.#whole && status === this.#lastStatus && String(tables) === "status";
    this.#lastStatus = status;
    this.#renewSamples(this.run.version, this.steerable);
    this.#awaitLull(this.between, this.run.version);
    if (repeated) return;
    if (time !== undefined) this.#commit(time);
    this.redraw();
  }
}

// The connection to the server, as docs/feed.md describes it. It comes back by itself.
import { unique } from "../numbers";
import type { Follower } from "./view";

export type Kind = "run" | "result" | "federation" | "exercise";
export type Link = "connecting" | "open" | "lost";

type Cell = unknown;
type Shape = { columns: string[]; key: string[]; keep: number | null };
type Change = ["table", string, Shape] | ["put" | "remove", string, Cell[]] | ["clear", string];

type Message =
  | { type: "hello"; protocol: number; kind: Kind; name: string }
  | { type: "reply"; id: number; ok: boolean; error?: string }
  | { type: "changes"; changes: Change[]; snapshot?: boolean; skipped?: boolean; time?: number };

export interface FeedEvents {
  /** All the tables are about to be told again. */
  began(): void;
  /** The link or the greeting has changed. */
  linked(): void;
  /** `time` is the committed one, unless more of the same changes follow at once. */
  changed(time: number | undefined, tables: string[]): void;
}

/** In milliseconds. */
const FIRST_RETRY = 250;
const LAST_RETRY = 4000;

/** Credit is given for this many messages at a time, and twice that to begin with. */
const CREDIT = 8;

const NOT_CONNECTED = "There is no connection to the server.";

function rowOf(names: string[], cells: Cell[]): never {
  const row: Record<string, Cell> = {};
  for (let i = 0; i < names.length; i++) row[names[i] as string] = cells[i];
  return row as never;
}

export class Feed {
  kind: Kind | undefined;
  name = "";
  link: Link = "connecting";
  readonly shapes = new Map<string, Shape>();

  readonly #followers = new Map<string, Follower<never>[]>();
  readonly #waiting = new Map<number, (reply: { ok: boolean; error?: string }) => void>();
  #socket: WebSocket | undefined;
  #retry = FIRST_RETRY;
  #nextId = 1;
  #subscribing = false;
  #taken = 0;
  #time = 0;
  #skipping = false;

  constructor(
    private readonly address: string,
    private readonly events: FeedEvents,
  ) {
    this.#connect();
  }

  /** Every follower starts afresh, since a new subscription brings all the tables again. */
  follow<Row>(table: string, follower: Follower<Row>): void {
    this.#followers.set(table, [...(this.#followers.get(table) ?? []), follower]);
    this.#subscribe();
  }

  /** Fails with words for the user. */
  request<Reply>(type: string, members: object = {}): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.link !== "open") throw new Error(NOT_CONNECTED);
      const id = this.#nextId++;
      this.#waiting.set(id, (reply) =>
        reply.ok ? resolve(reply as Reply) : reject(new Error(reply.error)),
      );
      this.#socket?.send(JSON.stringify({ id, type, ...members }));
    });
  }

  /** If this fails the link is lost, and the next greeting asks again. */
  #subscribe(): void {
    if (this.#subscribing) return;
    this.#subscribing = true;
    queueMicrotask(() => {
      this.#subscribing = false;
      this.request("subscribe", { tables: [...this.#followers.keys()] }).catch(() => {});
    });
  }

  /** Without it, a page that cannot keep up would show an ever older past. */
  #giveCredit(messages: number): void {
    this.request("credit", { messages }).catch(() => {});
  }

  #connect(): void {
    this.#socket = new WebSocket(this.address);
    this.#socket.onmessage = ({ data }) => this.#take(JSON.parse(data));
    this.#socket.onclose = () => {
      this.link = "lost";
      for (const answer of this.#waiting.values()) answer({ ok: false, error: NOT_CONNECTED });
      this.#waiting.clear();
      this.events.linked();
    };
  }

  /** After a while that grows with each attempt. */
  reconnect(): void {
    setTimeout(() => this.#connect(), this.#retry);
    this.#retry = Math.min(2 * this.#retry, LAST_RETRY);
  }

  #take(message: Message): void {
    if (message.type === "hello") {
      Object.assign(this, { kind: message.kind, name: message.name, link: "open" });
      this.#retry = FIRST_RETRY;
      this.#taken = 0;
      this.#giveCredit(2 * CREDIT);
      this.#subscribe();
      this.events.linked();
    } else if (message.type === "reply") {
      this.#waiting.get(message.id)?.(message);
      this.#waiting.delete(message.id);
    } else if (message.type === "changes") {
      if (++this.#taken % CREDIT === 0) this.#giveCredit(CREDIT);
      if (message.snapshot) for (const one of [...this.#followers.values()].flat()) one.reset();
      if (message.snapshot) this.events.began();
      this.#apply(message.changes);
      this.#skipping ||= Boolean(message.skipped);
      if (message.time !== undefined) this.#catchUp(message.time);
      this.events.changed(message.time, unique(message.changes.map((change) => change[1])));
    }
  }

  #catchUp(time: number): void {
    for (const [table, { keep }] of this.#skipping ? this.shapes : []) {
      for (const one of this.#followers.get(table) ?? []) one.missed?.(this.#time, keep ?? 1);
    }
    this.#skipping = false;
    this.#time = time;
  }

  /** A table's rows are handed over together, up to anything else that happens to it. */
  #apply(changes: Change[]): void {
    const batches = new Map<string, never[]>();
    const flush = (table: string) => {
      const rows = batches.get(table);
      batches.delete(table);
      for (const follower of (rows && this.#followers.get(table)) ?? []) follower.add(rows ?? []);
    };
    for (const change of changes) {
      const table = change[1];
      const shape = this.shapes.get(table);
      if (change[0] === "table") {
        this.shapes.set(table, change[2]);
      } else if (change[0] === "put" && shape) {
        if (!batches.has(table)) batches.set(table, []);
        batches.get(table)?.push(rowOf(shape.columns, change[2]));
      } else if (shape) {
        flush(table);
        for (const follower of this.#followers.get(table) ?? []) {
          if (change[0] === "clear") follower.reset();
          else follower.remove?.(rowOf(shape.key, change[2]));
        }
      }
    }
    for (const table of [...batches.keys()]) flush(table);
  }
}

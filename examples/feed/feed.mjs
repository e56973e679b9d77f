// A client of the feed that docs/feed.md describes. It keeps a copy of the tables it subscribes to.
import { EventEmitter, once } from "node:events";
import { createRequire } from "node:module";

// Node has its own from version 22 on. For an older one: apt install node-ws
const WebSocket = globalThis.WebSocket ?? createRequire("/usr/share/nodejs/")("./ws");

/** Emits "put" (table, row), "commit" (time) and "close". A row is an object of its columns. */
class Feed extends EventEmitter {
  #socket;
  #replies = new Map();
  #lastId = 0;
  #whole = true;
  tables = new Map();

  constructor(socket) {
    super();
    this.#socket = socket;
    socket.onmessage = ({ data }) => this.#take(JSON.parse(data));
    socket.onerror = socket.onclose = () => {
      if (this.closed) return;
      if (!this.hello) this.emit("error", new Error("cannot connect"));
      for (const settle of this.#replies.values()) settle({ error: "the server has closed" });
      this.closed = true;
      this.emit("news");
      this.emit("close");
    };
  }

  /** Resolves to the reply, or throws its error. */
  async request(type, members = {}) {
    if (this.closed) throw new Error("the server has closed");
    const id = ++this.#lastId;
    this.#socket.send(JSON.stringify({ id, type, ...members }));
    const reply = await new Promise((settle) => this.#replies.set(id, settle));
    this.#replies.delete(id);
    if (!reply.ok) throw new Error(reply.error);
    return reply;
  }

  rows(table) {
    return [...(this.tables.get(table)?.rows.values() ?? [])].flat();
  }

  /** Waits until `test` holds, which never sees the tables with only a part of a commit. */
  async until(test) {
    while (!(this.#whole && test())) {
      if (this.closed) throw new Error("the server has closed");
      await once(this, "news");
    }
  }

  close() {
    this.#socket.close();
  }

  #take(message) {
    if (message.type === "hello") this.hello = message;
    if (message.type === "reply") this.#replies.get(message.id)?.(message);
    if (message.snapshot) this.tables.clear();
    for (const change of message.changes ?? []) this.#apply(...change);
    this.emit(message.type, message);
    if (message.type !== "changes") return;
    this.#whole = "time" in message;
    if (!this.#whole) return;
    this.emit("commit", message.time);
    this.emit("news");
  }

  #apply(change, name, cells) {
    if (change === "table") this.tables.set(name, { ...cells, rows: new Map() });
    const { columns, key, keep, rows } = this.tables.get(name);
    if (change === "clear") rows.clear();
    if (change === "remove") rows.delete(JSON.stringify(cells));
    if (change !== "put") return;
    const row = Object.fromEntries(columns.map((column, i) => [column, cells[i]]));
    const id = JSON.stringify(key.map((column) => row[column]));
    if (!rows.has(id)) rows.set(id, []);
    if (rows.get(id).push(row) > (keep ?? Infinity)) rows.get(id).shift();
    this.emit("put", name, row);
  }
}

/** `address` is the one that Orrery prints. */
export async function connect(address) {
  const feed = new Feed(new WebSocket(new URL("feed", address.replace(/^http/, "ws"))));
  await once(feed, "hello");
  return feed;
}

// Starts the real program, and connects to what it serves.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { afterEach } from "node:test";
import { connect } from "../../examples/feed/feed.mjs";
import { endJobs, program, save, scratch, serve } from "../web/program.mjs";

afterEach(endJobs);

/** Parts come each minute and take 30 s. */
export const shop = save(
  "shop.yaml",
  `name: <Shop>
until: 2 h
components:
  door: {type: source, every: 1 min, to: line}
  line: {type: queue, to: lathe}
  lathe: {type: machine, time: 30 s, to: done}
  done: {type: sink}
`,
);

export const twins = save(
  "twins.yaml",
  `until: 2 h
entities:
  shop:
    count: 4
    components:
      door: {type: source, every: 1 min, to: lathe, when_full: drop}
      lathe: {type: machine, time: 30 s, to: road}
      road: {type: delay, time: 1 min, to: depot.done}
  depot:
    components:
      done: {type: sink}
`,
);

export const orrery = (...words) =>
  spawnSync(program, words, { cwd: scratch, encoding: "utf8", maxBuffer: 1 << 28 });

export const plain = (...words) => JSON.parse(orrery("run", ...words, "--json").stdout);

/** A paused run with a client that has caught up. */
export async function watch(words, tables = ["*"], launcher = undefined) {
  const run = await serve(["run", ...words, "--live", "--paused", "--json"], launcher);
  const feed = await connect(run.address);
  await feed.request("subscribe", { tables: ["status", ...tables] });
  const status = () => feed.rows("status")[0];
  const rest = () => feed.until(() => status() && status().state !== "running");
  await rest();
  return {
    address: run.address,
    feed,
    status,
    rest,
    async step(seconds) {
      await feed.request("step", { seconds });
      await rest();
    },
    /** Ends it with "resume" or "stop", and resolves to what --json prints. */
    async finish(request = "resume") {
      await feed.request(request);
      const { status, stdout, stderr } = await run.ended;
      assert.ok([0, 1].includes(status) && !stderr.includes("Sanitizer"), stderr);
      return JSON.parse(stdout);
    },
  };
}

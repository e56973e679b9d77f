// Starts the real program, and connects to what it serves.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../../examples/feed/feed.mjs";
import { program, root, scratch } from "../web/program.mjs";

export { program, root, scratch };

const children = new Set();

/** So that a test that fails does not wait for a paused run. */
export function endChildren() {
  for (const child of children) child.kill("SIGTERM");
}

// Before their folder is removed.
process.prependListener("exit", endChildren);

export function save(name, text) {
  writeFileSync(join(scratch, name), text);
  return name;
}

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

export const orrery = (...words) =>
  spawnSync(program, words, { cwd: scratch, encoding: "utf8", maxBuffer: 1 << 28 });

/** Resolves once the address is printed. `ended` resolves to the status and the output. */
export async function serve(words, launcher = [program]) {
  const child = spawn(launcher[0], [...launcher.slice(1), ...words], { cwd: scratch });
  const output = { stdout: "", stderr: "" };
  children.add(child);
  const ended = once(child, "close").then(([status]) => {
    children.delete(child);
    return { status, ...output };
  });
  const printed = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => {
        const found = (output.stdout + output.stderr).match(pattern);
        if (found) resolve(found[0]);
      };
      for (const stream of [child.stdout, child.stderr]) stream.on("data", look);
      ended.then(() => reject(new Error(`it has ended: ${output.stderr}`)));
      look();
    });
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  return { child, ended, printed, address: await printed(/http:\S+\/\w{16,}\//) };
}

/** A paused run with a client that has caught up. */
export async function watch(words, tables = ["*"], launcher = undefined) {
  const run = await serve(["run", ...words, "--live", "--paused", "--json"], launcher);
  const feed = await connect(run.address);
  await feed.request("subscribe", { tables: ["status", ...tables] });
  const status = () => feed.rows("status")[0];
  const rest = () => feed.until(() => status() && status().state !== "running");
  await rest();
  return {
    ...run,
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
      assert.ok(status <= 1 && !stderr.includes("Sanitizer"), stderr);
      return JSON.parse(stdout);
    },
  };
}

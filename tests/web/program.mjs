// The real program and other processes, for all tests in Node. None outlives its test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = resolve(process.env.ORRERY ?? join(root, "build/orrery"));
export const scratch = mkdtempSync(join(tmpdir(), "orrery-"));

/** Milliseconds after which what is awaited will not come, however slow the machine. */
export const PATIENCE = 120_000;

const running = new Set();

process.on("exit", () => {
  for (const job of running) job.child.kill();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

/** Writes a file in the scratch folder, and returns its path. */
export function save(name, text) {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

/** Tries `check` until it no longer throws. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await delay(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** A process, by default in the scratch folder, and all that it has printed. */
export class Job {
  stdout = "";
  stderr = "";
  #closed = false;
  #linesRead = { stdout: 0, stderr: 0 };

  constructor([command, ...words], options = {}) {
    this.child = spawn(command, words, { cwd: scratch, ...options });
    running.add(this);
    for (const stream of ["stdout", "stderr"])
      this.child[stream].setEncoding("utf8").on("data", (text) => {
        this[stream] += text;
        this.child.emit("news");
      });
    this.child.on("error", (error) => {
      this.stderr += error.message;
    });
    /** Its `status` is a signal's name if that has ended it. */
    this.ended = new Promise((settle) =>
      this.child.on("close", (status, signal) => {
        running.delete(this);
        this.#closed = true;
        this.child.emit("news");
        settle({ status: status ?? signal, stdout: this.stdout, stderr: this.stderr });
      }),
    );
  }

  async #until(find, what) {
    while (!find()) {
      if (this.#closed)
        throw new Error(`${this.child.spawnargs.join(" ")} ended without ${what}\n${this.stderr}`);
      await once(this.child, "news");
    }
    return find();
  }

  /** The first match in either stream. The pattern must tell a whole text from a part of it. */
  prints(pattern) {
    return this.#until(() => this.stderr.match(pattern) ?? this.stdout.match(pattern), pattern);
  }

  async nextLine(stream = "stdout") {
    const index = this.#linesRead[stream]++;
    await this.#until(() => this[stream].split("\n").length > index + 1, "another line");
    return this[stream].split("\n")[index];
  }

  /** It is asked first, so that it can end its own children. */
  async end() {
    const force = setTimeout(() => this.child.kill("SIGKILL"), PATIENCE / 10);
    this.child.kill();
    await this.ended;
    clearTimeout(force);
  }
}

/** For after each test, so that one that fails leaves no paused run behind. The latest goes first. */
export async function endJobs() {
  for (const job of [...running].reverse()) await job.end();
}

/** The job of `orrery run --live` or `orrery view`, once it has printed its page's `address`. */
export async function serve(words, launcher = [program]) {
  const job = new Job([...launcher, ...words]);
  const [, address] = await job.prints(/(http:\S+)\s/);
  return Object.assign(job, { address });
}

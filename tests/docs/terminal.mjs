// Types a page's commands into a shell. They run as written, except that every address becomes one
// on loopback that the system chose, a scenario stays out of its DIS exercise, and whatever would
// take long or go on until Ctrl-C is cut short.
import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { accessSync, constants, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Job, PATIENCE, program, root } from "../web/program.mjs";
import { checkUsage } from "./usage.mjs";

const ANY_PORT = "127.0.0.1:0";
const FAST = "1000";
const MOMENT = "0.1s";
const WORD = /(?:'[^']*'|"[^"]*"|\$\([^)]*\)|\S)+/g;

/** Programs that open no socket. Any other must be given its address, so that it can be replaced. */
const HARMLESS = /^(cat|cc|cmake|cmp|cp|echo|grep|head|jq|mv|sqlite3|touch)$/;

/** These install packages, build the project or take minutes; scripts/try-as-stranger runs some. */
const OF_THE_CHECKOUT = /^(scripts|bench)\//;

function setOption(words, option, value) {
  dropOption(words, option);
  words.push(option, value);
}

function dropOption(words, option) {
  if (words.includes(option)) words.splice(words.indexOf(option), 2);
}

const socket = createSocket("udp4").bind(0, "127.0.0.1").unref();
await once(socket, "listening");
const sink = `127.0.0.1:${socket.address().port}`;

async function interrupt({ child, ended }) {
  child.kill("SIGINT");
  const { status, stderr } = await ended;
  assert([0, 130, "SIGINT"].includes(status), `${child.spawnargs.at(-1)}\n${stderr}`);
}

export class Terminal {
  jobs = [];

  constructor(folder) {
    this.folder = folder;
    this.environment = {
      ...process.env,
      PATH: `${dirname(program)}:${process.env.PATH}`,
      PKG_CONFIG_PATH: join(folder, "prefix/lib/pkgconfig"),
    };
  }

  /** A command must succeed, unless its comment begins with `fails`. */
  async type(block) {
    const sites = [];
    for (const line of block.replaceAll("\\\n", " ").split("\n")) {
      const [text, comment] = line.split(/(?:^|\s)# /);
      const words = text.match(WORD);
      if (!words) continue;
      const done = this.enter(words, comment?.startsWith("fails") ? 1 : 0);
      if (words.includes("--federate")) sites.push(done);
      else await done;
    }
    await Promise.all(sites);
  }

  async enter(words, status) {
    if (OF_THE_CHECKOUT.test(words[0])) return accessSync(join(root, words[0]), constants.X_OK);
    if (words[0] === "cd") {
      this.folder = resolve(this.folder, words[1]);
      return;
    }
    const background = words.at(-1) === "&" && words.pop();
    const stages = [[]];
    for (const word of words) {
      if (word === "|") stages.push([]);
      else stages.at(-1).push(word);
    }
    for (const stage of stages) await this.localize(stage, background);
    const command = stages.map((stage) => stage.join(" ")).join(" | ");

    if (/^\S*orrery rti /.test(command)) return this.serveFederations(command);
    if (/orrery view|--live/.test(command)) return this.visit(command);
    if (background) this.start(command);
    else await this.run(command, status);
  }

  async localize(words, background) {
    if (HARMLESS.test(words[0])) return;
    if (words[0] === "mpiexec") words[2] = "2";
    const at = words.findIndex((word) => /(^|\/)orrery$/.test(word));
    if (at < 0) return this.localizeProgram(words);
    const [command, second, third] = words.slice(at + 1);
    checkUsage(["orrery", ...words.slice(at + 1)].join(" "));

    const has = (option) => words.includes(option);
    const is = (pattern) => pattern.test(`${command} ${second}`);
    if (is(/^dis listen/) && /^[^-]/.test(third ?? "-")) words.splice(at + 3, 1);
    for (const option of ["--interface", "--far-interface"]) dropOption(words, option);
    if (is(/^rti/) || has("--listen")) setOption(words, "--listen", ANY_PORT);
    if (is(/^(gateway|dis listen|dis record)/)) {
      setOption(words, "--listen", ANY_PORT);
      if (!background) setOption(words, "--duration", MOMENT);
    }
    if (has("--dis")) setOption(words, "--dis", ANY_PORT);
    if (is(/^(gateway|dis replay)/) || has("--dis")) setOption(words, "--to", sink);
    if (has("--far-to") || has("--far-listen")) {
      setOption(words, "--far-listen", ANY_PORT);
      setOption(words, "--far-to", sink);
    } else if (
      is(/^(gateway|federation (?!run|restore))/) ||
      ["--rti", "--federate", "--federation"].some(has)
    ) {
      if (!this.rti) await this.serveFederations(`orrery rti --listen ${ANY_PORT}`);
      setOption(words, "--rti", this.rti);
    }
    if (is(/^federation record/)) setOption(words, "--duration", "1s");
    if (is(/^dis replay/)) setOption(words, "--speed", "max");
    if (is(/^run/)) this.localizeRun(words, second);
    if (is(/^federation run/)) this.localizeRun(words, third);
  }

  localizeRun(words, scenario) {
    const has = (option) => words.includes(option);
    const text = readFileSync(resolve(this.folder, scenario), "utf8");
    const speed = words.indexOf("--speed") + 1;
    if (speed && !has("--live")) words[speed] = FAST;
    // Or it might end before its page is fetched.
    if (has("--live") && !has("--paused")) words.push("--paused");
    if (/^replications:/m.test(text) && /^(variants|sweep):/m.test(text))
      setOption(words, "--replications", "1");
    // With a speed, it logs its input as it would on the network.
    if (/^dis:/m.test(text) && !["--offline", "--dis-in", "--replay"].some(has))
      words.push("--offline", "--speed", FAST);
  }

  localizeProgram(words) {
    const at = words.findIndex((word) => /:(3000|15164)$/.test(word));
    assert(at > 0, `${words[0]} is not known to be harmless, and is given no address`);
    words[at] = words[at].endsWith(":3000") ? sink : this.rti;
    assert(words[at], `${words[0]} has no RTI`);
  }

  async serveFederations(command) {
    [, this.rti] = await this.start(command).prints(/Listening on (\S+)\n/);
  }

  async visit(command) {
    const job = this.start(command);
    const [, address] = await job.prints(/(http:\S+)\n/);
    assert.match(await (await fetch(address)).text(), /<html/);
    await interrupt(job);
  }

  async run(command, status = 0) {
    const job = this.start(command);
    const { stdout, stderr, ...ending } = await job.ended;
    assert.equal(ending.status, status, `${command}\n${stderr}${stdout.slice(0, 2000)}`);
    this.jobs.splice(this.jobs.indexOf(job), 1);
    return job;
  }

  start(command) {
    const job = new Job(["bash", "-o", "pipefail", "-c", command], {
      cwd: this.folder,
      env: this.environment,
      stdio: ["ignore", "pipe", "pipe"],
      timeout: 2 * PATIENCE,
    });
    this.jobs.push(job);
    return job;
  }

  /** Ends what is in the background, the latest first. None of it may have failed. */
  async close() {
    try {
      for (const job of [...this.jobs].reverse()) await interrupt(job);
    } finally {
      for (const job of this.jobs) await job.end();
    }
  }
}

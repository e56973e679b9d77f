// Starts the program as a server, and opens its live page.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { browser, isFault, program, root, scratch } from "./support.mjs";

const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
});

/** `address` is the first thing that it prints which fits the pattern; `output` all its stdout. */
export function start(path, options, pattern) {
  const child = spawn(path, options, { cwd: root });
  const texts = { stdout: "", stderr: "" };
  children.add(child);
  const output = once(child, "close").then(() => children.delete(child) && texts.stdout);
  const address = new Promise((resolve) => {
    for (const stream of ["stdout", "stderr"]) {
      child[stream].on("data", (data) => {
        texts[stream] += data;
        const found = pattern && texts[stream].match(pattern);
        if (found) resolve(found[0]);
      });
    }
    output.then(() => resolve(`ended: ${texts.stderr}`));
  });
  return { child, address, output };
}

let tab;

/** The page's sockets are kept in `sockets`, so that a test can cut one. */
async function openTab() {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  const faults = [];
  page.setDefaultTimeout(30000);
  page.on("console", (message) => isFault(message) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => {
    if (dialog.type() !== "confirm") faults.push(dialog.message());
    dialog.accept();
  });
  await page.addInitScript(() => {
    window.sockets = [];
    window.WebSocket = class extends WebSocket {
      constructor(address) {
        super(address);
        window.sockets.push(this);
      }
    };
  });
  return { page, faults };
}

/** Calls `body` with the page that the command serves. Any console message is a failure. */
export async function serve(options, body) {
  tab ??= await openTab();
  const { page, faults } = tab;
  const server = start(program, options, /http:\S+\/(?=\s)/);
  try {
    await page.goto(await server.address);
    await body(page, server);
    const text = await page.locator("body").innerText();
    assert.doesNotMatch(text, /\b(NaN|undefined|null|Infinity)\b|\[object/);
    assert.deepEqual(faults, []);
  } finally {
    await page.goto("about:blank");
    faults.length = 0;
    server.child.kill("SIGKILL");
  }
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const shows = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();

/** Until the run is at rest with that on its clock. */
export async function restsAt(page, clock) {
  await shows(page, ".clock", clock);
  await shows(page, ".state", "Paused");
}

/** By a pause that is set in advance. */
export async function runTo(page, time, clock) {
  await page.getByLabel("Pause at", { exact: true }).fill(time);
  await press(page, "Set");
  await page.locator(".pauses li").waitFor();
  await press(page, "Resume");
  await restsAt(page, clock);
}

/** Fills in a command's form in the inspector, and returns what it then says. */
export async function give(page, command, fields = {}) {
  const form = page.getByRole("form", { name: command, exact: true });
  for (const [name, text] of Object.entries(fields))
    await form.locator(`[name="${name}"]`).fill(text);
  await form.getByRole("button").click();
  return form.locator("[role=status]:not(:empty)").textContent();
}

/** Until the inspector gives that answer. */
export const answers = (page, name, value) =>
  page.locator(`aside dt:text-is("${name}") + dd:text-is(${JSON.stringify(value)})`).waitFor();

/**
 * Watches a run that starts paused. `body` steers it and leaves it paused; then it runs to its end.
 * Returns what --json prints, and the folder of the results.
 */
export async function steer(scenario, options, body, finish = (page) => press(page, "Resume")) {
  const out = mkdtempSync(join(scratch, "live-"));
  let json;
  const line = ["run", scenario, "--live", "--paused", "--json", "--out", out, ...options];
  await serve(line, async (page, server) => {
    await shows(page, ".state", "Paused");
    await body(page);
    await finish(page);
    json = JSON.parse(await server.output);
    await shows(page, ".notice", json.digest);
  });
  return { json, out };
}

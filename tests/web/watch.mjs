// Steers the live page as a user does.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { scratch, serve } from "./program.mjs";
import { visit } from "./support.mjs";

/** Calls `body` with the page at that address, and leaves it before the server goes. */
export function look(address, body, viewport = { width: 1366, height: 768 }) {
  let tab;
  return visit(
    address,
    (page, faults) => {
      tab = page;
      return body(page, faults);
    },
    { offline: false, viewport },
  ).finally(() => tab?.goto("about:blank"));
}

/** The same with the page that the command serves. */
export async function watch(words, body) {
  const job = await serve(words);
  await look(job.address, (page, faults) => body(page, { ...job, faults }));
  await job.end();
}

export const slideTo = (page, seconds) =>
  page.getByLabel("Time", { exact: true }).fill(String(seconds));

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
  await watch(line, async (page, server) => {
    await shows(page, ".state", "Paused");
    await body(page);
    await finish(page);
    json = JSON.parse((await server.ended).stdout);
    await shows(page, ".notice", json.digest);
  });
  return { json, out };
}

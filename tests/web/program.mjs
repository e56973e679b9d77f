// The real program, for tests with or without a browser.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = process.env.ORRERY ?? join(root, "build/orrery");
export const scratch = mkdtempSync(join(tmpdir(), "orrery-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Starts a program, and calls `body` once all that it has printed matches `ready`. The program
 * does not outlive that call. `ended` gives its exit status and output. */
export async function withProgram([command, ...words], ready, body) {
  const child = spawn(command, words, { cwd: root });
  const printed = { stdout: "", stderr: "" };
  const ended = once(child, "close").then(([status]) => ({ status, ...printed }));
  const begun = new Promise((resolve, reject) => {
    for (const stream of ["stdout", "stderr"])
      child[stream].setEncoding("utf8").on("data", (text) => {
        printed[stream] += text;
        const match = (printed.stderr + printed.stdout).match(ready);
        if (match) resolve(match);
      });
    ended.then(({ stderr }) => reject(new Error(`it ended too early: ${stderr}`)));
  });
  try {
    return await body({ match: await begun, child, ended });
  } finally {
    child.kill("SIGKILL");
    await ended;
  }
}

/** The same for `orrery run --live` and `orrery view`, with the page's `address`. */
export function serve(words, body) {
  return withProgram([program, ...words], /(http:\S+)\n/, (started) =>
    body({ ...started, address: started.match[1] }),
  );
}

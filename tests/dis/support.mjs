// Runs the real program beside other people's.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = process.env.ORRERY ?? join(root, "build/orrery");
export const built = (path) => join(dirname(program), path);

export const dis = (input, ...words) =>
  execFileSync(program, ["dis", ...words], { input, maxBuffer: 1 << 26, stdio: "pipe" });
export const encode = (pdus) => dis(pdus.map((pdu) => JSON.stringify(pdu)).join("\n"), "encode");
export const decode = (bytes) =>
  dis(bytes, "decode", "-").toString().trim().split("\n").map(JSON.parse);

// It is ended with the test.
export function start(context, command, ...words) {
  const child = spawn(command, words);
  context.after(() => child.kill());
  const lines = (stream) => {
    const reader = createInterface({ input: stream })[Symbol.asyncIterator]();
    return async () => (await reader.next()).value;
  };
  return { out: lines(child.stdout), err: lines(child.stderr), ended: once(child, "exit") };
}

export const addressIn = (line) => line.match(/127\.0\.0\.1:\d+/)[0];

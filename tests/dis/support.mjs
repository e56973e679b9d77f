// Runs the real program beside other people's.
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { program } from "../web/program.mjs";

export const built = (path) => join(dirname(program), path);

export const dis = (input, ...words) =>
  execFileSync(program, ["dis", ...words], { input, maxBuffer: 1 << 26, stdio: "pipe" });
export const encode = (pdus) => dis(pdus.map((pdu) => JSON.stringify(pdu)).join("\n"), "encode");
export const decode = (bytes) =>
  dis(bytes, "decode", "-").toString().trim().split("\n").map(JSON.parse);

export const addressIn = (line) => line.match(/127\.0\.0\.1:\d+/)[0];

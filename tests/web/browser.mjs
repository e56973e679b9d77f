// The `chromium` on PATH, for tests and benchmarks.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { PATIENCE, root } from "./program.mjs";

const { chromium } = createRequire(join(root, "web/"))("playwright-core");

export const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
  args: ["--disable-gpu", "--disable-quic"],
  timeout: PATIENCE,
});

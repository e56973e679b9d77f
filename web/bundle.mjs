// node bundle.mjs OUTPUT.c: bundles the report and the live page, and writes them as C.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const folder = fileURLToPath(new URL(".", import.meta.url));

const { outputFiles, metafile } = buildSync({
  absWorkingDir: folder,
  entryPoints: [
    "src/report.ts",
    "src/styles/report.css",
    "src/live.ts",
    "src/styles/live.css",
    "src/globe/gl/renderer.ts",
  ],
  outdir: "unwritten",
  write: false,
  bundle: true,
  minify: true,
  metafile: true,
  legalComments: "none",
  target: ["chrome111", "firefox115", "safari16.4"],
});

function output(extension) {
  const { text } = outputFiles.find((file) => file.path.endsWith(extension));
  if (/<!--|<\/(script|style)/i.test(text)) throw new Error(`the ${extension} would end its tag`);
  return text;
}

/** Each package that is in the bundle, with its licence's text. */
function notices() {
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const read = (name, file) => readFileSync(`${folder}node_modules/${name}/${file}`, "utf8");
  // dagre comes with graphlib compiled in.
  const names = new Set([...packages, "@dagrejs/graphlib", "world-atlas"]);
  return [...names].map((name) => `${name}\n\n${read(name, "LICENSE").trim()}\n`).join("\n");
}

const renderer = output("renderer.js");
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** Up to the start of the body. The policy allows the page's own code, and `more`. */
function opening(page, title, ...more) {
  const style = output(`${page}.css`);
  const policy = [
    "default-src 'none'",
    `script-src ${hash(output(`${page}.js`))} ${hash(renderer)}`,
    `style-src ${hash(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    ...more,
  ].join("; ");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>`;
}

const head = `${opening("report", "Orrery report")}
<noscript>This report needs JavaScript. Its numbers are also in metrics.csv.</noscript>
<script type="application/json" id="data">`;

const coastlines = `</script>
<script>${renderer}`;

const closing = (page) => `</script>
<script>${output(`${page}.js`)}</script>
<!-- This page contains the following libraries.

${notices()}-->
</html>
`;

const live = `${opening("live", "Orrery", "connect-src 'self'")}
<noscript>This page needs JavaScript.</noscript>
<script>${renderer}${closing("live")}`;

function constant(name, text) {
  const octal = (letter) => `\\${letter.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const bytes = Buffer.from(text).toString("latin1");
  return `const char ${name}[] = "${bytes.replace(/[^ -~]|["\\?]/g, octal)}";\n`;
}

const include = '#include "results/report.h"\n\n';
const pieces = Object.entries({
  report_page_head: head,
  report_page_coastlines: coastlines,
  report_page_tail: closing("report"),
  live_page: live,
});
writeFileSync(process.argv[2], include + pieces.map((piece) => constant(...piece)).join(""));

// node bundle.mjs OUTPUT.c: bundles the report, and writes the pieces of its page as C.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const folder = fileURLToPath(new URL(".", import.meta.url));

const { outputFiles, metafile } = buildSync({
  absWorkingDir: folder,
  entryPoints: ["src/report.ts", "src/styles/report.css", "src/globe/gl/renderer.ts"],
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

const script = output("report.js");
const renderer = output("renderer.js");
const style = output(".css");
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
const policy = [
  "default-src 'none'",
  `script-src ${hash(script)} ${hash(renderer)}`,
  `style-src ${hash(style)}`,
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const head = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Orrery report</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<body>
<noscript>This report needs JavaScript. Its numbers are also in metrics.csv.</noscript>
<script type="application/json" id="data">`;

const coastlines = `</script>
<script>${renderer}`;

const tail = `</script>
<script>${script}</script>
<!-- This page contains the following libraries.

${notices()}-->
</html>
`;

function constant(name, text) {
  const octal = (letter) => `\\${letter.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const bytes = Buffer.from(text).toString("latin1");
  return `const char ${name}[] = "${bytes.replace(/[^ -~]|["\\?]/g, octal)}";\n`;
}

const include = '#include "results/report.h"\n\n';
const pieces = Object.entries({ head, coastlines, tail });
writeFileSync(
  process.argv[2],
  include + pieces.map(([name, text]) => constant(`report_page_${name}`, text)).join(""),
);

// Makes files of a page's listings, and tries them. README.md has the rules.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkUsage } from "./usage.mjs";

const SAVE_AS = /\b[Ss]ave\b[^`]*\bas\s+`([^`]+)`/;
const WHOLE_SCENARIO = /^(components|entities|include):/m;
const COMPILE = "cc -Wall -Werror -Wno-unused -Wno-missing-braces -Iinclude -Lbuild";

function piecesOf(block) {
  const texts = block.language === "c" ? block.text.split(/^ *\.\.\.\n/m) : [block.text];
  return texts.map((text) => ({ ...block, text }));
}

/** Puts the piece that begins with WORDS in place of each line `@ WORDS`, at that indentation. */
function fill(context, pieces) {
  return context.text.replace(/^( *)@ (.*)\n/gm, (_, indent, words) => {
    const fitting = pieces.filter((piece) => piece.text.trimStart().startsWith(words));
    assert.equal(fitting.length, 1, `${context.place}: listings that begin with '${words}'`);
    fitting[0].used = true;
    const [own] = fitting[0].text.match(/^ */);
    return fitting[0].text.replace(new RegExp(`^${own}(?=.)`, "gm"), indent);
  });
}

function checkJson({ text }) {
  for (const value of text.split(/\n(?=[{[])/)) JSON.parse(value);
}

/** A block without a language is output, a formula, a talk with the feed or a synopsis. */
function checkPlain({ text, place }) {
  if (text.startsWith("< ")) checkJson({ text: text.replace(/^[<>] /gm, "") });
  const usages = text.match(/^orrery (\S| (?! ))*/gm) ?? [];
  usages.forEach(checkUsage);
  assert(!usages.length || /FILE|\[/.test(usages.join()), `${place}: mark commands as sh`);
}

/** The files that the page and its context make, each with its `name` and `text`. */
export function filesOf(page, context) {
  const pieces = page.blocks.filter((block) => block.language !== "sh").flatMap(piecesOf);
  const files = context.blocks
    .filter((block) => block.language !== "sh")
    .map((block) => ({
      name: block.label,
      text: fill(block, pieces),
      shown: /^ *@ /m.test(block.text),
    }));
  for (const piece of pieces) {
    const name = piece.paragraph.match(SAVE_AS)?.[1];
    const { text, language, place } = piece;
    if (name) files.push({ name, text, shown: true });
    else if (language === "json") checkJson(piece);
    else if (language === "") checkPlain(piece);
    else if (piece.used) continue;
    else if (language === "yaml" && WHOLE_SCENARIO.test(text))
      files.push({ name: `line-${place.split(":").at(-1)}.yaml`, text, shown: true });
    else assert.fail(`${place}: this listing needs a context; see tests/docs/README.md`);
  }
  return files;
}

export function save(files, folder) {
  for (const { name, text } of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

async function runScenario(terminal, name) {
  const { stdout, stderr } = await terminal.run(`orrery run ${name} --json --offline --workers 1`);
  assert.doesNotMatch(stderr, /warning/);
  for (const { text, verdict } of JSON.parse(stdout).requirements)
    assert(!text.includes("~") || verdict === "holds", `${name}: ${text}`);
}

async function runProgram(terminal, name) {
  const link = '-lorrery -lm -Wl,-rpath,"$PWD/build"';
  await terminal.run(`${COMPILE} ${name} ${link} -o ${name}.out && ./${name}.out`);
}

/** Runs each scenario and program that holds or names a listing, unless a command has done so. */
export async function tryFiles(files, commands, terminal) {
  const typed = commands.split(/\s+/);
  const shown = files.filter((file) => file.shown).map((file) => file.name);
  for (const { name, text } of files.filter((file) => !typed.includes(file.name))) {
    if (![name, ...text.split(/[^\w.-]+/)].some((word) => shown.includes(word))) continue;
    if (name.endsWith(".yaml")) await runScenario(terminal, name);
    else if (text.includes("int main(")) await runProgram(terminal, name);
    else
      assert(
        name === "CMakeLists.txt" || files.some((file) => file.text.includes(name)),
        `nothing uses ${name}`,
      );
  }
}

// Follows every page of the manual as a reader would: `node test_manual.mjs [PAGE.md]...`
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { describe, it } from "node:test";
import { program, root, scratch } from "../web/program.mjs";
import { filesOf, save, tryFiles } from "./listings.mjs";
import { anchors, codeSpans, readPage, relativeLinks } from "./markdown.mjs";
import { Terminal } from "./terminal.mjs";
import { checkUsage, commands, options, subcommands } from "./usage.mjs";

const docs = readdirSync(join(root, "docs")).map((name) => join(root, "docs", name));
const readme = join(root, "README.md");
const paths = [readme, join(root, "CHANGELOG.md"), ...docs.filter((path) => path.endsWith(".md"))];
const pages = new Map(paths.map((path) => [path, readPage(path)]));
const headers = readdirSync(join(root, "include/orrery")).map((name) =>
  readFileSync(join(root, "include/orrery", name), "utf8"),
);
const API_NAME = /\b(orr_|ORR_|Orr[A-Z])\w+\b(?!\.\.\.)/g;
const declared = new Set(headers.join().match(API_NAME));
const chosen = process.argv.slice(2);

function linksOf(path) {
  return relativeLinks(pages.get(path).prose).map((link) => {
    const [file, anchor] = link.split("#");
    return { link, anchor, target: file ? resolve(dirname(path), file) : path };
  });
}

function checkProse(path) {
  assert(!/^ *(```|~~~)/m.test(pages.get(path).prose), "a block is not between three backticks");
  for (const { link, anchor, target } of linksOf(path)) {
    assert(existsSync(target), `${link} leads nowhere`);
    assert(
      !anchor || anchors(pages.get(target).prose).includes(anchor),
      `${link}: no such heading`,
    );
  }
  for (const span of codeSpans(pages.get(path).prose)) {
    if (span.startsWith("orrery ")) checkUsage(span);
    for (const name of span.match(API_NAME) ?? [])
      assert(declared.has(name), `no header has ${name}`);
    const [file] = span.match(/^(bench|examples|include|scripts|src|tests|web)\/[\w./-]*/) ?? [];
    assert(!file || existsSync(join(root, file)), `there is no ${file}`);
    assert(!/^orrery\/\w+\.h$/.test(span) || existsSync(join(root, "include", span)), span);
  }
}

/** It looks like a built checkout. */
function makeFolder(name) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  symlinkSync(dirname(program), join(folder, "build"));
  symlinkSync(join(root, "include"), join(folder, "include"));
  const filter = (path) => basename(path) !== "results";
  cpSync(join(root, "examples"), join(folder, "examples"), { recursive: true, filter });
  return folder;
}

async function follow(path) {
  const name = basename(path);
  const contextPath = join(root, "tests/docs/contexts", name);
  const context = existsSync(contextPath) ? readPage(contextPath) : { blocks: [] };
  const page = pages.get(path);
  const files = filesOf(page, context);
  const scripts = [
    ...context.blocks.filter((block) => block.label === "before"),
    ...page.blocks.filter((block) => block.language === "sh"),
    ...context.blocks.filter((block) => block.label === "after"),
  ].map((block) => block.text);
  if (!files.length && !scripts.length) return;

  const folder = makeFolder(name);
  save(files, folder);
  const terminal = new Terminal(folder);
  try {
    for (const script of scripts) {
      await terminal.type(script);
      terminal.folder = folder;
    }
    await tryFiles(files, scripts.join(""), terminal);
  } finally {
    await terminal.close();
  }
}

describe("the manual", { concurrency: 2 }, () => {
  for (const path of paths.filter((path) => !chosen.length || chosen.includes(basename(path)))) {
    it(`${basename(path)} refers to what exists`, () => checkProse(path));
    it(`${basename(path)} can be followed`, () => follow(path));
  }

  it("has each page in the README, and each picture on a page", () => {
    for (const path of docs) {
      const links = (pages.has(path) ? [readme] : paths).flatMap(linksOf);
      assert(
        links.some(({ target }) => target === path),
        path,
      );
    }
  });

  it("lists every command, and every option of run", () => {
    const { prose } = pages.get(join(root, "docs/command-line.md"));
    for (const command of commands)
      for (const subcommand of ["", ...subcommands(command)])
        assert(
          prose.includes(`\`orrery ${command} ${subcommand}`.trim()),
          `${command} ${subcommand}`,
        );
    for (const option of options("run").filter((option) => option !== "--help"))
      assert(new RegExp(`\`${option}[ \`]`).test(prose), option);
  });
});

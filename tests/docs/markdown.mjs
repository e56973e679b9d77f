// As much of Markdown as the manual uses.
import { readFileSync } from "node:fs";

const FENCED = /^( *)```(.*)\n([\s\S]*?)^\1```$/gm;

/** A page's `prose`, and its `blocks`, each with the `paragraph` before it. */
export function readPage(path) {
  const text = readFileSync(path, "utf8");
  const blocks = [...text.matchAll(FENCED)].map(({ 1: indent, 2: info, 3: body, index }) => {
    const before = text.slice(0, index);
    const [language, label] = info.split(" ");
    return {
      language,
      label,
      text: body.replace(new RegExp(`^${indent}`, "gm"), ""),
      place: `${path}:${before.split("\n").length}`,
      paragraph: before.trimEnd().split("\n\n").at(-1),
    };
  });
  return { blocks, prose: text.replace(FENCED, "") };
}

export function codeSpans(prose) {
  return [...prose.matchAll(/`([^`]+)`/g)].map((span) => span[1].replace(/\s+/g, " "));
}

export function relativeLinks(prose) {
  const links = [...prose.replace(/`[^`]+`/g, "").matchAll(/\]\(([^)\s]+)\)/g)];
  return links.map((link) => link[1]).filter((target) => !/^[a-z]+:/.test(target));
}

/** The headings' anchors, as GitHub makes them. */
export function anchors(prose) {
  return [...prose.matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

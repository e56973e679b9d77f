// Holds a command or a synopsis against the program's --help.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { program } from "../web/program.mjs";

const texts = new Map();

function help(...words) {
  const key = words.join(" ");
  if (!texts.has(key))
    texts.set(key, execFileSync(program, [...words, "--help"], { encoding: "utf8" }));
  return texts.get(key);
}

export function subcommands(...words) {
  return [...help(...words).matchAll(/^ {2}([a-z]+) {2}/gm)].map((line) => line[1]);
}

export const commands = subcommands();

export function options(...words) {
  return [...help(...words).matchAll(/^ {2}(?:-\w, )?(--[a-z-]+)/gm)].map((line) => line[1]);
}

/** `text` is such as `orrery federation pause | resume [NAME] --json`. */
export function checkUsage(text) {
  const [, command, choices] = text.match(/^orrery(?: ([a-z]+)(?: ([a-z]+(?: \| [a-z]+)*))?)?/);
  assert(!command || commands.includes(command), `${text}: there is no such command`);
  const known = command ? subcommands(command) : [];
  const named = known.length && choices ? choices.split(" | ") : [undefined];
  for (const subcommand of named) {
    assert(!subcommand || known.includes(subcommand), `${text}: there is no '${subcommand}'`);
    const taken = options(...[command, subcommand].filter(Boolean));
    for (const [option] of text.matchAll(/(?<=[ [])--[a-z-]+/g))
      assert(option === "--help" || taken.includes(option), `${text}: there is no ${option}`);
  }
}

// A component's commands, as forms that are made from their fields.
import { type Child, html } from "../dom";
import { capitalised, hint, wordsOf } from "../widgets/parts";
import type { Command, Field, Part } from "./model";
import type { Session } from "./session";
import { instantText, timeExample, typedTime } from "./times";

/** Besides those that are required. The others are folded away. */
const FIRST_FIELDS = 2;

const examples = new Map([
  ["s", "30 min"],
  ["ticks", "30 min"],
  ["m", "500 m"],
  ["m/s", "20 m/s"],
  ["W", "10 mW"],
  ["rad", "35.5 deg"],
]);

function inputFor({ name, kind, unit, choices, required, ...field }: Field) {
  const options = kind === "boolean" ? ["true", "false"] : choices;
  if (options?.length) {
    const items = [...(required ? [] : [""]), ...options].map((text) =>
      html("option", { value: text }, text || field.default),
    );
    return html("select", { name }, items);
  }
  const example = examples.get(unit ?? "");
  const placeholder = field.default ?? (example ? `such as ${example}` : unit);
  return html("input", { type: "text", name, required, placeholder, autocomplete: "off" });
}

function fieldElement(field: Field): HTMLElement {
  const title = html("span", {}, capitalised(wordsOf(field.name)));
  return html("label", { title: field.help }, title, inputFor(field));
}

/** A list or a map is typed as JSON; anything else goes as the text that it is. */
function typedValue(text: string): unknown {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function givenIn(form: HTMLFormElement): Record<string, unknown> {
  const typed = [...new FormData(form)].map(([name, text]) => [name, String(text).trim()] as const);
  return Object.fromEntries(
    typed.filter(([, text]) => text).map(([name, text]) => [name, typedValue(text)]),
  );
}

function commandForm(session: Session, name: string, command: Command, when: HTMLInputElement) {
  const title = capitalised(wordsOf(command.name));
  const first = command.fields.filter(({ required }, i) => required || i < FIRST_FIELDS);
  const rest = command.fields.filter((field) => !first.includes(field));
  const outcome = html("p", { role: "status" });
  const form = html(
    "form",
    { class: "command", "aria-label": `${name}.${command.name}` },
    html("button", {}, title),
    hint(command.help),
    first.map(fieldElement),
    rest.length > 0 && html("details", {}, html("summary", {}, "More"), rest.map(fieldElement)),
    outcome,
  );
  const report = (tone: string, text: string) =>
    Object.assign(outcome, { className: tone, textContent: text });
  form.onsubmit = (event) => {
    event.preventDefault();
    const time = typedTime(session, when.value);
    const members = { name: `${name}.${command.name}`, with: givenIn(form) };
    session.feed
      .request<{ time: number }>("command", time === "" ? members : { ...members, time })
      .then(
        (reply) => report("holds", `Given for ${instantText(session, reply.time)}.`),
        (error: Error) => report("fails", error.message),
      );
  };
  return form;
}

/** With `named`, each component's forms stand under its name. */
export function commandsView(session: Session, parts: Part[], named: boolean): Child {
  const able = parts.filter(({ commands }) => commands.length);
  if (!able.length) return null;
  const when = html("input", { type: "text", placeholder: `now; or ${timeExample(session)}` });
  return html(
    "section",
    { class: "commands" },
    html("h3", {}, "Commands"),
    able.map(({ name, commands }) => [
      named && html("h4", {}, name),
      commands.map((command) => commandForm(session, name, command, when)),
    ]),
    html("label", { class: "when" }, html("span", {}, "When"), when),
  );
}

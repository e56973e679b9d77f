// The side panel: finds an entity or component, shows its answers and takes its commands.
import { whenChanged, whenUnlike } from "../changes";
import { type Child, html, setChildren } from "../dom";
import { collator, entityOf, groupName, ownName } from "../names";
import type { Timed } from "../picture";
import { NONE, quantityText } from "../quantities";
import { button, capitalised, hint, wordsOf } from "../widgets/parts";
import type { Part, Query } from "./model";
import { commandsView } from "./orders";
import { Latest, logOf } from "./rows";
import type { Session } from "./session";
import { instantText } from "./times";

const MOST_LISTED = 40;
const MOST_ASKED = 12;
const MOST_ANSWERS = 60;
const MOST_LOGGED = 100;

/** Milliseconds between the questions to what is selected. */
const ASKING_PERIOD = 500;

type Fact = [label: string, text: string];

interface Answer {
  name: string;
  value: number | null;
  unit: string | null;
  text: string | null;
}

type Line = Timed & { text: string };

interface Input {
  time: number;
  name: string;
  with: Record<string, unknown> | null;
}

/** A list of facts that is touched only when they change. */
function factList() {
  const element = html("dl");
  const show = whenUnlike((facts: Fact[]) =>
    setChildren(
      element,
      facts.map(([label, text]) => [html("dt", {}, label), html("dd", {}, text)]),
    ),
  );
  return { element, show };
}

function factOf({ name, value, unit, text }: Answer): Fact {
  const digits = unit === "deg" ? 7 : unit === "share" ? 3 : 4;
  const shown = value === null ? text || NONE : quantityText(value, unit ?? "", digits);
  return [wordsOf(name).replaceAll(".", " · "), shown];
}

/** It asks again as the run goes on, but never while an answer is awaited. */
function answerList(session: Session, part: Part, query: Query, named: boolean) {
  const list = factList();
  const title = capitalised(wordsOf(query.name));
  const heading = html(
    "h3",
    { title: query.help },
    named ? `${ownName(part.name)}: ${title}` : title,
  );
  let answered = Number.NaN;
  let waiting = false;

  async function ask() {
    if (waiting || !session.steerable || session.between || answered === session.committed) return;
    waiting = true;
    answered = session.committed;
    try {
      const { answers, omitted = 0 } = await session.feed.request<{
        answers: Answer[];
        omitted?: number;
      }>("query", { name: `${part.name}.${query.name}` });
      const more = omitted + answers.length - MOST_ANSWERS;
      const rest: Fact[] = more > 0 ? [["not shown", String(more)]] : [];
      list.show([...answers.slice(0, MOST_ANSWERS).map(factOf), ...rest]);
    } catch (error) {
      list.show([["no answer", (error as Error).message]]);
    }
    waiting = false;
  }

  return { element: html("section", { class: "answers" }, heading, list.element), ask };
}

/** The present values of the metrics of those parts that have no query, as most types of one's own. */
function metricList(session: Session) {
  const samples = new Latest<{ name: string; value: number | null }>(({ name }) => name);
  session.follow("samples", samples);
  const list = factList();
  let shown: { sample: string; name: string; unit: string }[] = [];

  function choose(parts: Part[], named: boolean) {
    const silent = parts.filter(({ queries }) => !queries.length);
    shown = silent
      .flatMap((part) =>
        session.model.metricsOf(part).map(({ name, unit }) => ({
          sample: `${part.name}.${name}`,
          name: named ? `${ownName(part.name)}.${name}` : name,
          unit,
        })),
      )
      .slice(0, MOST_ANSWERS);
    session.sample(
      "selection",
      shown.map(({ sample }) => sample),
    );
    element.hidden = !shown.length;
  }

  const fact = ({ sample, name, unit }: (typeof shown)[number]) =>
    factOf({ name, unit, value: samples.get(sample)?.value ?? null, text: null });
  const element = html("section", { class: "answers" }, html("h3", {}, "Metrics"), list.element);
  return { element, choose, update: () => list.show(shown.map(fact)) };
}

/** A group is looked at one member at a time. */
function memberChoice(session: Session): Child {
  const { selection, model } = session;
  const members = model.entities.get(groupName(entityOf(selection) || selection))?.[0]?.members;
  const index = selection.match(/\[(\d+)\]/)?.[1];
  if (!members || members < 2 || !index) return null;
  const input = html("input", { type: "number", min: 0, max: members - 1, value: index });
  input.onchange = () =>
    input.value &&
    input.reportValidity() &&
    session.select(selection.replace(/\[\d+\]/, `[${input.valueAsNumber}]`));
  return html("label", { class: "when" }, html("span", {}, "Member"), input);
}

function finder(session: Session) {
  const search = html("input", { type: "search", placeholder: "Find an entity or component" });
  search.ariaLabel = search.placeholder;
  const list = html("ul", { class: "found" });
  const choose = (name: string) => {
    search.value = "";
    session.select(name);
  };

  /** An index in the search picks that member of each group. */
  function matches(): Fact[] {
    const text = search.value.trim().toLowerCase();
    const index = text.match(/\[(\d+)\]/)?.[1] ?? "0";
    const few = session.model.components.size < MOST_LISTED;
    const found = [...session.model.entities].flatMap(([entity, components]): Fact[] => {
      const member = (components[0]?.members ?? 1) > 1 ? `${entity}[${index}]` : entity;
      const own = components.map(({ name, type }): Fact => [name.replace(entity, member), type]);
      if (!entity) return own;
      const namesake = own.length === 1 && components[0]?.name === `${entity}.${entity}`;
      const detailed = text || (few && !namesake);
      return [[member, member === entity ? "entity" : "group"], ...(detailed ? own : [])];
    });
    return found
      .filter((one) => groupName(one.join(" ")).toLowerCase().includes(groupName(text)))
      .sort(([a], [b]) => collator.compare(a, b));
  }

  const build = whenChanged(() => {
    const found = session.selection && !search.value ? [] : matches();
    const item = ([name, type]: Fact) =>
      html(
        "li",
        { class: "link" },
        button(name, () => choose(name)),
        html("small", {}, type),
      );
    setChildren(
      list,
      found.slice(0, MOST_LISTED).map(item),
      found.length > MOST_LISTED && html("li", {}, hint(`and ${found.length - MOST_LISTED} more`)),
    );
  });
  const update = () => {
    search.hidden = !session.model.entities.size;
    build(search.value, session.selection, session.model.components.version);
  };
  search.oninput = update;
  search.onkeydown = ({ key }) => key === "Enter" && list.querySelector("button")?.click();
  return { element: [search, list], update };
}

function valuesText(given: Input["with"]): string {
  const text = (value: unknown) => (typeof value === "object" ? JSON.stringify(value) : value);
  const pairs = Object.entries(given ?? {}).map(([name, value]) => `${name}: ${text(value)}`);
  return pairs.join(", ");
}

/** A table's last rows, the newest first. */
function logList<Row extends { time: number }>(
  session: Session,
  table: string,
  title: string,
  words: (row: Row) => [subject: string, text: string],
) {
  const rows = logOf<Row>(MOST_LOGGED);
  session.follow(table, rows);
  const list = html("ol", { "aria-label": title });
  const element = html("section", { class: "log" }, html("h3", {}, title), list);
  const item = (row: Row) => {
    const [subject, text] = words(row);
    const time = html("small", {}, instantText(session, row.time));
    return html("li", {}, time, html("strong", {}, subject), ` ${text}`);
  };
  const build = whenChanged(() => {
    element.hidden = !rows.all.length;
    setChildren(list, rows.all.reverse().map(item));
  });
  return { element, update: () => build(rows.version) };
}

export function inspector(session: Session) {
  const find = finder(session);
  const logs = [
    logList<Input>(session, "inputs", "Commands given", (row) => [row.name, valuesText(row.with)]),
    logList<Line>(session, "output", "Output", ({ component, text }) => [component, text]),
  ];
  const facts = factList();
  const metrics = metricList(session);
  const body = html("div", { class: "selected" });
  const element = html(
    "aside",
    { "aria-label": "Inspector" },
    find.element,
    body,
    logs.map((log) => log.element),
  );
  let questions: ReturnType<typeof answerList>[] = [];
  const ask = () => {
    for (const question of questions) question.ask();
  };
  setInterval(ask, ASKING_PERIOD);

  const build = whenChanged(() => {
    const { selection, steerable } = session;
    const parts = session.model.partsOf(selection);
    const whole = parts[0]?.name !== selection;
    const usable = steerable ? parts : [];
    questions = usable
      .flatMap((part) => part.queries.map((query) => ({ part, query })))
      .slice(0, MOST_ASKED)
      .map(({ part, query }) => answerList(session, part, query, whole));
    ask();
    metrics.choose(usable, whole);
    const heading = html(
      "header",
      {},
      html("h2", {}, selection),
      html("small", {}, whole ? "" : parts[0]?.type),
      button("×", () => session.select(""), "Clear the selection"),
    );
    setChildren(
      body,
      selection && [heading, memberChoice(session), facts.element],
      questions.map((question) => question.element),
      metrics.element,
      commandsView(session, usable, whole),
    );
  });

  function update() {
    element.hidden = !session.selection && !session.model.entities.size;
    find.update();
    build(session.selection, session.steerable, session.model.components.size);
    facts.show(session.facts?.() ?? []);
    metrics.update();
    for (const log of logs) log.update();
  }

  return { element, update };
}

// A federation: its members and their times, who subscribes to what, its objects and interactions.
import { whenChanged } from "../changes";
import { clockFor } from "../clock";
import { type Child, html, percent, setChildren } from "../dom";
import { collator, matcher } from "../names";
import { extent, unique } from "../numbers";
import { countText, NONE, numberText } from "../quantities";
import { badge, button, choice, figure, hint, labelled, searchBox, tile } from "../widgets/parts";
import { liveTable, scrollerOf } from "../widgets/table";
import { Latest } from "./rows";
import type { Session } from "./session";
import type { ViewType } from "./view";

interface Member {
  name: string;
  type: string;
  host: string;
  regulating: boolean;
  constrained: boolean;
  advancing: boolean;
  holds_time_back: boolean;
  logical_time: number | null;
  lookahead: number | null;
  waiting: number;
  publishes: string[];
  subscribes: string[];
}

type Values = Record<string, unknown>;

interface Instance {
  name: string;
  class: string;
  federate: string;
  updates: number;
  values: Values;
}

interface Interaction {
  class: string;
  federate: string;
  logical_time: number | null;
  values: Values;
}

interface Totals {
  state: "waiting" | "joined" | "ended";
  objects: number;
  updates: number;
  interactions: number;
}

const MOST_LISTED = 100;
const LONGEST_SUMMARY = 140;

/** Milliseconds between two drawings: faster tables cannot be read. */
const PERIOD = 250;

const remarks = {
  waiting: "The federation is not there yet. It is shown as soon as it is.",
  joined: "",
  ended: "All federates have left.",
};

const sortOf = (row: Interaction) => `${row.class} ${row.federate}`;
const leafOf = (name: string) => name.slice(name.lastIndexOf(".") + 1);

/** HLA leaves the unit of logical time to the federation. In seconds, or 0 for the bare number. */
const units = new Map([
  ["unknown", 0],
  ["1 ns", 1e-9],
  ["1 µs", 1e-6],
  ["1 ms", 1e-3],
  ["1 s", 1],
]);

const elapsed = clockFor(null);

function timeChoice(changed: () => void) {
  let chosen = false;
  const select = choice([...units.keys()], () => {
    chosen = true;
    changed();
  });
  function text(time: number | null): string {
    const unit = units.get(select.value);
    if (time === null) return NONE;
    return unit
      ? elapsed.instant(time * unit)
      : time.toLocaleString("en", { maximumFractionDigits: 9 });
  }
  /** Orrery's own sites count ticks. */
  function guess(members: Member[]) {
    if (!chosen && members.some(({ type }) => type === "Orrery site")) select.value = "1 ns";
  }
  return { select, text, guess };
}

/** A record's fields and an array's items each get a line, such as "Position.X". */
function flattened(value: unknown, path = ""): [string, string][] {
  if (typeof value === "number")
    return [[path, Number.isInteger(value) ? String(value) : numberText(value, 7)]];
  if (value === null || typeof value !== "object") return [[path, String(value ?? NONE)]];
  if (Array.isArray(value) && value.every((item) => typeof item !== "object"))
    return [[path, value.flatMap((item) => flattened(item)[0]?.[1] ?? []).join(", ")]];
  return Object.entries(value).flatMap(([key, item]) =>
    flattened(item, path ? `${path}.${key}` : key),
  );
}

function summary(values: Values): Child {
  const text = flattened(values)
    .map((pair) => pair.join(" "))
    .join(" · ");
  return html("span", { class: "values" }, text.slice(0, LONGEST_SUMMARY));
}

function standing(member: Member): Child {
  if (member.holds_time_back) return badge("fails", "Holds time back");
  if (member.advancing) return badge("undecided", "Waits for a grant");
  return member.regulating || member.constrained ? badge("holds", "Granted") : NONE;
}

function timeRole({ regulating, constrained }: Member): string {
  return (
    [regulating && "regulating", constrained && "constrained"].filter(Boolean).join(", ") || NONE
  );
}

/** Its time, and the lookahead beyond that, on the scale of all who keep time. */
function timeBar(member: Member, all: Member[]): Child {
  const timed = all.filter(({ regulating, constrained }) => regulating || constrained);
  const endsOf = (one: Member) => [
    one.logical_time ?? 0,
    (one.logical_time ?? 0) + (one.lookahead ?? 0),
  ];
  const [low, high] = extent(timed.flatMap(endsOf));
  const [from = 0, to = 0] = endsOf(member).map((time) => (time - low) / (high - low || 1));
  const style = `left: ${percent(from)}; width: ${percent(to - from)}`;
  const tone = member.holds_time_back ? "fails" : "note";
  return timed.includes(member) && html("span", { class: `span ${tone}` }, html("i", { style }));
}

function declarations(members: Member[]): Child {
  const classes = unique(members.flatMap((one) => [...one.publishes, ...one.subscribes])).sort(
    collator.compare,
  );
  if (!classes.length) return hint("Nobody has declared anything.");
  const cell = (member: Member, name: string) =>
    html(
      "td",
      {},
      member.publishes.includes(name) && html("span", { class: "chip note" }, "publishes"),
      member.subscribes.includes(name) && html("span", { class: "chip holds" }, "subscribes"),
    );
  const head = html(
    "tr",
    {},
    ["Class", ...members.map(({ name }) => name)].map((text) => html("th", { scope: "col" }, text)),
  );
  const rows = classes.map((name) =>
    html(
      "tr",
      {},
      html("td", {}, name.slice(name.indexOf(".") + 1)),
      members.map((member) => cell(member, name)),
    ),
  );
  return scrollerOf("declarations", html("thead", {}, head), html("tbody", {}, rows));
}

function create(session: Session) {
  const totals = new Latest<Totals>();
  const members = new Latest<Member>(({ name }) => name);
  const instances = new Latest<Instance>(({ name }) => name);
  const interactions = new Latest<Interaction>(sortOf, MOST_LISTED);
  for (const [name, rows] of Object.entries({
    federation: totals,
    members,
    instances,
    interactions,
  }))
    session.follow<never>(name, rows);

  const factsOf = (name: string) => (): [string, string][] => {
    const object = instances.get(name);
    return object
      ? [["class", object.class], ["federate", object.federate], ...flattened(object.values)]
      : [["object", "removed"]];
  };
  const times = timeChoice(() => update());
  const memberTable = liveTable<Member>("members", ({ name }) => name, [
    { title: "Federate", cell: ({ name }) => html("strong", {}, name) },
    { title: "Type", cell: ({ type }) => type },
    { title: "Time management", cell: timeRole },
    {
      title: "Time",
      numeric: true,
      cell: (one) => (timeRole(one) === NONE ? NONE : times.text(one.logical_time)),
    },
    {
      title: "Lookahead",
      numeric: true,
      cell: (one) => (one.regulating ? times.text(one.lookahead) : NONE),
    },
    { title: "Time and lookahead", cell: (one) => timeBar(one, members.all) },
    { title: "Queued", numeric: true, cell: ({ waiting }) => numberText(waiting) },
    { title: "State", cell: standing },
  ]);
  const objectTable = liveTable<Instance>("objects", ({ name }) => name, [
    {
      title: "Object",
      cell: ({ name }) =>
        html(
          "span",
          { class: "link" },
          button(name, () => session.select(name, factsOf(name))),
        ),
    },
    { title: "Class", cell: (object) => leafOf(object.class) },
    { title: "Federate", cell: ({ federate }) => federate },
    { title: "Updates", numeric: true, cell: ({ updates }) => numberText(updates) },
    { title: "Values", cell: ({ values }) => summary(values) },
  ]);
  const interactionTable = liveTable<Interaction>("interactions", sortOf, [
    { title: "Interaction", cell: (row) => leafOf(row.class) },
    { title: "Federate", cell: ({ federate }) => federate },
    { title: "Time", numeric: true, cell: (row) => times.text(row.logical_time) },
    { title: "Values", cell: ({ values }) => summary(values) },
  ]);
  const search = searchBox("objects", () => update());
  const remark = html("p", { role: "status" });
  const [tiles, matrix, more] = [html("dl", { class: "tiles" }), html("div"), hint()];
  const objectsFigure = figure("Objects", search, objectTable.element, more);
  const declare = whenChanged(() => setChildren(matrix, declarations(sorted(members.all))));
  const sorted = <Row extends { name: string }>(rows: Row[]) =>
    rows.sort((a, b) => collator.compare(a.name, b.name));

  // The last order is nearly right, which makes sorting quick.
  let names: string[] = [];
  const listNames = whenChanged(() => {
    const all = unique([...names, ...instances.all.map(({ name }) => name)]);
    names = all.filter((name) => instances.get(name)).sort(collator.compare);
  });

  const show = whenChanged(() => {
    const all = sorted(members.all);
    const holders = all.filter((one) => one.holds_time_back).map(({ name }) => name);
    const { objects = 0, updates = 0, interactions: sent = 0 } = totals.get() ?? {};
    setChildren(
      tiles,
      tile(
        "Members",
        numberText(all.length),
        `${all.filter((one) => one.regulating).length} regulating`,
      ),
      tile(
        "Holding time back",
        holders.join(", ") || "Nobody",
        `${all.filter((one) => one.advancing).length} waiting for a grant`,
      ),
      tile("Objects", numberText(objects), countText(updates, "update")),
      tile("Interactions", numberText(sent), "since watching began"),
    );
    remark.textContent = remarks[totals.get()?.state ?? "joined"];
    remark.hidden = !remark.textContent;
    times.guess(all);
    memberTable.show(all);
    declare(...all.flatMap((one) => [one.name, ...one.publishes, "", ...one.subscribes]));
    listNames(instances.edition);
    const matches = matcher(search.value);
    const found = names
      .map((name) => instances.get(name) as Instance)
      .filter((one) => matches(`${one.name} ${one.class} ${one.federate}`));
    objectsFigure.hidden = !objects;
    objectTable.show(found.slice(0, MOST_LISTED));
    more.textContent =
      found.length > MOST_LISTED ? `${MOST_LISTED} of ${numberText(found.length)}` : "";
    interactionTable.show(interactions.all.sort((a, b) => collator.compare(sortOf(a), sortOf(b))));
  });
  const update = () =>
    show(
      search.value,
      times.select.value,
      ...[totals, members, instances, interactions].map(({ version }) => version),
    );
  let timer = 0;
  const draw = () => {
    if (timer) return;
    timer = setTimeout(() => {
      timer = 0;
      update();
    }, PERIOD);
  };

  const element = html(
    "div",
    { class: "sheet" },
    remark,
    tiles,
    figure(
      "Members",
      memberTable.element,
      html("div", { class: "toolbar" }, labelled("A unit of time is", times.select)),
    ),
    objectsFigure,
    figure("Interactions, the latest of each class and sender", interactionTable.element),
    figure("Publications and subscriptions", matrix),
  );
  return { element, draw };
}

export const federationView: ViewType<Session> = {
  title: "Federation",
  suits: (session) => session.feed.kind === "federation",
  create,
};

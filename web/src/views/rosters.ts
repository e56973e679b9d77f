// The tables of tasks, traffic and the like, and the answers to queries.
import type { Clock } from "../clock";
import type { Case, QueryAnswer, Roster } from "../data";
import { type Child, html } from "../dom";
import { groupBy } from "../numbers";
import { quantityText } from "../quantities";
import { capitalised, estimate, omittedHint } from "../widgets/parts";
import { numberColumn, table, textColumn } from "../widgets/table";

type Row = Roster["rows"][number];

export function rosterView({ title, columns, rows, omitted }: Roster): Child {
  const figures = columns.map(({ heading, trouble }, i) =>
    numberColumn<Row>(
      capitalised(heading),
      ({ cells }) => cells[i]?.mean,
      ({ cells }) => {
        const text = estimate(cells[i], cells[i]?.unit ?? "");
        return trouble && cells[i]?.mean ? html("strong", { class: "trouble" }, text) : text;
      },
    ),
  );
  return [
    table<Row>({
      label: title.toLowerCase(),
      rows,
      search: ({ name }) => name,
      rowClass: ({ name }) => rows.some((row) => row.name.startsWith(`${name}.`)) && "total",
      columns: [textColumn("Name", ({ name }) => name), ...figures],
    }),
    omittedHint(omitted, "row"),
  ];
}

/** Names such as "2.speed" make a list, each of whose items gets a line. */
function answerLines(parts: QueryAnswer[]): HTMLElement[] {
  const items = groupBy(parts, ({ name }) => name.slice(0, name.lastIndexOf(".") + 1));
  return [...items].map(([item, group]) => {
    const values = group.map(({ name, value, unit, text }) =>
      html(
        "li",
        {},
        html("span", { class: "muted" }, `${name.slice(item.length)} `),
        value === null ? text : quantityText(value, unit, 6),
      ),
    );
    return html(
      "ul",
      { class: "parts" },
      item && html("li", {}, html("strong", {}, item.slice(0, -1))),
      values,
    );
  });
}

export function queriesView({ answers, omitted }: Case, clock: Clock): Child {
  const groups = groupBy(answers, ({ time, component, query }) =>
    JSON.stringify([time, component, query]),
  );
  const rows = [...groups.values()].flatMap((parts) => (parts[0] ? { ...parts[0], parts } : []));
  if (!rows.length) return null;
  return [
    table<QueryAnswer & { parts: QueryAnswer[] }>({
      label: "queries",
      rows,
      search: ({ component, query }) => `${component} ${query}`,
      columns: [
        numberColumn(
          "Time",
          ({ time }) => time,
          ({ time }) => clock.instant(time),
        ),
        textColumn("Asked of", ({ component }) => component),
        textColumn("Query", ({ query }) => query),
        {
          title: "Answer",
          cell: ({ parts }) => answerLines(parts),
        },
      ],
    }),
    omittedHint(omitted.answers, "value"),
  ];
}

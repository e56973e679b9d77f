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
      columns: [textColumn("Name", ({ name }) => name), ...figures],
    }),
    omittedHint(omitted, "row"),
  ];
}

function partElement({ name, value, unit, text }: QueryAnswer): HTMLElement {
  const shown = value === null ? text : quantityText(value, unit, 6);
  return html("li", {}, name && html("span", { class: "muted" }, `${name} `), shown);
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
          cell: ({ parts }) => html("ul", { class: "parts" }, parts.map(partElement)),
        },
      ],
    }),
    omittedHint(omitted.answers, "line"),
  ];
}

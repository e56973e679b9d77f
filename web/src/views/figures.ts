import type { Detail, FigureName, Figures, Unit } from "../data";
import { type Child, html } from "../dom";
import { displayFor } from "../quantities";
import { difference, estimate, omittedHint, tile } from "../widgets/parts";
import { type Column, table } from "../widgets/table";

const MOST_TILED = 4;

const kinds: { name: FigureName; title: string; unit: Unit; tiled: boolean }[] = [
  { name: "throughput", title: "Throughput", unit: "1/s", tiled: true },
  { name: "lead_time", title: "Lead time", unit: "s", tiled: true },
  { name: "lead_time_p50", title: "50% within", unit: "s", tiled: false },
  { name: "lead_time_p90", title: "90% within", unit: "s", tiled: false },
  { name: "lead_time_p95", title: "95% within", unit: "s", tiled: false },
  { name: "on_time", title: "On time", unit: "share", tiled: true },
  { name: "fill_rate", title: "Fill rate", unit: "share", tiled: true },
  { name: "wip", title: "WIP", unit: "", tiled: true },
  { name: "cost", title: "Cost", unit: "", tiled: true },
];

function isTotal({ component, product }: Figures): boolean {
  return !component && !product;
}

function kindsIn(rows: Figures[]) {
  return kinds.filter(({ name }) => rows.some((row) => typeof row.values[name]?.mean === "number"));
}

function tiles(row: Figures, alone: boolean): Child {
  const shown = kindsIn([row]).filter(
    ({ name, tiled }) => tiled || (alone && name === "lead_time_p95"),
  );
  return [
    row.entity && shown.length > 0 && html("h3", {}, row.entity),
    html(
      "dl",
      { class: "tiles" },
      shown.map(({ name, title, unit }) => {
        const change = row.values[name]?.difference;
        return tile(
          title,
          estimate(row.values[name], unit),
          change && [difference(row.values[name], unit), " vs base"],
        );
      }),
    ),
  ];
}

function rowName({ entity, component, product }: Figures): Child {
  if (product) return html("span", { class: "indented" }, product);
  return [entity, component].filter(Boolean).join(".") || "All products";
}

function figureTable(rows: Figures[]): HTMLElement {
  const columns = kindsIn(rows).map(({ name, title, unit }): Column<Figures> => {
    // A lead time and its percentiles share a unit.
    const leader = unit === "s" ? "lead_time" : name;
    const display = displayFor(
      unit,
      rows.map((row) => row.values[leader]?.mean),
    );
    return { title, cell: (row) => estimate(row.values[name], display), numeric: true };
  });
  return table({
    label: "key figures",
    rows,
    rowClass: (row) => !row.product && "total",
    firstRows: 25,
    columns: [{ title: "Plant and product", cell: rowName }, ...columns],
  });
}

export function figuresView({ figures, omitted }: Detail): Child {
  if (!kindsIn(figures).length) return null;
  const totals = figures.filter(isTotal);
  const alone = figures.length === 1 && totals.length === 1;
  return [
    totals.length <= MOST_TILED && totals.map((row) => tiles(row, alone)),
    !alone && figureTable(figures),
    omittedHint(omitted.figures, "row"),
  ];
}

import type { Detail, FigureName, Figures, Unit } from "../data";
import { type Child, html } from "../dom";
import { groupBy } from "../numbers";
import { displayFor } from "../quantities";
import { difference, estimate, omittedHint, tile } from "../widgets/parts";
import { type Column, table } from "../widgets/table";

const MOST_TILED = 2;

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
          name === "lead_time_p95" ? "Lead time, 95% within" : title,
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

function figureTable(title: string, rows: Figures[]): HTMLElement {
  const columns = kindsIn(rows).map(({ name, title, unit }): Column<Figures> => {
    const shared = displayFor(
      unit,
      rows.map((row) => row.values[name]?.mean),
    );
    // A lead time and its percentiles are read along the row, and the others down the column.
    const display = (row: Figures) =>
      unit === "s" ? displayFor(unit, [row.values.lead_time?.mean]) : shared;
    return { title, cell: (row) => estimate(row.values[name], display(row)), numeric: true };
  });
  const byProduct = rows.some((row) => row.product);
  return table({
    label: title,
    rows,
    rowClass: (row) => byProduct && !row.product && "total",
    firstRows: 20,
    columns: [{ title, cell: rowName }, ...columns],
  });
}

/** Books of orders and stocks have other figures than plants, and so get tables of their own. */
function tableTitle({ component, values }: Figures): string {
  if (!component) return "Plant and product";
  return values.fill_rate && !values.lead_time ? "Stock" : "Orders";
}

/** A product that is only stocked, for one, has nothing but zeros here. */
function saysSomething({ component, product, values }: Figures): boolean {
  const means = Object.values(values).map(({ mean }) => mean);
  return product && !component ? means.some(Boolean) : means.some((mean) => mean !== null);
}

export function figuresView({ figures, omitted }: Detail): Child {
  const rows = figures.filter(saysSomething);
  if (!rows.length) return null;
  const totals = rows.filter(isTotal);
  const alone = rows.length === 1 && totals.length === 1;
  return [
    totals.length <= MOST_TILED && totals.map((row) => tiles(row, alone)),
    !alone && [...groupBy(rows, tableTitle)].map(([title, group]) => figureTable(title, group)),
    omittedHint(omitted.figures, "row"),
  ];
}

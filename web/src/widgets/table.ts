// A table that can be sorted and searched, and shows its first rows until asked for all.
import { type Child, html, setChildren } from "../dom";
import { collator, matcher } from "../names";
import { numberText } from "../quantities";
import { button, searchBox } from "./parts";

export interface Column<Row> {
  title: string;
  cell(row: Row): Child;
  /** What the column sorts by. Rows without a value come last either way. */
  key?(row: Row): string | number | null | undefined;
  numeric?: boolean;
}

export interface TableOptions<Row> {
  label: string;
  /** A column may be `false`, so that one without data can be left out in place. */
  columns: (Column<Row> | false)[];
  rows: readonly Row[];
  /** The text that a search looks in. */
  search?(row: Row): string;
  rowClass?(row: Row): string | false;
  firstRows?: number;
}

function sorted<Row>(rows: readonly Row[], column: Column<Row>, sign: number): Row[] {
  return [...rows].sort((first, second) => {
    const a = column.key?.(first) ?? null;
    const b = column.key?.(second) ?? null;
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === "string" ? collator.compare(a, String(b)) : a - Number(b));
  });
}

export function textColumn<Row>(title: string, text: (row: Row) => string): Column<Row> {
  return { title, cell: (row) => html("span", { class: "text" }, text(row)), key: text };
}

export function numberColumn<Row>(
  title: string,
  key: (row: Row) => number | null | undefined,
  cell: (row: Row) => Child,
): Column<Row> {
  return { title, key, cell, numeric: true };
}

function headerRow<Row>(columns: Column<Row>[], sort: (by: Column<Row>, sign: number) => void) {
  const headers = columns.map((column) => {
    const header = html("th", { scope: "col", class: column.numeric && "numeric" });
    const toggle = () => {
      const ascending = header.getAttribute("aria-sort") !== "ascending";
      for (const other of headers) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      sort(column, ascending ? 1 : -1);
    };
    header.append(column.key ? button(column.title, toggle) : column.title);
    return header;
  });
  return html("tr", {}, headers);
}

function cellsOf<Row>(row: Row, columns: Column<Row>[]): HTMLElement[] {
  return columns.map(({ cell, numeric }) => html("td", { class: numeric && "numeric" }, cell(row)));
}

export function scrollerOf(label: string, ...parts: HTMLElement[]): HTMLElement {
  const attributes = { class: "scroller", tabindex: 0, role: "group", "aria-label": label };
  return html("div", attributes, html("table", {}, parts));
}

export function table<Row>(options: TableOptions<Row>): HTMLElement {
  const { label, search, firstRows = 15 } = options;
  const columns = options.columns.filter((column) => column !== false);
  let rows = options.rows;
  // A button that hides only a few rows costs more than they do.
  let limit = rows.length > firstRows + 5 ? firstRows : Infinity;

  const body = html("tbody");
  const footer = html("p", { class: "table-footer", role: "status" });
  const query = searchBox(label, update);
  const head = headerRow(columns, (column, sign) => {
    rows = sorted(options.rows, column, sign);
    update();
  });
  const scroller = scrollerOf(label, html("thead", {}, head), body);
  const showAll = button("Show all", () => {
    limit = Infinity;
    update();
    scroller.focus({ preventScroll: true });
  });

  function rowElement(row: Row) {
    return html("tr", { class: options.rowClass?.(row) }, cellsOf(row, columns));
  }

  function update() {
    const matches = matcher(query.value);
    const found = rows.filter((row) => matches(search?.(row) ?? ""));
    setChildren(body, found.slice(0, limit).map(rowElement));
    if (found.length > limit)
      setChildren(footer, `${limit} of ${numberText(found.length)}`, showAll);
    else setChildren(footer, !found.length && "Nothing matches.");
  }

  update();
  return html("div", { class: "table" }, search && rows.length > 8 && query, scroller, footer);
}

/** A table whose rows change. Only cells that differ are replaced, so focus and clicks survive. */
export function liveTable<Row>(
  label: string,
  keyOf: (row: Row) => unknown,
  columns: Column<Row>[],
) {
  const body = html("tbody");
  const head = html(
    "thead",
    {},
    headerRow(columns, () => {}),
  );
  let shown = new Map<unknown, HTMLElement>();

  function rowElement(row: Row): HTMLElement {
    const cells = cellsOf(row, columns);
    const old = shown.get(keyOf(row));
    if (!old) return html("tr", {}, cells);
    cells.forEach((cell, i) => {
      if (!cell.isEqualNode(old.children[i] ?? null)) old.children[i]?.replaceWith(cell);
    });
    return old;
  }

  function show(rows: Row[]): void {
    shown = new Map(rows.map((row) => [keyOf(row), rowElement(row)]));
    const elements = [...shown.values()];
    const same =
      elements.length === body.rows.length && elements.every((one, i) => one === body.rows[i]);
    if (!same) setChildren(body, elements);
  }

  return { element: scrollerOf(label, head, body), show };
}

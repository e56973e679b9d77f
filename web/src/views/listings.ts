// The sections that are plain tables: orders, distances, metrics and the run itself.
import type { Clock } from "../clock";
import type { Case, Detail, Metric, Move, Order, Report } from "../data";
import { type Child, html } from "../dom";
import { sum } from "../numbers";
import {
  countText,
  displayFor,
  NONE,
  numberText,
  quantityText,
  shareText,
  valueText,
} from "../quantities";
import { badge, difference, estimate, hint, meter, omittedHint } from "../widgets/parts";
import { numberColumn, table, textColumn } from "../widgets/table";

function lateness({ late, finished, replications }: Order): Child {
  if (replications > 1) return meter(late, shareText(late), late >= 0.5 ? "fails" : "undecided");
  if (late) return badge("fails", "Late");
  return finished ? badge("holds", "On time") : html("span", { class: "muted" }, "open");
}

export function ordersView({ orders, omitted }: Detail, replications: number, clock: Clock): Child {
  if (!orders.length) return null;
  const finish = (title: string, key: (order: Order) => number | null) =>
    numberColumn<Order>(
      title,
      (order) => key(order) ?? Number.MAX_VALUE,
      (order) =>
        key(order) === null
          ? html("span", { class: "muted" }, "not finished")
          : clock.instant(key(order)),
    );
  const several = orders.some((row) => row.replications > 1);
  const books = new Set(orders.map(({ component }) => component));
  return [
    table<Order>({
      label: "orders",
      rows: [...orders].sort((a, b) => Number(b.replications > 1) - Number(a.replications > 1)),
      search: ({ order, product, component, due }) =>
        `${order} ${product} ${component} ${clock.deadline(due)}`,
      firstRows: 10,
      columns: [
        textColumn("Order", (row) => row.order),
        books.size > 1 && textColumn("Book", (row) => row.component),
        orders.some((row) => row.product) && textColumn("Product", (row) => row.product),
        numberColumn(
          "Quantity",
          (row) => row.quantity,
          (row) => numberText(row.quantity),
        ),
        numberColumn(
          "Due",
          (row) => row.due,
          (row) => clock.deadline(row.due),
        ),
        finish(several ? "Likely finish" : "Finish", (row) => row.finish_p50),
        several && finish("90% finished by", (row) => row.finish_p90),
        numberColumn(several ? "Chance of being late" : "Outcome", (row) => row.late, lateness),
      ],
    }),
    replications > 1 &&
      orders.some((row) => row.replications === 1) &&
      hint(
        "An order that is drawn at random exists in one replication, so its outcome there is shown.",
      ),
    omittedHint(omitted.orders, "order"),
  ];
}

export function movesView({ moves, omitted }: Detail): Child {
  if (!moves.length) return null;
  const distances = moves.map((move) => move.distance);
  const longest = Math.max(...distances);
  const trips = Math.round(sum(moves.map((move) => move.trips)));
  return [
    html("p", {}, `${quantityText(sum(distances), "m")} in ${countText(trips, "trip")}.`),
    table<Move>({
      label: "distances",
      rows: moves,
      search: ({ from, to, carrier }) => `${from} ${to} ${carrier}`,
      firstRows: 10,
      columns: [
        textColumn("From", (row) => row.from),
        textColumn("To", (row) => row.to),
        textColumn("By", (row) => row.carrier),
        numberColumn(
          "Trips",
          (row) => row.trips,
          (row) => numberText(row.trips, 3),
        ),
        numberColumn(
          "Distance",
          (row) => row.distance,
          (row) => meter(longest && row.distance / longest, quantityText(row.distance, "m")),
        ),
      ],
    }),
    omittedHint(omitted.moves, "route"),
  ];
}

export function metricsView({ metrics, replications, omitted }: Case): Child {
  if (!metrics.length) return null;
  const extreme = (title: string, key: (metric: Metric) => number | null) =>
    replications > 1 &&
    numberColumn(title, key, (row) => valueText(key(row), displayFor(row.unit, [row.mean])));
  return [
    table<Metric>({
      label: "metrics",
      rows: metrics,
      search: (row) => row.name,
      firstRows: 10,
      columns: [
        textColumn("Metric", (row) => row.name),
        numberColumn(
          replications > 1 ? "Mean" : "Value",
          (row) => row.mean,
          (row) => estimate(row, row.unit),
        ),
        extreme("Lowest run", (row) => row.min),
        extreme("Highest run", (row) => row.max),
        metrics.some((row) => row.difference) &&
          numberColumn(
            "Against base case",
            (row) => row.difference?.mean,
            (row) => difference(row, row.unit),
          ),
      ],
    }),
    omittedHint(omitted.metrics, "metric"),
  ];
}

export function runView({ run, digest }: Report, study: Case, clock: Clock): Child {
  const facts = [
    ["Measured", clock.period(Math.min(study.warmup, study.end), study.end)],
    ["Warm-up", study.warmup ? quantityText(study.warmup, "s") : NONE],
    ["Replications", numberText(study.replications)],
    ["Runs in the study", numberText(run.runs)],
    ["Events", numberText(run.events)],
    ["Computing time", quantityText(run.seconds, "s", 3)],
    ["Mode", `${run.sync}, ${countText(run.workers, "worker")}`],
    ["Digest", digest],
  ];
  return html(
    "dl",
    { class: "facts" },
    facts.map(([title, value]) => html("div", {}, html("dt", {}, title), html("dd", {}, value))),
  );
}

import type { Bottleneck, Detail, Machine, State } from "../data";
import { type Child, html, percent } from "../dom";
import { quantityText, shareText } from "../quantities";
import { endsOf } from "../widgets/intervals";
import { estimate, figure, hint, legend, meter, omittedHint } from "../widgets/parts";
import { table } from "../widgets/table";
import { withTooltip } from "../widgets/tooltip";

const RANKED = 5;

/** In the order of the bars: what keeps a machine occupied, then what keeps it idle. */
export const states: State[] = ["busy", "setup", "down", "blocked", "starved", "off"];

export const stateWords: Record<State, string> = {
  busy: "Busy",
  setup: "Set-up",
  down: "Down",
  blocked: "Blocked",
  starved: "Waiting for work",
  off: "Off duty",
};

export function stateLines({ shares }: Machine): string[] {
  return states
    .filter((state) => shares[state] > 0)
    .map((state) => `${stateWords[state]}: ${quantityText(shares[state], "share", 3)}`);
}

/** None are if the run ended before its warm-up did. */
export function measuredMachines({ machines }: Detail): Machine[] {
  return machines.filter(({ shares }) => states.some((state) => shares[state] > 0));
}

export function stateLegend(machines: Machine[]): HTMLElement {
  const seen = states.filter((state) => machines.some(({ shares }) => shares[state] > 0));
  return legend(seen.map((state) => [stateWords[state], state]));
}

/** A lone machine, or one that never works, holds nothing back in a way worth marking. */
export function worstBottleneck({ bottlenecks, machines }: Detail): Bottleneck | undefined {
  return machines.length > 1 && bottlenecks[0]?.mean ? bottlenecks[0] : undefined;
}

function stateBar(machine: Machine): HTMLElement {
  const lines = stateLines(machine);
  const segments = states.map((state) => {
    const share = machine.shares[state];
    const text = html("span", {}, shareText(share));
    return (
      share > 0 &&
      html("span", { class: `share ${state}`, style: `width: ${percent(share)}` }, text)
    );
  });
  const bar = html(
    "div",
    { class: "state-bar", role: "img", "aria-label": lines.join(", ") },
    segments,
  );
  return withTooltip(bar, [machine.name, ...lines]);
}

function ranking(bottlenecks: Bottleneck[]): HTMLElement {
  const meaning =
    bottlenecks[0]?.basis === "bottleneck"
      ? "The share of its time on duty in which each machine waits for no other station."
      : "The share of time in which each machine is busy, being set up or down.";
  const [lowest = 0] = endsOf(bottlenecks[0]);
  const close = bottlenecks.filter((row) => (endsOf(row)[1] ?? -1) >= lowest).length;
  return figure(
    "Bottlenecks, the worst first",
    table({
      label: "bottlenecks",
      rows: bottlenecks.filter((row) => row.mean).slice(0, RANKED),
      columns: [
        { title: "Machine", cell: (row) => row.name },
        {
          title: "Share of time",
          cell: (row) =>
            meter(
              row.mean ?? 0,
              estimate(row, "share"),
              row === bottlenecks[0] ? "fails" : "plain",
            ),
          numeric: true,
        },
      ],
    }),
    hint(meaning, close > 1 && ` The first ${close} are too close to tell apart.`),
  );
}

export function statesView(detail: Detail): Child {
  const { bottlenecks, omitted } = detail;
  const machines = measuredMachines(detail);
  if (!machines.length) return null;
  const worst = worstBottleneck(detail);
  const bars = machines.map((machine) =>
    html(
      "div",
      { class: machine.name === worst?.name ? "row worst" : "row" },
      html("div", { class: "name" }, machine.name),
      stateBar(machine),
    ),
  );
  return html(
    "div",
    { class: worst && "pair uneven" },
    figure(
      "How each machine spends its time",
      html("div", { class: "state-bars" }, bars),
      stateLegend(machines),
      omittedHint(omitted.machines, "machine"),
    ),
    worst && ranking(bottlenecks),
  );
}

// The flow diagram: a panel for each plant. A link to another plant ends at a signpost in both.
import type { Detail, FlowNode, Machine, Metric } from "../data";
import { type Child, html, setChildren, svg } from "../dom";
import { collator } from "../names";
import { clamp, groupBy, unique } from "../numbers";
import { countText, numberText, quantityText, shareText } from "../quantities";
import { drawing } from "../widgets/drawing";
import { choice, figure, hint, labelled, omittedHint } from "../widgets/parts";
import { withTooltip } from "../widgets/tooltip";
import { diagramExcerpt, type PlantGraph, plantGraph, type Stop } from "./flow-graph";
import { folded, inColumns, NODE_HEIGHT } from "./flow-layout";
import { legibleLinks } from "./flow-links";
import {
  flowPicture,
  MOST_TOGETHER,
  PADDING,
  signpostWords,
  stationFrame,
  widthFor,
} from "./flow-shapes";
import { measuredMachines, stateLegend, stateLines, states, worstBottleneck } from "./states";

const MOST_NAMED = 12;

interface Box {
  title: string;
  caption: string;
  kind: "station" | "machine" | "signpost";
  tooltip: string[];
  machine?: Machine;
  bottleneck?: boolean;
}

interface Diagram extends PlantGraph {
  name: string;
  boxOf(stop: Stop): Box;
}

/** The metrics that say most about a station, and how a caption words them. */
const captions: [metric: string, word: string][] = [
  ["length", "inside"],
  ["level", "in stock"],
  ["throughput", ""],
];

function busyText({ shares: { busy, off } }: Machine): string {
  return off > 0 && off < 1
    ? `${shareText(busy / (1 - off))} busy on duty`
    : `${shareText(busy)} busy`;
}

function boxMaker(detail: Detail, metrics: Metric[]): (node: FlowNode) => Box {
  const machines = new Map(measuredMachines(detail).map((machine) => [machine.name, machine]));
  const values = new Map(metrics.map((metric) => [metric.name, metric]));
  const worst = worstBottleneck(detail);
  return ({ id, label, type }) => {
    const machine = machines.get(id);
    if (machine) {
      const caption = busyText(machine);
      const tooltip = [id, type, ...stateLines(machine)];
      return {
        title: label,
        caption,
        kind: "machine",
        tooltip,
        machine,
        bottleneck: id === worst?.name,
      };
    }
    const [caption] = captions.flatMap(([name, word]) => {
      const metric = values.get(`${id}.${name}`);
      return metric && metric.mean !== null
        ? `${quantityText(metric.mean, metric.unit, metric.unit ? 3 : 2)} ${word}`
        : [];
    });
    return {
      title: label,
      caption: caption ?? type,
      kind: "station",
      tooltip: [id, type, caption ?? ""],
    };
  };
}

/** Calendars, crews and the like, through which nothing flows, are left out. */
function diagramsOf(detail: Detail, metrics: Metric[]): Diagram[] {
  const { nodes } = detail.graph;
  const stationBox = boxMaker(detail, metrics);
  const named = new Map(nodes.map((node) => [node.id, node]));
  const edges = detail.graph.edges.map(({ from, to }): [string, string] => [
    nodes[from]?.id ?? "",
    nodes[to]?.id ?? "",
  ]);
  const diagrams = [...groupBy(nodes, plantOf)].map(([name, own]) => {
    const inside = new Set(own.map(({ id }) => id));
    const { stops, links } = plantGraph(edges, (id) => inside.has(id));
    const ways = groupBy(links, ([from]) => stops[from]);
    const plainBox = (stop: Stop): Box =>
      stop.way
        ? { ...signpostWords(stop), kind: "signpost", tooltip: [stop.name] }
        : stationBox(named.get(stop.name) as FlowNode);
    function boxOf(stop: Stop): Box {
      const box = plainBox(stop);
      const next = (ways.get(stop) ?? []).map(([, to]) => plainBox(stops[to] as Stop).title);
      const more = next.length > MOST_NAMED ? ` and ${next.length - MOST_NAMED} more` : "";
      if (next.length) box.tooltip.push(`→ ${next.slice(0, MOST_NAMED).join(", ")}${more}`);
      return box;
    }
    return { name, stops, links, boxOf };
  });
  return diagrams.filter(({ stops }) => stops.length > 1);
}

/** Nodes that stand for whole entities share one panel. */
function plantOf({ entity, type }: FlowNode): string {
  return type === "entity" ? "" : entity;
}

function stateStrip({ shares }: Machine, width: number): SVGElement[] {
  let x = PADDING;
  return states.map((state) => {
    const length = shares[state] * (width - 2 * PADDING);
    x += length;
    return svg("rect", {
      class: state,
      x: x - length,
      y: NODE_HEIGHT - 10,
      width: length,
      height: 4,
    });
  });
}

function boxElement(box: Box, corner: { x: number; y: number }, width: number): SVGElement {
  const { machine, bottleneck } = box;
  const shape = { ...corner, width, square: Boolean(machine), gauged: Boolean(machine) };
  const { element, say } = stationFrame(box.title, shape);
  say(box.caption);
  element.setAttribute("class", `node ${box.kind}${bottleneck ? " bottleneck" : ""}`);
  if (machine) element.append(...stateStrip(machine, width));
  if (bottleneck)
    element.append(
      svg("rect", { class: "flag", x: width / 2 - 38, y: -11, width: 76, height: 15, rx: 7.5 }),
      svg("text", { class: "flag-text", x: width / 2, y: 0 }, "Bottleneck"),
    );
  return withTooltip(element, box.tooltip);
}

function picture({ name, boxOf }: Diagram, { stops, links }: PlantGraph): Child {
  const boxes = stops.map(boxOf);
  const drawn = legibleLinks(stops.length, links);
  const hidden = links.length - drawn.length;
  const columns = inColumns(stops.length, drawn);
  const widths = boxes.map(({ title, caption }) => widthFor(title, caption));
  const nodeWidth = Math.ceil(clamp(Math.max(...widths), 84, 150));
  return [
    drawing((host, width) => {
      const shape = folded(columns, nodeWidth, width);
      const elements = shape.nodes.map((corner, i) =>
        boxElement(boxes[i] as Box, corner, nodeWidth),
      );
      setChildren(host, flowPicture(`Flow ${name}`, shape, elements));
    }),
    hidden > 0 &&
      hint(
        `The diagram leaves out ${countText(hidden, "link")}. Point at a box to see where it sends parts.`,
      ),
  ];
}

/** A choice among `names`, above what `make` makes of the chosen one. */
function chooser(label: string, names: string[], first: number, make: (index: number) => Child) {
  const shown = html("div");
  const select = choice(names, (index) => setChildren(shown, make(index)));
  select.selectedIndex = Math.max(0, first);
  setChildren(shown, make(select.selectedIndex));
  return [html("div", { class: "toolbar" }, labelled(label, select)), shown];
}

/** Of a large plant, the part around a station: at first, around the `worst`. */
function panel(diagram: Diagram, worst: string): Child {
  const { name, stops } = diagram;
  const names = unique(stops.map((stop) => stop.name)).sort(collator.compare);
  const around = (index: number) => {
    const part = diagramExcerpt(diagram, names[index] ?? "");
    const count = `${part.stops.length} of ${numberText(stops.length)}`;
    return [picture(diagram, part), hint(`${count} stations are drawn.`)];
  };
  const whole = diagramExcerpt(diagram, worst).stops.length === stops.length;
  const body = whole
    ? picture(diagram, diagram)
    : chooser("Around", names, names.indexOf(worst), around);
  return name ? html("div", { class: "plant" }, figure(name, body)) : body;
}

export function flowView(detail: Detail, metrics: Metric[]): Child {
  const diagrams = diagramsOf(detail, metrics);
  if (!diagrams.length) return null;
  const worst = worstBottleneck(detail)?.name ?? "";
  const hasWorst = ({ stops }: Diagram) => stops.some(({ name, way }) => !way && name === worst);
  const names = diagrams.map(({ name }) => name);
  const panelAt = (index: number) => panel(diagrams[index] as Diagram, worst);
  return [
    diagrams.length > MOST_TOGETHER
      ? chooser("Plant", names, diagrams.findIndex(hasWorst), panelAt)
      : names.map((_, index) => panelAt(index)),
    html(
      "div",
      { class: "toolbar" },
      measuredMachines(detail).length > 0 && stateLegend(detail.machines),
      hint("Counts are averages over time."),
    ),
    omittedHint(detail.omitted.nodes, "component"),
  ];
}

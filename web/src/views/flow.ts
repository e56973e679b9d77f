// The flow diagram: a panel for each plant. A link to another plant ends at a signpost in both.
import type { Detail, FlowNode, Machine, Metric } from "../data";
import { type Child, html, setChildren, svg } from "../dom";
import { clamp, groupBy } from "../numbers";
import { countText, quantityText, shareText } from "../quantities";
import { drawing, font, shortened, textWidth } from "../widgets/drawing";
import { choice, figure, hint, labelled, omittedHint } from "../widgets/parts";
import { withTooltip } from "../widgets/tooltip";
import { type Folded, folded, inColumns, NODE_HEIGHT } from "./flow-layout";
import { type Link, legibleLinks } from "./flow-links";
import { measuredMachines, stateLegend, stateLines, states, worstBottleneck } from "./states";

const MOST_PANELS = 4;

const PADDING = 9;

interface Box {
  title: string;
  caption: string;
  kind: "station" | "machine" | "signpost";
  tooltip: string[];
  machine?: Machine;
  bottleneck?: boolean;
}

interface Diagram {
  name: string;
  boxes: Box[];
  links: Link[];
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
function plantDiagram(
  name: string,
  { nodes, edges }: Detail["graph"],
  boxOf: (node: FlowNode) => Box,
): Diagram {
  const boxes: Box[] = [];
  const positions = new Map<string, number>();
  const position = (node: FlowNode, way: "from" | "to") => {
    const inside = plantOf(node) === name;
    const key = `${inside || way} ${node.id}`;
    if (!positions.has(key)) {
      positions.set(key, boxes.length);
      const title = `${way} ${node.entity}`;
      boxes.push(
        inside ? boxOf(node) : { title, caption: node.label, kind: "signpost", tooltip: [node.id] },
      );
    }
    return positions.get(key) ?? 0;
  };
  const links = edges.flatMap((edge): Link[] => {
    const [from, to] = [nodes[edge.from], nodes[edge.to]];
    if (!from || !to || from === to || (plantOf(from) !== name && plantOf(to) !== name)) return [];
    return [[position(from, "from"), position(to, "to")]];
  });
  for (const [from, outgoing] of groupBy(links, ([from]) => from)) {
    boxes[from]?.tooltip.push(`→ ${outgoing.map(([, to]) => boxes[to]?.title).join(", ")}`);
  }
  return { name, boxes, links };
}

/** Nodes that stand for whole entities share one panel. */
function plantOf({ entity, type }: FlowNode): string {
  return type === "entity" ? "" : entity;
}

function stateStrip({ shares }: Machine, width: number): Child {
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

function boxElement(box: Box, x: number, y: number, width: number): SVGElement {
  const room = width - 2 * PADDING;
  const top = box.machine ? 18 : 21;
  const element = svg(
    "g",
    {
      class: `node ${box.kind}${box.bottleneck ? " bottleneck" : ""}`,
      transform: `translate(${x} ${y})`,
    },
    svg("rect", { class: "frame", width, height: NODE_HEIGHT, rx: box.machine ? 4 : 12 }),
    svg("text", { class: "name", x: width / 2, y: top }, shortened(box.title, font(12, 600), room)),
    svg("text", { x: width / 2, y: top + 15 }, shortened(box.caption, font(11), room + PADDING)),
    box.machine && stateStrip(box.machine, width),
    box.bottleneck && [
      svg("rect", { class: "flag", x: width / 2 - 38, y: -11, width: 76, height: 15, rx: 7.5 }),
      svg("text", { class: "flag-text", x: width / 2, y: 0 }, "Bottleneck"),
    ],
  );
  return withTooltip(element, box.tooltip);
}

export function arrowMarker(): SVGElement {
  return svg(
    "marker",
    {
      id: "arrow",
      viewBox: "0 0 8 8",
      refX: 7.5,
      refY: 4,
      markerWidth: 5.5,
      markerHeight: 5.5,
      orient: "auto-start-reverse",
    },
    svg("path", { d: "M0 0L8 4L0 8z" }),
  );
}

export function edgeElement({ path, backward }: { path: string; backward: boolean }): SVGElement {
  const end = backward ? "marker-start" : "marker-end";
  return svg("path", { class: "edge", d: path, [end]: "url(#arrow)" });
}

function picture({ name, boxes }: Diagram, shape: Folded, nodeWidth: number): SVGElement {
  return svg(
    "svg",
    {
      class: "chart flow",
      width: shape.width,
      viewBox: `0 0 ${shape.width} ${shape.height}`,
      role: "group",
      "aria-label": `Flow ${name}`,
    },
    arrowMarker(),
    shape.paths.map(edgeElement),
    shape.nodes.map(({ x, y }, i) => boxes[i] && boxElement(boxes[i], x, y, nodeWidth)),
  );
}

function diagramElement(diagram: Diagram): HTMLElement {
  const columns = inColumns(diagram.boxes.length, diagram.links);
  const widths = diagram.boxes.flatMap(({ title, caption }) => [
    textWidth(title, font(12, 600)),
    textWidth(caption, font(11)) - PADDING,
  ]);
  const nodeWidth = Math.ceil(clamp(Math.max(...widths) + 2 * PADDING, 84, 150));
  return drawing((host, width) => {
    setChildren(host, picture(diagram, folded(columns, nodeWidth, width), nodeWidth));
  });
}

function panel(diagram: Diagram): Child {
  const links = legibleLinks(diagram.boxes.length, diagram.links);
  const hidden = diagram.links.length - links.length;
  const body = [
    diagramElement({ ...diagram, links }),
    hidden > 0 &&
      hint(
        `The diagram leaves out ${countText(hidden, "link")}. Point at a box to see where it sends parts.`,
      ),
  ];
  return diagram.name ? html("div", { class: "plant" }, figure(diagram.name, body)) : body;
}

function panelChoice(diagrams: Diagram[]): Child {
  const shown = html("div");
  const show = (index: number) => setChildren(shown, diagrams[index] && panel(diagrams[index]));
  const select = choice(
    diagrams.map(({ name }) => name),
    show,
  );
  select.selectedIndex = Math.max(
    0,
    diagrams.findIndex(({ boxes }) => boxes.some((box) => box.bottleneck)),
  );
  show(select.selectedIndex);
  return [html("div", { class: "toolbar" }, labelled("Plant", select)), shown];
}

export function flowView(detail: Detail, metrics: Metric[]): Child {
  const boxOf = boxMaker(detail, metrics);
  const diagrams = [...groupBy(detail.graph.nodes, plantOf).keys()]
    .map((name) => plantDiagram(name, detail.graph, boxOf))
    .filter(({ boxes }) => boxes.length > 1);
  if (!diagrams.length) return null;
  return [
    diagrams.length > MOST_PANELS ? panelChoice(diagrams) : diagrams.map(panel),
    html(
      "div",
      { class: "toolbar" },
      measuredMachines(detail).length > 0 && stateLegend(detail.machines),
      hint("Counts are averages over time."),
    ),
    omittedHint(detail.omitted.nodes, "component"),
  ];
}

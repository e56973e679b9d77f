// Nodes on a plane: where they are, where they believe that they are, and how they reach each other.
import { type Clock, fineInstant } from "../clock";
import { type Child, html, setChildren } from "../dom";
import { extent, groupBy, sum } from "../numbers";
import { type HopRow, type Picture, rowsOf, type SceneryRow } from "../picture";
import { quantityText } from "../quantities";
import { checkbox, choice, type LegendEntry, labelled, legend } from "../widgets/parts";
import { player } from "../widgets/player";
import { stage } from "../widgets/stage";
import { zoomButtons } from "../widgets/steering";
import { numberColumn, table, textColumn } from "../widgets/table";
import { coverageHint } from "./coverage";
import { PlaneCamera, type PlaneFrame, paintPlane } from "./plane-paint";
import {
  errorAt,
  hopsAt,
  nodesOf,
  type PlaneNode,
  positionAt,
  positionText,
  routesOf,
} from "./plane-state";

const MOST_NAMED = 8;

/** With more nodes, their reaches would hide each other. */
const MOST_WITH_REACH = 30;

function cornersOf({ shape, x, y, x2, y2, radius }: SceneryRow) {
  if (shape === "wall" || shape === "box")
    return [
      { x, y },
      { x: x2, y: y2 },
    ];
  return [
    { x: x - radius, y: y - radius },
    { x: x + radius, y: y + radius },
  ];
}

function keyOf(nodes: PlaneNode[], routed: boolean): HTMLElement {
  const moving = nodes.filter(({ moves }) => moves);
  const named = moving.length <= MOST_NAMED ? moving : [];
  const entries: (LegendEntry | false)[] = [
    ...named.map(({ label, colour }): LegendEntry => [label, colour, "disc"]),
    moving.length < nodes.length && ["Fixed node", "muted"],
    moving.length > 0 && ["True path", "muted", "stroke"],
    nodes.some(({ estimates }) => estimates.length) && ["Estimate", "muted", "dots"],
    routed && ["Next hop", "holds", "stroke"],
    nodes.some(({ truth }) => truth.some(({ off }) => off)) && ["Off", "fails", "cross"],
  ];
  return legend(entries.filter((entry) => entry !== false));
}

/** Over the times of its estimates. */
function accuracyOf(node: PlaneNode) {
  const errors = node.estimates.flatMap(({ time }) => errorAt(node, time) ?? []);
  if (!errors.length) return [];
  const rms = Math.sqrt(sum(errors.map((error) => error ** 2)) / errors.length);
  return { node, rms, largest: extent(errors)[1] };
}

type Accuracy = Exclude<ReturnType<typeof accuracyOf>, never[]>;

function accuracyTable(rows: Accuracy[], time: number): Child {
  const length = (title: string, key: (row: Accuracy) => number | null) =>
    numberColumn(title, key, (row) => quantityText(key(row), "m", 3));
  const position = (title: string, part: "truth" | "estimates") => ({
    title,
    numeric: true,
    cell: ({ node }: Accuracy) => positionText(positionAt(node[part], time)),
  });
  const columns = [
    textColumn<Accuracy>("Node", ({ node }) => node.label),
    position("True position", "truth"),
    position("Estimate", "estimates"),
    length("Error", ({ node }) => errorAt(node, time)),
    length("RMS error", ({ rms }) => rms),
    length("Largest error", ({ largest }) => largest),
  ];
  return rows.length > 0 && table({ label: "estimates", rows, columns, firstRows: 5 });
}

/** The one that most hops lead to first. */
function destinationsOf(routes: HopRow[][]): string[] {
  const groups = [...groupBy(routes.flat(), ({ destination }) => destination)];
  return groups.sort((a, b) => b[1].length - a[1].length).map(([name]) => name);
}

export function planeView(picture: Picture, clock: Clock): Child {
  const { positions, hops, end } = picture;
  const nodes = nodesOf(picture);
  if (!nodes.length) return null;
  const scenery = rowsOf(picture.scenery);
  const routes = routesOf(picture);
  const destinations = destinationsOf(routes);
  const accuracies = nodes.flatMap(accuracyOf);
  const truths = nodes.flatMap(({ truth, estimates }) => (truth.length ? truth : estimates));
  const frame: PlaneFrame = {
    time: end,
    nodes,
    scenery,
    hops: [],
    estimates: true,
    reach: nodes.length <= MOST_WITH_REACH,
  };
  let destination = destinations[0];

  const camera = new PlaneCamera([...truths, ...scenery.flatMap(cornersOf)], () => repaint());
  const { element, repaint } = stage({
    label: "The nodes on their plane",
    camera,
    heightFor: (width) => camera.resize(width),
    paint: (scene) => paintPlane(scene, camera, frame),
  });
  const figures = html("div", { hidden: !accuracies.length });

  function update(change: Partial<PlaneFrame>) {
    Object.assign(frame, change);
    frame.hops = hopsAt(routes, frame.time).filter((hop) => hop.destination === destination);
    setChildren(figures, accuracyTable(accuracies, frame.time));
    repaint();
  }

  update({});
  const routeTo = (index: number) => {
    destination = destinations[index];
    update({});
  };
  const labels = destinations.map(
    (name) => nodes.find((node) => node.name === name)?.label ?? name,
  );
  const controls = html(
    "span",
    { class: "controls" },
    routes.length > 0 && labelled("Routes to", choice([...labels, "Nowhere"], routeTo)),
    nodes.some(({ estimates }) => estimates.length) &&
      checkbox("Estimates", true, (estimates) => update({ estimates })),
    nodes.some(({ truth }) => truth.some(({ radius }) => radius > 0)) &&
      checkbox("Radio reach", frame.reach, (reach) => update({ reach })),
  );
  const changes = routes.length > 0 || positions.strands.some(({ rows }) => rows.length > 1);
  return [
    html("div", { class: "toolbar" }, controls, zoomButtons(camera)),
    element,
    changes &&
      player(
        end,
        (time) => fineInstant(clock, time, end / 1000),
        (time) => update({ time }),
      ),
    keyOf(nodes, routes.length > 0),
    figures,
    coverageHint(picture, { paths: positions, routes: hops, obstacles: picture.scenery }, clock),
  ];
}

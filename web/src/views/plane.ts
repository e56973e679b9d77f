// Nodes on a plane: where they are, where they believe that they are, and how they reach each other.
import { whenUnlike } from "../changes";
import { type Clock, fineInstant } from "../clock";
import { type Child, html, setChildren } from "../dom";
import { collator } from "../names";
import { extent, groupBy, sum, unique } from "../numbers";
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
const MOST_WITH_LINKS = 300;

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

function keyOf(nodes: PlaneNode[], routed: boolean, linked: boolean): LegendEntry[] {
  const moving = nodes.filter(({ moves }) => moves);
  const named = moving.length <= MOST_NAMED ? moving : [];
  const entries: (LegendEntry | false)[] = [
    ...named.map(({ label, colour }): LegendEntry => [label, colour, "disc"]),
    moving.length < nodes.length && ["Fixed node", "muted"],
    moving.length > 0 && ["True path", "muted", "stroke"],
    nodes.some(({ estimates }) => estimates.length) && ["Estimate", "muted", "dots"],
    linked && ["Radio link", "accent", "dashes"],
    routed && ["Next hop", "holds", "stroke"],
    nodes.some(({ truth }) => truth.some(({ off }) => off)) && ["Off", "fails", "cross"],
  ];
  return entries.filter((entry) => entry !== false);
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

/** What the live page adds: its own height, and clicks. It shows links in place of reaches. */
export interface Watching {
  height(): number;
  pick(name: string): void;
}

/** `load` gives it its rows, and again whenever there are more. */
export function plane(watching?: Watching) {
  const frame: PlaneFrame = {
    time: 0,
    nodes: [],
    scenery: [],
    hops: [],
    estimates: true,
    reach: false,
    links: false,
    selection: "",
  };
  let routes: HopRow[][] = [];
  let accuracies: Accuracy[] = [];
  let destination: string | undefined;
  let chosen = false;
  const camera = new PlaneCamera(() => repaint());
  const { element, repaint } = stage({
    label: "The nodes on their plane",
    camera,
    heightFor: (width) => camera.resize(width, watching?.height()),
    paint: (scene) => paintPlane(scene, camera, frame),
    pick: watching?.pick,
  });
  const controls = html("span", { class: "controls" });
  const [key, figures] = [html("div"), html("div")];
  const showKey = whenUnlike((entries: LegendEntry[]) => setChildren(key, legend(entries)));

  const showFigures = whenUnlike(() => {
    figures.hidden = !accuracies.length;
    setChildren(figures, accuracyTable(accuracies, frame.time));
  });

  function update(change: Partial<PlaneFrame>) {
    Object.assign(frame, change);
    const { nodes, time } = frame;
    frame.hops = hopsAt(routes, time).filter((hop) => hop.destination === destination);
    camera.cover(nodes.flatMap(({ truth }) => positionAt(truth, time) ?? []));
    showKey(keyOf(nodes, routes.length > 0, frame.links));
    showFigures([time, ...accuracies.map(({ rms }) => rms)]);
    repaint();
  }

  const offer = whenUnlike(({ names, estimates, radios }: Offer) => {
    const labelOf = (name: string) => frame.nodes.find((node) => node.name === name)?.label ?? name;
    const routeTo = choice([...names.map(labelOf), "Nowhere"], (index) => {
      [destination, chosen] = [names[index], true];
      update({});
    });
    routeTo.selectedIndex = destination ? names.indexOf(destination) : names.length;
    setChildren(
      controls,
      names.length > 0 && labelled("Routes to", routeTo),
      estimates && checkbox("Estimates", frame.estimates, (on) => update({ estimates: on })),
      radios && checkbox("Radio reach", frame.reach, (reach) => update({ reach })),
      radios &&
        frame.nodes.length <= MOST_WITH_LINKS &&
        checkbox("Radio links", frame.links, (links) => update({ links })),
    );
  });

  function load(picture: Pick<Picture, "positions" | "hops">, scenery: SceneryRow[]) {
    const nodes = nodesOf(picture);
    const radios = nodes.some(({ truth }) => truth.some(({ radius }) => radius > 0));
    if (!frame.nodes.length) {
      frame.reach = !watching && nodes.length <= MOST_WITH_REACH;
      frame.links = !!watching && radios && nodes.length <= MOST_WITH_LINKS;
    }
    Object.assign(frame, { nodes, scenery });
    routes = routesOf(picture);
    accuracies = nodes.flatMap(accuracyOf);
    const names = destinationsOf(routes);
    if (!chosen) destination = names[0];
    const truths = nodes.flatMap(({ truth, estimates }) => (truth.length ? truth : estimates));
    camera.cover([...truths, ...scenery.flatMap(cornersOf)]);
    const first = chosen ? [] : names.slice(0, 1);
    offer({
      names: unique([...first, ...names.sort(collator.compare)]),
      estimates: nodes.some(({ estimates }) => estimates.length),
      radios,
    });
  }

  const toolbar = html("div", { class: "toolbar" }, controls, zoomButtons(camera));
  return { toolbar, canvas: element, notes: [key, figures], load, update };
}

interface Offer {
  /** Of the destinations. */
  names: string[];
  estimates: boolean;
  radios: boolean;
}

export function planeView(picture: Picture, clock: Clock): Child {
  const { positions, hops, end } = picture;
  if (!positions.strands.length) return null;
  const { toolbar, canvas, notes, load, update } = plane();
  load(picture, rowsOf(picture.scenery));
  update({ time: end });
  const changes = hops.strands.length > 0 || positions.strands.some(({ rows }) => rows.length > 1);
  return [
    toolbar,
    canvas,
    changes &&
      player(
        end,
        (time) => fineInstant(clock, time, end / 1000),
        (time) => update({ time }),
      ),
    notes,
    coverageHint(picture, { paths: positions, routes: hops, obstacles: picture.scenery }, clock),
  ];
}

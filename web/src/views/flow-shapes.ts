// What the report's flow diagram and the live factory are drawn with.
import { type Child, setText, svg } from "../dom";
import { entityOf, ownName } from "../names";
import { font, shortened, textWidth } from "../widgets/drawing";
import type { Stop } from "./flow-graph";
import { type Folded, NODE_HEIGHT } from "./flow-layout";

export const PADDING = 9;

/** With more plants, one is chosen at a time. */
export const MOST_TOGETHER = 4;

const titleFont = () => font(12, 600);

export function signpostWords({ name, way }: Stop): { title: string; caption: string } {
  return { title: `${way} ${entityOf(name)}`, caption: ownName(name) };
}

/** That of a box in which neither text is shortened. */
export function widthFor(title: string, caption: string): number {
  return (
    Math.max(textWidth(title, titleFont()), textWidth(caption, font(11)) - PADDING) + 2 * PADDING
  );
}

interface Shape {
  /** The top left corner. */
  x: number;
  y: number;
  width: number;
  /** A machine's corners are. */
  square: boolean;
  /** Its texts leave room for a bar beneath them. */
  gauged: boolean;
}

/** `say` sets the caption under its title. */
export function stationFrame(title: string, { x, y, width, square, gauged }: Shape) {
  const room = width - 2 * PADDING;
  const top = gauged ? 17 : 21;
  const caption = svg("text", { x: width / 2, y: top + 15 });
  const element = svg(
    "g",
    { transform: `translate(${x} ${y})` },
    svg("rect", { class: "frame", width, height: NODE_HEIGHT, rx: square ? 5 : 12 }),
    svg("text", { class: "name", x: width / 2, y: top }, shortened(title, titleFont(), room)),
    caption,
  );
  const say = (text: string) => setText(caption, shortened(text, font(11), room + PADDING));
  return { element, say };
}

function arrowMarker(): SVGElement {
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

/** The links, with the `stations` above them and the `floor` beneath. */
export function flowPicture(
  label: string,
  { width, height, paths }: Omit<Folded, "nodes">,
  stations: Child,
  { scale = 1, floor }: { scale?: number; floor?: Child } = {},
): SVGElement {
  return svg(
    "svg",
    {
      class: "chart flow",
      width: width * scale,
      viewBox: `0 0 ${width} ${height}`,
      role: "group",
      "aria-label": label,
    },
    arrowMarker(),
    floor,
    paths.map(({ path, backward }) =>
      svg("path", {
        class: "edge",
        d: path,
        [backward ? "marker-start" : "marker-end"]: "url(#arrow)",
      }),
    ),
    stations,
  );
}

// The symbols and colours that the globe draws with, which the renderer takes by number.

/** Paths in a square from -16 to 16, nose up. `fill` has the colour, with a rim in the card's. */
interface Glyph {
  fill?: string;
  stroke?: string;
  width?: number;
  /** The inside of the stroke has the card's colour. */
  backed?: boolean;
}

const circle = (radius: number, y = 0) =>
  `M${-radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;

const glyphs = {
  dot: { fill: circle(10) },
  dart: { fill: "M0-14L10 12L0 6L-10 12z" },
  aircraft: {
    fill: "M0-14Q2.4-12 2.4-5L13 3V6L2.4 2.5L2 8.5L5.5 11.5V13.5L0 12L-5.5 13.5V11.5L-2 8.5L-2.4 2.5L-13 6V3L-2.4-5Q-2.4-12 0-14z",
  },
  helicopter: {
    fill: "M0-11Q4.5-10 4.5-3Q4.5 2 1.3 4V11H4.5V13.5H-4.5V11H-1.3V4Q-4.5 2-4.5-3Q-4.5-10 0-11z",
    stroke: "M-9-12L9 6M9-12L-9 6",
    width: 1.8,
  },
  ship: { fill: "M0-14Q5.5-7 5.5 1L4.5 13H-4.5L-5.5 1Q-5.5-7 0-14z" },
  tank: { fill: "M-7.5-6H-1.4V-14H1.4V-6H7.5V12H-7.5z" },
  truck: { fill: "M-6-8L-4-12H4L6-8V-4H-6zM-6.5-2.2H6.5V12H-6.5z" },
  person: { fill: `${circle(4, -6)}M-7 10V4Q-7-1 0-1T7 4V10z` },
  munition: { fill: "M0-14L3-8V6L7 13H-7L-3 6V-8z" },
  wreck: { stroke: "M-9-9L9 9M9-9L-9 9", width: 5 },
  roundFrame: { stroke: circle(13.5), width: 1.5, backed: true },
  diamondFrame: { stroke: "M0-15L15 0L0 15L-15 0z", width: 1.3, backed: true },
  squareFrame: { stroke: "M-12-12H12V12H-12z", width: 1.5, backed: true },
  ring: { stroke: circle(12), width: 4 },
  selection: { stroke: circle(14), width: 1.4 },
  track: { stroke: "M-13-6V-13H-6M6-13H13V-6M13 6V13H6M-6 13H-13V6", width: 1.3 },
  burst: {
    fill: "M0-14L3-6L10-10L7-2.5L14 0L6.5 3L10 10L2.5 6.5L0 14L-3 6.5L-10 10L-6.5 2.5L-14 0L-6.5-3L-10-10L-2.5-6.5z",
  },
} satisfies Record<string, Glyph>;

export type Sprite = keyof typeof glyphs;
export const GLYPHS: Glyph[] = Object.values(glyphs);
const spriteNumbers = new Map(Object.keys(glyphs).map((name, index) => [name, index]));

/** One number for the shader: a sprite, and its whole size in pixels. */
export const lookOf = (sprite: Sprite, size: number) =>
  (spriteNumbers.get(sprite) ?? 0) + 32 * size;

/** By the words of an object's kind; the first that fits. */
const silhouettes: [RegExp, Sprite][] = [
  [/munition/i, "munition"],
  [/ship|boat|vessel|surface|submarine|frigate|destroyer|carrier/i, "ship"],
  [/helicopter|helo|rotor/i, "helicopter"],
  [/air|plane|jet|fighter|bomber|drone|uav/i, "aircraft"],
  [/missile|torpedo|rocket|bomb|shell/i, "munition"],
  [/tank(?!er)|armou?r|artillery/i, "tank"],
  [/land|ground|vehicle|truck/i, "truck"],
  [/life form|person|soldier|infantry/i, "person"],
];

/** The name counts where the kind says nothing, or only aircraft or vehicle. */
export function silhouetteOf(kind: string, name: string): Sprite {
  const [usual, named] = [kind, name].map(
    (text) => silhouettes.find(([words]) => words.test(text))?.[1],
  );
  if (usual === "aircraft" && named === "helicopter") return named;
  if (usual === "truck" && named === "tank") return named;
  return usual ?? named ?? "dart";
}

export const SERIES = Array.from({ length: 8 }, (_, index) => `series-${index}`);

/** Variables of the style sheet. */
export const COLOURS = [
  ...["card", "sea", "land", "coast", "wash", "text", "muted", "edge", "accent"],
  ...["undecided", "blocked", "fails", "side-blue", "side-red", "side-green", "side-neutral"],
  ...SERIES,
];

const colourNumbers = new Map(COLOURS.map((name, index) => [name, index]));

/** One number for the shader: a colour, with the opacity as its fraction. */
export const inkOf = (colour: string, opacity = 1) =>
  (colourNumbers.get(colour) ?? 0) + 0.99 * opacity;

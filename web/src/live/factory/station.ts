// One station's box: the states of its units, or how full it is.
import { whenChanged } from "../../changes";
import type { State } from "../../data";
import { setAttributes, svg } from "../../dom";
import { groupName, ownName } from "../../names";
import { clamp, groupBy } from "../../numbers";
import { numberText } from "../../quantities";
import { NODE_HEIGHT } from "../../views/flow-layout";
import { PADDING, signpostWords, stationFrame } from "../../views/flow-shapes";
import { stateWords } from "../../views/states";
import type { Point } from "../../widgets/stage";
import type { Session } from "../session";
import { NODE_WIDTH } from "./layout";
import type { PlantStop } from "./plant";
import type { Station, UnitState, Works } from "./works";

const ROOM = NODE_WIDTH - 2 * PADDING;
const MOST_SLOTS = 15;

/** What a box says of units in different states: the first of these that any is in. */
const telling: State[] = ["down", "busy", "setup", "blocked", "starved", "off"];

const shortWords = { ...stateWords, starved: "Idle" };

export interface Piece {
  element: SVGElement;
  /** A station's. */
  name?: string;
  draw(time: number): void;
}

function chiefState(units: UnitState[]): State | undefined {
  return telling.find((state) => units.some((unit) => unit.state === state));
}

function unitsCaption(units: UnitState[], state: State): string {
  const count = units.filter((unit) => unit.state === state).length;
  if (units.length > 1) return `${count} of ${units.length} ${shortWords[state].toLowerCase()}`;
  const product = state === "busy" || state === "setup" ? units[0]?.product : "";
  return [shortWords[state], product].filter(Boolean).join(": ");
}

type Slot = [kind: string, x: number, width: number];

function slots(kinds: string[]): Slot[] {
  const gap = kinds.length > MOST_SLOTS ? 0 : 2;
  const pitch = (ROOM + gap) / kinds.length;
  return kinds.map((kind, i) => [kind, i * pitch, pitch - gap]);
}

/** Only what differs is touched: a large plant changes hundreds of slots a second. */
function showSlots(gauge: SVGElement, wanted: Slot[]): void {
  if (gauge.childElementCount !== wanted.length) {
    const rx = wanted.length > MOST_SLOTS ? 0 : 1.5;
    gauge.replaceChildren(...wanted.map(([, x]) => svg("rect", { x: PADDING + x, height: 6, rx })));
  }
  wanted.forEach(([kind, , width], i) => {
    setAttributes(gauge.children[i] as Element, { class: kind, width });
  });
}

/** A slot for each place of a small queue. Others fill a bar, against the most that they have held. */
function filling(level: number, places: number, peak: number): Slot[] {
  if (places > 0 && places <= MOST_SLOTS)
    return slots(Array.from({ length: places }, (_, i) => (i < level ? "full" : "free")));
  const whole = places > 0 ? places : Math.max(1.25 * peak, 10);
  const full = ROOM * clamp(level / whole, 0, 1);
  return [
    ["free", 0, ROOM],
    ["full", 0, full],
  ];
}

export function factsOf(session: Session, works: Works, station: Station) {
  return (): [string, string][] => {
    const { time } = session.playhead;
    const level = works.levelAt(station, time);
    const units = groupBy(works.statesAt(station, time), ({ state }) => state);
    if (session.steerable) return [];
    if (level !== undefined) return [[works.gaugeOf(station)?.word ?? "", numberText(level)]];
    return [...units].map(([state, some]) => [
      stateWords[state].toLowerCase(),
      String(some.length),
    ]);
  };
}

export function makePressable(element: SVGElement, press: () => void): void {
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", "0");
  element.onclick = press;
  element.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    press();
  };
}

export function stationBox(session: Session, works: Works, stop: PlantStop, [x, y]: Point): Piece {
  const { name, station } = stop;
  const type = session.model.components.get(groupName(name))?.type ?? "";
  const frame = stationFrame(station ? ownName(name) : signpostWords(stop).title, {
    x: x - NODE_WIDTH / 2,
    y: y - NODE_HEIGHT / 2,
    width: NODE_WIDTH,
    square: station?.role === "server",
    gauged: Boolean(station),
  });
  const { element } = frame;
  const gauge = svg("g", { class: "gauge", transform: `translate(0 ${NODE_HEIGHT - 11})` });
  element.append(gauge);
  const say = (text: string, kind: string) => {
    frame.say(text);
    const picked = session.selection === name ? " picked" : "";
    setAttributes(element, { "aria-label": `${name}: ${text}`, class: `node ${kind}${picked}` });
  };
  if (!station) {
    say(signpostWords(stop).caption, "signpost");
    return { element, draw() {} };
  }
  makePressable(element, () => session.select(name, factsOf(session, works, station)));

  let units: UnitState[] = [];
  let level: number | undefined;
  let peak = 0;
  const paint = whenChanged(() => {
    const state = chiefState(units);
    const word = works.gaugeOf(station)?.word;
    if (state) {
      const text =
        level === undefined ? unitsCaption(units, state) : `${numberText(level, 2)} ${word}`;
      say(text, `machine ${state}`);
      showSlots(gauge, slots(units.map((unit) => unit.state)));
    } else if (level === undefined) {
      say(type, "station");
      gauge.replaceChildren();
    } else {
      const { places } = station;
      const limited = station.role === "store" && places > 0;
      const words = limited
        ? `of ${numberText(places)}`
        : station.role === "store"
          ? "waiting"
          : word;
      say(
        `${numberText(level, 2)} ${words}`,
        limited && level >= places ? "station filled" : "station",
      );
      peak = Math.max(peak, level);
      if (works.gaugeOf(station)?.fills)
        showSlots(gauge, filling(level, limited ? places : 0, peak));
    }
  });

  function draw(time: number) {
    if (!station) return;
    units = works.statesAt(station, time);
    level = works.levelAt(station, time);
    paint(
      session.selection === name,
      level,
      ...units.flatMap(({ state, product }) => [state, product]),
    );
  }

  return { element, name, draw };
}

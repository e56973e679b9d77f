// What the tooltip and the inspector say of a thing.
import { rowAt } from "../picture";
import { quantityText } from "../quantities";
import { bearingOf, DEGREE, length, normalUnder, placeOf, placeText } from "./earth";
import { type Motion, velocityOf } from "./motion";
import type { Thing } from "./world";

export type Fact = [label: string, text: string];

function motionFacts(motion: Motion, time: number, digits: number): Fact[] {
  const position = motion.at(time);
  const place = placeOf(position);
  const velocity = velocityOf(motion, time, position);
  const nose = motion.facing?.(time) ?? velocity;
  const heading = Math.round(bearingOf(nose, normalUnder(position)) / DEGREE + 360) % 360;
  return [
    ["Position", placeText({ ...place, altitude: 0 }, digits)],
    ["Altitude", Math.abs(place.altitude) >= 1 ? quantityText(place.altitude, "m", 3) : ""],
    ["Speed", quantityText(length(velocity), "m/s", 3)],
    ["Heading", length(nose) > 0 ? `${heading}°` : ""],
  ];
}

const frequencyText = (hertz: number) =>
  hertz < 1e9 ? `${(hertz / 1e6).toPrecision(3)} MHz` : `${(hertz / 1e9).toPrecision(3)} GHz`;

/** `digits` are those of a degree. */
export function factsOf(thing: Thing, time: number, digits: number): Fact[] {
  const told = rowAt(thing.descriptions, time);
  const motion = thing.motionAt(time);
  const frequencies = thing.emissionsAt(time).map(({ frequency }) => frequencyText(frequency));
  const facts: [string, string | undefined][] = [
    ["Number", thing.label === thing.name ? "" : thing.name],
    ["Side", told?.side],
    ["Kind", told?.kind],
    ["Model", told?.model],
    ["Type", told?.type],
    ["Status", told?.status],
    ...(motion ? motionFacts(motion, time, digits) : []),
    ["Emits on", frequencies.join(", ")],
  ];
  return facts.filter((fact): fact is Fact => Boolean(fact[1]));
}

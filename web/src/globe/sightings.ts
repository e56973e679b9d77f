// Paints what things perceive and do: detections, tracks and shots.
import { clamp } from "../numbers";
import { countUntil, type ShotRow, stretchAt, type TrackRow } from "../picture";
import { quantityText } from "../quantities";
import { capitalised } from "../widgets/parts";
import { between, placeText, type Vector } from "./earth";
import { legBetween } from "./motion";
import { colourOf, disc, type Frame, isOwn } from "./painter";
import { inkOf, lookOf } from "./symbols";
import type { Sighting } from "./world";

const MOST_DETECTIONS = 1500;
const MOST_OF_TRACK = 40;

/** In seconds: how long a track of one update counts as present. */
const LONE_TRACK = 12;

/** In seconds: for so long, what has happened stays on show, and fades. */
function memoryOf({ trail, time }: Frame): number {
  return Number.isNaN(trail) || trail === Infinity ? Math.max(30, time / 10) : trail;
}

function detections(frame: Frame): void {
  const { world, time, camera, sketch, scene, clock } = frame;
  const memory = memoryOf(frame);
  const last = countUntil(world.detections, time);
  const first = Math.max(last - MOST_DETECTIONS, countUntil(world.detections, time - memory));
  for (const row of world.detections.slice(first, last)) {
    const at = isOwn(frame, row.owner) && camera.point(row.position);
    if (!at) continue;
    // A side does not know which of its detections are false.
    const spurious = !row.target && (!frame.camp || frame.ghosts);
    const opacity = 0.15 + 0.65 * (1 - (time - row.time) / memory);
    sketch.symbol(at, lookOf("dot", 5), inkOf(spurious ? "edge" : colourOf(row.owner), opacity));
    scene.target(at, () => [
      row.target ? `Detection of ${row.target}` : "False alarm",
      `By ${row.component}, ${clock.instant(row.time)}`,
      placeText(row),
    ]);
  }
}

/** Between the rows around that time; else at the last one, until the next is overdue. */
function trackAt(rows: Sighting<TrackRow>[], time: number): Vector | undefined {
  const stretch = stretchAt(rows, time);
  if (!stretch) return undefined;
  const { from, to, share } = stretch;
  if (from !== to) return between(from.position, to.position, share);
  const intervals = Math.min(rows.length - 1, 4);
  const interval = (from.time - (rows.at(-1 - intervals) ?? from).time) / intervals;
  return time - from.time <= Math.max(LONE_TRACK, 2.5 * interval || 0) ? from.position : undefined;
}

function track(frame: Frame, rows: Sighting<TrackRow>[]): void {
  const { world, time, camera, sketch, scene, clock, camp, ghosts } = frame;
  const count = countUntil(rows, time);
  const last = rows[count - 1];
  const position = last && isOwn(frame, last.owner) && trackAt(rows, time);
  const at = position && camera.point(position);
  if (!last || !position || !at) return;
  const [colour, small] = [colourOf(last.owner), last.owner.inCrowd];
  const here = camera.project(position);
  const pen = { ink: inkOf(colour, 0.6), width: 1 };
  if (camp && !small) {
    const first = Math.max(count - MOST_OF_TRACK, countUntil(rows, time - memoryOf(frame)));
    const pixels = rows.slice(first, count).map((row) => camera.project(row.position));
    for (const [i, pixel] of pixels.entries()) sketch.line(pixel, pixels[i + 1] ?? here, pen);
  }
  const truth = camp && ghosts && world.find(last.target)?.motionAt(time)?.at(time);
  if (truth) sketch.line(here, camera.project(truth), { ...pen, ink: inkOf("text", 0.8) });
  disc(frame, position, last.deviation || 0, pen, inkOf(colour, 0.12));
  sketch.symbol(at, lookOf("track", small ? 14 : camp ? 32 : 44), inkOf(colour));
  if (camp && !ghosts) sketch.symbol(at, lookOf("dot", 9), inkOf(colour));
  const lines = () => [
    `Track ${last.track} of ${last.component}`,
    last.target && `Follows ${last.target}`,
    placeText(last),
    last.deviation > 0 ? `Standard error: ${quantityText(last.deviation, "m", 3)}` : "",
    `Updated ${clock.instant(last.time)}`,
  ];
  scene.target(at, lines, 2);
}

/** Its line fades, and the mark of how it ended stays. */
function shot(frame: Frame, rows: Sighting<ShotRow>[]): void {
  const { time, camera, sketch, scene, clock } = frame;
  const [fired] = rows;
  const last = rows[countUntil(rows, time) - 1];
  if (!fired || !last || !(isOwn(frame, fired.owner) || frame.ghosts)) return;
  const fresh = clamp(1 - (time - last.time) / memoryOf(frame), 0, 1);
  const ended = last.event !== "fired";
  if (fresh && last !== fired) {
    const line = legBetween({ ...fired, time: 0 }, { ...last, time: 1 });
    sketch.stroke(line, 0, 1, { ink: inkOf("undecided", 0.85 * fresh), width: 1.4 });
  }
  const at = (ended || fresh > 0) && camera.point(last.position);
  if (!at) return;
  if (last.event === "hit")
    sketch.symbol(at, lookOf("burst", 18 + Math.round(14 * fresh ** 4)), inkOf("blocked"));
  else
    sketch.symbol(at, lookOf(ended ? "ring" : "dot", 10), inkOf("undecided", ended ? 0.9 : fresh));
  const lines = () => [
    `Shot ${last.shot} of ${fired.owner.label}${fired.target && ` at ${fired.target}`}`,
    ...rows
      .filter((row) => row.time <= time)
      .map((row) => `${capitalised(row.event)} ${clock.instant(row.time)}`),
    placeText(last),
  ];
  scene.target(at, lines, 2);
}

export function paintSightings(frame: Frame): void {
  const { world, layers } = frame;
  if (layers.detections) detections(frame);
  if (layers.tracks) for (const rows of world.tracks.values()) track(frame, rows);
  if (layers.shots) for (const rows of world.shots.values()) shot(frame, rows);
}

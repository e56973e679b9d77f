// Keeps the action in the picture, for as long as the user leaves the camera alone.
import { extent } from "../numbers";
import { ASLANT, type Camera, FROM_ABOVE, type Pose, poseBetween } from "./camera";
import { length, minus, placeOf, type Vector } from "./earth";
import type { Thing, World } from "./world";

/** Of a crowd, and of the motions of all, only so many are looked at. */
const SAMPLE = 200;
const POINTS = 3000;

/** In metres across: a smaller scene stands on its own ground, and is seen from the side if
 * something flies over it. */
const LARGEST_FIELD = 20e3;

/** In milliseconds. */
const [CHECK_EVERY, GLIDE] = [500, 400];

function sampleOf<Item>(items: Item[], most: number): Item[] {
  const stride = Math.max(1, items.length / most);
  const count = Math.min(items.length, Math.ceil(most));
  return Array.from({ length: count }, (_, i) => items[Math.floor(i * stride)] as Item);
}

/** In a recording, wherever it goes; else where it is and where its present leg leads. */
function haunts(world: World, thing: Thing, time: number, most: number): Vector[] {
  const until = thing.movesUntil(time);
  const present = (thing.motionAt(time) ?? thing.motionAt(until - 1e-6))?.at(until);
  const here = present ? [present] : [];
  if (thing.group?.silhouette === "munition") return [];
  if (world.recorded) {
    const past = thing.path.filter((motion) => motion.time <= until);
    return [...sampleOf(past, most).map((motion) => motion.at(motion.time)), ...here];
  }
  const motion = thing.inCrowd ? undefined : thing.motionAt(time);
  if (!motion || motion.end === Infinity) return here;
  return [...here, motion.at(motion.time), motion.at(motion.end)];
}

export class Framing {
  active = true;
  #checked = -Infinity;
  #count = 0;
  #framed = false;
  #glide?: { from: Pose; to: Pose; begun: number };

  /** `end` is that of a recording. */
  constructor(
    private readonly world: World,
    private readonly camera: Camera,
    private readonly end: () => number,
  ) {}

  /** The next frame shows all, without gliding there. */
  restart(): void {
    this.active = true;
    this.#framed = false;
  }

  #wanted(time: number): { pose: Pose; positions: Vector[] } | undefined {
    const { world, camera } = this;
    const notables = world.notables();
    const things = [...new Set([...notables, ...sampleOf(world.things, SAMPLE)])];
    const when = world.recorded ? Math.max(time, this.end()) : time;
    const of = (some: Thing[]) =>
      some
        .flatMap((thing) => haunts(world, thing, when, POINTS / things.length))
        .filter((position) => length(position) > 1e6 && length(position) < 1e8);
    const own = of(things);
    const sightings = () =>
      [world.detections, ...world.tracks.values(), ...world.shots.values()].flat();
    const positions = own.length
      ? own
      : sampleOf(sightings(), POINTS).map(({ position }) => position);
    const [first] = positions;
    if (!first) return undefined;
    const [, width] = extent(positions.map((position) => length(minus(position, first))));
    const field = width < LARGEST_FIELD;
    const [low, high] = field ? extent(positions.map((one) => placeOf(one).altitude)) : [0, 0];
    const flies = (thing: Thing) => /aircraft|helicopter/.test(thing.group?.silhouette ?? "");
    const setting = {
      ground: things.every(flies) ? Math.min(low, 0) : low,
      ...(things.some(flies) && high - low > width / 100 ? ASLANT : FROM_ABOVE),
    };
    const chief = notables.length ? of(notables) : positions;
    return { pose: camera.framing(positions, chief, setting), positions };
  }

  /** A picture that is good enough is left as it is, so that it does not keep shifting. */
  #suits(pose: Pose, positions: Vector[]): boolean {
    const { camera } = this;
    const inside = (position: Vector) => {
      const { x, y, near } = camera.project(position);
      return (
        near && Math.max(Math.abs(x / camera.width - 0.5), Math.abs(y / camera.height - 0.5)) < 0.47
      );
    };
    const whole = pose.scale > 0.99 * camera.widest && camera.scale > 0.99 * camera.widest;
    return whole || (camera.scale < 1.8 * pose.scale && positions.every(inside));
  }

  /** Moves the camera for a frame. Returns whether it wants another. */
  step(time: number): boolean {
    const now = performance.now();
    if (!this.active) return false;
    const changed = this.world.things.length !== this.#count;
    if (!this.#framed || (!this.#glide && now - this.#checked > CHECK_EVERY)) {
      const wanted = this.#wanted(time);
      this.#checked = now;
      this.#count = this.world.things.length;
      this.#glide = undefined;
      if (wanted && !this.#framed) this.camera.set(wanted.pose);
      else if (wanted && !this.#suits(wanted.pose, wanted.positions))
        this.#glide = { from: this.camera.pose, to: wanted.pose, begun: now };
      this.#framed = Boolean(wanted);
    }
    if (!this.#glide) return changed;
    const { from, to, begun } = this.#glide;
    const share = Math.min(1, (now - begun) / GLIDE);
    this.camera.set(poseBetween(from, to, share * share * (3 - 2 * share)));
    if (share === 1) this.#glide = undefined;
    return share < 1;
  }
}

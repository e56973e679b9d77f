// Places every thing in every frame. A thing goes on in a straight line from where its motion was
// last evaluated, until that could be half a pixel off; so a frame evaluates few motions, and is
// otherwise one pass over a flat array.
import { countUntil } from "../picture";
import type { Point } from "../widgets/stage";
import type { Camera } from "./camera";
import { dot, RADIUS, ZERO } from "./earth";
import { velocityOf } from "./motion";
import { STRIDE, type Vertices } from "./sketch";
import { inkOf, lookOf } from "./symbols";
import type { Camp, Thing, World } from "./world";

/** A slot's numbers. They hold from FROM until UNTIL, and were evaluated at TAKEN. */
const POSITION = 0;
const VELOCITY = 3;
const NOSE = 6;
const TAKEN = 9;
const FROM = 10;
const UNTIL = 11;
const BEND = 12;
const SPIN = 13;
const LOOK = 14;
const INK = 15;
const CAMP = 16;
const SLOT = 17;

/** In radians: how far a heading may be off. */
const TURN = 0.08;

/** LOOK of what is nowhere, or in no crowd. */
const ABSENT = -1;

const [MOVING, STILL, WRECK] = [lookOf("dart", 0), lookOf("dot", 0), lookOf("wreck", 0)];

export interface Filter {
  /** Only this camp is drawn, or the others faintly. */
  camp?: Camp;
  ghosts: boolean;
}

export class Swarm {
  #slots = new Float64Array(0);
  /** The slot of each vertex of the last frame's crowd. */
  #drawn = new Int32Array(0);

  constructor(
    private readonly world: World,
    private readonly crowd: Vertices,
  ) {
    world.touch = (slot) => {
      if (slot * SLOT < this.#slots.length) this.#slots[slot * SLOT + UNTIL] = NaN;
    };
  }

  #makeRoom(): void {
    const { length } = this.world.things;
    if (length <= this.#drawn.length) return;
    const slots = new Float64Array(2 * length * SLOT).fill(NaN);
    slots.set(this.#slots);
    this.#slots = slots;
    this.#drawn = new Int32Array(2 * length);
  }

  #evaluate(slot: number, time: number): void {
    const thing = this.world.things[slot] as Thing;
    const slots = this.#slots;
    const at = slot * SLOT;
    const motion = thing.inCrowd ? thing.motionAt(time) : undefined;
    let from = -Infinity;
    let until = Infinity;
    for (const rows of [thing.descriptions, thing.path]) {
      const count = countUntil(rows, time);
      if (count > 0) from = Math.max(from, rows[count - 1]?.time ?? from);
      if (count < rows.length) until = Math.min(until, rows[count]?.time ?? until);
    }
    slots[at + FROM] = from;
    slots[at + UNTIL] = until;
    slots[at + LOOK] = ABSENT;
    if (!motion) return;

    const moving = time >= motion.time && time < motion.end;
    // Slots differ in how long they last, so that they do not all run out in the same frame.
    const patience = 0.5 + (slot % 64) / 128;
    const position = motion.at(time);
    const velocity = moving ? velocityOf(motion, time, position) : ZERO;
    const nose = motion.facing?.(time) ?? velocity;
    slots[at + POSITION] = position.x;
    slots[at + POSITION + 1] = position.y;
    slots[at + POSITION + 2] = position.z;
    slots[at + VELOCITY] = velocity.x;
    slots[at + VELOCITY + 1] = velocity.y;
    slots[at + VELOCITY + 2] = velocity.z;
    slots[at + NOSE] = nose.x;
    slots[at + NOSE + 1] = nose.y;
    slots[at + NOSE + 2] = nose.z;
    slots[at + TAKEN] = time;
    slots[at + FROM] = Math.max(from, time >= motion.end ? motion.end : from);
    slots[at + UNTIL] = Math.min(until, moving ? motion.end : Infinity);
    slots[at + BEND] = moving ? motion.bend / patience : 0;
    slots[at + SPIN] = moving ? motion.spin / patience : 0;
    if (thing.statusAt(time) === "destroyed") slots[at + LOOK] = WRECK;
    else slots[at + LOOK] = dot(nose, nose) > 0 ? MOVING : STILL;
    slots[at + INK] = inkOf(thing.camp?.colour ?? "muted", 0);
    slots[at + CAMP] = thing.camp?.index ?? -1;
  }

  /** Adds the members of crowds that are in the picture to the vertices, in a size that suits. */
  draw(camera: Camera, time: number, { camp, ghosts }: Filter): void {
    this.#makeRoom();
    const { crowd } = this;
    const [slots, drawn, count] = [this.#slots, this.#drawn, this.world.things.length];
    const { width, height, scale, target } = camera;
    const { x: rightX, y: rightY, z: rightZ } = camera.right;
    const { x: downX, y: downY, z: downZ } = camera.down;
    const { x: backX, y: backY, z: backZ } = camera.back;
    const left = dot(target, camera.right) - (width / 2) * scale;
    const top = dot(target, camera.down) - (height / 2) * scale;
    const [only, perMetre] = [camp?.index ?? -1, 1 / scale];
    for (let slot = 0, evaluated = -1; slot < count; slot++) {
      const at = slot * SLOT;
      if (!(time >= (slots[at + FROM] ?? 0) && time < (slots[at + UNTIL] ?? 0))) {
        this.#evaluate(slot, time);
        evaluated = slot;
      }
      const look = slots[at + LOOK] ?? 0;
      const foreign = only >= 0 && slots[at + CAMP] !== only;
      if (look < 0 || (foreign && !ghosts)) continue;
      const age = time - (slots[at + TAKEN] ?? 0);
      const px = (slots[at + POSITION] ?? 0) + age * (slots[at + VELOCITY] ?? 0);
      const py = (slots[at + POSITION + 1] ?? 0) + age * (slots[at + VELOCITY + 1] ?? 0);
      const pz = (slots[at + POSITION + 2] ?? 0) + age * (slots[at + VELOCITY + 2] ?? 0);
      const x = (px * rightX + py * rightY + pz * rightZ - left) * perMetre;
      const y = (px * downX + py * downY + pz * downZ - top) * perMetre;
      const depth = px * backX + py * backY + pz * backZ;
      const hidden = depth <= 0 && px * px + py * py + pz * pz - depth * depth < RADIUS * RADIUS;
      // What is far out of sight may be off by a part of that distance.
      const away = Math.max(hidden ? (1 - depth) * perMetre : 0, -x, x - width, -y, y - height);
      const strays = (slots[at + BEND] ?? 0) * age * age * perMetre > 1 + away;
      const veers = away === 0 && (slots[at + SPIN] ?? 0) * Math.abs(age) > TURN;
      if ((strays || veers) && evaluated !== slot) {
        this.#evaluate(slot, time);
        evaluated = slot--;
        continue;
      }
      if (away !== 0) continue;
      // A crowd seems densest at the horizon, so it is faintest there.
      const fading = Math.min(1, 0.3 + (1.4 / RADIUS) * Math.abs(depth));
      const nx = slots[at + NOSE] ?? 0;
      const ny = slots[at + NOSE + 1] ?? 0;
      const nz = slots[at + NOSE + 2] ?? 0;
      drawn[crowd.count] = slot;
      crowd.add(
        x,
        y,
        nx * rightX + ny * rightY + nz * rightZ,
        nx * downX + ny * downY + nz * downZ,
        look,
        (slots[at + INK] ?? 0) + (foreign ? 0.3 : 0.99) * fading,
      );
    }
  }

  /** Those that the last frame drew. */
  shown(): Thing[] {
    const slots = [...this.#drawn.subarray(0, this.crowd.count)];
    return slots.flatMap((slot) => this.world.things[slot] ?? []);
  }

  /** The one of them that is nearest to a pixel, within so many. */
  nearest([x, y]: Point, reach: number): Thing | undefined {
    const { numbers, count } = this.crowd;
    let [best, least] = [-1, reach * reach];
    for (let i = 0; i < count; i++) {
      const square =
        ((numbers[i * STRIDE] ?? 0) - x) ** 2 + ((numbers[i * STRIDE + 1] ?? 0) - y) ** 2;
      if (square < least) [best, least] = [i, square];
    }
    return this.world.things[this.#drawn[best] ?? -1];
  }
}

// The nine dead-reckoning algorithms of DIS, as orr_dis_reckon reads them.
import { cross, dot, length, plus, times, type Vector, vector, ZERO } from "./earth";
import type { Motion } from "./motion";

type Triple<Prefix extends string> = `${Prefix}${"x" | "y" | "z"}`;

/** Location, velocity, acceleration, angular velocity and Euler angles, as in an Entity State. */
export type ReckoningRow = Record<
  "time" | "algorithm" | Triple<"" | "v" | "a" | "w"> | "psi" | "theta" | "phi",
  number
>;

const ACCELERATING = [4, 5, 8, 9];
const ROTATING = [3, 4, 7, 8];

/** Under this angle the closed forms cancel badly, and their series are exact enough. */
const SMALL_TURN = 1e-3;

/** The linear map v -> along * w (w . v) + same * v + across * (w x v), for the spin w. */
type Blend = [along: number, same: number, across: number];

/** The turn in `t` seconds, its integral over time, and the integral of time times the turn. */
function turnOf(rate: number, t: number): [rotation: Blend, first: Blend, second: Blend] {
  const x = rate * t;
  if (Math.abs(x) < SMALL_TURN) {
    const swing = t * (1 - (x * x) / 6);
    return [
      [(t * t) / 2, 1 - (x * x) / 2, swing],
      [(t * t * t) / 6, swing, (t * t) / 2],
      [(t * t * t * t) / 8, t * t * (0.5 - (x * x) / 8), (t * t * t) / 3],
    ];
  }
  const sine = Math.sin(x);
  const versine = 2 * Math.sin(x / 2) ** 2;
  const swept = x * sine - versine;
  const square = rate * rate;
  return [
    [versine / square, 1 - versine, sine / rate],
    [(x - sine) / (square * rate), sine / rate, versine / square],
    [
      ((x * x) / 2 - swept) / (square * square),
      swept / square,
      (sine - x * (1 - versine)) / (square * rate),
    ],
  ];
}

/** From the body's axes into geocentric ones. */
function fromBody({ psi, theta, phi }: ReckoningRow, { x, y, z }: Vector): Vector {
  const right = y * Math.cos(phi) - z * Math.sin(phi);
  const down = y * Math.sin(phi) + z * Math.cos(phi);
  const level = x * Math.cos(theta) + down * Math.sin(theta);
  return vector(
    level * Math.cos(psi) - right * Math.sin(psi),
    level * Math.sin(psi) + right * Math.cos(psi),
    down * Math.cos(theta) - x * Math.sin(theta),
  );
}

/** It holds all its vectors in geocentric axes, where a turn has the same form as in the body's. */
export class Reckoning implements Motion {
  readonly time: number;
  readonly end = Infinity;
  readonly bend: number;
  readonly spin: number;
  readonly #location: Vector;
  readonly #velocity: Vector;
  readonly #acceleration: Vector;
  readonly #axis: Vector;
  readonly #nose: Vector;
  /** Its velocity turns with its body. */
  readonly #steers: boolean;

  constructor(row: ReckoningRow) {
    const { algorithm } = row;
    const inBodyAxes = algorithm >= 6;
    const taken = (used: boolean, given: Vector, inBody: boolean) => {
      if (!used) return ZERO;
      return inBody ? fromBody(row, given) : given;
    };
    const [moves, accelerates] = [
      algorithm >= 2 && algorithm <= 9,
      ACCELERATING.includes(algorithm),
    ];
    this.time = row.time;
    this.#location = vector(row.x, row.y, row.z);
    this.#velocity = taken(moves, vector(row.vx, row.vy, row.vz), inBodyAxes);
    this.#acceleration = taken(accelerates, vector(row.ax, row.ay, row.az), inBodyAxes);
    this.#axis = taken(ROTATING.includes(algorithm), vector(row.wx, row.wy, row.wz), true);
    this.#nose = fromBody(row, vector(1, 0, 0));
    this.spin = length(this.#axis);
    this.#steers = inBodyAxes && this.spin > 0;
    this.bend =
      length(this.#acceleration) + (this.#steers ? this.spin * length(this.#velocity) : 0);
  }

  #apply([along, same, across]: Blend, to: Vector): Vector {
    const kept = plus(times(to, same), this.#axis, along * dot(this.#axis, to));
    return plus(kept, cross(this.#axis, to), across);
  }

  at(time: number): Vector {
    const t = time - this.time;
    if (!this.#steers)
      return plus(plus(this.#location, this.#velocity, t), this.#acceleration, (t * t) / 2);
    const [, first, second] = turnOf(this.spin, t);
    const way = plus(this.#apply(first, this.#velocity), this.#apply(second, this.#acceleration));
    return plus(this.#location, way);
  }

  facing(time: number): Vector {
    if (!this.spin) return this.#nose;
    return this.#apply(turnOf(this.spin, time - this.time)[0], this.#nose);
  }
}

// The time on show. In a run it glides after the committed time; in a result the user moves it.
import { clamp } from "../numbers";

/** Wall seconds in which it catches up: two of the feed's intervals, so that it never stalls. */
const GLIDE = 0.1;

export class Playhead {
  time = 0;
  /** Where it stops. */
  goal = 0;
  #velocity = 0;
  #since = 0;

  get moving(): boolean {
    return this.time < this.goal;
  }

  jumpTo(time: number): void {
    this.time = this.goal = time;
  }

  /** `velocity` is in simulated seconds a second. */
  runTo(goal: number, velocity: number): void {
    this.advance();
    this.time = Math.min(this.time, goal);
    this.goal = goal;
    this.#velocity = velocity;
  }

  glideTo(goal: number): void {
    this.advance();
    if (goal !== this.goal) this.runTo(goal, (goal - this.time) / GLIDE);
  }

  advance(): void {
    const now = performance.now() / 1000;
    if (this.moving)
      this.time = clamp(this.time + this.#velocity * (now - this.#since), this.time, this.goal);
    this.#since = now;
  }
}

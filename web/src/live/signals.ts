// The report's timeline, scrolling with the clock.
import { whenChanged } from "../changes";
import { html, setChildren } from "../dom";
import { extent } from "../numbers";
import type { MarkRow, ScheduleRow, SignalRow } from "../picture";
import { type Arrangement, arrange, arranger, chooseSchedules } from "../views/arrangement";
import { closeSpan, panelsFor } from "../views/timeline";
import { Timeline } from "../views/timeline-frame";
import { checkbox } from "../widgets/parts";
import { ALL_ROWS, Strands } from "./rows";
import type { Session } from "./session";
import { lengthOf } from "./times";
import type { ViewType } from "./view";

const SIGNAL_ROOM = { each: 40_000, all: 400_000 };
const SCHEDULE_ROOM = { each: 12_000, all: 150_000 };

/** Until the user zooms, the period is what a paced run does in so many seconds. */
const WALL_SPAN = 8;

/** A solver's step is drawn once it is over, and replaces the glimpses that were given of it. */
class Curves extends Strands<SignalRow> {
  protected override append(rows: SignalRow[], row: SignalRow): number {
    while ((rows.at(-1)?.time ?? 0) > row.time) rows.pop();
    row.value ??= NaN;
    return rows.push(row);
  }
}

/** A run's row begins an interval, which is open until the lane's next row. */
class Schedules extends Strands<ScheduleRow> {
  readonly #open = new Map<string, ScheduleRow>();

  override add(rows: ScheduleRow[]): void {
    const changes = rows.filter((row) => {
      if (row.duration !== undefined) return true;
      const key = `${row.owner}\n${row.lane}`;
      const last = this.#open.get(key);
      if (last?.state === row.state && last.note === row.note && last.core === row.core)
        return false;
      if (last) last.duration = row.time - last.time;
      this.#open.set(key, Object.assign(row, { duration: Infinity }));
      return true;
    });
    super.add(changes);
  }

  /** Where changes were not sent, nothing is known. */
  close(time: number): void {
    for (const row of this.#open.values()) row.duration = 0;
    for (const strand of this.strands) strand.begin = time;
    this.#open.clear();
  }

  override reset(): void {
    this.#open.clear();
    super.reset();
  }
}

function create(session: Session) {
  const { stored } = session;
  const room = stored ? ALL_ROWS : SCHEDULE_ROOM;
  const picture = {
    end: 0,
    signals: new Curves(({ name }) => name, stored ? ALL_ROWS : SIGNAL_ROOM),
    schedule: new Schedules(
      ({ owner }) => owner,
      room,
      ({ duration }) => duration === Infinity,
    ),
    marks: new Strands<MarkRow>(({ owner }) => owner, room),
  };
  const { signals, schedule, marks } = picture;
  session.follow("signals", signals);
  session.follow<ScheduleRow>("schedule", {
    add(rows) {
      if (!session.streaming) return schedule.close(rows[0]?.time ?? 0);
      schedule.add(rows);
      for (const strand of stored ? [] : schedule.strands) strand.begin ??= strand.rows[0].time;
    },
    reset: () => schedule.reset(),
    missed: (since, keep) => schedule.missed(since, keep),
  });
  session.follow("marks", marks);

  const shown: Arrangement = { charts: new Map(), schedules: new Map() };
  const user = { arranged: false, zoomed: false };
  const follow = checkbox("Follow the clock", true, () => session.redraw());
  const following = follow.firstChild as HTMLInputElement;
  const timeline = new Timeline(session.clock, [0, 1], [0, 1], follow, {
    closeSpan: () => closeSpan(picture),
    moved(zoomed) {
      user.zoomed ||= zoomed;
      following.checked &&= zoomed;
      session.redraw();
    },
  });
  const choices = html("div");
  const show = () => timeline.show(panelsFor([{ name: "", picture }], shown, session.clock));

  const build = whenChanged(() => {
    if (!user.arranged) for (const chosen of [shown.charts, shown.schedules]) chosen.clear();
    arrange(shown.charts, picture);
    chooseSchedules(shown.schedules, picture);
    const rearranged = () => {
      user.arranged = true;
      show();
    };
    setChildren(choices, arranger(shown, picture, rearranged));
    show();
  });

  function usualSpan(time: number): number {
    const paced = stored ? 0 : WALL_SPAN * (session.status.get()?.speed ?? 0);
    const whole = (stored ? lengthOf(session) : session.run.get()?.until) || Infinity;
    if (paced) return Math.min(paced, whole);
    const hardlyBegun = !stored && time > 0 && time < lengthOf(session) / 100;
    return hardlyBegun ? time : lengthOf(session) || 1;
  }

  function draw(time: number) {
    if (!session.streaming) schedule.close(time);
    picture.end = stored ? lengthOf(session) : time;
    const active = schedule.strands.filter(({ rows }) =>
      rows.some(({ state }) => state !== "idle"),
    );
    build(signals.edition, schedule.edition, marks.edition, active.length);
    const { viewport } = timeline;
    const span = user.zoomed ? viewport.span : usualSpan(time);
    const firsts = [...signals.strands, ...schedule.strands].map(({ rows }) => rows[0].time);
    const first = Math.max(0, Math.min(extent(firsts)[0], picture.end - span));
    const from = following.checked ? time - span * (stored ? 0.5 : 1) : viewport.range[0];
    viewport.reach([first, Math.max(picture.end, first + span)], from, span);
    timeline.paint(time, stored);
    timeline.fill(element);
  }

  const element = html("div", { class: "sheet" }, timeline.element, choices);
  return { element, draw };
}

export const signalsView: ViewType<Session> = {
  title: "Signals",
  suits: (session) => session.has("signals") || session.has("schedule"),
  create,
};

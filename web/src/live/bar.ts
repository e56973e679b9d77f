// The bar: the clock and the state, and the controls of a run or of a result's replay.
import { whenChanged } from "../changes";
import { html, percent, setChildren, setText } from "../dom";
import { clamp, unique } from "../numbers";
import { quantityText } from "../quantities";
import { button, labelled } from "../widgets/parts";
import type { Session } from "./session";
import {
  clockText,
  instantText,
  lengthOf,
  SPEEDS,
  spanText,
  speedText,
  timeExample,
  typedTime,
} from "./times";

/** Wall seconds. */
const NOTICEABLE_LAG = 0.2;
const REPLAY_LENGTH = 120;

/** Any faster, and a factory's parts are a blur. */
const FASTEST_FIRST_REPLAY = 3600;

const STEPS = [0.001, 0.01, 0.1, 1, 10, 60, 600, 3600, 86400];

interface Controls {
  element: HTMLElement;
  /** Beneath the bar, across the page. */
  track: HTMLElement;
  toggle(): void;
  step(): void;
  update(): void;
}

/** A choice among numbers, which also takes one that it does not have. */
function numberChoice(textOf: (value: number) => string, chosen: (value: number) => void) {
  const select = html("select");
  let values: number[] = [];
  let value = 0;
  const build = whenChanged(() => {
    const options = values.map((one) => html("option", { value: one }, textOf(one)));
    setChildren(select, options);
    select.value = String(value);
  });
  select.onchange = () => chosen(Number(select.value));
  function offer(offered: number[], current: number) {
    values = unique([...offered, current]).sort((a, b) => (a || Infinity) - (b || Infinity));
    value = current;
    build(current, ...values);
  }
  return { select, offer };
}

function pauseForm(session: Session): HTMLElement {
  const input = html("input", { type: "text", required: true, size: 15 });
  const form = html("form", {}, labelled("Pause at", input), html("button", {}, "Set"));
  input.placeholder = timeExample(session);
  form.onsubmit = (event) => {
    event.preventDefault();
    session.send("pause_at", { time: typedTime(session, input.value) });
    form.reset();
  };
  return form;
}

/** It asks to be pressed twice, since an end cannot be taken back. */
function endButton(session: Session): HTMLElement {
  const [first, second] = ["End run", "End it now"];
  const element = button(first, () => {
    if (element.textContent === second) session.send("stop");
    element.textContent = element.textContent === first ? second : first;
  });
  element.title = "Ends the run at this time, with complete results";
  element.onblur = () => setText(element, first);
  return element;
}

function runControls(session: Session): Controls {
  let stride = 0;
  const toggle = () => session.send(session.paused ? "resume" : "pause");
  const step = () => session.send("step", stride ? { seconds: stride } : {});
  const main = button("Pause", toggle);
  main.className = "primary";
  main.title = "Space";
  const strides = numberChoice(
    (seconds) => (seconds ? spanText(seconds) : "next event"),
    (seconds) => {
      stride = seconds;
    },
  );
  strides.select.ariaLabel = "Length of a step";
  const speeds = numberChoice(speedText, (factor) => session.send("speed", { factor }));
  const pauses = html("ul", { class: "pauses", "aria-label": "Pauses" });
  const [done, marks] = [html("span", { class: "done" }), html("span")];
  const times = () => session.status.get()?.pauses ?? [];
  const showPauses = whenChanged(() => {
    const item = (time: number) => {
      const text = instantText(session, time);
      const cancel = () => session.send("cancel_pause", { time });
      return html("li", {}, text, button("×", cancel, `Cancel the pause at ${text}`));
    };
    setChildren(pauses, times().map(item));
    const mark = (time: number) => html("i", { style: `left: ${percent(shareOf(time))}` });
    setChildren(marks, times().map(mark));
  });
  const shareOf = (time: number) => clamp(time / (session.run.get()?.until || Infinity), 0, 1);
  const element = html(
    "fieldset",
    { class: "transport" },
    main,
    html("span", { class: "joined" }, button("Step", step), strides.select),
    labelled("Speed", speeds.select),
    pauseForm(session),
    pauses,
    endButton(session),
  );

  function update() {
    const until = session.run.get()?.until || Infinity;
    element.disabled = !session.steerable;
    setText(main, session.paused ? "Resume" : "Pause");
    strides.offer([0, ...STEPS.filter((step) => step < until)], stride);
    speeds.offer([...SPEEDS, 0], session.status.get()?.speed ?? 0);
    done.style.width = percent(shareOf(session.playhead.time));
    showPauses(until, ...times());
  }

  return { element, track: html("div", { class: "progress" }, done, marks), toggle, step, update };
}

function replayControls(session: Session): Controls {
  const { playhead } = session;
  let chosen = 0;
  const suitable = () => Math.min(lengthOf(session) / REPLAY_LENGTH, FASTEST_FIRST_REPLAY);
  const speed = () => chosen || (SPEEDS.find((one) => one >= suitable()) ?? 1);
  const goTo = (time: number) => {
    playhead.jumpTo(clamp(time, 0, lengthOf(session)));
    session.redraw();
  };
  const play = () => {
    if (playhead.time >= lengthOf(session)) playhead.jumpTo(0);
    playhead.runTo(lengthOf(session), speed());
    session.redraw();
  };
  const toggle = () => (playhead.moving ? goTo(playhead.time) : play());
  const step = () => goTo(playhead.time + speed());
  const main = button("Play", toggle);
  main.className = "primary";
  main.title = "Space";
  const speeds = numberChoice(speedText, (factor) => {
    chosen = factor;
    if (playhead.moving) play();
  });
  const track = html("input", { type: "range", step: "any", min: 0, "aria-label": "Time" });
  track.oninput = () => goTo(track.valueAsNumber);
  const element = html(
    "fieldset",
    { class: "transport" },
    main,
    button("Step", step),
    labelled("Speed", speeds.select),
  );

  function update() {
    setText(main, playhead.moving ? "Pause" : "Play");
    speeds.offer(SPEEDS, speed());
    track.max = String(lengthOf(session));
    track.valueAsNumber = playhead.time;
  }

  return { element, track, toggle, step, update };
}

function stateOf({ feed, stored, status, over, lull }: Session): [text: string, tone: string] {
  if (stored) return ["Result", "note"];
  if (over || status.get()?.state === "ended") return ["Ended", "note"];
  if (feed.link !== "open") return [feed.kind ? "Reconnecting" : "Connecting", "fails"];
  if (feed.kind === "run" && !status.get()) return ["Waiting to begin", "undecided"];
  if (status.get()?.state === "paused") return ["Paused", "undecided"];
  if (lull) return ["Between runs", "undecided"];
  if (status.get()?.waiting) return ["Waiting for others", "undecided"];
  if (status.get()?.replaying) return ["Replaying", "holds"];
  return [feed.kind === "run" ? "Running" : "Live", "holds"];
}

/** A site shows one run of its study after another. */
function runText({ run, stored, status, lull }: Session): string {
  const { runs = 1, variant = 0, replication = 0 } = run.get() ?? {};
  if (stored || runs < 2) return "";
  const which = `${variant ? `Variant ${variant}` : "Base case"}, replication ${replication + 1}`;
  const done = (100 * (status.get()?.progress ?? 0)).toFixed(1);
  return lull ? `${which} · ${done}% of the study done` : which;
}

/** It never gets narrower, or the controls would move about as one run follows another. */
function setWideningText(element: HTMLElement, text: string): void {
  const shrinks = text.length < (element.textContent?.length ?? 0);
  if (shrinks) element.style.minWidth = `${element.offsetWidth}px`;
  setText(element, text);
}

/** Space and the full stop work wherever they would not type or press something. */
function listenForKeys(controls: Controls): void {
  addEventListener("keydown", (event) => {
    const action = { " ": controls.toggle, ".": controls.step }[event.key];
    const taken = event.key === " " ? "button, summary, [role=button], " : "";
    const busy = (event.target as Element).closest(`${taken}select, input:not([type=range])`);
    if (!action || busy || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

export function bar(session: Session) {
  const title = html("h1");
  const state = html("span", { role: "status" });
  const clock = html("output", { class: "clock", "aria-live": "off", "aria-label": "Clock" });
  const lag = html("span", { class: "lag" });
  const which = html("small", { class: "hint" });
  const row = html("div", {}, title, state, clock, which, lag);
  const element = html("header", { class: "top" }, row);
  let controls: Controls | undefined;

  function update() {
    const { kind, name } = session.feed;
    if (!controls && session.run.get() && (kind === "run" || kind === "result")) {
      controls = session.stored ? replayControls(session) : runControls(session);
      row.append(controls.element);
      element.append(controls.track);
      listenForKeys(controls);
    }
    const [text, tone] = stateOf(session);
    const behind = session.status.get()?.lag ?? 0;
    setText(title, name || "Orrery");
    setText(state, text);
    setWideningText(which, runText(session));
    which.hidden = !which.textContent;
    state.className = `state ${tone}`;
    setWideningText(clock, clockText(session, session.playhead.time));
    clock.hidden = !kind || kind === "federation";
    setText(lag, behind > NOTICEABLE_LAG ? `${quantityText(behind, "s", 2)} behind the pace` : "");
    controls?.update();
  }

  return { element, update };
}

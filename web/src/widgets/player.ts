// A time slider that can also play.
import { html } from "../dom";
import { button } from "./parts";

/** Of playing the whole run. */
const SECONDS = 20;

/** It starts at the end, where all that happened is on show. */
export function player(end: number, text: (time: number) => string, show: (time: number) => void) {
  const slider = html("input", {
    type: "range",
    step: "any",
    min: 0,
    max: end,
    value: end,
    "aria-label": "Time",
  });
  const output = html("output", {}, text(end));
  const toggle = button("Play", () => (frame ? pause() : play()));
  let frame = 0;

  function goTo(time: number) {
    slider.valueAsNumber = time;
    output.value = text(time);
    show(time);
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = 0;
    toggle.textContent = "Play";
  }

  function play() {
    const from = slider.valueAsNumber < end * 0.999 ? slider.valueAsNumber : 0;
    const begun = performance.now();
    const step = () => {
      const time = Math.min(end, from + ((performance.now() - begun) / 1000 / SECONDS) * end);
      goTo(time);
      if (time < end && slider.isConnected) frame = requestAnimationFrame(step);
      else pause();
    };
    toggle.textContent = "Pause";
    frame = requestAnimationFrame(step);
  }

  slider.oninput = () => {
    pause();
    goTo(slider.valueAsNumber);
  };
  return html("div", { class: "player", hidden: !(end > 0) }, toggle, slider, output);
}

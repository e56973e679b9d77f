// The live page: the bar, a tab for each view that suits the feed, and the inspector.
import { whenChanged } from "../changes";
import { type Child, html, setChildren, setText } from "../dom";
import { button, hint, icon, type Tone } from "../widgets/parts";
import { bar } from "./bar";
import { inspector } from "./inspector";
import type { Session } from "./session";
import type { View, ViewType } from "./view";
import { viewTypes } from "./views";

function notice(tone: Tone, ...children: Child[]): HTMLElement {
  return html(
    "p",
    { class: `notice ${tone}`, role: "alert" },
    icon(tone),
    html("span", {}, children),
  );
}

function lullNotice({ lull, paused }: Session): Child {
  const outlook = paused
    ? "The next run, or else the last, will wait for you."
    : "Pause or choose a speed to see the next.";
  return lull && notice("note", `This run has ended, and others go on unseen. ${outlook}`);
}

function endNotice({ result, stored, status, run }: Session): Child {
  const ended = result.get();
  if (stored ? !ended?.error : !ended && status.get()?.state !== "ended") return null;
  if (!ended) {
    const others = (run.get()?.runs ?? 1) > 1;
    return notice(
      "note",
      `The run has ended. ${others ? "The study's other runs go on" : "Its results are being written"}.`,
    );
  }
  if (!ended.digest)
    return ended.error
      ? notice("fails", `The study has failed: ${ended.error}`)
      : notice("note", "The study has ended. The federation's manager has its result.");
  const how = ended.partial ? "The study was interrupted" : `The run has ended (${ended.ending})`;
  return notice(
    ended.error ? "fails" : ended.failed ? "undecided" : "holds",
    ended.error ? `The model raised an error: ${ended.error}` : how,
    ended.failed && !ended.error && ", and a requirement is not met",
    ". Its digest is ",
    html("code", {}, ended.digest),
    ". ",
    ended.report && html("a", { href: "report" }, "Open the report"),
  );
}

function notices(session: Session) {
  const element = html("div", { class: "notices" });
  const lost = () => session.feed.link === "lost" && !session.over;
  const build = whenChanged(() =>
    setChildren(
      element,
      lost() && notice("fails", "The connection is lost. The page catches up once it is back."),
      session.complaint &&
        notice(
          "fails",
          session.complaint,
          button("×", () => session.complain(""), "Dismiss"),
        ),
      lullNotice(session),
      endNotice(session),
    ),
  );
  const ended = () => session.status.get()?.state === "ended";
  const update = () =>
    build(lost(), session.complaint, ended(), session.lull, session.paused, session.result.get());
  return { element, update };
}

/** Why there is no view. */
function excuse({ stored, feed, run }: Session): string {
  if (stored) return "This result has nothing that moves. The report has its figures.";
  const early = feed.kind === "run" && !run.get();
  return early ? "The run has not begun. A site begins once all federates have joined." : "";
}

/** Until the user picks a tab, the first is shown, even if it appears late. */
function tabs(session: Session) {
  const made = new Map<ViewType<Session>, { view: View; tab: HTMLButtonElement }>();
  const list = html("div", { role: "tablist", "aria-label": "Views" });
  const remark = hint("Too fast to show every change: choose a speed, or pause.");
  const report = html("a", { href: "report" }, "Report");
  const nothing = html("p", { class: "sheet" });
  const stage = html("div", { class: "view", role: "tabpanel" }, nothing);
  const offered = () => viewTypes.filter((type) => made.has(type));
  const current = () =>
    offered().find(({ title }) => `#${title.toLowerCase()}` === location.hash) ?? offered()[0];

  function choose(type: ViewType<Session> | undefined) {
    if (!type) return;
    history.replaceState(null, "", `#${type.title.toLowerCase()}`);
    made.get(type)?.tab.focus();
    session.redraw();
  }

  function add(type: ViewType<Session>) {
    const tab = button(type.title, () => choose(type));
    tab.role = "tab";
    tab.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) choose(offered().at((offered().indexOf(type) + step) % made.size));
    };
    made.set(type, { view: type.create(session), tab });
    setChildren(
      list,
      offered().map((one) => made.get(one)?.tab),
    );
  }

  function update() {
    for (const type of viewTypes) if (!made.has(type) && type.suits(session)) add(type);
    const shown = current();
    remark.hidden = session.streaming || session.lull;
    setText(nothing, excuse(session));
    report.hidden = !session.stored || !session.result.get()?.report;
    for (const [type, { view, tab }] of made) {
      tab.ariaSelected = String(type === shown);
      tab.tabIndex = type === shown ? 0 : -1;
      if (type !== shown) continue;
      if (view.element.parentNode !== stage) setChildren(stage, view.element);
      view.draw(session.playhead.time);
    }
  }

  new ResizeObserver(() => session.redraw()).observe(stage);
  return {
    element: html("main", {}, html("div", { class: "tabs" }, list, remark, report), stage),
    update,
  };
}

export function shell(session: Session): HTMLElement {
  const parts = [bar(session), notices(session), tabs(session), inspector(session)];
  const retitle = whenChanged(() => {
    document.title = [session.feed.name, "Orrery"].filter(Boolean).join(" – ");
  });
  session.onFrame = () => {
    retitle(session.feed.name);
    for (const part of parts) part.update();
  };
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => session.redraw());
  addEventListener("keydown", ({ key }) => key === "Escape" && session.select(""));
  session.redraw();
  return html(
    "div",
    { class: "live" },
    parts.map(({ element }) => element),
  );
}

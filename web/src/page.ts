// Puts the views in order. A section whose view has nothing to show is left out.
import { type Clock, clockFor } from "./clock";
import type { Case, Detail, Report } from "./data";
import { type Child, html, setChildren } from "./dom";
import { unpack } from "./picture";
import { countText } from "./quantities";
import { answerView, caseName, checksView, problemsView, requirementsView } from "./views/answer";
import type { Arrangement } from "./views/arrangement";
import { distributionsView } from "./views/distributions";
import { figuresView } from "./views/figures";
import { flowView } from "./views/flow";
import { ganttView, inOrderOf } from "./views/gantt";
import { metricsView, movesView, ordersView, runView } from "./views/listings";
import { mapView } from "./views/map";
import { planeView } from "./views/plane";
import { queriesView, rosterView } from "./views/rosters";
import { seriesView } from "./views/series";
import { statesView } from "./views/states";
import { timelineView } from "./views/timeline";
import { variantsView } from "./views/variants";
import { capitalised, choice, hint, labelled } from "./widgets/parts";

/** Short sections at either end, for which the bar has no room. */
const UNLINKED = ["requirements", "checks", "run"];

const BAR_HEIGHT = 64;

interface Section {
  id: string;
  title: string;
  lead?: string;
  body: Child;
}

function sectionElement({ id, title, lead, body }: Section): Child {
  if (!body) return null;
  const heading = html("header", {}, html("h2", { id: `${id}-title` }, title), lead && hint(lead));
  return html("section", { id, class: "card", "aria-labelledby": `${id}-title` }, heading, body);
}

function detailSections(study: Case, detail: Detail, clock: Clock): Section[] {
  const { warmup } = study;
  const oneRun = study.replications > 1 ? "The first replication." : "";
  const factory = !study.picture || detail.machines.length + detail.figures.length > 0;
  const cut = detail.gantt && detail.gantt.to < study.end && detail.gantt.to;
  const overTime = `${oneRun} ${warmup ? "The warm-up is shaded." : ""}`.trim();
  return [
    { id: "figures", title: "Key figures", body: figuresView(detail) },
    { id: "flow", title: "Flow", body: factory && flowView(detail, study.metrics) },
    { id: "machines", title: "Machines", body: statesView(detail) },
    {
      id: "levels",
      title: "WIP and stock",
      lead: overTime,
      body: seriesView(detail.levels, { clock, warmup, levels: true }, 0),
    },
    {
      id: "gantt",
      title: "Schedule",
      lead: `${oneRun} ${cut ? `It is kept until ${clock.instant(cut)}.` : ""}`.trim(),
      body: ganttView(inOrderOf(detail.machines, detail.gantt), clock),
    },
    {
      id: "distributions",
      title: "Distributions",
      lead: oneRun,
      body: distributionsView(detail.distributions),
    },
    { id: "orders", title: "Orders", body: ordersView(detail, study.replications, clock) },
    { id: "distances", title: "Distances", body: movesView(detail) },
    {
      id: "series",
      title: study.picture ? "Recorded series" : "Signals",
      lead: overTime,
      body: seriesView(detail.series, { clock, warmup, levels: false }, detail.omitted.series),
    },
    { id: "checks", title: "Checks", body: checksView(study, clock) },
  ];
}

function pictureSections(report: Report, study: Case, clock: Clock, shown: Arrangement): Section[] {
  if (!study.picture) return [];
  const picture = unpack(study.picture);
  const lead = study.replications > 1 ? "The first replication." : "";
  const others = report.cases.flatMap((other) => {
    const packed = other.picture;
    return packed && other !== study ? { name: caseName(other), load: () => unpack(packed) } : [];
  });
  const subjects = [
    picture.signals.strands.length && "signals",
    picture.schedule.strands.length && "schedules",
  ];
  const timeline = timelineView({ name: caseName(study), picture }, others, clock, shown);
  return [
    { id: "map", title: "Map", lead, body: mapView(picture, clock) },
    { id: "plane", title: "Positions", lead, body: planeView(picture, clock) },
    {
      id: "timeline",
      title: capitalised(subjects.filter(Boolean).join(" and ")),
      lead,
      body: timeline,
    },
  ];
}

function caseSections(report: Report, study: Case, clock: Clock, shown: Arrangement): Section[] {
  return [
    { id: "requirements", title: "Requirements", body: requirementsView(study) },
    ...pictureSections(report, study, clock, shown),
    ...study.rosters.map((roster) => ({
      id: roster.title.toLowerCase(),
      title: roster.title,
      body: rosterView(roster),
    })),
    { id: "queries", title: "Queries", body: queriesView(study, clock) },
    ...(study.detail ? detailSections(study, study.detail, clock) : []),
    { id: "metrics", title: "Metrics", body: metricsView(study) },
    { id: "run", title: "Run", body: runView(report, study, clock) },
  ].filter((section) => section.body);
}

/** Notes the section that is being read, to put its successor in the same place in the window. */
function placeIn(sections: HTMLElement): () => void {
  const read = [...sections.children].find(
    (one) => one.getBoundingClientRect().bottom > BAR_HEIGHT,
  );
  const top = read?.getBoundingClientRect().top ?? 0;
  return () => {
    const successor = read?.id && document.getElementById(read.id);
    if (successor) scrollBy(0, successor.getBoundingClientRect().top - top);
  };
}

/** The sections of one case, under a bar that switches between cases. */
function caseBrowser(report: Report, clock: Clock) {
  const { cases, answer } = report;
  const links = html("div", { class: "links" });
  const sections = html("div", { class: "sections" });
  const names = cases.map(
    (study, i) => caseName(study) + (i === answer.recommended ? " (recommended)" : ""),
  );
  const select = choice(names, show);
  const arrangement: Arrangement = { charts: new Map(), schedules: new Map() };

  function show(index: number) {
    const study = cases[index];
    if (!study) return;
    select.selectedIndex = index;
    const shown = caseSections(report, study, clock, arrangement);
    const undrawn = !study.detail && !study.picture && !study.error && cases.length > 1;
    const returnToPlace = placeIn(sections);
    setChildren(
      links,
      shown
        .filter(({ id }) => !UNLINKED.includes(id))
        .map(({ id, title }) => html("a", { href: `#${id}` }, title)),
    );
    setChildren(
      sections,
      undrawn && hint("This variant has no charts here. Run it alone, with --set, to get them."),
      shown.map(sectionElement),
    );
    returnToPlace();
  }

  show(answer.recommended ?? 0);
  const bar = html(
    "nav",
    { "aria-label": "Sections" },
    cases.length > 1 && labelled("Details of", select),
    links,
  );
  const element = html("div", { class: "case" }, bar, sections);
  const open = (study: Case) => {
    show(cases.indexOf(study));
    element.scrollIntoView();
    select.focus({ preventScroll: true });
  };
  return { element, open };
}

function masthead({ name, cases, omitted }: Report, clock: Clock): HTMLElement {
  const [base] = cases;
  const variants = cases.length - 1 + omitted.cases;
  const facts = [
    base && base.end > 0 && `Simulated: ${clock.period(0, base.end)}`,
    variants > 0 && `base case and ${countText(variants, "variant")}`,
    base && base.replications > 0 && countText(base.replications, "replication"),
  ];
  return html(
    "header",
    { class: "masthead" },
    html("h1", {}, name),
    html("p", {}, facts.filter(Boolean).join(" · ")),
  );
}

export function page(report: Report): HTMLElement {
  const clock = clockFor(report.start);
  const browser = caseBrowser(report, clock);
  return html(
    "main",
    {},
    masthead(report, clock),
    answerView(report),
    problemsView(report, clock),
    sectionElement({ id: "variants", title: "Variants", body: variantsView(report, browser.open) }),
    browser.element,
    html(
      "footer",
      {},
      hint(
        "Simulated with Orrery.",
        report.cases.some((study) => study.replications > 1) &&
          " A figure after ± is half the width of the mean's 95% confidence interval, in the mean's unit.",
      ),
    ),
  );
}

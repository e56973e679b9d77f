// What a reader must know first: the verdict, the requirements, and anything that went wrong.
import type { Clock } from "../clock";
import type { Case, Finding, Report, Requirement } from "../data";
import { type Child, html } from "../dom";
import { clamp, groupBy } from "../numbers";
import { countText, type Display, displayFor, valueText } from "../quantities";
import {
  capitalised,
  difference,
  estimate,
  hint,
  icon,
  omittedHint,
  type Tone,
  tile,
  verdictBadge,
} from "../widgets/parts";
import { table } from "../widgets/table";

const FIRST_ALERTS = 4;

export function caseName(study: Case): string {
  return study.name === "base case" ? "Base case" : study.name;
}

export function requirementText({ text }: Requirement): string {
  return text.replace("<=", "≤").replace(">=", "≥").replace("+-", "±").replace("~", "≈");
}

function displayOf({ written_unit, written_scale, unit, mean }: Requirement): Display {
  if (!written_scale || unit === "share" || written_unit === unit) return displayFor(unit, [mean]);
  return { suffix: ` ${written_unit}`, scale: written_scale };
}

/** A file and one that it includes may both state the same requirement. */
export function distinct(requirements: Requirement[]): Requirement[] {
  return [...new Map(requirements.map((one) => [one.text, one])).values()];
}

function toneOf({ answer, partial, cases }: Report): Tone {
  if (cases.every((study) => study.error)) return "fails";
  return partial ? "undecided" : (answer.verdict ?? "note");
}

/** The figures behind a recommendation, each beside the base case's. */
function recommendation({ answer, cases }: Report): Child {
  const study = cases[answer.recommended ?? -1];
  if (!study || cases.length === 1) return null;
  const { objective } = answer;
  const change = study.objective?.difference;
  return html(
    "dl",
    { class: "tiles" },
    objective &&
      tile(
        objective.name,
        estimate(study.objective, objective.unit),
        change && [difference(study.objective, objective.unit), " against the base case"],
      ),
    distinct(study.requirements)
      .slice(0, 3)
      .map((requirement) => {
        const base = cases[0]?.requirements[study.requirements.indexOf(requirement)];
        return tile(
          requirementText(requirement),
          estimate(requirement, displayOf(requirement)),
          study !== cases[0] && base && ["Base case: ", estimate(base, displayOf(base))],
        );
      }),
  );
}

export function answerView(report: Report): HTMLElement {
  const tone = toneOf(report);
  return html(
    "section",
    { id: "answer", class: `answer ${tone}`, "aria-label": "Verdict" },
    icon(tone),
    html(
      "div",
      {},
      html("p", { class: "headline" }, report.answer.headline),
      report.answer.notes.map((note) => html("p", {}, note)),
      recommendation(report),
    ),
  );
}

function alert(tone: Tone, title: string, text: Child, source?: string): HTMLElement {
  return html(
    "li",
    { class: `alert ${tone}` },
    icon(tone),
    html("div", {}, html("strong", {}, title), " ", text, source && hint(source)),
  );
}

/** Findings of one kind in one entity belong together, as the waits of a deadlock do. */
function findingAlerts(findings: Finding[], study: Case, clock: Clock, where: string) {
  const groups = groupBy(findings, ({ kind, entity }) => JSON.stringify([kind, entity]));
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const title = `${capitalised(first.kind)}${first.entity && ` in ${first.entity}`}${where}.`;
    const text = group.map((finding) => html("div", {}, finding.text));
    if (!first.problem) return alert("holds", title, text);
    const often = `In ${first.replications} of ${countText(study.replications, "replication")}`;
    return alert("fails", title, text, `${often}, first at ${clock.instant(first.time)}`);
  });
}

function alertList(alerts: HTMLElement[]): Child {
  const list = (items: HTMLElement[]) => html("ul", { class: "alerts" }, items);
  if (alerts.length <= FIRST_ALERTS + 1) return alerts.length > 0 && list(alerts);
  const rest = alerts.slice(FIRST_ALERTS);
  return [
    list(alerts.slice(0, FIRST_ALERTS)),
    html("details", {}, html("summary", {}, `${rest.length} more`), list(rest)),
  ];
}

/** Of every case, since a reader may never switch to the one that has a problem. */
export function problemsView(report: Report, clock: Clock): Child {
  const where = (name: string) => (report.cases.length > 1 ? ` (${name})` : "");
  const alerts = [
    ...report.cases.map(
      ({ error, name }) => error && alert("fails", `Model error${where(name)}.`, error),
    ),
    ...report.cases.flatMap((study) => {
      const problems = study.detail?.findings.filter((finding) => finding.problem) ?? [];
      return findingAlerts(problems, study, clock, where(study.name));
    }),
    ...report.warnings.map((warning) =>
      alert("undecided", `Warning${where(warning.case)}.`, warning.text, warning.place),
    ),
  ].filter((item) => item instanceof HTMLElement);
  if (!alerts.length) return null;
  return html(
    "section",
    { id: "problems", "aria-label": "Problems" },
    alertList(alerts),
    omittedHint(report.omitted.warnings, "warning"),
  );
}

/** The findings that are no problem, such as a balance that adds up. */
export function checksView(study: Case, clock: Clock): Child {
  const passed = study.detail?.findings.filter((finding) => !finding.problem) ?? [];
  if (!passed.length) return null;
  return [
    alertList(findingAlerts(passed, study, clock, "")),
    omittedHint(study.detail?.omitted.findings ?? 0, "finding"),
  ];
}

/** An exact result has the digits that its tolerance asks about. */
function resultOf(requirement: Requirement): Child {
  const { mean, half_width, tolerance } = requirement;
  const display = displayOf(requirement);
  if (!mean || half_width || !tolerance) return estimate(requirement, display);
  const digits = Math.floor(Math.log10(Math.abs(mean))) - Math.floor(Math.log10(tolerance)) + 2;
  return valueText(mean, display, clamp(digits, 4, 12));
}

export function requirementsView({ requirements, omitted }: Case): Child {
  if (!requirements.length) return null;
  return [
    table({
      label: "requirements",
      rows: distinct(requirements),
      columns: [
        { title: "Requirement", cell: requirementText },
        { title: "Result", cell: resultOf, numeric: true },
        { title: "Verdict", cell: (row) => verdictBadge(row.verdict) },
      ],
    }),
    omittedHint(omitted.requirements, "requirement"),
  ];
}

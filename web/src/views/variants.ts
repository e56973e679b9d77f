import type { Case, Report } from "../data";
import { type Child, html, setChildren } from "../dom";
import { differenceDisplay } from "../quantities";
import { endsOf, intervalChart } from "../widgets/intervals";
import {
  badge,
  button,
  choice,
  difference,
  estimate,
  figure,
  hint,
  labelled,
  omittedHint,
  verdictBadge,
} from "../widgets/parts";
import { type Column, table } from "../widgets/table";
import { caseName } from "./answer";
import {
  axisTitle,
  commonDisplay,
  type Measure,
  objectiveMeasure,
  otherMeasures,
  requiredMeasures,
} from "./measures";
import { tradeoffChart } from "./tradeoff";

const MEASURE_COLUMNS = 3;

function measureColumn(measure: Measure, cases: Case[]): Column<Case> {
  const display = commonDisplay(measure, cases);
  return {
    title: measure.name,
    cell: (study) => estimate(measure.of(study), display),
    key: (study) => measure.of(study)?.mean,
    numeric: true,
  };
}

function variantTable(report: Report, measures: Measure[], open: (study: Case) => void) {
  const { cases, answer } = report;
  const objective = objectiveMeasure(report);
  const recommended = cases[answer.recommended ?? -1];
  const nameCell = (study: Case) => [
    html(
      "span",
      { class: "link" },
      button(caseName(study), () => open(study)),
    ),
    study === recommended && html("span", { class: "tag" }, "Recommended"),
  ];
  const changesCell = ({ name, parameters }: Case) => {
    const changes = parameters
      .map((parameter) => `${parameter.name}=${parameter.value}`)
      .join(", ");
    return changes !== name && changes && hint(changes);
  };
  const verdictCell = ({ error, verdict }: Case) =>
    error ? badge("fails", "Error") : verdict && verdictBadge(verdict);
  return table({
    label: "variants",
    rows: cases,
    rowClass: (study) => study === recommended && "chosen",
    columns: [
      { title: "Variant", cell: nameCell, key: (study) => cases.indexOf(study) },
      cases.some(changesCell) && { title: "Changes", cell: changesCell },
      cases.some(verdictCell) && {
        title: "Requirements",
        cell: verdictCell,
        key: (s) => s.verdict,
      },
      ...measures.slice(0, MEASURE_COLUMNS).map((measure) => measureColumn(measure, cases)),
      !!objective && measureColumn(objective, cases),
      !!objective && {
        title: "Against base case",
        cell: (study) => difference(study.objective, objective.unit),
        key: (study) => study.objective?.difference?.mean,
        numeric: true,
      },
    ],
  });
}

/** A sweep's values without their names, which the table above has. */
function shortName(study: Case): string {
  const { name, parameters } = study;
  const swept = parameters.length > 1 && name.startsWith(`${parameters[0]?.name}=`);
  return swept ? parameters.map(({ value }) => value).join(", ") : caseName(study);
}

function valueChart(measure: Measure, cases: Case[]): HTMLElement {
  const display = commonDisplay(measure, cases);
  const rows = cases.map((study) => ({
    name: shortName(study),
    value: measure.of(study),
    text: estimate(measure.of(study), display),
    tone: study.verdict ?? "note",
  }));
  return figure(
    axisTitle(measure.name, display),
    intervalChart(rows, display, { zone: measure.zone }),
    measure.zone && hint(`Shaded: ${measure.requirement}.`),
  );
}

function differenceChart(measure: Measure, cases: Case[]): HTMLElement {
  const display = commonDisplay(measure, cases);
  const random = cases.some((study) => study.random);
  const rows = cases.slice(1).map((study) => {
    const value = measure.of(study)?.difference;
    const clear = Math.abs(value?.mean ?? 0) > (value?.half_width ?? (random ? Infinity : 0));
    return {
      name: shortName(study),
      value,
      text: difference(measure.of(study), display),
      tone: clear ? "note" : "unclear",
    };
  });
  return figure(
    axisTitle("Change from the base case", differenceDisplay(display)),
    intervalChart(rows, display, { line: 0 }),
    random &&
      hint(
        "Variants face the same random events, and are compared run by run. A hollow dot is a change that may be chance.",
      ),
  );
}

export function variantsView(report: Report, open: (study: Case) => void): Child {
  const { cases } = report;
  if (cases.length < 2) return null;
  const objective = objectiveMeasure(report);
  const required = requiredMeasures(report);
  const others = otherMeasures(report);
  const measures = [...required, ...(objective ? [objective] : []), ...others];

  const charts = html("div", { class: "pair" });
  const show = (index: number) => {
    const measure = measures[index];
    if (!measure) return;
    if (!cases.some((study) => endsOf(measure.of(study)).length)) {
      setChildren(charts, hint(`No case has a value for ${measure.name}.`));
      return;
    }
    const traded = objective && measure !== objective && tradeoffChart(report, objective, measure);
    setChildren(charts, traded || valueChart(measure, cases), differenceChart(measure, cases));
  };
  show(0);
  const names = measures.map((measure) => measure.name);
  return [
    variantTable(report, required.length ? required : others, open),
    omittedHint(report.omitted.cases, "variant"),
    measures.length > 1 &&
      html("div", { class: "toolbar" }, labelled("Compare by", choice(names, show))),
    charts,
  ];
}

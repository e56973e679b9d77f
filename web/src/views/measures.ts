// What variants can be compared by.
import type { Case, Compared, Report, Requirement, Unit } from "../data";
import { groupBy, type Range } from "../numbers";
import { type Display, displayFor } from "../quantities";
import { distinct, requirementText } from "./answer";

export interface Measure {
  name: string;
  unit: Unit;
  of(study: Case): Compared | null | undefined;
  /** The values that meet its requirement, if it has one. */
  zone?: Range;
  /** That requirement, as the scenario has it. */
  requirement?: string;
}

function zoneOf({ relation, bound, tolerance }: Requirement): Range {
  if (relation === "~") return [bound - tolerance, bound + tolerance];
  return relation.startsWith("<") ? [-Infinity, bound] : [bound, Infinity];
}

export function requiredMeasures({ cases }: Report): Measure[] {
  const requirements = cases[0]?.requirements ?? [];
  return distinct(requirements).map((requirement) => {
    const i = requirements.indexOf(requirement);
    // A bound may be a formula of a swept parameter, and then no one zone is true for all cases.
    const fixed = cases.every((study) => study.requirements[i]?.bound === requirement.bound);
    return {
      name: requirement.metric,
      unit: requirement.unit,
      of: (study) => study.requirements[i],
      zone: fixed ? zoneOf(requirement) : undefined,
      requirement: requirementText(requirement),
    };
  });
}

export function objectiveMeasure({ answer }: Report): Measure | null {
  return answer.objective && { ...answer.objective, of: (study) => study.objective };
}

/** The metrics that at least two cases have, and that no requirement names. Those that differ lead. */
export function otherMeasures({ cases }: Report): Measure[] {
  const required = new Set(cases[0]?.requirements.map(({ metric }) => metric));
  const groups = groupBy(
    cases.flatMap((study) => study.metrics),
    ({ name }) => name,
  );
  const shared = [...groups].filter(([name, metrics]) => metrics.length > 1 && !required.has(name));
  const measures = shared.map(([name, metrics]) => ({
    name,
    unit: metrics[0]?.unit ?? "",
    of: (study: Case) => study.metrics.find((metric) => metric.name === name),
    differs: metrics.some(({ mean }) => mean !== metrics[0]?.mean),
  }));
  return measures.sort((a, b) => Number(b.differs) - Number(a.differs));
}

/** One unit for all cases. It suits the median, since one overloaded variant may dwarf the rest. */
export function commonDisplay(measure: Measure, cases: Case[]): Display {
  const sizes = cases.map((study) => Math.abs(measure.of(study)?.mean ?? 0)).filter(Boolean);
  return displayFor(measure.unit, [sizes.sort((a, b) => a - b)[sizes.length >> 1]]);
}

export function axisTitle(name: string, { suffix }: Display): string {
  return suffix ? `${name} (${suffix.trim()})` : name;
}

const subjects = new Map([
  ["wip", "WIP in"],
  ["level", "Stock of"],
  ["length", "Contents of"],
  ["lead_time", "Lead time of"],
  ["flow_time", "Flow time to"],
  ["wait", "Wait in"],
]);

/** "Wait in dock" for "dock.wait". Other metrics keep their names. */
export function metricTitle(name: string): string {
  const dot = name.lastIndexOf(".");
  const subject = dot > 0 && subjects.get(name.slice(dot + 1));
  return subject ? `${subject} ${name.slice(0, dot)}` : name;
}

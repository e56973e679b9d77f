// Says where a picture shows only a part of what happened.
import type { Clock } from "../clock";
import type { Child } from "../dom";
import { extent, unique } from "../numbers";
import type { Layer, Picture, Strand, Timed } from "../picture";
import { numberText, quantityText } from "../quantities";
import { hint } from "../widgets/parts";

function layerNotes(title: string, { strands, omitted }: Layer<Timed>, clock: Clock) {
  const some = (chosen: Strand<Timed>[]) =>
    chosen.length < strands.length ? `Some ${title}` : `The ${title}`;
  const cut = strands.filter(({ end }) => end < Infinity);
  const thinned = strands.filter(({ grain }) => grain > 0);
  const sampled = strands.filter(({ sample }) => sample > 1);
  const [until] = extent(cut.map(({ end }) => end));
  const [from] = extent(thinned.map(({ thinned_from }) => thinned_from));
  const [, grain] = extent(thinned.map(({ grain }) => grain));
  const [, sample] = extent(sampled.map(({ sample }) => sample));
  const since = from > grain ? `From ${clock.instant(from)} on, d` : "D";
  return [
    cut.length > 0 && `${some(cut)} are kept only until ${clock.instant(until)}.`,
    thinned.length > 0 &&
      `${since}etail shorter than ${quantityText(grain, "s", 2)} is simplified in ${some(thinned).toLowerCase()}.`,
    sampled.length > 0 &&
      `${some(sampled)} are a random sample, as few as 1 in ${numberText(sample)}.`,
    omitted > 0 && `The ${title} of ${numberText(omitted)} more are left out.`,
  ];
}

/** A network draws its nodes, which lie in other entities. */
function subjectsOf({ rows }: Strand<Timed & { node?: string; lane?: string }>): string[] {
  const [{ component, node, lane }] = rows;
  return [node ?? component, ...(lane ? unique(rows.map((row) => row.lane ?? "")) : [])];
}

function crowdNotes({ crowds }: Picture, layers: Layer<Timed>[]): string[] {
  const subjects = layers.flatMap((layer) => layer.strands.flatMap(subjectsOf));
  const groups = unique(subjects.map((name) => name.split("[")[0]));
  return crowds
    .filter(({ name }) => groups.includes(name))
    .map(
      ({ name, count, drawn }) =>
        `Of ${numberText(count)} “${name}”, the first ${drawn} are drawn.`,
    );
}

/** `layers` are those that a view draws, by what the reader would call their rows. */
export function coverageHint(
  picture: Picture,
  layers: Record<string, Layer<Timed>>,
  clock: Clock,
): Child {
  const notes = [
    ...crowdNotes(picture, Object.values(layers)),
    ...Object.entries(layers).flatMap(([title, layer]) => layerNotes(title, layer, clock)),
  ].filter(Boolean);
  return (
    notes.length > 0 &&
    hint(`This shows a part of the run. ${notes.join(" ")} The metrics count everything.`)
  );
}

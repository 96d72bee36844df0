/**
 * A caption that names the kinds of marks, and the labels, that one answer has and the other lacks.
 */

import { fullMarkup, type Markup, pairKey } from "../pruning/model/markup";
import { LABEL_COLOURS } from "../shared/canvas/palette";
import type { AnswerPictureProps } from "../shared/taskKind";

export function MarkupOnlyHere({ task, answer, other }: AnswerPictureProps) {
  const hasOnlyHere = (idsOf: (markup: Markup) => number[]) =>
    answer?.targets?.some((target) => {
      const compared = other?.targets?.find(({ id }) => id === target.id) ?? target;
      const shared = new Set(idsOf(fullMarkup(compared)));
      return idsOf(fullMarkup(target)).some((id) => !shared.has(id));
    });
  const marks = Object.entries({
    cuts: hasOnlyHere(({ cuts }) => cuts),
    crossings: hasOnlyHere(({ crossings }) => crossings.map(pairKey)),
    roots: hasOnlyHere(({ roots }) => roots),
    continuations: hasOnlyHere(({ continuations }) => continuations.map(pairKey)),
    breaks: hasOnlyHere(({ breaks }) => breaks),
  } satisfies Record<Exclude<keyof Markup, "labels">, unknown>).filter(
    ([, isOnlyHere]) => isOnlyHere,
  );
  const labels = task.labels.filter((name) =>
    hasOnlyHere((markup) => new Map(Object.entries(markup.labels)).get(name) ?? []),
  );
  if (!marks.length && !labels.length) return null;
  return (
    <small className="only-here">
      Only here:
      {marks.map(([name]) => (
        <span key={name}> {name}</span>
      ))}
      {labels.map((name) => (
        <span key={name}>
          {" "}
          <i style={{ background: LABEL_COLOURS[task.labels.indexOf(name)] }} /> <bdi>{name}</bdi>
        </span>
      ))}
    </small>
  );
}

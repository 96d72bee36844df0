/** Names the marks in a picture of a network: what one answer has and the other lacks. */

import type { TaskView, VersionedAnswer } from "../api/schema";
import { LABEL_COLOURS } from "../editor/canvas/palette";
import { type Markup, markupOf, numberOf } from "../editor/model/markup";
import { plural } from "../ui/format";

interface Props {
  task: TaskView;
  answer: VersionedAnswer | null;
  other: VersionedAnswer | null;
}

export function OnlyHere({ task, answer, other }: Props) {
  function countOnlyHere(idsOf: (markup: Markup) => number[]): number {
    const counts = answer?.targets?.map((target) => {
      const compared = other?.targets?.find(({ id }) => id === target.id) ?? target;
      const shared = new Set(idsOf(markupOf(compared)));
      return idsOf(markupOf(target)).filter((id) => !shared.has(id)).length;
    });
    return counts?.reduce((sum, count) => sum + count, 0) ?? 0;
  }
  const marks = Object.entries({
    cut: countOnlyHere(({ cuts }) => cuts),
    crossing: countOnlyHere(({ crossings }) => crossings.map(numberOf)),
    root: countOnlyHere(({ roots }) => roots),
  }).filter(([, count]) => count);
  const labels = task.labels.filter((name) =>
    countOnlyHere((markup) => new Map(Object.entries(markup.labels)).get(name) ?? []),
  );
  if (!marks.length && !labels.length) return null;
  return (
    <small className="only-here">
      Only here:
      {marks.map(([name, count]) => (
        <span key={name}> {plural(count, name)}</span>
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

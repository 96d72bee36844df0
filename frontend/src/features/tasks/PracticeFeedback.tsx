/** A training answer against the gold. */

import { useEffect, useState } from "react";
import { useFeedback } from "../../api/campaign";
import type { Markup, Training } from "../../api/schema";
import { Difference, DifferenceLegend } from "../../editor/pruning/pictures/SkeletonDifference";
import type { Work } from "../../editor/shared/flow/taskFlow";
import { useSignedIn } from "../../saving/SignedIn";
import { formatShare } from "../../ui/format";
import { useInputGuard } from "../../ui/input/inputGuard";
import { useKeys } from "../../ui/input/useKeys";
import { Loaded, Waiting } from "../../ui/Loaded";

/** After this long without a score, the person may go on without seeing it. */
const PATIENCE_MS = 10_000;

export function Feedback({ work, onNext }: { work: Work; onNext(): void }) {
  const { outbox } = useSignedIn();
  const query = useFeedback(work.task.id, () => outbox.delivered(work.task.id));
  const own = work.editor.answer().targets ?? [];
  const isScored = typeof query.data?.agreement === "number";
  const [isLate, setIsLate] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsLate(true), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, []);
  useInputGuard(isScored || undefined);
  useKeys(isScored ? { Enter: onNext } : {});
  return (
    <>
      <Loaded query={query}>
        {({ gold, markups, agreement, training }) =>
          agreement === null ? (
            <Waiting text="Comparing with the gold" />
          ) : (
            <section className="feedback" aria-label="Feedback">
              <Difference
                task={work.task}
                own={own}
                other={gold.map((tips, index) => ({ tips, ...(markups[index] as Markup) }))}
                label="Your skeleton and the gold"
              />
              <div className="stack">
                <h2>
                  {agreement === 1
                    ? "That agrees with the gold"
                    : `${formatShare(agreement)} agreement with the gold`}
                </h2>
                <DifferenceLegend extra="Yours only: prune it" missing="Gold only: keep it" />
                <small>Two ends that mark the same limb count as one.</small>
                {training && <p role="status">{describe(training)}</p>}
                <button type="button" className="button primary" onClick={onNext}>
                  {training?.state === "passed" ? "Start the real work" : "Go on"}{" "}
                  <kbd aria-hidden>Enter</kbd>
                </button>
              </div>
            </section>
          )
        }
      </Loaded>
      {!isScored && (query.error || isLate) && (
        <button type="button" className="button" onClick={onNext}>
          Go on
        </button>
      )}
    </>
  );
}

export function describe({ state, score, pass_agreement: mark, answered, size }: Training): string {
  const [own, needed] = [formatShare(score), formatShare(mark)];
  if (state === "passed") return `You have passed the training, with ${own}.`;
  if (state === "due")
    return `${answered} of ${size} done. You have ${own} so far, and ${needed} passes.`;
  if ((score ?? 0) < mark) return `You reached ${own}, and it takes ${needed} to pass.`;
  return `You reached ${own}, but passing takes more than the opening skeletons would score.`;
}

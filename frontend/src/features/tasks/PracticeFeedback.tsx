/** Shows how a practice answer compares with the gold. */

import { useEffect, useState } from "react";
import type { Markup, Training } from "../../api/schema";
import {
  DifferenceLegend,
  SkeletonDifference,
} from "../../editor/pruning/pictures/SkeletonDifference";
import type { Work } from "../../editor/shared/flow/work";
import { useSignedIn } from "../../saving/SignedIn";
import { formatShare } from "../../ui/format";
import { useInputGuard } from "../../ui/input/inputGuard";
import { useKeys } from "../../ui/input/useKeys";
import { Loaded, Waiting } from "../../ui/Loaded";
import { useFeedback } from "./queries";

/** After this long without a score, the person may go on without seeing it. */
const SCORE_WAIT_MS = 10_000;

export function PracticeFeedback({ work, onNext }: { work: Work; onNext(): void }) {
  const { outbox } = useSignedIn();
  const query = useFeedback(work.task.id, () => outbox.delivered(work.task.id));
  const mine = work.editor.answer().targets ?? [];
  const isScored = typeof query.data?.agreement === "number";
  const [isLate, setIsLate] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsLate(true), SCORE_WAIT_MS);
    return () => clearTimeout(timer);
  }, []);
  useInputGuard(isScored || undefined);
  useKeys(isScored ? { Enter: onNext } : {});
  return (
    <>
      <Loaded query={query}>
        {({ gold, markups, agreement, training }) =>
          agreement === null ? (
            <Waiting text="Comparing your skeleton with the gold, which is a trusted answer" />
          ) : (
            <section className="feedback" aria-label="Feedback">
              <SkeletonDifference
                task={work.task}
                mine={mine}
                other={gold.map((tips, index) => ({ tips, ...(markups[index] as Markup) }))}
                label="Your skeleton and the gold"
              />
              <div className="stack">
                <h2>
                  {agreement === 1
                    ? "That agrees with the gold"
                    : `${formatShare(agreement)} agreement with the gold`}
                </h2>
                <p className="muted">The gold is the trusted answer for this item.</p>{" "}
                <DifferenceLegend task={work.task} other="Gold" advises />
                <small>
                  {work.task.structure === "shape"
                    ? "Two endpoints that mark the same limb count as the same endpoint."
                    : "Each endpoint, cut, mark and label counts towards the agreement."}
                </small>
                {training && <p role="status">{describePractice(training)}</p>}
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

export function describePractice({
  state,
  score,
  pass_agreement: passMark,
  answered,
  size,
}: Training): string {
  const [scored, needed] = [formatShare(score), formatShare(passMark)];
  if (state === "passed") return `You have passed the training, with ${scored} agreement.`;
  if (state === "due")
    return `${answered} of ${size} done. Your agreement so far is ${scored}, and you need ${needed} to pass.`;
  if ((score ?? 0) < passMark) return `You reached ${scored}, and it takes ${needed} to pass.`;
  return `You reached ${scored}, but to pass you must score higher than the suggested skeletons would with no edits.`;
}

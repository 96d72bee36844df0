import type { ReactNode } from "react";
import type { DatasetView } from "../../../api/schema";
import { Figures } from "../../../ui/Figures";
import { formatCount, formatDuration, plural } from "../../../ui/format";
import { STATES } from "../choiceLabels";

/** Shows the share of final items, over a paler bar for the share of votes that are cast. */
export function ProgressBar({ dataset: { progress } }: { dataset: DatasetView }) {
  const { items, final, submissions, votes_missing } = progress;
  const width = (count: number, total: number) => `${(100 * count) / (total || 1)}%`;
  return (
    <div className="progress" aria-hidden>
      <span className="voted" style={{ width: width(submissions, submissions + votes_missing) }} />
      <span className="final" style={{ width: width(final, items) }} />
    </div>
  );
}

interface Props {
  dataset: DatasetView;
  secondsRemaining?: number | null;
  gridVotes?: number;
  children: ReactNode;
}

export function ProgressCard({ dataset, secondsRemaining, gridVotes, children }: Props) {
  const { items, final, submissions, preparing, failed } = dataset.progress;
  const { targets, votes_missing: missing } = dataset.progress;
  const hasTargetCount = targets > 0 && targets !== items - failed && !preparing;
  const outOf = (count: number, total: number) => (
    <>
      {formatCount(count)}
      <small> of {formatCount(total)}</small>
    </>
  );
  return (
    <section className="card" aria-label="Progress">
      <Figures
        large
        of={{
          "Final items": outOf(final, items),
          Votes: missing ? outOf(submissions, submissions + missing) : formatCount(submissions),
          Targets: hasTargetCount ? formatCount(targets) : null,
        }}
      />
      <small>
        An item is final once its skeleton has been decided, from the votes or by a review.
        {hasTargetCount && " A target is one object in an item."}
        {gridVotes ? ` ${plural(gridVotes, "vote")} came from the grid.` : ""}
      </small>
      {Boolean(secondsRemaining) && (
        <p className="muted">
          At this pace, the work will take about {formatDuration(secondsRemaining ?? 0)} more.
        </p>
      )}
      {children}
    </section>
  );
}

export const ORDER = [
  "final",
  "reviewing",
  "deciding",
  "open",
  "outlining",
  "preparing",
  "failed",
] as const;

/** Uses the same response as the figures above it, so that the two always agree. */
export function StateBar({ dataset: { progress } }: { dataset: DatasetView }) {
  const counted = ORDER.reduce((sum, state) => sum + (state === "open" ? 0 : progress[state]), 0);
  const states = { ...progress, open: progress.items - counted };
  const present = ORDER.filter((state) => states[state] > 0);
  return (
    <div className="field">
      <div className="states" aria-hidden>
        {present.map((state) => (
          <span key={state} data-state={state} style={{ flexGrow: states[state] }} />
        ))}
      </div>
      <ul className="legend">
        {present.map((state) => (
          <li key={state}>
            <span data-state={state} /> {STATES[state]} {formatCount(states[state])}
          </li>
        ))}
      </ul>
    </div>
  );
}

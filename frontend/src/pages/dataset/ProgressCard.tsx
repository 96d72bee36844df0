import type { ReactNode } from "react";
import type { DatasetView } from "../../api/schema";
import { Figures } from "../../ui/Figures";
import { formatCount, formatDuration } from "../../ui/format";

/** Final items, and behind them, paler, the share of all votes that has been cast. */
export function ProgressBar({ dataset: { progress, votes_needed = 1 } }: { dataset: DatasetView }) {
  const share = (count: number) => `${(100 * count) / (progress.items || 1)}%`;
  return (
    <div className="progress" aria-hidden>
      <span
        className="voted"
        style={{ width: share(progress.submissions / votes_needed + progress.without_targets) }}
      />
      <span className="final" style={{ width: share(progress.final) }} />
    </div>
  );
}

interface Props {
  dataset: DatasetView;
  secondsRemaining?: number | null;
  children: ReactNode;
}

export function ProgressCard({ dataset, secondsRemaining, children }: Props) {
  const { items, final, submissions, preparing, failed } = dataset.progress;
  const { targets, outlining, without_targets: empty } = dataset.progress;
  const votes = (items - failed - empty - outlining) * (dataset.votes_needed ?? 1);
  const outOf = (count: number, total: number) => (
    <>
      {formatCount(count)}
      {total >= count && <small> of {formatCount(total)}</small>}
    </>
  );
  return (
    <section className="card" aria-label="Progress">
      <Figures
        large
        of={{
          "Final items": outOf(final, items),
          Votes: final < items ? outOf(submissions, votes) : formatCount(submissions),
          Targets:
            targets && targets !== items - failed && !preparing ? formatCount(targets) : null,
        }}
      />
      {Boolean(secondsRemaining) && (
        <p className="muted">About {formatDuration(secondsRemaining ?? 0)} to go, at this pace.</p>
      )}
      {children}
    </section>
  );
}

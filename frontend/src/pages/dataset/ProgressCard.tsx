import type { DatasetView } from "../../api/schema";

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

export function ProgressCard({ dataset }: { dataset: DatasetView }) {
  const { items, final, submissions, preparing, failed } = dataset.progress;
  const { targets, outlining, without_targets: empty } = dataset.progress;
  const figures: [string, number, number?][] = [
    ["Final items", final, items],
    ["Votes", submissions, (items - failed - empty - outlining) * (dataset.votes_needed ?? 1)],
  ];
  if (targets !== items && !preparing) figures.push(["Targets", targets]);
  if (outlining) figures.push(["Awaiting an outline", outlining]);
  if (preparing) figures.push(["Preparing", preparing]);
  if (failed) figures.push(["Failed", failed]);
  return (
    <section className="card" aria-label="Progress">
      <dl className="figures">
        {figures.map(([label, count, of]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {count.toLocaleString("en")}
              {of !== undefined && <small> of {of.toLocaleString("en")}</small>}
            </dd>
          </div>
        ))}
      </dl>
      <ProgressBar dataset={dataset} />
    </section>
  );
}

import { useState } from "react";
import type { Baseline, EvaluationView } from "../../../api/schema";
import { useAction } from "../../../ui/ActionButton";
import { LineChart, type Point } from "../../../ui/charts/LineChart";
import { roundTicks } from "../../../ui/charts/ticks";
import { ConfirmDialog } from "../../../ui/dialogs/ConfirmDialog";
import { formatCount, formatDuration } from "../../../ui/format";
import { deleteEvaluation } from "./requests";

export const isInTraining = ({ baseline, state }: EvaluationView) =>
  baseline !== null && state === "running";

interface Props {
  releaseId: number;
  result: EvaluationView;
  isManager: boolean;
}

/** Shows the progress of a baseline that is still training. */
export function TrainingCard({ releaseId, result, isManager }: Props) {
  const [isAsking, setIsAsking] = useState(false);
  const { mutate } = useAction();
  const baseline = result.baseline as Baseline;
  return (
    <section className="card stack" aria-label={`Training ${result.name}`}>
      <div className="row">
        <div className="spacer">
          <h2>{result.name}</h2>
          <p className="muted">{describeStage(baseline)}</p>
        </div>
        {isManager && (
          <button type="button" className="button" onClick={() => setIsAsking(true)}>
            Cancel
          </button>
        )}
      </div>
      <progress
        aria-label="Trained"
        value={baseline.stage === "training" ? baseline.progress.share : undefined}
      />
      <LossCurve baseline={baseline} />
      {isAsking && (
        <ConfirmDialog
          title="Cancel the training?"
          action="Stop and discard"
          cancelLabel="Keep training"
          onConfirm={() => mutate(() => deleteEvaluation(releaseId, result.id))}
          onClose={() => setIsAsking(false)}
        >
          <p>What {result.name} has learned so far will be lost.</p>
        </ConfirmDialog>
      )}
    </section>
  );
}

function describeStage({ stage, progress, settings }: Baseline): string {
  const left = 60 * (settings.minutes ?? 0) * (1 - progress.share);
  return {
    waiting: "Waiting for a worker. Each worker trains one baseline at a time.",
    reading: `Reading the release${settings.backbone ? ", and fetching the backbone" : ""}…`,
    training: `Step ${formatCount(progress.steps)} · ${formatDuration(left)} left`,
    scoring: "Scoring…",
  }[stage];
}

export function LossCurve({ baseline: { progress, settings } }: { baseline: Baseline }) {
  const minutes = settings.minutes ?? 0;
  const line = progress.losses.map(({ share, loss }): Point => [share * minutes, loss]);
  if (!line.length) return null;
  const ticks = roundTicks([0, minutes], 0.001).filter((tick) => tick <= minutes);
  return (
    <LineChart
      label="Loss against the time of training"
      series={[{ id: 0, name: "Loss", line, dots: line.slice(-1) }]}
      x={{ title: "Minutes of training", ticks, range: [0, minutes] }}
      y={{ title: "Loss", ticks: roundTicks([0, ...line.map(([, loss]) => loss)], 0.001) }}
      height={200}
    />
  );
}

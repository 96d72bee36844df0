import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import type { CurvePoint, EvaluationView, Scores } from "../../../api/schema";
import { useAccountQuery } from "../../../api/session";
import { LineChart, LineKey, type Series } from "../../../ui/charts/LineChart";
import { Definitions } from "../../../ui/Definitions";
import { IrreversibleDialog } from "../../../ui/dialogs/IrreversibleDialog";
import { Figures } from "../../../ui/Figures";
import { formatBytes, formatDate, formatMeasure, plural } from "../../../ui/format";
import { releaseUrl } from "../requests";
import { deleteEvaluation } from "./requests";
import { SPLITS } from "./splits";
import { isInTraining, LossCurve, TrainingCard } from "./TrainingCard";

const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];
const SCORES = {
  F1: "One score from 0 to 1 that combines precision and recall. Higher is better.",
  AEP: "Average error pixel, the mean distance from a detected pixel to the true skeleton. Lower is better.",
  "Reverse AEP":
    "The mean distance from a true pixel to the detected skeleton, which shows missing branches.",
};

interface Props {
  releaseId: number;
  all: EvaluationView[];
  isManager: boolean;
}

/** Scores on different items cannot be compared, so each split has a ranking of its own. */
export function Results({ all, ...rest }: Props) {
  const trainings = all
    .filter(isInTraining)
    .reverse()
    .map((result) => <TrainingCard key={result.id} result={result} {...rest} />);
  const rankings = Object.entries(SPLITS).map(([split, title]) => {
    const ofSplit = all.filter((result) => (result.split ?? "") === split && !isInTraining(result));
    return (
      ofSplit.length > 0 && (
        <section key={split} className="stack" aria-label={title}>
          <h2>{title}</h2>
          <Ranking all={ofSplit} {...rest} />
        </section>
      )
    );
  });
  return (
    <>
      {trainings}
      {rankings}
      {all.some(({ scores }) => scores) && <Definitions of={SCORES} />}
    </>
  );
}

function Ranking({ releaseId, all, isManager }: Props) {
  const myUsername = useAccountQuery().data?.username;
  const ranked = [...all].sort((a, b) => rankOf(b) - rankOf(a));
  return (
    <div className="side-by-side">
      <figure className="card">
        <LineChart
          label="Precision against recall"
          series={ranked.map(seriesOf)}
          x={{ title: "Recall (share of true pixels found)", ticks: TICKS }}
          y={{ title: "Precision (share of detected pixels right)", ticks: TICKS }}
          height={340}
        />
        <figcaption>
          A dot marks the threshold with the best F1. A black and white prediction has only a dot,
          and no curve.
        </figcaption>
      </figure>
      <ul className="card entries" aria-label="Results">
        {ranked.map(({ id, name, username, created_at, scores, failure, baseline }, index) => (
          <li key={id}>
            <div className="spacer">
              <h3>
                {scores && <LineKey index={index} />} {name}
              </h3>
              <small>
                {username} · {formatDate(created_at)}
                {scores && ` · ${plural(scores.images, "item")}`}
                {scores && !isComplete(scores) && " · incomplete, so ranked after complete results"}
              </small>
            </div>
            {baseline?.size && (
              <a className="button small" href={releaseUrl(releaseId, `evaluations/${id}/model`)}>
                <Download aria-hidden /> Model, {formatBytes(baseline.size)}
              </a>
            )}
            {(isManager || username === myUsername) && (
              <DeleteResultButton
                releaseId={releaseId}
                id={id}
                name={name}
                hasModel={Boolean(baseline?.size)}
              />
            )}
            <div className="result-details">
              {scores ? (
                <ScoreFigures scores={scores} />
              ) : (
                <p className={failure ? "error" : "muted"}>{failure ?? "Scoring…"}</p>
              )}
              {baseline && scores && (
                <details>
                  <summary>Training loss over {plural(baseline.progress.steps, "step")}</summary>
                  <LossCurve baseline={baseline} />
                </details>
              )}
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}

function DeleteResultButton(props: {
  releaseId: number;
  id: number;
  name: string;
  hasModel: boolean;
}) {
  const { releaseId, id, name, hasModel } = props;
  const [isAsking, setIsAsking] = useState(false);
  return (
    <>
      <button
        type="button"
        className="icon-button"
        aria-label={`Remove ${name}`}
        onClick={() => setIsAsking(true)}
      >
        <Trash2 aria-hidden />
      </button>
      {isAsking && (
        <IrreversibleDialog
          title={`Delete ${name}?`}
          action="Delete for good"
          act={() => deleteEvaluation(releaseId, id)}
          onClose={() => setIsAsking(false)}
        >
          <p>Its scores and its {hasModel ? "trained model" : "predictions"} will be deleted.</p>
        </IrreversibleDialog>
      )}
    </>
  );
}

const isComplete = ({ missing, refused }: Scores) => !missing.length && !refused.length;

/** Leaving out a picture leaves out its false detections too, so complete results come first. */
function rankOf({ scores }: EvaluationView): number {
  return scores ? (scores.f1 ?? 0) + (isComplete(scores) ? 2 : 0) : -1;
}

function seriesOf({ id, name, scores }: EvaluationView): Series {
  const pointOf = ({ recall, precision }: CurvePoint): [number, number] => [recall, precision];
  // With no detection there is no precision.
  const curve = scores?.curve.filter(({ f1 }) => f1 > 0) ?? [];
  const best = curve.filter(({ threshold }) => threshold === scores?.threshold);
  return { id, name, line: curve.map(pointOf), dots: best.map(pointOf) };
}

function ScoreFigures({ scores }: { scores: Scores }) {
  const shown = (value: number | null, digits: number) =>
    value === null ? "–" : formatMeasure(value, digits);
  const faults = [
    ...scores.refused.map(({ file, reason }) => `${file}: ${reason}`),
    ...scores.empty.map((name) => `${name} is empty.`),
    ...scores.missing.map((name) => `${name} is missing.`),
  ];
  return (
    <>
      <Figures
        of={{
          F1: shown(scores.f1, 3),
          Precision: shown(scores.precision, 3),
          Recall: shown(scores.recall, 3),
          "Best threshold": scores.curve.length > 1 ? shown(scores.threshold, 2) : null,
          "AEP (px)": shown(scores.aep, 2),
          "Reverse AEP (px)": shown(scores.aep_reverse, 2),
        }}
      />
      {faults.length > 0 && (
        <details>
          <summary>
            {plural(faults.length, "item")} counted as completely missed, with the worst possible
            AEP
          </summary>
          <Lines lines={faults} />
        </details>
      )}
      {scores.notes.map((note) => (
        <p key={note} className="muted">
          {note}
        </p>
      ))}
      {scores.unmatched.length > 0 && (
        <details>
          <summary>{plural(scores.unmatched.length, "prediction")} matched no item</summary>
          <Lines lines={scores.unmatched} />
        </details>
      )}
    </>
  );
}

function Lines({ lines }: { lines: string[] }) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it must scroll by keyboard too
  return <pre tabIndex={0}>{lines.join("\n")}</pre>;
}

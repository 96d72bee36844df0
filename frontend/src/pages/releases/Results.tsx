import { Trash2 } from "lucide-react";
import { useAccountQuery } from "../../api/queries";
import { deleteEvaluation } from "../../api/releases";
import type { CurvePoint, EvaluationView, Scores } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { Figures } from "../../ui/Figures";
import { formatDate, formatMeasure, plural } from "../../ui/format";
import { LineChart, LineKey, type Series } from "../../ui/LineChart";

const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];

interface Props {
  releaseId: number;
  all: EvaluationView[];
  isManager: boolean;
}

export function Results({ releaseId, all, isManager }: Props) {
  const own = useAccountQuery().data?.username;
  const ranked = [...all].sort((a, b) => (b.scores?.f1 ?? -1) - (a.scores?.f1 ?? -1));
  return (
    <div className="results">
      <figure className="card">
        <LineChart
          label="Precision against recall"
          series={ranked.map(seriesOf)}
          x={{ title: "Recall", ticks: TICKS }}
          y={{ title: "Precision", ticks: TICKS }}
          size={[400, 390]}
        />
        <figcaption>A dot marks the best threshold. A binary prediction has only that.</figcaption>
      </figure>
      <ul className="card entries" aria-label="Results">
        {ranked.map(({ id, name, username, created_at, split, scores, failure }, index) => (
          <li key={id}>
            <div className="spacer">
              <h3>
                {scores && <LineKey index={index} />} {name}
              </h3>
              <small>
                {username} · {formatDate(created_at)}
                {scores && ` · ${plural(scores.images, split ? `${split} item` : "item")}`}
              </small>
            </div>
            {(isManager || username === own) && (
              <ActionButton
                className="icon-button"
                aria-label={`Remove ${name}`}
                act={() => deleteEvaluation(releaseId, id)}
              >
                <Trash2 aria-hidden />
              </ActionButton>
            )}
            <div className="whole">
              {scores ? (
                <ScoreFigures scores={scores} />
              ) : (
                <p className={failure ? "error" : "muted"}>{failure ?? "Scoring…"}</p>
              )}
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}

function seriesOf({ id, name, scores }: EvaluationView): Series {
  const place = ({ recall, precision }: CurvePoint): [number, number] => [recall, precision];
  // With no detection there is no precision.
  const curve = scores?.curve.filter(({ f1 }) => f1 > 0) ?? [];
  const best = curve.filter(({ threshold }) => threshold === scores?.threshold);
  return { id, name, line: curve.map(place), dots: best.map(place) };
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
          AEP: shown(scores.aep, 2),
          "Reverse AEP": shown(scores.aep_reverse, 2),
        }}
      />
      {faults.length > 0 && (
        <details>
          <summary>{plural(faults.length, "item")} counted as all missed</summary>
          <pre>{faults.join("\n")}</pre>
        </details>
      )}
    </>
  );
}

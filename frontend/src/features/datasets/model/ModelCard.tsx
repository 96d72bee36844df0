/** The part of Overview about the dataset's own model. */

import { CheckCheck } from "lucide-react";
import { useState } from "react";
import type { Corrections, DatasetView, ModelStatus } from "../../../api/schema";
import { ActionButton, useAction } from "../../../ui/ActionButton";
import { TimeChart } from "../../../ui/charts/Charts";
import { Figures } from "../../../ui/Figures";
import { Checkbox } from "../../../ui/Form";
import { formatCount, formatShare, plural } from "../../../ui/format";
import { Loaded } from "../../../ui/Loaded";
import { changeDataset } from "../requests";
import { Acceptances } from "./Acceptances";
import { AcceptRestDialog } from "./AcceptRestDialog";
import { ModelButtons } from "./ModelButtons";
import { cancelTraining, retryTraining, useCorrections, useModelStatus } from "./requests";
import {
  adviceOn,
  describeComparison,
  describeState,
  formatCorrections,
  isBusy,
  LEARN,
} from "./wording";

interface Props {
  dataset: DatasetView;
  /** Shows the items of one of the gallery's filters. */
  onShow(filter: string): void;
}

export function ModelCard({ dataset, onShow }: Props) {
  const query = useModelStatus(dataset);
  const corrections = useCorrections(dataset).data;
  const isManager = dataset.role === "manager";
  if (!(isManager || dataset.trains_model || query.data?.models.length)) return null;
  return (
    <>
      <section className="card model-card" aria-label="The dataset's model">
        <div className="row wrap">
          <h2 className="spacer">The dataset's model</h2>
          {isManager && <LearningSwitch dataset={dataset} />}
        </div>
        <Loaded query={query}>
          {(status) => (
            <>
              <Activity dataset={dataset} status={status} />
              {status.current && <ModelFigures status={status} corrections={corrections} />}
              {isManager && status.current && corrections && dataset.progress.outlining > 0 && (
                <AcceptRest dataset={dataset} corrections={corrections} />
              )}
              <Acceptances dataset={dataset} onShow={onShow} />
              <ModelButtons dataset={dataset} status={status} />
            </>
          )}
        </Loaded>
      </section>
      {query.data && <ModelCharts status={query.data} corrections={corrections} />}
    </>
  );
}

function LearningSwitch({ dataset }: { dataset: DatasetView }) {
  const { mutate, isPending } = useAction();
  const [wanted, setWanted] = useState(false);
  return (
    <Checkbox
      role="switch"
      label={LEARN.label}
      checked={isPending ? wanted : Boolean(dataset.trains_model)}
      onChange={({ target: { checked } }) => {
        if (isPending) return;
        setWanted(checked);
        mutate(() => changeDataset(dataset.id, { trains_model: checked }));
      }}
    />
  );
}

function Activity({ dataset, status }: { dataset: DatasetView; status: ModelStatus }) {
  const { id, role, progress } = dataset;
  const { state, unproposed } = status;
  const comparison = describeComparison(status);
  const tone = state === "failed" ? "error" : state === "no_worker" ? "warning" : "";
  const proposed = state === "proposing" && unproposed > 0 && progress.outlining > 0;
  return (
    <div className="stack tight">
      <div className={`row wrap ${tone}`}>
        <p className={`spacer ${state === "off" ? "muted" : ""}`} role="status">
          {describeState(status, progress.outlining)}
          {state === "no_worker" && (
            <>
              {" "}
              To add the extra <code>models</code>, run <code>pip install '.[models]'</code> in
              Midrib's folder, and start the server or <code>midrib worker</code> again.
            </>
          )}
        </p>
        {role === "manager" && state === "training" && (
          <ActionButton className="button small" act={() => cancelTraining(id)}>
            Cancel
          </ActionButton>
        )}
        {role === "manager" && (state === "failed" || state === "cancelled") && (
          <ActionButton className="button small" act={() => retryTraining(id)}>
            {state === "failed" ? "Retry" : "Train now"}
          </ActionButton>
        )}
      </div>
      {isBusy(status) && (
        <progress
          aria-label="The model's progress"
          value={proposed ? 1 - unproposed / progress.outlining : status.progress || undefined}
        />
      )}
      {comparison && <p className="muted">{comparison}</p>}
    </div>
  );
}

interface FigureProps {
  status: ModelStatus;
  corrections?: Corrections;
}

function ModelFigures({ status: { current }, corrections }: FigureProps) {
  if (!current) return null;
  const recent = corrections?.recent;
  return (
    <div className="stack tight">
      <Figures
        large
        of={{
          Score: formatShare(current.score),
          "Corrections per picture": recent ? formatCorrections(recent.corrections) : "–",
          "Pictures trained on": current.pictures ? formatCount(current.pictures) : null,
        }}
      />
      <small>
        {current.score === null
          ? "It gets a score when someone finishes a picture that it has not trained on."
          : `The score (F1) says how well its outlines match people's, on ${plural(current.scored_pictures, "finished picture")} that it had not trained on. Errors that people left standing do not lower it.`}{" "}
        A correction is one edit of an outline.
      </small>
    </div>
  );
}

function AcceptRest({ dataset, corrections }: { dataset: DatasetView; corrections: Corrections }) {
  const [isOpen, setIsOpen] = useState(false);
  const advice = adviceOn(corrections);
  return (
    <div className="row wrap divided">
      <p className="spacer">{advice.text}</p>
      <button
        type="button"
        className={advice.areFew ? "button primary" : "button"}
        onClick={() => setIsOpen(true)}
      >
        <CheckCheck aria-hidden /> Accept the rest…
      </button>
      {isOpen && (
        <AcceptRestDialog dataset={dataset} advice={advice} onClose={() => setIsOpen(false)} />
      )}
    </div>
  );
}

/** A chart needs two points. The figures on the card show the first. */
function ModelCharts({ status, corrections }: FigureProps) {
  const used = status.models.filter(
    ({ state, score }) => score !== null && (state === "current" || state === "replaced"),
  );
  const timeline = corrections?.timeline ?? [];
  if (used.length < 2 && timeline.length < 2) return null;
  return (
    <div className="charts model-charts">
      {used.length > 1 && (
        <TimeChart
          title="The model's score"
          unit="F1, in %"
          times={used.map(({ created_at }) => created_at)}
          values={used.map(({ score }) => 100 * (score ?? 0))}
          describeLast={(score) => `${formatShare(score / 100)} most recently`}
        />
      )}
      {timeline.length > 1 && (
        <TimeChart
          title="Corrections per picture"
          unit="Corrections"
          times={timeline.map(({ at }) => at)}
          values={timeline.map((point) => point.corrections)}
          describeLast={(mean) => `${formatCorrections(mean)} most recently`}
        />
      )}
    </div>
  );
}

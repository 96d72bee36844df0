import { Link } from "wouter";
import { api, bodyOf, inDataset } from "../../../api/client";
import type { Dashboard, DatasetView, WorkerView } from "../../../api/schema";
import { ActionButton } from "../../../ui/ActionButton";
import { HistogramChart, TimeChart } from "../../../ui/charts/Charts";
import { formatCount, formatShare, plural } from "../../../ui/format";
import { toasts } from "../../../ui/Toasts";
import { STATES } from "../choiceLabels";
import { SuggestionCard } from "./SuggestionCards";

const ORDER = ["final", "deciding", "open", "outlining", "preparing", "failed"] as const;
const SERVICES = {
  cpu: "skeletons",
  gpu: "outline proposals",
  previews: "import previews",
  clicks: "click-to-outline",
};

/** From the same reading as the figures above it, so that the two cannot disagree. */
export function StateBar({ dataset: { progress } }: { dataset: DatasetView }) {
  const { items, final, deciding, outlining, preparing, failed } = progress;
  const states = { ...progress, open: items - final - deciding - outlining - preparing - failed };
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

interface AlertProps {
  dataset: DatasetView;
  dashboard: Dashboard;
  onShow(filter: string): void;
}

const isStalled = (worker: WorkerView) => worker.stalled.length > 0;

export function Alerts({ dataset, dashboard, onShow }: AlertProps) {
  const { stuck, flagged, states, workers, gold } = dashboard;
  const showButton = (filter: string) => (
    <button type="button" className="button small" onClick={() => onShow(filter)}>
      Show them
    </button>
  );
  async function decide() {
    const params = { ...inDataset(dataset.id).params, query: { stuck } };
    const request = api.POST("/api/v1/datasets/{dataset_id}/decide", { params });
    const { count } = await bodyOf(request);
    if (count < stuck)
      toasts.show(`${plural(stuck - count, "item")} had no votes, and could not be decided.`);
  }
  return (
    <div className="alerts">
      {!workers.some(({ services }) => services.includes("cpu")) && (
        <p className="error">
          No worker (background process) is running, so no items are prepared and no votes are
          combined. On the server, start <code>midrib worker</code>.
        </p>
      )}
      {workers.filter(isStalled).map(({ name }) => (
        <p className="error" key={name}>
          The worker {name} is running, but takes no jobs. Check its log, and restart it.
        </p>
      ))}
      {states.failed > 0 && (
        <div className="error row wrap">
          <p className="spacer">{plural(states.failed, "item")} failed.</p>
          {showButton("Failed")}
        </div>
      )}
      {stuck > 0 && (
        <div className="warning row wrap">
          <p className="spacer">
            Nobody is left who can vote on {plural(stuck, "item")}. Invite more people, or decide
            with the votes cast so far.
          </p>
          {showButton("Stuck")}
          {dataset.role === "manager" && (
            <ActionButton className="button small" act={decide}>
              Decide now
            </ActionButton>
          )}
        </div>
      )}
      {flagged > 0 && (
        <div className="warning row wrap">
          <p className="spacer">People have flagged {plural(flagged, "item")}.</p>
          <Link href={`/datasets/${dataset.id}/review`} className="button small">
            Review them
          </Link>
        </div>
      )}
      {!gold && Boolean(dataset.training_items || dataset.gold_share) && (
        <p className="warning">
          There are no gold items yet, so nobody is trained or checked. A gold item has an answer
          that you trust. Mark some as gold in the Review tab.
        </p>
      )}
    </div>
  );
}

export function DashboardCharts({
  dataset,
  dashboard,
}: {
  dataset: DatasetView;
  dashboard: Dashboard;
}) {
  const { timeline } = dashboard;
  if (!timeline.length) return null;
  const over = (name: "votes" | "final" | "edits") => ({
    times: timeline.map(({ at }) => at),
    values: timeline.map((moment) => moment[name]),
  });
  const soFar = (count: number) => `${formatCount(count)} so far`;
  const plain = (value: number) => String(Number(value.toFixed(3)));
  return (
    <section className="stack" id="charts" aria-label="Charts">
      <h2>Charts</h2>
      <div className="charts">
        <TimeChart title="Votes" unit="Votes" {...over("votes")} describeLast={soFar} />
        <TimeChart title="Final items" unit="Items" {...over("final")} describeLast={soFar} />
        <TimeChart
          title="Edits per item"
          unit="Tips changed"
          {...over("edits")}
          describeLast={(mean) => `${mean.toFixed(1)} recently`}
        />
        <HistogramChart
          title="Agreement"
          measure="Share of tips that votes have in common"
          histogram={dashboard.agreement}
          format={formatShare}
        />
        <HistogramChart
          title="Reconstruction error (RE)"
          measure="Share of the shape's area not covered"
          histogram={dashboard.reconstruction_error}
          format={plain}
          isOpenEnded
        />
        <HistogramChart
          title="Skeleton simplicity (SS)"
          measure="Score from 0 to 1; higher is simpler"
          histogram={dashboard.simplicity}
          format={plain}
          isOpenEnded
        />
        {dataset.structure === "shape" && <SuggestionCard dataset={dataset} />}
        <WorkersCard dashboard={dashboard} />
      </div>
    </section>
  );
}

function WorkersCard({ dashboard }: { dashboard: Dashboard }) {
  return (
    <section className="card chart">
      <h3>Review and workers</h3>
      <p>
        {formatCount(dashboard.to_review)} to review · {formatCount(dashboard.reviewed)} reviewed ·{" "}
        {formatCount(dashboard.gold)} gold (trusted answers)
      </p>
      <small>Workers are the background processes that do Midrib's computing.</small>
      <ul className="entries">
        {dashboard.workers.map((worker) => (
          <li key={worker.name}>
            <div className="spacer clipped">
              <span className="badge" data-state={isStalled(worker) ? "failed" : "final"}>
                {isStalled(worker) ? "takes no jobs" : "running"}
              </span>{" "}
              {worker.name}
              <small>{worker.services.map((service) => SERVICES[service]).join(", ")}</small>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** Problems that need a manager's attention, at the top of the Overview tab. */

import { Link } from "wouter";
import { api, bodyOf, inDataset } from "../../../api/client";
import type { Dashboard, DatasetView, WorkerView } from "../../../api/schema";
import { ActionButton } from "../../../ui/ActionButton";
import { plural } from "../../../ui/format";
import { toasts } from "../../../ui/Toasts";

export const isStalled = (worker: WorkerView) => worker.stalled.length > 0;

interface AlertProps {
  dataset: DatasetView;
  dashboard: Dashboard;
  onShow(filter: string): void;
}

export function Alerts({ dataset, dashboard, onShow }: AlertProps) {
  const { stuck, flagged, states, workers, gold } = dashboard;
  const showButton = (filter: string) => (
    <button type="button" className="button small" onClick={() => onShow(filter)}>
      Show them
    </button>
  );
  const reviewLink = (
    <Link href={`/datasets/${dataset.id}/review`} className="button small">
      Go to Review
    </Link>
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
      {states.reviewing > 0 && (
        <div className="warning row wrap">
          <p className="spacer">
            A loop or a loose part is left in {plural(states.reviewing, "item")}. Such an item has
            no GT until it is reviewed.
          </p>
          {reviewLink}
        </div>
      )}
      {flagged > 0 && (
        <div className="warning row wrap">
          <p className="spacer">
            People have flagged, or proposed a fix for, {plural(flagged, "item")}.
          </p>
          {reviewLink}
        </div>
      )}
      {dashboard.newly_moved > 0 && (
        <div className="warning row wrap">
          <p className="spacer">
            {dashboard.newly_moved === 1 ? "1 person" : `${dashboard.newly_moved} people`} missed
            attention checks, and can now work only in the editor. Their votes from the grid still
            count.
          </p>
          <Link href={`/datasets/${dataset.id}/people`} className="button small">
            See who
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

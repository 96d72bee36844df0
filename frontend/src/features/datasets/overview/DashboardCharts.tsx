import type { Dashboard, DatasetView } from "../../../api/schema";
import { HistogramChart, TimeChart } from "../../../ui/charts/Charts";
import { formatCount, formatShare } from "../../../ui/format";
import { isStalled } from "./Alerts";
import { SuggestionCards } from "./SuggestionCards";

const SERVICES = {
  cpu: "skeletons",
  gpu: "outline proposals, training",
  previews: "import previews",
  clicks: "click-to-outline",
};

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
        {dataset.structure === "shape" && <SuggestionCards dataset={dataset} />}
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

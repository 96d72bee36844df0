import { useState } from "react";
import { useDashboard } from "../../api/campaign";
import type { DatasetView } from "../../api/schema";
import { Guidelines } from "../../ui/Guidelines";
import { StudyOverview } from "../study/StudyOverview";
import { Alerts, Charts, StateBar } from "./Dashboard";
import { Gallery } from "./Gallery";
import { ProposalStatus } from "./Outlining";
import { OwnWork } from "./OwnWork";
import { ProgressBar, ProgressCard } from "./ProgressCard";
import { Uploads } from "./Uploads";

export function Overview({ dataset }: { dataset: DatasetView }) {
  if (dataset.is_study) return <StudyOverview dataset={dataset} />;
  if (dataset.role !== "annotator") return <FullOverview dataset={dataset} />;
  return (
    <>
      <div className="cards">
        <OwnCard dataset={dataset} />
        <ProgressCard dataset={dataset}>
          <ProgressBar dataset={dataset} />
        </ProgressCard>
      </div>
      {dataset.guidelines?.trim() && (
        <section className="card">
          <Guidelines datasetId={dataset.id} text={dataset.guidelines} />
        </section>
      )}
    </>
  );
}

function FullOverview({ dataset }: { dataset: DatasetView }) {
  const dashboard = useDashboard(dataset).data;
  const [filter, setFilter] = useState("All");
  const isManager = dataset.role === "manager";

  function show(name: string) {
    setFilter(name);
    document.getElementById("items")?.scrollIntoView({ behavior: "smooth" });
  }

  return (
    <>
      <div className="cards filled">
        <ProgressCard dataset={dataset} secondsRemaining={dashboard?.seconds_remaining}>
          <StateBar dataset={dataset} />
        </ProgressCard>
        {isManager && <OwnCard dataset={dataset} />}
      </div>
      {dashboard && <Alerts dataset={dataset} dashboard={dashboard} onShow={show} />}
      {isManager && dataset.progress.outlining > 0 && <ProposalStatus datasetId={dataset.id} />}
      {dashboard && <Charts dataset={dataset} dashboard={dashboard} />}
      {isManager && <Uploads datasetId={dataset.id} />}
      <Gallery dataset={dataset} filter={filter} onFilter={setFilter} />
    </>
  );
}

function OwnCard({ dataset }: { dataset: DatasetView }) {
  return (
    <section className="card">
      <h2>Your work</h2>
      <OwnWork dataset={dataset} isLive />
    </section>
  );
}

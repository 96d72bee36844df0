import { ChartColumn } from "lucide-react";
import type { DatasetView } from "../../../api/schema";
import { Guidelines } from "../../../ui/Guidelines";
import { scrollToSection } from "../../../ui/input/scrolling";
import { Gallery } from "../../gallery/Gallery";
import { EVERYTHING, useGalleryView } from "../../gallery/galleryView";
import { ImportReports, ImportStatus, UnconfirmedUploads } from "../../imports/ImportReports";
import { RereadingNotice } from "../../review/rereading/RereadingNotice";
import { StudyOverview } from "../../studies/StudyOverview";
import { ModelCard } from "../model/ModelCard";
import { useDashboard } from "../requests";
import { Alerts } from "./Alerts";
import { DashboardCharts } from "./DashboardCharts";
import { MyWork } from "./MyWork";
import { ProgressBar, ProgressCard, StateBar } from "./ProgressCard";
import { ProposalStatus } from "./ProposalStatus";

export function OverviewTab({ dataset }: { dataset: DatasetView }) {
  if (dataset.is_study) return <StudyOverview dataset={dataset} />;
  if (dataset.role !== "annotator") return <FullOverview dataset={dataset} />;
  return (
    <>
      <div className="cards">
        <MyWorkCard dataset={dataset} />
        {!dataset.gold_share && (
          <ProgressCard dataset={dataset}>
            <ProgressBar dataset={dataset} />
          </ProgressCard>
        )}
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
  const [, changeView] = useGalleryView();
  const isManager = dataset.role === "manager";

  function show(filter: string) {
    changeView({ ...EVERYTHING, filter });
    scrollToSection("items");
  }

  return (
    <>
      {isManager && <UnconfirmedUploads datasetId={dataset.id} />}
      <div className="cards filled">
        <ProgressCard
          dataset={dataset}
          secondsRemaining={dashboard?.seconds_remaining}
          gridVotes={dashboard?.grid_votes}
        >
          <StateBar dataset={dataset} />
          {Boolean(dashboard?.timeline.length) && (
            <div className="row">
              <button
                type="button"
                className="button small"
                onClick={() => scrollToSection("charts")}
              >
                <ChartColumn aria-hidden /> See the charts
              </button>
            </div>
          )}
        </ProgressCard>
        {isManager && <MyWorkCard dataset={dataset} />}
      </div>
      {dashboard && <Alerts dataset={dataset} dashboard={dashboard} onShow={show} />}
      {isManager && dataset.progress.outlining > 0 && <ProposalStatus dataset={dataset} />}
      {isManager && <RereadingNotice datasetId={dataset.id} />}
      {isManager && <ImportStatus datasetId={dataset.id} />}
      {(dataset.source === "image" || dataset.trains_model) && (
        <ModelCard dataset={dataset} onShow={show} />
      )}
      <Gallery dataset={dataset} />
      {isManager && <ImportReports datasetId={dataset.id} />}
      {dashboard && <DashboardCharts dataset={dataset} dashboard={dashboard} />}
    </>
  );
}

function MyWorkCard({ dataset }: { dataset: DatasetView }) {
  return (
    <section className="card">
      <h2>Your work</h2>
      <MyWork dataset={dataset} isLive />
    </section>
  );
}

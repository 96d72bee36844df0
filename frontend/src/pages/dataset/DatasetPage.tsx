import { Download, Plus, Scissors, Settings, UserPlus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useDataset, useWorkload } from "../../api/queries";
import type { DatasetView } from "../../api/schema";
import { plural } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { DownloadDialog } from "./DownloadDialog";
import { Gallery } from "./Gallery";
import { ProposalStatus } from "./Outlining";
import { InviteDialog, Members } from "./People";
import { ProgressCard } from "./ProgressCard";
import { Releases } from "./Releases";
import { SettingsDialog } from "./Settings";
import { AddFilesDialog, Uploads } from "./Uploads";

export function DatasetPage({ id }: { id: number }) {
  const query = useDataset(id);
  const [dialog, setDialog] = useState<"files" | "invite" | "download" | "settings">();
  const close = () => setDialog(undefined);
  const isManager = query.data?.role === "manager";
  const actions = isManager && (
    <>
      <button type="button" className="button" onClick={() => setDialog("files")}>
        <Plus aria-hidden /> Add files
      </button>
      <button type="button" className="button" onClick={() => setDialog("invite")}>
        <UserPlus aria-hidden /> Invite
      </button>
      <button type="button" className="button" onClick={() => setDialog("download")}>
        <Download aria-hidden /> Download GT
      </button>
      <button type="button" className="button" onClick={() => setDialog("settings")}>
        <Settings aria-hidden /> Settings
      </button>
    </>
  );
  return (
    <Page title={query.data?.name ?? "Dataset"} actions={actions}>
      <Loaded query={query}>
        {(dataset) => (
          <>
            <div className="cards">
              <OwnWork dataset={dataset} />
              <ProgressCard dataset={dataset} />
            </div>
            {isManager && (
              <>
                {dataset.progress.outlining > 0 && <ProposalStatus datasetId={id} />}
                <Uploads datasetId={id} />
                <Gallery dataset={dataset} />
                <Releases dataset={dataset} />
                <Members datasetId={id} />
              </>
            )}
            {dialog === "files" && <AddFilesDialog dataset={dataset} onClose={close} />}
            {dialog === "settings" && <SettingsDialog dataset={dataset} onClose={close} />}
            {dialog === "invite" && <InviteDialog datasetId={id} onClose={close} />}
            {dialog === "download" && <DownloadDialog dataset={dataset} onClose={close} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function OwnWork({ dataset }: { dataset: DatasetView }) {
  const workload = useWorkload(dataset.id).data;
  const isDone = workload && !workload.remaining && !workload.preparing;
  const skipped = workload?.skipped ? ` You skipped ${workload.skipped}.` : "";
  const held = workload?.held_by_others ? ` Others hold ${workload.held_by_others} more.` : "";
  return (
    <section className="card">
      <h2>Your work</h2>
      <p className="muted">
        {workload
          ? `${plural(workload.done, "item")} done, ${workload.remaining} left for you.${held}${skipped}`
          : "Counting…"}
      </p>
      {dataset.guidelines && <p className="prose">{dataset.guidelines}</p>}
      <div className="row">
        <Link
          href={`/datasets/${dataset.id}/prune`}
          className={isDone ? "button" : "button primary"}
        >
          <Scissors aria-hidden />{" "}
          {isDone
            ? "Open the editor"
            : `${workload?.done ? "Go on" : "Start"} ${dataset.progress.outlining ? "outlining" : "pruning"}`}
        </Link>
      </div>
    </section>
  );
}

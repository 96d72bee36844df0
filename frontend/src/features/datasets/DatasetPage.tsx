import { Download, Plus, UserPlus } from "lucide-react";
import { type ComponentType, useState } from "react";
import { Link } from "wouter";
import type { DatasetView } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { dataOf, Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { AddFilesDialog } from "../imports/AddFilesDialog";
import type { ChosenFile } from "../imports/chosenFiles";
import { usePageDrop } from "../imports/usePageDrop";
import { InviteDialog } from "../people/InviteDialog";
import { PeopleTab } from "../people/PeopleTab";
import { ReleasesTab } from "../releases/ReleasesTab";
import { ReviewTab } from "../review/ReviewTab";
import { DownloadDialog } from "./DownloadDialog";
import { GuidelinesTab } from "./GuidelinesTab";
import { OverviewTab } from "./overview/OverviewTab";
import { changeDataset, useDataset } from "./requests";
import { SettingsTab } from "./settings/SettingsTab";

const TABS: Record<string, [string, ComponentType<{ dataset: DatasetView }>]> = {
  "": ["Overview", OverviewTab],
  review: ["Review", ReviewTab],
  people: ["People", PeopleTab],
  guidelines: ["Guidelines", GuidelinesTab],
  releases: ["Releases", ReleasesTab],
  settings: ["Settings", SettingsTab],
};

const TABS_OF: Record<DatasetView["role"], string[]> = {
  manager: Object.keys(TABS),
  viewer: Object.keys(TABS).filter((tab) => tab !== "settings"),
  annotator: [""],
};

export function DatasetPage({ id, tab = "" }: { id: number; tab?: string }) {
  const query = useDataset(id);
  const [dialog, setDialog] = useState<"files" | "invite" | "download">();
  const [dropped, setDropped] = useState<ChosenFile[]>([]);
  const close = () => setDialog(undefined);
  const known = dataOf(query);
  const role = known?.role ?? "annotator";
  const isStudy = known?.is_study;
  function addFiles(files: ChosenFile[]) {
    setDropped(files);
    setDialog("files");
  }
  usePageDrop(addFiles, role === "manager" && dialog !== "files");
  const tabs = TABS_OF[role].filter(
    (tabName) => !(isStudy && ["review", "releases"].includes(tabName)),
  );
  const shown = tabs.includes(tab) ? tab : "";
  const Content = TABS[shown][1];
  const actions = role !== "annotator" && (
    <>
      {role === "manager" && (
        <>
          <button type="button" className="button" onClick={() => addFiles([])}>
            <Plus aria-hidden /> Add files
          </button>
          <button type="button" className="button" onClick={() => setDialog("invite")}>
            <UserPlus aria-hidden /> Invite
          </button>
        </>
      )}
      {!isStudy && (
        <button type="button" className="button" onClick={() => setDialog("download")}>
          <Download aria-hidden /> Download GT
        </button>
      )}
    </>
  );
  return (
    <Page title={known?.name ?? "Dataset"} actions={actions}>
      <Loaded query={query}>
        {(dataset) => (
          <>
            {role !== "annotator" && (
              <nav className="tabs" aria-label="Dataset">
                {tabs.map((tabName) => (
                  <Link
                    key={tabName}
                    href={`/datasets/${id}${tabName && "/"}${tabName}`}
                    aria-current={tabName === shown ? "page" : undefined}
                  >
                    {TABS[tabName][0]}
                  </Link>
                ))}
              </nav>
            )}
            {dataset.is_paused && role === "manager" && (
              <div className="warning row">
                <p className="spacer">This dataset is paused, so nobody gets new tasks.</p>
                <ActionButton
                  className="button small"
                  act={() => changeDataset(id, { is_paused: false })}
                >
                  Resume
                </ActionButton>
              </div>
            )}
            <Content dataset={dataset} />
            {dialog === "files" && (
              <AddFilesDialog dataset={dataset} dropped={dropped} onClose={close} />
            )}
            {dialog === "invite" && <InviteDialog datasetId={id} onClose={close} />}
            {dialog === "download" && <DownloadDialog dataset={dataset} onClose={close} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** The page on which a person works: in the grid, or in the editor, one task at a time. */

import { LayoutGrid, PenTool } from "lucide-react";
import { useState } from "react";
import type { DatasetView } from "../../api/schema";
import type { EditorWork } from "../../editor/grid/model/gridFlow";
import { useObserved } from "../../ui/hooks/useObserved";
import { Waiting } from "../../ui/Loaded";
import { Preference } from "../../ui/preference";
import { toasts } from "../../ui/Toasts";
import { useDataset } from "../datasets/requests";
import { GridPage } from "./GridPage";
import { GuidelinesFirst } from "./GuidelinesFirst";
import { TaskPage } from "./TaskPage";

interface Props {
  datasetId: number;
  /** The id of an earlier answer to correct, or of a review task. */
  taskId?: number;
}

const chosen = new Preference("workspace", { isGrid: true });

/** No task is leased while a newcomer reads the guidelines. */
export function EditorPage({ datasetId, taskId }: Props) {
  const { data: dataset, isFetched } = useDataset(datasetId, { live: false });
  const { isGrid } = useObserved(chosen).value;
  // Set while the person's work is none for a grid.
  const [detour, setDetour] = useState<{ work?: EditorWork }>();
  // This is not `isPending`, because a failed read is pending again as soon as the bar retries it.
  if (!isFetched) return <Waiting />;
  if (dataset?.has_unread_guidelines) return <GuidelinesFirst dataset={dataset} />;

  const workspace = taskId || detour ? "editor" : workspaceOf(dataset);
  const choice = workspace === "choice" && <WorkspaceSwitch isGrid={isGrid} />;
  function leaveGrid(work?: EditorWork) {
    if (work === "moved")
      toasts.show("You now get one item at a time, in the editor. Your answers are saved.");
    setDetour({ work });
  }
  if (workspace === "grid" || (choice && isGrid)) {
    return <GridPage datasetId={datasetId} controls={choice} onEditorWork={leaveGrid} />;
  }
  const willEnd = detour?.work === "training" || detour?.work === "outline";
  return (
    <TaskPage
      datasetId={datasetId}
      taskId={taskId}
      controls={choice}
      onPruneTask={willEnd ? () => setDetour(undefined) : undefined}
    />
  );
}

function workspaceOf(dataset?: DatasetView): DatasetView["workspace"] {
  return dataset?.structure === "shape" && !dataset.is_study ? dataset.workspace : "editor";
}

function WorkspaceSwitch({ isGrid }: { isGrid: boolean }) {
  const Icon = isGrid ? PenTool : LayoutGrid;
  const option = (label: string, wantsGrid: boolean) => (
    <button
      type="button"
      aria-pressed={isGrid === wantsGrid}
      onClick={() => chosen.set({ isGrid: wantsGrid })}
    >
      {label}
    </button>
  );
  return (
    <>
      <fieldset className="segmented workspace-switch wide-only" aria-label="Workspace">
        {option("Grid", true)}
        {option("Editor", false)}
      </fieldset>
      <button
        type="button"
        className="icon-button narrow-only"
        aria-label={isGrid ? "Switch to the editor" : "Switch to the grid"}
        onClick={() => chosen.set({ isGrid: !isGrid })}
      >
        <Icon aria-hidden />
      </button>
    </>
  );
}

/** The toolbar with which a manager acts on the selected items. */

import { Archive, ArrowUpToLine, Split, Tag, Trash2, UsersRound, X } from "lucide-react";
import { useState } from "react";
import { refreshAll } from "../../api/queryClient";
import type { DatasetView, ItemFilter } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { formatCount, plural } from "../../ui/format";
import { AssignDialog, DeleteDialog, LabelDialog, SplitDialog } from "./ActionDialogs";
import { type Action, curate, type Selection } from "./requests";

const DIALOGS = {
  label: LabelDialog,
  split: SplitDialog,
  give: AssignDialog,
  delete: DeleteDialog,
};

interface Props {
  dataset: DatasetView;
  filter: ItemFilter;
  selection: Selection;
  count: number;
  onClear(): void;
}

export function SelectionBar({ dataset, filter, selection, count, onClear }: Props) {
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>();
  const OpenDialog = dialog && DIALOGS[dialog];
  const [isAside, isFirst] = [filter.state === "aside", filter.only === "first"];

  async function act(action: Action) {
    // A deletion sends the count, so that it fails if more items have come to match the filter.
    await curate(dataset.id, { ...selection, ...(action.kind === "delete" && { count }) }, action);
    await refreshAll();
    onClear();
  }
  return (
    <>
      <div className="selection floating row wrap" role="toolbar" aria-label="Selection">
        <strong>{formatCount(count)} selected</strong>
        <small className="spacer">
          Hold <kbd>Shift</kbd> to select a range
        </small>
        <button type="button" className="button" onClick={() => setDialog("label")}>
          <Tag aria-hidden /> Label
        </button>
        <button type="button" className="button" onClick={() => setDialog("split")}>
          <Split aria-hidden /> Split
        </button>
        {!dataset.is_study && !isAside && (
          <>
            <ActionButton act={() => act({ kind: "first", is_first: !isFirst })}>
              <ArrowUpToLine aria-hidden /> {isFirst ? "Put back in line" : "Put first"}
            </ActionButton>
            <button type="button" className="button" onClick={() => setDialog("give")}>
              <UsersRound aria-hidden /> Give to
            </button>
          </>
        )}
        <ActionButton act={() => act({ kind: "aside", is_set_aside: !isAside })}>
          <Archive aria-hidden /> {isAside ? "Bring back" : "Set aside"}
        </ActionButton>
        <button type="button" className="button" onClick={() => setDialog("delete")}>
          <Trash2 aria-hidden /> Delete
        </button>
        <button type="button" className="icon-button" aria-label="Select none" onClick={onClear}>
          <X aria-hidden />
        </button>
      </div>
      {OpenDialog && (
        <OpenDialog
          dataset={dataset}
          items={plural(count, "item")}
          act={act}
          onClose={() => setDialog(undefined)}
        />
      )}
    </>
  );
}

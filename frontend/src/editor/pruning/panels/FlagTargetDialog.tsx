/** Asks what is wrong with the target on screen, and where. */

import { useState } from "react";
import { useDataset } from "../../../features/datasets/requests";
import type { FlagPlace } from "../../../saving/workStatus";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { toasts } from "../../../ui/Toasts";
import { FlagReasons } from "../../shared/panels/FlagReasons";
import type { FlagDialogProps } from "../../shared/taskKind";
import type { SkeletonEditor } from "../model/skeletonEditor";
import { type Place, PlacePicker } from "../pictures/PlacePicker";

const REASONS = [
  "It has a hole that should not be there",
  "It has a speck or a stray part",
  "It has a gap or a false bridge",
  "Object and background are swapped",
  "The outline is wrong",
];

export function FlagTargetDialog(props: FlagDialogProps<SkeletonEditor>) {
  const { datasetId, flow, work, editor, onClose } = props;
  const [point, setPoint] = useState<Place | null>(null);
  const isOutlinedHere = useDataset(datasetId, { live: false }).data?.source === "image";
  const isOnlyTarget = editor.targets.length === 1;

  function flagItem(reason: string, place?: FlagPlace) {
    onClose();
    flow.flag(reason, place);
    toasts.show("Flagged. Thank you.");
  }
  function flagTarget(reason: string) {
    if (isOnlyTarget) return flagItem(reason, { target_id: editor.target.target.id, point });
    onClose();
    editor.object({ flag: { reason: reason.trim(), point } });
  }

  const consequence = !isOnlyTarget
    ? "A manager will look at this target. Your work on the others still counts."
    : "A manager will look at this shape.";
  return (
    <Dialog title="What is wrong with this shape?" onClose={onClose}>
      <p className="muted">{consequence}</p>
      <PlacePicker task={work.task} target={editor.target} place={point} onChange={setPoint} />
      <FlagReasons reasons={REASONS} onFlag={flagTarget} />
      {isOutlinedHere && work.task.state !== "submitted" && (
        <button
          type="button"
          className="button"
          onClick={() => flagItem("The photograph needs new outlines")}
        >
          Send the whole photograph back to be outlined
        </button>
      )}
    </Dialog>
  );
}

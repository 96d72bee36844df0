/** Lets a manager relabel, drop and restore an item's targets. */

import { Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { api, bodyOf } from "../../api/client";
import { RANGES } from "../../api/ranges";
import type { DatasetView, ItemView } from "../../api/schema";
import { ActionButton, useAction } from "../../ui/ActionButton";
import { ConfirmDialog } from "../../ui/dialogs/ConfirmDialog";
import { SketchPicture } from "../../ui/SketchPicture";
import { toasts } from "../../ui/Toasts";
import { LabelDatalist } from "../curation/LabelDatalist";
import { describeWorkAtStake } from "./repairs/repairs";
import { dropTarget, mayDropTargets } from "./requests";

const PATH = "/api/v1/items/{item_id}/targets/{target_id}";

export function TargetsCard({ item, dataset }: { item: ItemView; dataset: DatasetView }) {
  const { mutate } = useAction();
  const { targets, dropped_targets: dropped } = item;
  const of = (target_id: number) => ({ params: { path: { item_id: item.id, target_id } } });
  const restore = (id: number, { version }: ItemView) =>
    bodyOf(api.POST(`${PATH}/restore`, { params: { ...of(id).params, query: { version } } }));
  const [restoring, setRestoring] = useState<{ id: number; seen: ItemView }>();
  const mayDrop = mayDropTargets(item, dataset);
  // Nothing can be restored to outlines that are being drawn again.
  if (item.state === "outlining" || (!targets.length && !dropped.length)) return null;

  function relabel(id: number, label: string, as_read: string) {
    mutate(async () => {
      await bodyOf(api.PUT(`${PATH}/label`, { ...of(id), body: { label, as_read } }));
      toasts.show("The label is saved.");
    });
  }
  return (
    <section className="card" aria-label="Targets">
      <h2>{mayDrop ? "Targets" : "Label"}</h2>
      <p className="muted">
        {mayDrop
          ? "Each target is one object in this item. You can relabel or drop a target without losing any votes."
          : "The label says what the shape shows. You can change it without losing any votes."}
      </p>
      <div className="gallery relabelling">
        {targets.map(({ id, label, sketch }, index) => (
          <div key={id} className="tile">
            <SketchPicture item={item} sketches={[sketch]} isClose />
            <input
              key={label}
              aria-label={`Label of target ${index + 1}`}
              placeholder="No label"
              list="labels"
              {...RANGES.NewLabel.label}
              defaultValue={label}
              onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
              onBlur={({ target }) => target.value !== label && relabel(id, target.value, label)}
            />
            {mayDrop && (
              <ActionButton
                className="button small"
                aria-label={`Drop target ${index + 1}`}
                act={() => dropTarget(item, id)}
              >
                <Trash2 aria-hidden /> Drop
              </ActionButton>
            )}
          </div>
        ))}
        {dropped.map(({ id, label, sketch, has_review }) => (
          <div key={id} className="tile">
            <SketchPicture item={item} sketches={[{ ...sketch, skeleton: "" }]} isClose />
            <p className="clipped muted">Dropped{label && `: ${label}`}</p>
            <ActionButton
              className="button small"
              act={async () =>
                item.is_reviewed && !has_review
                  ? setRestoring({ id, seen: item })
                  : restore(id, item)
              }
            >
              <Undo2 aria-hidden /> Restore
            </ActionButton>
          </div>
        ))}
      </div>
      <LabelDatalist dataset={dataset} />
      {restoring && (
        <ConfirmDialog
          title="Restore this target?"
          action="Restore it"
          onConfirm={() => mutate(() => restore(restoring.id, restoring.seen))}
          onClose={() => setRestoring(undefined)}
        >
          <p className="warning">
            The item was reviewed without this target, so{" "}
            {describeWorkAtStake({ ...restoring.seen, votes: 0 })} will stop counting.
          </p>
          <p className="muted">Dropping the target again brings the review back.</p>
        </ConfirmDialog>
      )}
    </section>
  );
}

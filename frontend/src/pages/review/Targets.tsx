/** Each target's label, and dropping one of several. */

import { Trash2, Undo2 } from "lucide-react";
import { api, bodyOf } from "../../api/client";
import { RANGES } from "../../api/ranges";
import type { DatasetView, ItemView } from "../../api/schema";
import { ActionButton, useAction } from "../../ui/ActionButton";
import { SketchPicture } from "../../ui/SketchPicture";
import { toasts } from "../../ui/Toasts";
import { LabelList } from "../curation/LabelList";

const PATH = "/api/v1/items/{item_id}/targets/{target_id}";

export function Targets({ item, dataset }: { item: ItemView; dataset: DatasetView }) {
  const { mutate } = useAction();
  const { targets, dropped_targets: dropped } = item;
  const of = (target_id: number) => ({ params: { path: { item_id: item.id, target_id } } });
  const mayDrop = !dataset.is_study && (targets.length > 1 || item.has_preview);
  if (!targets.length && !dropped.length) return null;

  function relabel(id: number, label: string) {
    mutate(async () => {
      await bodyOf(api.PUT(`${PATH}/label`, { ...of(id), body: { label } }));
      toasts.show("The label is saved.");
    });
  }
  return (
    <section className="card" aria-label="Targets">
      <h2>{mayDrop ? "Targets" : "Label"}</h2>
      <p className="muted">
        {mayDrop ? "Relabelling or dropping one" : "Relabelling"} loses no vote.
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
              onBlur={({ target }) => target.value !== label && relabel(id, target.value)}
            />
            {mayDrop && (
              <ActionButton
                className="button small"
                aria-label={`Drop target ${index + 1}`}
                act={() => bodyOf(api.DELETE(PATH, of(id)))}
              >
                <Trash2 aria-hidden /> Drop
              </ActionButton>
            )}
          </div>
        ))}
        {dropped.map(({ id, label, sketch }) => (
          <div key={id} className="tile">
            <SketchPicture item={item} sketches={[{ ...sketch, skeleton: "" }]} isClose />
            <p className="clipped muted">Dropped{label && `: ${label}`}</p>
            <ActionButton
              className="button small"
              act={() => bodyOf(api.POST(`${PATH}/restore`, of(id)))}
            >
              <Undo2 aria-hidden /> Restore
            </ActionButton>
          </div>
        ))}
      </div>
      <LabelList dataset={dataset} />
    </section>
  );
}

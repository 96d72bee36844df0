/** Shows an item's shape. A manager can click a hole to fill it, or a separate part to drop it. */

import { useState } from "react";
import { api, bodyOf } from "../../api/client";
import type { DatasetView, FlawView, ItemView, TargetView } from "../../api/schema";
import { useAction } from "../../ui/ActionButton";
import { plural } from "../../ui/format";
import { SketchPicture } from "../../ui/SketchPicture";
import { atVersion } from "./itemVersion";
import { describeRepair, RepairDialog, UndoRepairsDialog } from "./RepairDialogs";
import { describeWorkAtStake } from "./repairs";

const PATH = "/api/v1/items/{item_id}/repairs";

interface Chosen {
  /** The item as it was when the flaw was clicked. */
  seen: ItemView;
  target: TargetView;
  flaw: FlawView;
}

export function RepairableShape({ item, dataset }: { item: ItemView; dataset: DatasetView }) {
  const mayRepair = dataset.role === "manager";
  const { mutate, isPending } = useAction();
  const [chosen, setChosen] = useState<Chosen>();
  const [undoing, setUndoing] = useState<ItemView>();
  const flaws = item.targets.flatMap((target) => target.flaws.map((flaw) => ({ flaw, target })));
  const shown = mayRepair ? flaws.toSorted((a, b) => b.flaw.area - a.flaw.area) : [];
  // If the shape changes meanwhile, its targets get new ids, and the dialog closes.
  const position = item.targets.findIndex(({ id }) => id === chosen?.target.id);
  function repair({ seen, flaw: { kind, point } }: Chosen) {
    const body = { target: position, kind, point };
    mutate(() => bodyOf(api.POST(PATH, { ...atVersion(seen), body })));
  }
  const undo = (seen: ItemView) => mutate(() => bodyOf(api.DELETE(PATH, atVersion(seen))));
  const labels = item.targets.map((target) => target.label).filter(Boolean);
  if (!item.targets.length && !item.has_preview) return null;
  return (
    <figure className="card shape">
      <SketchPicture
        item={item}
        sketches={item.targets.map((target) => target.sketch)}
        label="The shape"
      >
        {shown.map(({ flaw, target }) => {
          return (
            // biome-ignore lint/a11y/useSemanticElements: SVG has no button
            <g
              key={`${target.id} ${flaw.point}`}
              className="flaw"
              role="button"
              tabIndex={0}
              onClick={() => setChosen({ seen: item, target, flaw })}
              onKeyDown={(event) => {
                if (event.key !== "Enter" && event.key !== " ") return;
                event.preventDefault();
                event.stopPropagation();
                setChosen({ seen: item, target, flaw });
              }}
            >
              <title>{describeRepair(flaw)}</title>
              <path d={flaw.outline} />
            </g>
          );
        })}
      </SketchPicture>
      <figcaption>
        {item.has_preview &&
          `${plural(item.targets.length, "target")}${labels.length ? `: ${labels.join(", ")}` : ""}. `}
        {item.state === "preparing" && "Preparing… "}
        {shown.length > 0 && "Click a marked hole to fill it, or a marked part to remove it."}
      </figcaption>
      {mayRepair && item.repair_count > 0 && (
        <button
          type="button"
          className="button small"
          disabled={isPending}
          onClick={() => (describeWorkAtStake(item) ? setUndoing(item) : undo(item))}
        >
          Undo {plural(item.repair_count, "repair")}
        </button>
      )}
      {chosen && position >= 0 && (
        <RepairDialog
          item={item}
          target={chosen.target}
          flaw={chosen.flaw}
          isStudy={dataset.is_study}
          onConfirm={() => repair(chosen)}
          onClose={() => setChosen(undefined)}
        />
      )}
      {undoing && (
        <UndoRepairsDialog
          item={item}
          onConfirm={() => undo(undoing)}
          onClose={() => setUndoing(undefined)}
        />
      )}
    </figure>
  );
}

/** A target's holes and stray parts. A manager can click one to fill or drop it. */

import { useState } from "react";
import { api, bodyOf } from "../../../api/client";
import type { FlawView, ItemView, TargetView } from "../../../api/schema";
import { useAction } from "../../../ui/ActionButton";
import { atVersion } from "../itemVersion";
import { describeRepair, RepairDialog } from "./RepairDialogs";

interface Chosen {
  /** The item as it was when the flaw was clicked. */
  seen: ItemView;
  target: TargetView;
  flaw: FlawView;
}

/** The marks belong inside the target's picture, and the dialog outside it. */
export function useFlaws(item: ItemView, target: TargetView | undefined, isStudy: boolean) {
  const { mutate } = useAction();
  const [chosen, setChosen] = useState<Chosen>();
  // If the shape changes meanwhile, its targets get new ids, and the dialog closes.
  const position = item.targets.findIndex(({ id }) => id === chosen?.target.id);
  function repair({ seen, flaw: { kind, point } }: Chosen) {
    const request = { ...atVersion(seen), body: { target: position, kind, point } };
    mutate(() => bodyOf(api.POST("/api/v1/items/{item_id}/repairs", request)));
  }
  const marks = target?.flaws
    .toSorted((a, b) => b.area - a.area)
    .map((flaw) => (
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
    ));
  const dialog = chosen && position >= 0 && (
    <RepairDialog
      item={item}
      target={chosen.target}
      flaw={chosen.flaw}
      isStudy={isStudy}
      onConfirm={() => repair(chosen)}
      onClose={() => setChosen(undefined)}
    />
  );
  return { marks, dialog };
}

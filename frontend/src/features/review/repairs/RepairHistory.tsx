/** Lists who has fixed an item's shapes, and lets a manager undo its repairs. */

import { useState } from "react";
import { api, bodyOf } from "../../../api/client";
import type { ItemView } from "../../../api/schema";
import { useAction } from "../../../ui/ActionButton";
import { formatDate, plural } from "../../../ui/format";
import { atVersion } from "../itemVersion";
import type { ReviewedItem } from "../requests";
import { targetName } from "../targets/TargetList";
import { UndoRepairsDialog } from "./RepairDialogs";
import { describeTools, describeWorkAtStake } from "./repairs";

export function RepairHistory({ item, mayUndo }: { item: ReviewedItem; mayUndo: boolean }) {
  const { mutate, isPending } = useAction();
  const [undoing, setUndoing] = useState<ItemView>();
  const undo = (seen: ItemView) =>
    mutate(() => bodyOf(api.DELETE("/api/v1/items/{item_id}/repairs", atVersion(seen))));
  const { applied } = item.fixes;
  if (!(applied.length || (mayUndo && item.repair_count))) return null;
  return (
    <section className="repairs" aria-label="Repairs">
      <div className="row">
        <h3 className="spacer">Repairs</h3>
        {mayUndo && item.repair_count > 0 && (
          <button
            type="button"
            className="button small"
            disabled={isPending}
            onClick={() => (describeWorkAtStake(item) ? setUndoing(item) : undo(item))}
          >
            Undo {plural(item.repair_count, "repair")}
          </button>
        )}
      </div>
      <ul className="entries">
        {applied.map(({ target_id, label, username, accepted_by, at, tools }) => {
          const position = item.targets.findIndex(({ id }) => id === target_id);
          return (
            <li key={`${at} ${target_id} ${username}`}>
              <div>
                {position < 0 ? label || "A dropped target" : targetName(item, position)}:{" "}
                <bdi>{username ?? "someone"}</bdi> {describeTools(tools)}.
                <small>
                  {formatDate(at, { withTime: true })}
                  {accepted_by && `, accepted by ${accepted_by}`}
                </small>
              </div>
            </li>
          );
        })}
      </ul>
      {undoing && (
        <UndoRepairsDialog
          item={item}
          onConfirm={() => undo(undoing)}
          onClose={() => setUndoing(undefined)}
        />
      )}
    </section>
  );
}

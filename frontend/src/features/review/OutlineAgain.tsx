/** Sends a photograph back to outlining, after warning of the work that will stop counting. */

import { Pentagon } from "lucide-react";
import { useState } from "react";
import { api, bodyOf } from "../../api/client";
import type { ItemView } from "../../api/schema";
import { useAction } from "../../ui/ActionButton";
import { ConfirmDialog } from "../../ui/dialogs/ConfirmDialog";
import { atVersion } from "./itemVersion";
import { describeWorkAtStake } from "./repairs/repairs";

export function OutlineAgain({ item }: { item: ItemView }) {
  const { mutate, isPending } = useAction();
  const [seen, setSeen] = useState<ItemView>();
  const work = seen && describeWorkAtStake(seen);
  return (
    <>
      <button type="button" className="button" disabled={isPending} onClick={() => setSeen(item)}>
        <Pentagon aria-hidden /> Outline again
      </button>
      {seen && (
        <ConfirmDialog
          title="Outline this photograph again?"
          action="Send it back"
          onConfirm={() =>
            mutate(() => bodyOf(api.POST("/api/v1/items/{item_id}/outline", atVersion(seen))))
          }
          onClose={() => setSeen(undefined)}
        >
          <p>
            Someone will correct its outlines. Until then it has no ground truth, and nobody can
            prune it.
          </p>
          {work && (
            <>
              <p className="warning">Meanwhile {work} will stop counting.</p>
              <p className="muted">
                That work counts again if the outlines are submitted unchanged.
              </p>
            </>
          )}
        </ConfirmDialog>
      )}
    </>
  );
}

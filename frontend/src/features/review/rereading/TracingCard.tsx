/** Lets a manager read a drawn item's tracing again, and undo that. */

import { useState } from "react";
import { api, bodyOf } from "../../../api/client";
import type { ItemView } from "../../../api/schema";
import { useAction } from "../../../ui/ActionButton";
import { ConfirmDialog } from "../../../ui/dialogs/ConfirmDialog";
import { plural } from "../../../ui/format";
import { atVersion } from "../itemVersion";
import { describeWorkAtStake } from "../repairs/repairs";
import { RereadingDialog } from "./RereadingDialog";
import { useRereadingStatus } from "./requests";

export function TracingCard({ item }: { item: ItemView }) {
  if (!(item.is_drawn || item.is_reread)) return null;
  return (
    <section className="card narrow">
      <h2>Tracing</h2>
      {item.is_drawn ? <Drawn item={item} /> : <Reread item={item} />}
    </section>
  );
}

function Drawn({ item }: { item: ItemView }) {
  const isWaiting = Boolean(useRereadingStatus(item.dataset_id)?.waiting);
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <p className="muted">
        An earlier version drew this item's tracing into pixels, so its roots, labels and lengths
        may differ from the file's. Midrib can read the stored file again.
      </p>
      <button type="button" className="button" disabled={isWaiting} onClick={() => setIsOpen(true)}>
        {isWaiting ? "Reading…" : "Read again…"}
      </button>
      {isOpen && (
        <RereadingDialog datasetId={item.dataset_id} item={item} onClose={() => setIsOpen(false)} />
      )}
    </>
  );
}

function Reread({ item }: { item: ItemView }) {
  const { mutate, isPending } = useAction();
  const [seen, setSeen] = useState<ItemView>();
  const work = seen && describeWorkAtStake(seen);
  return (
    <>
      <p className="muted">
        This item's tracing has been read again, so it has the file's own roots, labels and lengths.
      </p>
      <button type="button" className="button" disabled={isPending} onClick={() => setSeen(item)}>
        Undo reading again
      </button>
      {seen && (
        <ConfirmDialog
          title="Go back to the drawing?"
          action="Undo"
          onConfirm={() =>
            mutate(() => bodyOf(api.DELETE("/api/v1/items/{item_id}/rereading", atVersion(seen))))
          }
          onClose={() => setSeen(undefined)}
        >
          <p>The drawing gets back the repairs, votes, review and gold mark that it had.</p>
          {work && <p className="warning">On the tracing, {work} will stop counting.</p>}
          {seen.repair_count > 0 && (
            <p className="warning">
              This also takes back {plural(seen.repair_count, "repair")} of the tracing.
            </p>
          )}
        </ConfirmDialog>
      )}
    </>
  );
}

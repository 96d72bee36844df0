/** Lets a manager take back an upload of proposals or replacements, or one item's replacement. */

import { useState } from "react";
import { api, bodyOf } from "../../../api/client";
import type { ItemView, UploadView } from "../../../api/schema";
import { useAction } from "../../../ui/ActionButton";
import { ConfirmDialog } from "../../../ui/dialogs/ConfirmDialog";
import { atVersion } from "../../review/itemVersion";
import { describeWorkAtStake } from "../../review/repairs/repairs";
import { undoUpload } from "../requests";

export function UndoUpload({ upload }: { upload: UploadView }) {
  const { mutate, isPending } = useAction();
  const [isAsking, setIsAsking] = useState(false);
  const hasShapes = upload.as === "replacements";
  return (
    <div className="row">
      <button
        type="button"
        className="button small"
        disabled={isPending}
        onClick={() => setIsAsking(true)}
      >
        Undo this upload
      </button>
      {isAsking && (
        <ConfirmDialog
          title={hasShapes ? "Go back to the earlier shapes?" : "Take these proposals away?"}
          action="Undo"
          onConfirm={() => mutate(() => undoUpload(upload.id))}
          onClose={() => setIsAsking(false)}
        >
          <p>
            {hasShapes
              ? "Each item gets back the shapes, repairs, votes and review that it had. Work done since then stops counting."
              : "The items can then have a model's proposals again."}{" "}
            An item that has been outlined since stays as it is.
          </p>
        </ConfirmDialog>
      )}
    </div>
  );
}

export function ReplacementCard({ item }: { item: ItemView }) {
  const { mutate, isPending } = useAction();
  const [seen, setSeen] = useState<ItemView>();
  if (!item.is_replaced) return null;
  const work = seen && describeWorkAtStake(seen);
  return (
    <section className="card narrow">
      <h2>Uploaded shape</h2>
      <p className="muted">An uploaded mask has replaced what this item had before.</p>
      <button type="button" className="button" disabled={isPending} onClick={() => setSeen(item)}>
        Undo the replacement
      </button>
      {seen && (
        <ConfirmDialog
          title="Go back to what it had before?"
          action="Undo"
          onConfirm={() =>
            mutate(() => bodyOf(api.DELETE("/api/v1/items/{item_id}/replacement", atVersion(seen))))
          }
          onClose={() => setSeen(undefined)}
        >
          <p>The item gets back the shapes, repairs, votes, review and gold mark that it had.</p>
          {work && <p className="warning">On the uploaded shape, {work} will stop counting.</p>}
        </ConfirmDialog>
      )}
    </section>
  );
}

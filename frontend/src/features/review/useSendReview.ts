/** Sends a manager's review, unless it would replace something that they have not seen. */

import { useState } from "react";
import { api, bodyOf, inItem } from "../../api/client";
import { refreshAll } from "../../api/queryClient";
import type { ItemView } from "../../api/schema";
import { useSignedIn } from "../../saving/SignedIn";
import { toasts } from "../../ui/Toasts";
import type { PendingReview } from "./ConflictDialog";
import { atVersion, isStale } from "./itemVersion";

export function useSendReview(item: ItemView) {
  const { account } = useSignedIn();
  const [knownReview, setKnownReview] = useState(item.review?.id);
  const [rejected, setRejected] = useState<PendingReview>();
  const [isPostponed, setIsPostponed] = useState(false);
  const { review, held_edit } = item;
  // The page polls, so a colleague's review may have arrived just before the click.
  const hasUnseenReview =
    review && review.id !== knownReview && review.reviewer !== account.username;
  const storedEdit = held_edit && !isPostponed ? { targets: held_edit } : undefined;
  const waiting = rejected ?? storedEdit;
  const ids = (targets: { id: number }[]) => targets.map(({ id }) => id).join();

  function close() {
    setKnownReview(review?.id);
    setRejected(undefined);
    setIsPostponed(true);
  }
  /** Resolves to whether the review was stored. */
  async function send(body: PendingReview): Promise<boolean> {
    try {
      await bodyOf(api.POST("/api/v1/items/{item_id}/reviews", { ...atVersion(item), body }));
      return true;
    } catch (error) {
      if (!isStale(error)) throw error;
      toasts.show("Your review was not saved, because this item has changed.");
      await refreshAll();
      setRejected(body);
      return false;
    }
  }
  return {
    /** The review that is in conflict. It is dropped if the item's targets have changed. */
    conflict: waiting && ids(waiting.targets) === ids(item.targets) ? waiting : undefined,
    close,
    async submit(pending: PendingReview): Promise<boolean> {
      if (hasUnseenReview) setRejected(pending);
      return !hasUnseenReview && send(pending);
    },
    overwrite(pending: PendingReview): Promise<boolean> {
      close();
      return send(pending);
    },
    async discard(): Promise<void> {
      close();
      if (held_edit) await bodyOf(api.DELETE("/api/v1/items/{item_id}/held-edit", inItem(item.id)));
    },
  };
}

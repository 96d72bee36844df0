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
  const [refused, setRefused] = useState<PendingReview>();
  const [isPutOff, setIsPutOff] = useState(false);
  const { review, held_edit } = item;
  // The page reads the item again by itself, perhaps just before the click.
  const hasNews = review && review.id !== knownReview && review.reviewer !== account.username;
  const held = held_edit && !isPutOff ? { targets: held_edit } : undefined;
  const waiting = refused ?? held;
  const ids = (targets: { id: number }[]) => targets.map(({ id }) => id).join();

  function close() {
    setKnownReview(review?.id);
    setRefused(undefined);
    setIsPutOff(true);
  }
  /** Says whether it was stored. */
  async function send(body: PendingReview): Promise<boolean> {
    try {
      await bodyOf(api.POST("/api/v1/items/{item_id}/reviews", { ...atVersion(item), body }));
      return true;
    } catch (error) {
      if (!isStale(error)) throw error;
      toasts.show("Your review was not saved, because this item has changed.");
      await refreshAll();
      setRefused(body);
      return false;
    }
  }
  return {
    /** The review for which the manager must choose. None fits a shape that has changed. */
    clash: waiting && ids(waiting.targets) === ids(item.targets) ? waiting : undefined,
    close,
    async propose(proposal: PendingReview): Promise<boolean> {
      if (hasNews) setRefused(proposal);
      return !hasNews && send(proposal);
    },
    insist(proposal: PendingReview): Promise<boolean> {
      close();
      return send(proposal);
    },
    async giveUp(): Promise<void> {
      close();
      if (held_edit) await bodyOf(api.DELETE("/api/v1/items/{item_id}/held-edit", inItem(item.id)));
    },
  };
}

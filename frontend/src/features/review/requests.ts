/** Requests for an item under review, and for the review queue. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, inItem } from "../../api/client";
import { FAST_POLL_MS, SLOW_POLL_MS } from "../../api/queryClient";
import type { ItemView, ReviewQueue } from "../../api/schema";

export const itemQuery = (id: number) => ({
  queryKey: ["item", id],
  queryFn: () => bodyOf(api.GET("/api/v1/items/{item_id}", inItem(id))) as Promise<ItemView>,
});

export function useItem(id: number) {
  return useQuery({
    ...itemQuery(id),
    refetchInterval: ({ state: { data } }) =>
      data?.state === "preparing" || data?.state === "deciding" ? FAST_POLL_MS / 2 : SLOW_POLL_MS,
  });
}

/** A batch is never refetched, so the item on screen cannot change while the reviewer types. */
export function useReviewBatch(id: number, batch: { number: number; offset: number }) {
  const params = {
    ...inDataset(id).params,
    query: { offset: batch.offset, limit: 12 },
  };
  return useQuery({
    queryKey: ["review", id, batch],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/datasets/{dataset_id}/review", { params })) as Promise<ReviewQueue>,
    staleTime: "static",
    gcTime: 0,
  });
}

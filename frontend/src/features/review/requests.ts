/** Requests for an item under review, and for the review queue. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, inItem } from "../../api/client";
import { FAST_POLL_MS, SLOW_POLL_MS } from "../../api/queryClient";
import type { DatasetView, DecidedItems, ItemFixes, ItemView, ReviewQueue } from "../../api/schema";
import type { AcceptingSource, Order } from "./grid/acceptingModel";

export type ReviewedItem = ItemView & { fixes: ItemFixes };

export const itemQuery = (id: number) => ({ queryKey: ["item", id], queryFn: () => readItem(id) });

async function readItem(id: number): Promise<ReviewedItem> {
  const item = (await bodyOf(api.GET("/api/v1/items/{item_id}", inItem(id)))) as ItemView;
  // A fix proposal flags its item, and an applied fix is among its repairs.
  if (!(item.is_flagged || item.repair_count)) {
    return { ...item, fixes: { proposals: [], applied: [] } };
  }
  const fixes = (await bodyOf(api.GET("/api/v1/items/{item_id}/fixes", inItem(id)))) as ItemFixes;
  return { ...item, fixes };
}

/** The decision of an item that needs a review is not GT yet. */
export const hasDecision = ({ state }: ItemView) => state === "final" || state === "reviewing";

/** Only the axis of a tracing has this version. */
export const isTraced = ({ targets }: ItemView) =>
  targets.some(({ axis }) => axis.format_version === 3);

/** An item also leaves the queue when it is repaired, or when more votes are asked for. */
export function hasLeftQueue(item: ItemView): boolean {
  const isDecided = hasDecision(item) || item.state === "deciding";
  return !item.is_flagged && (item.is_reviewed || !isDecided || item.votes < item.votes_wanted);
}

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

export const mayDropTargets = (item: ItemView, dataset: DatasetView) =>
  !dataset.is_study && (item.targets.length > 1 || item.has_preview);

export function dropTarget({ id, version }: ItemView, target_id: number) {
  const params = { path: { item_id: id, target_id }, query: { version } };
  return bodyOf(api.DELETE("/api/v1/items/{item_id}/targets/{target_id}", { params }));
}

export function acceptingSourceOf(datasetId: number, order: Order): AcceptingSource {
  const dataset = inDataset(datasetId);
  return {
    read(targets, after) {
      const params = { ...dataset.params, query: { order, targets, after } };
      const request = api.GET("/api/v1/datasets/{dataset_id}/review/decided", { params });
      return bodyOf(request) as Promise<DecidedItems>;
    },
    async accept(items) {
      const request = { ...dataset, body: { items } };
      return (await bodyOf(api.POST("/api/v1/datasets/{dataset_id}/reviews", request))).results;
    },
  };
}

/** Requests for the gallery's items, their drawings and their labels. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, inItem } from "../../api/client";
import { SLOW_POLL_MS } from "../../api/queryClient";
import type { DatasetView, ItemFilter, ItemSummary, Sketch } from "../../api/schema";

/** The list is fetched again whenever the dataset's progress changes. */
export function useItems(
  { id, progress }: DatasetView,
  query: ItemFilter & { offset: number; limit: number },
) {
  const params = { ...inDataset(id).params, query };
  return useQuery({
    queryKey: ["items", id, query, progress],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/datasets/{dataset_id}/items", { params })) as Promise<ItemSummary[]>,
    placeholderData: keepPreviousData,
    refetchInterval: 3 * SLOW_POLL_MS, // a new flag does not change the progress
  });
}

/** Drawings are fetched apart from the list, which is polled, and only when they change. */
export function useSketches({ id, sketch_key, target_count }: ItemSummary) {
  return useQuery({
    queryKey: ["sketches", id, sketch_key],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/items/{item_id}/sketches", inItem(id))) as Promise<Sketch[]>,
    enabled: target_count > 0,
    staleTime: "static",
    placeholderData: keepPreviousData,
  });
}

export function useItemCount({ id, progress }: DatasetView, query: ItemFilter) {
  const params = { ...inDataset(id).params, query };
  return useQuery({
    queryKey: ["item count", id, query, progress],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/items/count", { params })),
    placeholderData: keepPreviousData,
  });
}

/** Counting labels reads every target, so it is not repeated while items are being prepared. */
export function useLabels({ id, progress }: DatasetView) {
  return useQuery({
    queryKey: ["labels", id, !progress.preparing && progress.targets],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/labels", inDataset(id))),
    placeholderData: keepPreviousData,
  });
}

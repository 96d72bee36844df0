/** What the gallery reads to filter and curate items, and what it sends. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, SITE } from "../../api/client";
import { BUSY_MS, QUIET_MS } from "../../api/queries";
import type { CurationView, DatasetView, ItemFilter, NewCuration } from "../../api/schema";
import { sendForm } from "../imports/upload";

export type Action = NewCuration["action"];
export type Selection = Omit<NewCuration, "action">;

export const isRunning = ({ state }: CurationView) => state === "running" || state === "undoing";

export function useItemCount({ id, progress }: DatasetView, query: ItemFilter) {
  const params = { ...inDataset(id).params, query };
  return useQuery({
    queryKey: ["item count", id, query, progress],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/items/count", { params })),
    placeholderData: keepPreviousData,
  });
}

/** Counting them reads every target, so it is not done again while items are being prepared. */
export function useLabels({ id, progress }: DatasetView) {
  return useQuery({
    queryKey: ["labels", id, !progress.preparing && progress.targets],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/labels", inDataset(id))),
    placeholderData: keepPreviousData,
  });
}

export const CURATIONS_PER_PAGE = 20;

/** The one at `offset`, a page of those before it, and one more that shows if it is the last. */
export function useCurations(id: number, offset: number) {
  const params = { ...inDataset(id).params, query: { offset, limit: CURATIONS_PER_PAGE + 2 } };
  return useQuery({
    queryKey: ["curations", id, offset],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/curations", { params })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state: { data } }) => (data?.some(isRunning) ? BUSY_MS / 2 : 3 * QUIET_MS),
  });
}

export function curate(id: number, selection: Selection, action: Action) {
  const body = { ...selection, action };
  return bodyOf(api.POST("/api/v1/datasets/{dataset_id}/curations", { ...inDataset(id), body }));
}

export function sendCurationCsv(id: number, file: string | Blob) {
  const form = new FormData();
  form.append("files", file);
  return sendForm(`${SITE}/api/v1/datasets/${id}/curations/sheet`, form, () => {});
}

export function undoCuration(dataset_id: number, curation_id: number) {
  const params = { path: { dataset_id, curation_id } };
  return bodyOf(api.POST("/api/v1/datasets/{dataset_id}/curations/{curation_id}/undo", { params }));
}

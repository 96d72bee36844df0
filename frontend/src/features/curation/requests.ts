/** Requests for curations, which are actions on many items at once. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, SITE } from "../../api/client";
import { FAST_POLL_MS, SLOW_POLL_MS } from "../../api/queryClient";
import type { CurationView, NewCuration } from "../../api/schema";
import { useJobReport } from "../../ui/hooks/useJobReport";
import { sendForm } from "../imports/upload";

export type Action = NewCuration["action"];
export type Selection = Omit<NewCuration, "action">;

export const isRunning = ({ state }: CurationView) => state === "running" || state === "undoing";

export const CURATIONS_PER_PAGE = 20;

/** Reads the curation at `offset`, a page of older ones, and one more to tell if others follow. */
export function useCurations(id: number, offset: number) {
  const params = { ...inDataset(id).params, query: { offset, limit: CURATIONS_PER_PAGE + 2 } };
  return useQuery({
    queryKey: ["curations", id, offset],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/curations", { params })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state: { data } }) =>
      data?.some(isRunning) ? FAST_POLL_MS / 2 : 3 * SLOW_POLL_MS,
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

export function useDuplicates(id: number) {
  const path = "/api/v1/datasets/{dataset_id}/duplicates";
  return useJobReport(
    () => bodyOf(api.POST(path, inDataset(id))),
    () => bodyOf(api.GET(path, inDataset(id))),
  );
}

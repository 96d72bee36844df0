/** Requests about a dataset's own model. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, SITE } from "../../../api/client";
import { FAST_POLL_MS, SLOW_POLL_MS } from "../../../api/queryClient";
import type { DatasetView, NewBulkAcceptance } from "../../../api/schema";
import { sendForm } from "../../imports/upload";
import { isBusy, isUnderWay } from "./wording";

const MODEL = "/api/v1/datasets/{dataset_id}/model";
const ACCEPTANCES_SHOWN = 10;

export function useModelStatus({ id, trains_model }: DatasetView) {
  return useQuery({
    queryKey: ["model", id, trains_model],
    queryFn: () => bodyOf(api.GET(MODEL, inDataset(id))),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state: { data } }) => (data && isBusy(data) ? FAST_POLL_MS : SLOW_POLL_MS),
  });
}

/** They change when an outline comes, so they need no polling of their own. */
export function useCorrections({ id, progress }: DatasetView) {
  return useQuery({
    queryKey: ["corrections", id, progress.outlining, progress.targets],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/corrections", inDataset(id))),
    placeholderData: keepPreviousData,
  });
}

export const cancelTraining = (id: number) =>
  bodyOf(api.DELETE(`${MODEL}/training`, inDataset(id)));

export const retryTraining = (id: number) => bodyOf(api.POST(`${MODEL}/training`, inDataset(id)));

export const discardModels = (id: number) => bodyOf(api.DELETE(MODEL, inDataset(id)));

export const modelUrl = (id: number) => `${SITE}/api/v1/datasets/${id}/model/download`;

export const giveModel = (id: number, to: number) =>
  bodyOf(api.POST(`${MODEL}/gifts`, { ...inDataset(id), body: { to } }));

export function uploadModel(id: number, files: File[], onProgress: (share: number) => void) {
  const form = new FormData();
  for (const file of files) form.append("files", file);
  return sendForm(`${SITE}/api/v1/datasets/${id}/model/upload`, form, onProgress);
}

export type RestChoices = Required<Pick<NewBulkAcceptance, "accepts_empty" | "accepts_own">>;

export function useRest(id: number, query: RestChoices) {
  return useQuery({
    queryKey: ["rest", id, query],
    queryFn: () => bodyOf(api.GET(`${MODEL}/rest`, { params: { ...inDataset(id).params, query } })),
    placeholderData: keepPreviousData,
    refetchInterval: SLOW_POLL_MS,
    gcTime: 0, // the dialog must not open with the counts from the last time
  });
}

export const acceptRest = (id: number, body: NewBulkAcceptance) =>
  bodyOf(api.POST(`${MODEL}/acceptances`, { ...inDataset(id), body }));

export function useAcceptances(id: number) {
  const params = { ...inDataset(id).params, query: { limit: ACCEPTANCES_SHOWN } };
  return useQuery({
    queryKey: ["bulk acceptances", id],
    queryFn: () => bodyOf(api.GET(`${MODEL}/acceptances`, { params })),
    refetchInterval: ({ state: { data } }) =>
      data?.some(isUnderWay) ? FAST_POLL_MS : 3 * SLOW_POLL_MS,
  });
}

export function undoAcceptance(dataset_id: number, acceptance_id: number) {
  const params = { path: { dataset_id, acceptance_id } };
  return bodyOf(api.POST(`${MODEL}/acceptances/{acceptance_id}/undo`, { params }));
}

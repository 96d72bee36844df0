/** Requests about datasets, their settings and their dashboard. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, SITE } from "../../api/client";
import { FAST_POLL_MS, SLOW_POLL_MS } from "../../api/queryClient";
import type { DatasetChange, DatasetView } from "../../api/schema";

export function useDatasets({ deleted = false } = {}) {
  const queryFn = () => bodyOf(api.GET("/api/v1/datasets", { params: { query: { deleted } } }));
  return useQuery({ queryKey: ["datasets", deleted], queryFn, refetchInterval: 3 * SLOW_POLL_MS });
}

export function useDataset(id: number, { live = true } = {}) {
  return useQuery({
    queryKey: ["dataset", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}", inDataset(id))),
    refetchInterval: ({ state: { data } }) =>
      live && (data?.progress.preparing || data?.progress.deciding ? FAST_POLL_MS : SLOW_POLL_MS),
  });
}

export const changeDataset = (id: number, body: DatasetChange) =>
  bodyOf(api.PATCH("/api/v1/datasets/{dataset_id}", { ...inDataset(id), body }));

/** The dashboard is fetched again whenever the dataset's progress changes. */
export function useDashboard({ id, progress }: DatasetView) {
  return useQuery({
    queryKey: ["dashboard", id, progress],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/dashboard", inDataset(id))),
    placeholderData: keepPreviousData,
    refetchInterval: SLOW_POLL_MS,
  });
}

/** It is not polled, but fetched again when the dataset reaches its next stage. */
export function useCover({ id, progress }: DatasetView, enabled: boolean) {
  return useQuery({
    queryKey: ["cover", id, progress.targets > 0, progress.preparing > 0, progress.final > 0],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/cover", inDataset(id))),
    placeholderData: keepPreviousData,
    enabled,
  });
}

export function useLearning(id: number) {
  return useQuery({
    queryKey: ["learning", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/learning", inDataset(id))),
    refetchInterval: SLOW_POLL_MS,
  });
}

/** It costs the server more than the dashboard, and changes slowly. */
export function useControlGroup(id: number) {
  return useQuery({
    queryKey: ["control group", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/control-group", inDataset(id))),
    refetchInterval: 6 * SLOW_POLL_MS,
  });
}

export function exportUrl(datasetId: number, query: Record<string, string>): string {
  return `${SITE}/api/v1/datasets/${datasetId}/export?${new URLSearchParams(query)}`;
}

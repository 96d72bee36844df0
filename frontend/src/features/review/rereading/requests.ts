/** Requests about the items whose tracing an earlier version drew into pixels. */

import { useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { api, bodyOf, inDataset } from "../../../api/client";
import { FAST_POLL_MS, queryClient, refreshAll } from "../../../api/queryClient";
import type {
  ItemRereading,
  NewRereadingPreview,
  RereadingReport,
  RereadingStatus,
} from "../../../api/schema";
import { useJobReport } from "../../../ui/hooks/useJobReport";

const PATH = "/api/v1/datasets/{dataset_id}/rereading";
const REPLACED = "Another preview has been started in this dataset. Close this one, and try again.";

export type TracingUnit = NonNullable<NewRereadingPreview["tracing_unit"]>;

export function useRereadingStatus(datasetId: number) {
  const queryKey = ["rereading", datasetId];
  return useQuery({
    queryKey,
    async queryFn() {
      const wasWaiting = queryClient.getQueryData<RereadingStatus>(queryKey)?.waiting;
      const status = await bodyOf(api.GET(PATH, inDataset(datasetId)));
      if (wasWaiting && !status.waiting) setTimeout(refreshAll);
      return status;
    },
    refetchInterval: ({ state: { data } }) => Boolean(data?.waiting) && FAST_POLL_MS,
  }).data;
}

/** A dataset keeps only its latest preview, which may be one that another tab asked for. */
export function useRereadingPreview(datasetId: number, body: NewRereadingPreview) {
  const mine = useRef<RereadingReport | null>(null);
  async function start() {
    const request = api.POST(`${PATH}/preview`, { ...inDataset(datasetId), body });
    mine.current = (await bodyOf(request)) as RereadingReport;
    return mine.current;
  }
  async function read() {
    const known = mine.current;
    if (known?.state !== "running") return known;
    const request = api.GET(`${PATH}/preview`, inDataset(datasetId));
    const latest = (await bodyOf(request)) as RereadingReport | null;
    const isReplaced = latest && latest.created_at !== known.created_at;
    mine.current = isReplaced ? { ...known, state: "failed", failure: REPLACED } : latest;
    return mine.current;
  }
  return useJobReport(start, read);
}

/** Returns how many will be read. The others have changed since their preview. */
export async function reread(datasetId: number, seen: ItemRereading[], tracing_unit: TracingUnit) {
  const body = { tracing_unit, items: seen.map(({ id, version }) => ({ id, version })) };
  return (await bodyOf(api.POST(PATH, { ...inDataset(datasetId), body }))).count;
}

/** Questions that take a job. Each is asked anew when its page opens, and read until it has ended. */

import { useQuery } from "@tanstack/react-query";
import { useId, useRef } from "react";
import { api, bodyOf, inDataset } from "../../api/client";
import { BUSY_MS } from "../../api/queries";

export interface JobReport<Result> {
  state: "running" | "done" | "failed";
  failure: string | null;
  progress: number;
  result: Result | null;
}

function useJobReport<View extends JobReport<unknown>>(
  order: () => Promise<View>,
  read: () => Promise<View | null>,
) {
  const isOrdered = useRef(false);
  return useQuery({
    queryKey: ["report", useId()],
    async queryFn() {
      // A deletion takes along the reports that it outdates.
      const report = (isOrdered.current && (await read())) || (await order());
      isOrdered.current = true;
      return report;
    },
    refetchInterval: ({ state: { data } }) => data?.state === "running" && BUSY_MS / 2,
    gcTime: 0,
  });
}

export function useDuplicates(id: number) {
  const path = "/api/v1/datasets/{dataset_id}/duplicates";
  return useJobReport(
    () => bodyOf(api.POST(path, inDataset(id))),
    () => bodyOf(api.GET(path, inDataset(id))),
  );
}

export function useReleasePreview(id: number) {
  const path = "/api/v1/datasets/{dataset_id}/release-outlook";
  return useJobReport(
    () => bodyOf(api.POST(path, inDataset(id))),
    () => bodyOf(api.GET(path, inDataset(id))),
  );
}

export function useStorageUsage() {
  return useJobReport(
    () => bodyOf(api.POST("/api/v1/storage")),
    () => bodyOf(api.GET("/api/v1/storage")),
  );
}

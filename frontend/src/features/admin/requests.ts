/** Requests for the admin's pages. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf } from "../../api/client";
import { FAST_POLL_MS, SLOW_POLL_MS } from "../../api/queryClient";
import { useJobReport } from "../../ui/hooks/useJobReport";

export function useStorageUsage() {
  return useJobReport(
    () => bodyOf(api.POST("/api/v1/storage")),
    () => bodyOf(api.GET("/api/v1/storage")),
  );
}

/** The progress of deleting unused files. */
export function useSweep() {
  return useQuery({
    queryKey: ["sweep"],
    queryFn: () => bodyOf(api.GET("/api/v1/storage/sweep")),
    refetchInterval: ({ state: { data } }) => (data?.jobs ? FAST_POLL_MS : SLOW_POLL_MS),
  });
}

export const startSweep = () => bodyOf(api.POST("/api/v1/storage/sweep"));

export function useUsers() {
  return useQuery({ queryKey: ["users"], queryFn: () => bodyOf(api.GET("/api/v1/users")) });
}

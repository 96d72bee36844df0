/** What a person reads about their own tasks: how many are left, earlier answers and feedback. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, inTask } from "../../api/client";
import { FAST_POLL_MS, queryClient, SLOW_POLL_MS } from "../../api/queryClient";
import type { Workload } from "../../api/schema";

export function useWorkload(id: number, { live = true } = {}) {
  return useQuery({
    queryKey: ["workload", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/workload", inDataset(id))),
    refetchInterval: ({ state: { data } }) =>
      live && (data?.preparing ? FAST_POLL_MS : SLOW_POLL_MS),
  });
}

/** A read that is still on its way is older, and must not replace this. */
export async function setWorkload(id: number, workload: Workload): Promise<void> {
  await queryClient.cancelQueries({ queryKey: ["workload", id] });
  queryClient.setQueryData(["workload", id], workload);
}

/** Cancels first, because a first read that is still on its way would be taken for the new one. */
export async function refetchTaskQuery(name: "workload" | "answered"): Promise<void> {
  await queryClient.cancelQueries({ queryKey: [name] });
  await queryClient.invalidateQueries({ queryKey: [name] });
}

export function useAnsweredTasks(id: number, offset: number, limit: number) {
  const params = { ...inDataset(id).params, query: { offset, limit } };
  return useQuery({
    queryKey: ["answered", id, offset],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/tasks", { params })),
    gcTime: 0,
    refetchInterval: SLOW_POLL_MS, // items become final meanwhile
  });
}

const SCORE_POLL_MS = 200;

/** `delivered` resolves once the server has the answer. */
export function useFeedback(taskId: number, delivered: () => Promise<void>) {
  return useQuery({
    queryKey: ["feedback", taskId],
    async queryFn() {
      await delivered();
      return bodyOf(api.GET("/api/v1/tasks/{task_id}/feedback", inTask(taskId)));
    },
    refetchInterval: ({ state: { data } }) => data?.agreement === null && SCORE_POLL_MS,
    gcTime: 0,
  });
}

/** The requests that the outline editor makes of the workers. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, inTask } from "../../api/client";
import { FAST_POLL_MS, queryClient, SLOW_POLL_MS } from "../../api/queryClient";
import type { Assistance, Rle } from "../../api/schema";
import type { Workers } from "./assistant";

const assistanceOf = (taskId: number) => ({
  queryKey: ["assistance", taskId],
  queryFn: () =>
    bodyOf(api.GET("/api/v1/tasks/{task_id}/assistance", inTask(taskId))) as Promise<Assistance>,
});

export function useAssistance(taskId: number) {
  return useQuery({
    ...assistanceOf(taskId),
    refetchInterval: ({ state: { data } }) =>
      data?.state === "waiting"
        ? FAST_POLL_MS
        : !(data?.state === "ready" && data.can_click) && SLOW_POLL_MS,
  });
}

/**
 * Loads a task's proposals and prepares its clicks, so that both are ready when the task is shown.
 */
export async function prepareAssistance(taskId: number): Promise<void> {
  const { can_click } = await queryClient.fetchQuery(assistanceOf(taskId));
  if (can_click) await bodyOf(api.POST("/api/v1/tasks/{task_id}/embedding", inTask(taskId)));
}

export async function retryProposals(taskId: number): Promise<void> {
  await bodyOf(api.POST("/api/v1/tasks/{task_id}/proposals", inTask(taskId)));
  await queryClient.invalidateQueries({ queryKey: ["assistance"] });
}

export function workersFor(taskId: number): Workers {
  const task = inTask(taskId);
  return {
    async segment(body) {
      const request = api.POST("/api/v1/tasks/{task_id}/clicks", { ...task, body });
      return (await bodyOf(request)).shape as Rle;
    },
    async skeletonize(shape) {
      const request = api.POST("/api/v1/tasks/{task_id}/preview", { ...task, body: { shape } });
      return (await bodyOf(request)).skeleton;
    },
  };
}

export function useProposalProgress(id: number) {
  return useQuery({
    queryKey: ["proposals", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/proposals", inDataset(id))),
    refetchInterval: SLOW_POLL_MS,
  });
}

/** The requests that the outline editor makes of the workers. */

import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, bodyOf, inDataset, inTask } from "../../api/client";
import { FAST_POLL_MS, queryClient, SLOW_POLL_MS } from "../../api/queryClient";
import type { Assistance, RegionBody, Rle } from "../../api/schema";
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
        : !(data?.state === "ready" && data.can_click && !data.trains_model) && SLOW_POLL_MS,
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
  await refreshAssistance();
}

const refreshAssistance = () => queryClient.invalidateQueries({ queryKey: ["assistance"] });

/** Makes the proposals that came while the task was held its own. */
export async function takeNewerProposals(taskId: number, id: string): Promise<void> {
  const request = api.PUT("/api/v1/tasks/{task_id}/proposals", { ...inTask(taskId), body: { id } });
  await bodyOf(request).finally(refreshAssistance);
}

/** Takes the newer proposals `id`, if there is one. If that fails, they are still offered. */
export function useNewerProposals(taskId: number, id?: string): void {
  useEffect(() => {
    if (id) takeNewerProposals(taskId, id).catch(() => {});
  }, [taskId, id]);
}

/** With no boxes, it takes back what was handed in. */
export async function handInRegion(taskId: number, body: RegionBody): Promise<void> {
  const path = "/api/v1/tasks/{task_id}/region";
  if (body.boxes.length) await bodyOf(api.PUT(path, { ...inTask(taskId), body }));
  else await bodyOf(api.DELETE(path, inTask(taskId)));
  await refreshAssistance();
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

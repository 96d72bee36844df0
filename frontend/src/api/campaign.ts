/** What the pages that run a campaign read. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, inTask } from "./client";
import { QUIET_MS } from "./queries";
import type { DatasetChange, DatasetView, NewMember, ReviewQueue } from "./schema";

const SCORE_POLL_MS = 200;

export const changeDataset = (id: number, body: DatasetChange) =>
  bodyOf(api.PATCH("/api/v1/datasets/{dataset_id}", { ...inDataset(id), body }));

/** It also brings back someone who was removed. */
export const addMember = (id: number, { username, role }: NewMember) =>
  bodyOf(
    api.POST("/api/v1/datasets/{dataset_id}/members", {
      ...inDataset(id),
      body: { username, role },
    }),
  );

/** Read again whenever the dataset's progress changes. */
export function useDashboard({ id, progress }: DatasetView) {
  return useQuery({
    queryKey: ["dashboard", id, progress],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/dashboard", inDataset(id))),
    placeholderData: keepPreviousData,
    refetchInterval: QUIET_MS,
  });
}

export function useMembers(id: number) {
  return useQuery({
    queryKey: ["members", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/members", inDataset(id))),
    refetchInterval: QUIET_MS,
  });
}

export function useInvites(id: number) {
  const queryFn = () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/invites", inDataset(id)));
  return useQuery({ queryKey: ["invites", id], queryFn });
}

export function useMyFigures(id: number) {
  const queryFn = () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/figures", inDataset(id)));
  return useQuery({ queryKey: ["figures", id], queryFn });
}

/** Never read again, so that the item on the screen cannot change under the reviewer's keys. */
export function useReviewBatch(id: number, batch: { number: number; offset: number }) {
  const params = {
    ...inDataset(id).params,
    query: { offset: batch.offset, limit: 12, sketches: false },
  };
  return useQuery({
    queryKey: ["review", id, batch],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/datasets/{dataset_id}/review", { params })) as Promise<ReviewQueue>,
    staleTime: "static",
    gcTime: 0,
  });
}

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

export function useLearning(id: number) {
  return useQuery({
    queryKey: ["learning", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/learning", inDataset(id))),
    refetchInterval: QUIET_MS,
  });
}

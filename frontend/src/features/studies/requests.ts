/** Requests about a perception study. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, SITE } from "../../api/client";
import { hasStatus } from "../../api/errors";
import { SLOW_POLL_MS } from "../../api/queryClient";
import type { NewPick, Question } from "../../api/schema";

const inTarget = (dataset_id: number, target_id: number) => ({
  params: { path: { dataset_id, target_id } },
});

/** Polls until the round opens and then stops, because the page keeps track of the picks itself. */
export function useSheet(id: number) {
  return useQuery({
    queryKey: ["sheet", id],
    queryFn: () => bodyOf(api.POST("/api/v1/datasets/{dataset_id}/study/sheet", inDataset(id))),
    refetchInterval: ({ state: { error } }) => hasStatus(error, 409) && SLOW_POLL_MS,
    staleTime: Infinity,
    gcTime: 0,
  });
}

export function useRoundProgress(id: number) {
  return useQuery({
    queryKey: ["round", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/study/round", inDataset(id))),
    refetchInterval: SLOW_POLL_MS,
    gcTime: 0,
  });
}

export const questionQuery = (id: number, target: number) => ({
  queryKey: ["question", target],
  queryFn: () =>
    bodyOf(
      api.GET("/api/v1/datasets/{dataset_id}/study/targets/{target_id}", inTarget(id, target)),
    ) as Promise<Question>,
  staleTime: Infinity,
});

export const studyPictureUrl = (id: number, target: number) =>
  `${SITE}/api/v1/datasets/${id}/study/targets/${target}/picture`;

export function savePick(id: number, target: number, body: NewPick) {
  const path = "/api/v1/datasets/{dataset_id}/study/targets/{target_id}/pick";
  return bodyOf(api.PUT(path, { ...inTarget(id, target), body }));
}

export function useStudyReport(id: number) {
  return useQuery({
    queryKey: ["study report", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/study/report", inDataset(id))),
    refetchInterval: SLOW_POLL_MS,
  });
}

export const reportUrl = (id: number, by: "groups" | "participants") =>
  `${SITE}/api/v1/datasets/${id}/study/report.csv?by=${by}`;

export function startRound(id: number, number: number) {
  const body = { number };
  return bodyOf(api.PUT("/api/v1/datasets/{dataset_id}/study/round", { ...inDataset(id), body }));
}

export function moveToGroup(dataset_id: number, member_id: number, study_group: number) {
  const request = { params: { path: { dataset_id, member_id } }, body: { study_group } };
  return bodyOf(api.PATCH("/api/v1/datasets/{dataset_id}/members/{member_id}", request));
}

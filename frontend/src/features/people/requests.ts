/** Requests about a dataset's members and invites. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset } from "../../api/client";
import { SLOW_POLL_MS } from "../../api/queryClient";
import type { NewMember } from "../../api/schema";

/** Adds a member, or restores one who was removed. */
export const addMember = (id: number, { username, role }: NewMember) =>
  bodyOf(
    api.POST("/api/v1/datasets/{dataset_id}/members", {
      ...inDataset(id),
      body: { username, role },
    }),
  );

export function useMembers(id: number) {
  return useQuery({
    queryKey: ["members", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/members", inDataset(id))),
    refetchInterval: SLOW_POLL_MS,
  });
}

export const GRID_VOTES = "/api/v1/datasets/{dataset_id}/members/{member_id}/grid-votes";

export function useGridVotes(dataset_id: number, member_id: number) {
  return useQuery({
    queryKey: ["grid votes", dataset_id, member_id],
    queryFn: () => bodyOf(api.GET(GRID_VOTES, { params: { path: { dataset_id, member_id } } })),
    refetchInterval: SLOW_POLL_MS,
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

export function useClosedDatasets() {
  const queryFn = () => bodyOf(api.GET("/api/v1/me/closed-datasets"));
  return useQuery({ queryKey: ["closed datasets"], queryFn });
}

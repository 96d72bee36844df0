/** Requests about releases. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset, SITE } from "../../api/client";
import { FAST_POLL_MS } from "../../api/queryClient";
import type { ReleaseView } from "../../api/schema";
import { useJobReport } from "../../ui/hooks/useJobReport";

export const inRelease = (id: number) => ({ params: { path: { release_id: id } } });

/** In this file, `token` is the token of a share link. */
export function useRelease(id: number, token?: string) {
  const params = { ...inRelease(id).params, query: { token } };
  return useQuery({
    queryKey: ["release", id, token],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/releases/{release_id}", { params })) as Promise<ReleaseView>,
    refetchInterval: ({ state: { data } }) =>
      data && isBeingProcessed(data) ? FAST_POLL_MS : false,
  });
}

export function useReleaseGallery(id: number, token?: string) {
  const params = { ...inRelease(id).params, query: { token } };
  return useQuery({
    queryKey: ["release gallery", id, token],
    queryFn: () => bodyOf(api.GET("/api/v1/releases/{release_id}/gallery", { params })),
    staleTime: "static",
  });
}

export const releaseUrl = (id: number, part: string, token?: string) =>
  `${SITE}/api/v1/releases/${id}/${part}${token ? `?${new URLSearchParams({ token })}` : ""}`;

/** Whether a job is building the release or checking its pictures. */
export const isBeingProcessed = ({ state, picture_metadata: found }: ReleaseView) =>
  state === "building" || (found?.is_checked === false && !found.failure);

export function useReleases(id: number) {
  return useQuery({
    queryKey: ["releases", id],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/datasets/{dataset_id}/releases", inDataset(id))) as Promise<
        ReleaseView[]
      >,
    refetchInterval: ({ state: { data } }) => (data?.some(isBeingProcessed) ? FAST_POLL_MS : false),
  });
}

export function useReleasePreview(id: number) {
  const path = "/api/v1/datasets/{dataset_id}/release-outlook";
  return useJobReport(
    () => bodyOf(api.POST(path, inDataset(id))),
    () => bodyOf(api.GET(path, inDataset(id))),
  );
}

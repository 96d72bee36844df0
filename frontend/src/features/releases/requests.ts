/** What a release's page reads and sends. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, SITE } from "../../api/client";
import { BUSY_MS, isBeingProcessed, QUIET_MS } from "../../api/queries";
import type { NewBaseline, ReleaseView } from "../../api/schema";
import { type NamedFile, sendForm } from "../imports/upload";

export const inRelease = (id: number) => ({ params: { path: { release_id: id } } });

/** `token` is that of a shared link, here and below. */
export function useRelease(id: number, token?: string) {
  const params = { ...inRelease(id).params, query: { token } };
  return useQuery({
    queryKey: ["release", id, token],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/releases/{release_id}", { params })) as Promise<ReleaseView>,
    refetchInterval: ({ state: { data } }) => (data && isBeingProcessed(data) ? BUSY_MS : false),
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

export function useEvaluations(id: number) {
  return useQuery({
    queryKey: ["evaluations", id],
    queryFn: () => bodyOf(api.GET("/api/v1/releases/{release_id}/evaluations", inRelease(id))),
    refetchInterval: ({ state: { data } }) =>
      data?.some(({ state }) => state === "running") ? BUSY_MS : 3 * QUIET_MS,
  });
}

export function sendPredictions(
  id: number,
  files: NamedFile[],
  { name, split }: { name?: string; split?: string },
  onProgress: (share: number) => void,
) {
  const form = new FormData();
  // Left out, the name is the first file's, which for a folder says little.
  const title = name || (files[0]?.folder ?? "").slice(0, 120);
  if (title) form.append("name", title);
  if (split) form.append("split", split);
  for (const { file, path } of files) form.append("files", file, path);
  return sendForm(`${SITE}/api/v1/releases/${id}/evaluations`, form, onProgress);
}

export function useBaselineOffer(id: number) {
  return useQuery({
    queryKey: ["baseline offer", id],
    queryFn: () => bodyOf(api.GET("/api/v1/releases/{release_id}/baselines", inRelease(id))),
  });
}

export function trainBaseline(id: number, body: NewBaseline) {
  return bodyOf(api.POST("/api/v1/releases/{release_id}/baselines", { ...inRelease(id), body }));
}

export function deleteEvaluation(release_id: number, evaluation_id: number) {
  const params = { path: { release_id, evaluation_id } };
  return bodyOf(
    api.DELETE("/api/v1/releases/{release_id}/evaluations/{evaluation_id}", { params }),
  );
}

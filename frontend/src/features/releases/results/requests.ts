/** Requests for scoring detectors on a release, and for training baselines. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, SITE } from "../../../api/client";
import { FAST_POLL_MS, SLOW_POLL_MS } from "../../../api/queryClient";
import type { NewBaseline } from "../../../api/schema";
import { type NamedFile, sendForm } from "../../imports/upload";
import { inRelease } from "../requests";

export function useEvaluations(id: number) {
  return useQuery({
    queryKey: ["evaluations", id],
    queryFn: () => bodyOf(api.GET("/api/v1/releases/{release_id}/evaluations", inRelease(id))),
    refetchInterval: ({ state: { data } }) =>
      data?.some(({ state }) => state === "running") ? FAST_POLL_MS : 3 * SLOW_POLL_MS,
  });
}

export function sendPredictions(
  id: number,
  files: NamedFile[],
  { name, split }: { name?: string; split?: string },
  onProgress: (share: number) => void,
) {
  const form = new FormData();
  // The server's default name is the first file's, so a folder's name is sent instead.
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

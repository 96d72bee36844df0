/** What a release's page reads and sends. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, SITE } from "./client";
import { BUSY_MS, QUIET_MS } from "./queries";
import { sendForm } from "./uploading";

const inRelease = (id: number) => ({ params: { path: { release_id: id } } });

export function useRelease(id: number) {
  return useQuery({
    queryKey: ["release", id],
    queryFn: () => bodyOf(api.GET("/api/v1/releases/{release_id}", inRelease(id))),
    refetchInterval: ({ state: { data } }) => data?.state === "building" && BUSY_MS,
  });
}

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
  fields: Record<string, string>,
  onProgress: (share: number) => void,
) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return sendForm(`${SITE}/api/v1/releases/${id}/evaluations`, form, onProgress);
}

export function deleteEvaluation(release_id: number, evaluation_id: number) {
  const params = { path: { release_id, evaluation_id } };
  return bodyOf(
    api.DELETE("/api/v1/releases/{release_id}/evaluations/{evaluation_id}", { params }),
  );
}

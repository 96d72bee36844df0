/** Requests about uploads: their previews, their options and their reports. */

import { useQuery } from "@tanstack/react-query";
import { api, bodyOf, inDataset } from "../../api/client";
import { FAST_POLL_MS, queryClient, SLOW_POLL_MS } from "../../api/queryClient";
import type { PreviewOptionsInput, UploadView } from "../../api/schema";

const inUpload = (upload_id: number) => ({ params: { path: { upload_id } } });

export function usePreview(id: number) {
  return useQuery({
    queryKey: ["preview", id],
    queryFn: () => bodyOf(api.GET("/api/v1/uploads/{upload_id}/preview", inUpload(id))),
    gcTime: 0,
    refetchInterval: ({ state: { data } }) =>
      data?.state === "previewing" ? FAST_POLL_MS / 2 : 6 * SLOW_POLL_MS,
  });
}

/** Cancels any fetch in flight, so that an older preview cannot replace this response. */
export async function changeOptions(id: number, body: PreviewOptionsInput): Promise<void> {
  const route = "/api/v1/uploads/{upload_id}/options";
  const view = await bodyOf(api.PUT(route, { ...inUpload(id), body }));
  await queryClient.cancelQueries({ queryKey: ["preview", id] });
  queryClient.setQueryData(["preview", id], view);
}

export const confirmUpload = (id: number) =>
  bodyOf(api.POST("/api/v1/uploads/{upload_id}/confirm", inUpload(id)));

export const discardUpload = (id: number) =>
  bodyOf(api.DELETE("/api/v1/uploads/{upload_id}", inUpload(id)));

export const undoUpload = (id: number) =>
  bodyOf(api.POST("/api/v1/uploads/{upload_id}/undo", inUpload(id)));

export function useReplacements(
  upload_id: number,
  query: { offset: number; limit: number },
  version: string,
) {
  const params = { path: { upload_id }, query };
  return useQuery({
    queryKey: ["replacements", upload_id, query, version],
    queryFn: () => bodyOf(api.GET("/api/v1/uploads/{upload_id}/replacements", { params })),
    gcTime: 0,
  });
}

export const isBusy = ({ state }: UploadView) => state === "running" || state === "undoing";

export function useUploads(id: number) {
  return useQuery({
    queryKey: ["uploads", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/uploads", inDataset(id))),
    refetchInterval: ({ state: { data } }) => (data?.some(isBusy) ? FAST_POLL_MS / 2 : false),
  });
}

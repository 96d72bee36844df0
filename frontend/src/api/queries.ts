/** What the pages read, and how often they read it again. */

import { keepPreviousData, QueryClient, useQuery } from "@tanstack/react-query";
import { api, bodyOf, expectAccount, inDataset, inItem } from "./client";
import { hasStatus, isTemporary } from "./errors";
import type {
  DatasetView,
  ItemFilter,
  ItemSummary,
  ItemView,
  ReleaseView,
  Sketch,
  Workload,
} from "./schema";

export const [BUSY_MS, QUIET_MS] = [1000, 5000];

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      retry: (failures, error) => isTemporary(error) && failures < 2,
      networkMode: "always",
    },
    mutations: { networkMode: "always" },
  },
});

export const refreshAll = () => queryClient.invalidateQueries();

export const readAccount = () => bodyOf(api.GET("/api/v1/me"));

/** Null when nobody is signed in. */
export function useAccountQuery() {
  async function queryFn() {
    try {
      const account = await readAccount();
      expectAccount(account.id);
      return account;
    } catch (error) {
      // Someone whose sign-in has expired keeps their page, and is asked to sign in over it.
      if (hasStatus(error, 401) && !queryClient.getQueryData(["account"])) return null;
      throw error;
    }
  }
  return useQuery({ queryKey: ["account"], queryFn, staleTime: Infinity });
}

export function useDatasets({ deleted = false } = {}) {
  const queryFn = () => bodyOf(api.GET("/api/v1/datasets", { params: { query: { deleted } } }));
  return useQuery({ queryKey: ["datasets", deleted], queryFn, refetchInterval: 3 * QUIET_MS });
}

export function useDataset(id: number, { live = true } = {}) {
  return useQuery({
    queryKey: ["dataset", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}", inDataset(id))),
    refetchInterval: ({ state: { data } }) =>
      live && (data?.progress.preparing || data?.progress.deciding ? BUSY_MS : QUIET_MS),
  });
}

export function useWorkload(id: number, { live = true } = {}) {
  return useQuery({
    queryKey: ["workload", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/workload", inDataset(id))),
    refetchInterval: ({ state: { data } }) => live && (data?.preparing ? BUSY_MS : QUIET_MS),
  });
}

/** A read that is still on its way is older, and must not replace this. */
export async function setWorkload(id: number, workload: Workload): Promise<void> {
  await queryClient.cancelQueries({ queryKey: ["workload", id] });
  queryClient.setQueryData(["workload", id], workload);
}

/** Likewise: a first read would otherwise be left to finish, and be taken for the new one. */
export async function refetchTaskQuery(name: "workload" | "answered"): Promise<void> {
  await queryClient.cancelQueries({ queryKey: [name] });
  await queryClient.invalidateQueries({ queryKey: [name] });
}

export function useUploads(id: number) {
  return useQuery({
    queryKey: ["uploads", id],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/uploads", inDataset(id))),
    refetchInterval: ({ state: { data } }) =>
      data?.some((upload) => upload.state === "running") ? BUSY_MS / 2 : false,
  });
}

export function useReleases(id: number) {
  return useQuery({
    queryKey: ["releases", id],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/datasets/{dataset_id}/releases", inDataset(id))) as Promise<
        ReleaseView[]
      >,
    refetchInterval: ({ state: { data } }) => (data?.some(isBeingProcessed) ? BUSY_MS : false),
  });
}

/** A job is building it, or is checking its pictures. */
export const isBeingProcessed = ({ state, picture_metadata: found }: ReleaseView) =>
  state === "building" || (found?.is_checked === false && !found.failure);

/** Read again whenever the dataset's progress changes. */
export function useItems(
  { id, progress }: DatasetView,
  query: ItemFilter & { offset: number; limit: number },
) {
  const params = { ...inDataset(id).params, query: { ...query, sketches: false } };
  return useQuery({
    queryKey: ["items", id, query, progress],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/datasets/{dataset_id}/items", { params })) as Promise<ItemSummary[]>,
    placeholderData: keepPreviousData,
    refetchInterval: 3 * QUIET_MS, // a flag changes no count
  });
}

/** A list is read again and again, and a drawing only when it has changed. */
export function useSketches({ id, sketch_key, target_count }: ItemSummary) {
  return useQuery({
    queryKey: ["sketches", id, sketch_key],
    queryFn: () =>
      bodyOf(api.GET("/api/v1/items/{item_id}/sketches", inItem(id))) as Promise<Sketch[]>,
    enabled: target_count > 0,
    staleTime: "static",
    placeholderData: keepPreviousData,
  });
}

export const itemQuery = (id: number) => ({
  queryKey: ["item", id],
  queryFn: () => bodyOf(api.GET("/api/v1/items/{item_id}", inItem(id))) as Promise<ItemView>,
});

export function useItem(id: number) {
  return useQuery({
    ...itemQuery(id),
    refetchInterval: ({ state: { data } }) =>
      data?.state === "preparing" || data?.state === "deciding" ? BUSY_MS / 2 : QUIET_MS,
  });
}

export function useAnsweredTasks(id: number, offset: number, limit: number) {
  const params = { ...inDataset(id).params, query: { offset, limit } };
  return useQuery({
    queryKey: ["answered", id, offset],
    queryFn: () => bodyOf(api.GET("/api/v1/datasets/{dataset_id}/tasks", { params })),
    gcTime: 0,
    refetchInterval: QUIET_MS, // items become final meanwhile
  });
}

export function useInvite(code: string) {
  const queryFn = () => bodyOf(api.GET("/api/v1/invites/{code}", { params: { path: { code } } }));
  return useQuery({ queryKey: ["invite", code], queryFn });
}

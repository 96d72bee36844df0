/** Asks the server for a task's ridge map, and fetches its tiles when they are needed. */

import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useSyncExternalStore } from "react";
import { api, bodyOf, inTask, timeout } from "../../api/client";
import { hasStatus } from "../../api/errors";
import { queryClient, SLOW_POLL_MS } from "../../api/queryClient";
import { RidgeMap } from "./model/ridgeMap";

/** A small picture's map is ready well within a second, and a person is waiting for it. */
const POLL_MS = 300;
const NO_WORKER = "No worker is running to read the photograph.";

/** Whether strands are darker or lighter than what is round them. */
export type Polarity = "auto" | "dark" | "light";

export interface Ridges {
  /** It is "none" if no map is wanted, or the item has no photograph. */
  state: "waiting" | "ready" | "failed" | "none";
  map?: RidgeMap;
  /** As it was found, or asked for. */
  polarity?: Exclude<Polarity, "auto">;
  /** Why it has failed, or why the wait may be long. */
  reason?: string;
  retry(): void;
}

export function useRidgeMap(taskId: number, isWanted = true, polarity: Polarity = "auto"): Ridges {
  const { data, error, refetch } = useQuery({
    ...ridgesOf(taskId, polarity),
    enabled: isWanted,
    refetchInterval: ({ state: { data } }) =>
      data?.state === "waiting" ? POLL_MS : data?.state === "no_worker" && SLOW_POLL_MS,
  });
  const found = data?.map ?? undefined;
  const map = useMemo(() => found && mapOf(taskId, found), [taskId, found]);
  const failure = useSyncExternalStore(map?.subscribe ?? never, () => map?.failure);
  // The server forgets a map that nobody has used for long, and makes it again.
  useEffect(() => {
    if (hasStatus(failure, 404)) refetch();
  }, [failure, refetch]);

  function retry(): void {
    map?.retry();
    queryClient.prefetchQuery(ridgesOf(taskId, polarity, true));
  }
  if (!isWanted || data?.state === "no_photograph") return { state: "none", retry };
  if (map && !failure) return { state: "ready", map, polarity: found?.polarity, retry };
  const reason = failure?.message ?? data?.failure ?? error?.message;
  if (reason || data?.state === "failed") return { state: "failed", map, reason, retry };
  return { state: "waiting", reason: data?.state === "no_worker" ? NO_WORKER : undefined, retry };
}

/** Has the map made, so that it is ready when the task is shown. */
export function prepareRidgeMap(taskId: number): Promise<void> {
  return queryClient.prefetchQuery(ridgesOf(taskId, "auto"));
}

const never = () => () => {};

function askFor(taskId: number, polarity: Polarity, retry: boolean) {
  const options = { ...inTask(taskId), body: { polarity, retry }, signal: timeout() };
  return bodyOf(api.POST("/api/v1/tasks/{task_id}/ridges", options));
}

function ridgesOf(taskId: number, polarity: Polarity, retry = false) {
  return { queryKey: ["ridges", taskId, polarity], queryFn: () => askFor(taskId, polarity, retry) };
}

type Found = NonNullable<Awaited<ReturnType<typeof askFor>>["map"]>;

function mapOf(task_id: number, { id, width, height, tile_size, typical_radius }: Found): RidgeMap {
  const path = { task_id, map_id: id };
  const parseAs = "arrayBuffer";
  return new RidgeMap({
    width,
    height,
    tileSize: tile_size,
    typicalRadius: typical_radius,
    async tile(column, row) {
      const route = "/api/v1/tasks/{task_id}/ridges/{map_id}/tiles/{column}/{row}";
      const params = { path: { ...path, column, row } };
      return new Uint8Array(await bodyOf(api.GET(route, { params, parseAs })));
    },
    async proposal() {
      const route = "/api/v1/tasks/{task_id}/ridges/{map_id}/proposal";
      return new Uint8Array(await bodyOf(api.GET(route, { params: { path }, parseAs })));
    },
  });
}

/** The requests that the editor makes. */

import { api, bodyOf, inDataset, inTask, SITE, timeout } from "../../api/client";
import type { Advanced, TaskView } from "../../api/schema";
import type { TaskSource } from "../../editor/shared/flow/taskSource";
import type { SendOptions, WriteSender } from "../../saving/writeQueue";

const [MAX_TRIES, PAUSE_MS] = [60, 250];
/** Browsers refuse a request that is to outlive its page if its body is over 64 KiB. */
const MAX_KEEPALIVE_BYTES = 60_000;

// The casts restore the tuples, which openapi-fetch widens to arrays.
export const readTask = (id: number, options?: SendOptions) =>
  bodyOf(
    api.GET("/api/v1/tasks/{task_id}", { ...inTask(id), signal: options?.signal }),
  ) as Promise<TaskView>;

export const writeSender: WriteSender = {
  readTask,
  advance({ taskId, write, version }, takenUp, { signal }) {
    const body = { ...("answer" in write && write.answer), version, taken_up: takenUp };
    const request = api.POST("/api/v1/tasks/{task_id}/advance", {
      ...inTask(taskId),
      body,
      signal,
    });
    return bodyOf(request) as Promise<Advanced>;
  },
  async send({ taskId, write, version }, { signal, outlivesPage }) {
    const task = { ...inTask(taskId), signal };
    if (write.kind === "skip") {
      const params = { ...task.params, query: { version } };
      await bodyOf(api.PUT("/api/v1/tasks/{task_id}/skip", { ...task, params }));
      return version;
    }
    if (write.kind === "flag") {
      const body = { reason: write.reason };
      await bodyOf(api.PUT("/api/v1/tasks/{task_id}/flag", { ...task, body }));
      return version;
    }
    const body = { ...write.answer, version };
    const path = `/api/v1/tasks/{task_id}/${write.kind}` as const;
    const keepalive = outlivesPage && new Blob([JSON.stringify(body)]).size <= MAX_KEEPALIVE_BYTES;
    return (await bodyOf(api.PUT(path, { ...task, body, keepalive }))).version;
  },
};

export function taskSourceOf(datasetId: number): TaskSource {
  return {
    readTask,
    async nextTask({ outlined, ...rest }) {
      for (let tries = 1; ; tries++) {
        const query = { ...rest, outlined: tries < MAX_TRIES ? outlined : undefined };
        const options = { params: { ...inDataset(datasetId).params, query }, signal: timeout() };
        const request = api.POST("/api/v1/datasets/{dataset_id}/tasks/next", options);
        const task = (await bodyOf(request)) as TaskView | undefined;
        if (!query.outlined || (await request).response.status !== 202) return task;
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      }
    },
    preloadPicture({ id, item }) {
      if (item.is_photograph) new Image().src = pictureUrl(id);
    },
    renewLease: (id) =>
      bodyOf(api.PUT("/api/v1/tasks/{task_id}/lease", { ...inTask(id), signal: timeout() })),
  };
}

export const pictureUrl = (taskId: number) => `${SITE}/api/v1/tasks/${taskId}/picture`;

/** Once a person has seen the outcome, they can no longer correct their answer. */
export async function seeOutcome(taskId: number) {
  const outcome = await bodyOf(api.POST("/api/v1/tasks/{task_id}/outcome", inTask(taskId)));
  return { outcome, task: await readTask(taskId) };
}

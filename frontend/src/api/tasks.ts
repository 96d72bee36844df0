/** The requests that the editor makes. */

import type { TaskSource } from "../editor/flow";
import type { WriteSender } from "../saving/outbox";
import { api, bodyOf, inDataset, inTask, SITE } from "./client";
import { prepareAssistance } from "./outlining";
import type { Advanced, TaskView } from "./schema";

const [MOST_TRIES, PAUSE_MS] = [60, 250];
/** Browsers refuse a request that is to outlive its page if its body is over 64 KiB. */
const MOST_KEEPALIVE_BYTES = 60_000;

// The casts restore the tuples, which openapi-fetch widens to arrays.
const readTask = (id: number) =>
  bodyOf(api.GET("/api/v1/tasks/{task_id}", inTask(id))) as Promise<TaskView>;

export const writeSender: WriteSender = {
  readTask,
  advance(taskId, answer, takenUp) {
    const body = { ...answer, taken_up: takenUp };
    const request = api.POST("/api/v1/tasks/{task_id}/advance", { ...inTask(taskId), body });
    return bodyOf(request) as Promise<Advanced>;
  },
  async send({ taskId, write, version }, { outlivesPage }) {
    const task = inTask(taskId);
    if (write.kind === "skip") {
      await bodyOf(api.PUT("/api/v1/tasks/{task_id}/skip", task));
      return version;
    }
    if (write.kind === "flag") {
      const body = { reason: write.reason };
      await bodyOf(api.PUT("/api/v1/tasks/{task_id}/flag", { ...task, body }));
      return version;
    }
    const body = { ...write.answer, version };
    const path = `/api/v1/tasks/{task_id}/${write.kind}` as const;
    const keepalive = outlivesPage && new Blob([JSON.stringify(body)]).size <= MOST_KEEPALIVE_BYTES;
    return (await bodyOf(api.PUT(path, { ...task, body, keepalive }))).version;
  },
};

export function taskSourceOf(datasetId: number): TaskSource {
  return {
    readTask,
    nextTask(after) {
      const params = { ...inDataset(datasetId).params, query: { after } };
      const request = api.POST("/api/v1/datasets/{dataset_id}/tasks/next", { params });
      return bodyOf(request) as Promise<TaskView | undefined>;
    },
    async taskFollowing(outlined) {
      for (let tries = 0; tries < MOST_TRIES; tries++) {
        const params = { ...inDataset(datasetId).params, query: { outlined } };
        const request = api.POST("/api/v1/datasets/{dataset_id}/tasks/next", { params });
        const task = await bodyOf(request);
        if ((await request).response.status !== 202) return task as TaskView | undefined;
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      }
      return this.nextTask();
    },
    anticipate({ id, item, outlining }) {
      if (item.is_photograph) new Image().src = pictureUrl(id);
      // If this fails, the first click says why.
      if (outlining) prepareAssistance(id).catch(() => {});
    },
    renewLease: (id) => bodyOf(api.PUT("/api/v1/tasks/{task_id}/lease", inTask(id))),
  };
}

export const pictureUrl = (taskId: number) => `${SITE}/api/v1/tasks/${taskId}/picture`;

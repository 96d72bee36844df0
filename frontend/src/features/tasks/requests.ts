/** The requests that the editor makes. */

import { api, bodyOf, inDataset, inTask, SITE, timeout } from "../../api/client";
import type { Advanced, Batch, TaskView } from "../../api/schema";
import type { GridSource } from "../../editor/grid/model/gridSource";
import type { TaskSource } from "../../editor/shared/flow/taskSource";
import { SubmissionBatcher } from "../../saving/submissionBatcher";
import type { SendOptions, WriteSender } from "../../saving/writeQueue";
import { setWorkload } from "./queries";

/** The server holds each request for an outlined item a while, if it has a worker to wait on. */
const [LONGEST_WAIT_MS, PAUSE_MS] = [90_000, 100];
/** Browsers refuse a request that is to outlive its page if its body is over 64 KiB. */
const MAX_KEEPALIVE_BYTES = 60_000;

// The casts restore the tuples, which openapi-fetch widens to arrays.
export const readTask = (id: number, options?: SendOptions) =>
  bodyOf(
    api.GET("/api/v1/tasks/{task_id}", { ...inTask(id), signal: options?.signal }),
  ) as Promise<TaskView>;

const keepsAlive = (body: object, outlivesPage: boolean) =>
  outlivesPage && new Blob([JSON.stringify(body)]).size <= MAX_KEEPALIVE_BYTES;

const batcher = new SubmissionBatcher(async (datasetId, submissions, { signal, outlivesPage }) => {
  const answers = submissions.map(({ taskId, write, version }) => ({
    ...("answer" in write && write.answer),
    task_id: taskId,
    version,
  }));
  const keepalive = keepsAlive(answers, outlivesPage);
  const options = { ...inDataset(datasetId), body: { answers }, signal, keepalive };
  const reply = await bodyOf(api.POST("/api/v1/datasets/{dataset_id}/submissions", options));
  setWorkload(datasetId, reply.workload);
  return reply.results;
});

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
  async send(pending, options) {
    const [{ taskId, write, version }, { signal, outlivesPage }] = [pending, options];
    if (write.kind === "submission" && write.batchOf)
      return batcher.send(write.batchOf, pending, options);
    const task = { ...inTask(taskId), signal };
    if (write.kind === "skip") {
      const params = { ...task.params, query: { version } };
      await bodyOf(api.PUT("/api/v1/tasks/{task_id}/skip", { ...task, params }));
      return version;
    }
    if (write.kind === "flag") {
      const body = { reason: write.reason, ...write.place };
      await bodyOf(api.PUT("/api/v1/tasks/{task_id}/flag", { ...task, body }));
      return version;
    }
    const body = { ...write.answer, version };
    const path = `/api/v1/tasks/{task_id}/${write.kind}` as const;
    const keepalive = keepsAlive(body, outlivesPage);
    return (await bodyOf(api.PUT(path, { ...task, body, keepalive }))).version;
  },
};

export function taskSourceOf(datasetId: number): TaskSource {
  return {
    readTask,
    async nextTask({ outlined, ...rest }) {
      for (const end = performance.now() + LONGEST_WAIT_MS; ; ) {
        const query = { ...rest, outlined: performance.now() < end ? outlined : undefined };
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

export function gridSourceOf(datasetId: number): GridSource {
  const withBody = <Body>(body: Body) => ({ ...inDataset(datasetId), body, signal: timeout() });
  return {
    datasetId,
    readTask,
    nextBatch: (query) =>
      bodyOf(
        api.POST("/api/v1/datasets/{dataset_id}/tasks/batch", withBody(query)),
      ) as Promise<Batch>,
    async renewLeases(task_ids) {
      const request = api.PUT("/api/v1/datasets/{dataset_id}/leases", withBody({ task_ids }));
      return (await bodyOf(request)).results;
    },
    endLeases: (task_ids) =>
      bodyOf(api.POST("/api/v1/datasets/{dataset_id}/leases/end", withBody({ task_ids }))),
  };
}

export const pictureUrl = (taskId: number) => `${SITE}/api/v1/tasks/${taskId}/picture`;

/** Once a person has seen the outcome, they can no longer correct their answer. */
export async function seeOutcome(taskId: number) {
  const outcome = await bodyOf(api.POST("/api/v1/tasks/{task_id}/outcome", inTask(taskId)));
  return { outcome, task: await readTask(taskId) };
}

/**
 * A fake server, fake task rules and a fake device storage, for the tests of the outbox and the
 * flow.
 */

import { ApiError } from "../api/errors";
import type {
  Advanced,
  TaskResult,
  TaskTarget,
  TaskView,
  VersionedAnswer,
  Workload,
} from "../api/schema";
import type { GridSource } from "../editor/grid/model/gridSource";
import { Outliner } from "../editor/outlining/model/outliner";
import { SHAPE_SETUP } from "../editor/pruning/model/setup";
import { SkeletonEditor } from "../editor/pruning/model/skeletonEditor";
import { targetOf, VECTORS } from "../editor/pruning/model/vectors";
import type { TaskSource } from "../editor/shared/flow/taskSource";
import type { TaskRules } from "../editor/shared/taskKind";
import type { PendingWrite } from "./pendingStore";
import { SubmissionBatcher } from "./submissionBatcher";
import type { Write } from "./workStatus";
import type { SendOptions, WriteSender } from "./writeQueue";

type Sent = Pick<PendingWrite, "taskId" | "write" | "version">;

/**
 * Holds one person's tasks, numbered from 1. It follows the server's rules, and its connection can
 * fail.
 */
export class FakeServer implements WriteSender, TaskSource, GridSource {
  readonly datasetId = 1;
  editorOnly: "moved" | "training" | null = null;
  readonly tasks: TaskView[];
  /** The requests that arrived, such as "advance 1 taking 2". */
  requests: string[] = [];
  /** Why an answer to a task could no longer count. */
  readonly lost = new Map<number, string>();
  failure?: "down" | "reply lost" | "hangs" | ApiError;
  /** The requests that fail. */
  failing = /./;
  /** What each request that hung would do, if it arrived after all. */
  readonly hung: (() => unknown)[] = [];
  replyMs = 0;
  /** Called for each accepted write, with the answer that counted before it. */
  onWrite = (
    _id: number,
    _write: Extract<Write, { answer: object }>,
    _previous: VersionedAnswer | null,
  ) => {};
  private readonly drafts = new Map<number, string>();

  /** `targetsOf` says how each of a task's targets differs from a plain star. */
  constructor(count: number, targetsOf = (_id: number): Partial<TaskTarget>[] => [{}]) {
    this.tasks = Array.from({ length: count }, (_, at) => pruneTask(at + 1, targetsOf(at + 1)));
  }

  task(id: number): TaskView {
    return this.tasks[id - 1];
  }

  send({ taskId, write, version }: Sent, options?: SendOptions) {
    const request = `${write.kind} ${taskId}${options?.outlivesPage ? " keepalive" : ""}`;
    return this.serve(request, () => this.take({ taskId, write, version }), options);
  }

  advance({ taskId, write, version }: Sent, takenUp: number | null, options?: SendOptions) {
    const handle = (): Advanced => ({
      version: this.take({ taskId, write, version }),
      lost: this.lost.get(takenUp ?? 0) ?? null,
      next: this.openTasks([takenUp])[0] ?? null,
      workload: { done: this.tasks.filter(({ standing }) => standing).length } as Workload,
    });
    return this.serve(`advance ${taskId} taking ${takenUp}`, handle, options);
  }

  nextTask({ after, outlined, without }: Parameters<TaskSource["nextTask"]>[0]) {
    const parts = Object.entries({ after, following: outlined, without: without.join() });
    const request = ["next", ...parts.filter(([, value]) => value).flat()].join(" ");
    return this.serve(request, () => this.openTasks([after, ...without]).at(0));
  }

  readTask(id: number, options?: SendOptions) {
    const lost = this.lost.get(id) ?? null;
    return this.serve(`read ${id}`, () => ({ ...this.task(id), lost }), options);
  }

  renewLease(id: number) {
    return this.serve(`lease ${id}`, () => this.requireSlot(id));
  }

  preloadPicture(): void {}

  nextBatch({ count, without }: Parameters<GridSource["nextBatch"]>[0]) {
    return this.serve("batch", () => ({
      tasks: this.editorOnly ? [] : this.openTasks(without).slice(0, count),
      workload: {} as Workload,
      editor_only: this.editorOnly,
    }));
  }

  submitBatch(submissions: Sent[], options: SendOptions) {
    const request = `submissions ${submissions.map(({ taskId }) => taskId)}`;
    const handle = () => submissions.map((sent) => resultOf(sent.taskId, () => this.take(sent)));
    return this.serve(request, handle, options);
  }

  renewLeases(ids: number[]) {
    return this.serve(`leases ${ids}`, () =>
      ids.map((id) => resultOf(id, () => this.requireSlot(id))),
    );
  }

  endLeases(ids: number[]) {
    return this.serve(`end ${ids}`, () => {});
  }

  private async serve<Reply>(
    request: string,
    handle: () => Reply,
    options?: SendOptions,
  ): Promise<Reply> {
    const failure = this.failing.test(request) ? this.failure : undefined;
    if (failure === "hangs") {
      this.hung.push(handle);
      // The client gives up on its other requests after 30 seconds.
      await new Promise((end) =>
        options ? options.signal.addEventListener("abort", end) : setTimeout(end, 30_000),
      );
    }
    if (failure === "down" || failure === "hangs") throw new ApiError(0, "unreachable");
    this.requests.push(request);
    if (failure instanceof ApiError) throw failure;
    const reply = handle();
    if (this.replyMs) await new Promise((resolve) => setTimeout(resolve, this.replyMs));
    if (failure) throw new ApiError(0, "unreachable");
    return reply;
  }

  /**
   * Applies a write as the server does. It does not use `afterWrite`, because the tests compare the
   * two.
   */
  private take({ taskId, write, version }: Sent): number {
    const task = this.task(taskId);
    if (!("answer" in write)) {
      if (task.state === "flagged") return version;
      if (task.state !== "submitted") task.state = write.kind === "skip" ? "skipped" : "flagged";
      else if (write.kind === "flag") throw new ApiError(409, "answered", "answered");
      else if (version === task.version) this.drafts.delete(taskId);
      if (task.state === "flagged") task.version++;
    } else {
      const sent = JSON.stringify(write.answer);
      const isDraft = write.kind === "draft";
      if (sent === (isDraft ? this.drafts.get(taskId) : JSON.stringify(task.standing)))
        return task.version;
      if (!isDraft) this.requireSlot(taskId);
      if (version !== task.version) throw new ApiError(409, "moved on", "stale");
      task.version++;
      this.onWrite(taskId, write, task.standing);
      if (isDraft) {
        this.drafts.set(taskId, sent);
      } else {
        this.drafts.delete(taskId);
        Object.assign(task, { state: "submitted", standing: JSON.parse(sent) });
      }
    }
    task.saved = JSON.parse(this.drafts.get(taskId) ?? "null") ?? task.standing;
    return "answer" in write ? task.version : version;
  }

  private requireSlot(id: number): undefined {
    const reason = this.lost.get(id);
    if (reason) throw new ApiError(409, reason, "full");
  }

  private openTasks(without: (number | null | undefined)[]): TaskView[] {
    return this.tasks
      .filter(({ id, state }) => state === "open" && !without.includes(id) && !this.lost.has(id))
      .map((task) => ({ ...task }));
  }
}

function resultOf(task_id: number, act: () => number | undefined): TaskResult {
  try {
    return { task_id, status: 200, version: act() ?? null, detail: null, code: null };
  } catch (error) {
    const { status, message, code } = error as ApiError;
    return { task_id, status, version: null, detail: message, code: code ?? null };
  }
}

/** One page's sender, which puts a grid's submissions into one request, as the real one does. */
export function batchingSenderOf(server: FakeServer): WriteSender {
  const batcher = new SubmissionBatcher((_, sent, options) => server.submitBatch(sent, options));
  return {
    send: (pending, options) =>
      "batchOf" in pending.write
        ? batcher.send(1, pending, options)
        : server.send(pending, options),
    advance: (...request) => server.advance(...request),
    readTask: (...request) => server.readTask(...request),
  };
}

/** The cast leaves out the fields that only other kinds of task have. */
function pruneTask(id: number, targets: Partial<TaskTarget>[]): TaskView {
  const task: Partial<TaskView> = {
    id,
    kind: "prune",
    state: "open",
    item: { name: `item${id}`, is_photograph: false, width: 161, height: 161 },
    targets: targets.map((fields, at) => ({ ...targetOf(VECTORS.star.axis, at + 1), ...fields })),
    ...SHAPE_SETUP,
    version: 0,
    saved: null,
    standing: null,
    lost: null,
  };
  return task as TaskView;
}

/** The real task kinds need a browser for their views, so the flow's tests use these rules. */
export function fakeRulesOf({ outlining }: TaskView): TaskRules {
  return {
    createModel: (task, saved) =>
      outlining ? new Outliner(task.item, [], saved) : new SkeletonEditor(task.targets, saved),
    canSkip: true,
    leadsToSameItem: () => outlining?.leads_to_pruning ?? false,
  };
}

export function memoryStorage(): Storage {
  const values = new Map<string, string>();
  return {
    get length() {
      return values.size;
    },
    key: (index) => [...values.keys()][index],
    getItem: (key) => values.get(key) ?? null,
    setItem: (key, value) => values.set(key, value),
    removeItem: (key) => values.delete(key),
    clear: () => values.clear(),
  };
}

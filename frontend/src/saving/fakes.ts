/** What the tests of the outbox and the flow stand on: a server and a device's storage. */

import { ApiError } from "../api/errors";
import type { Advanced, TaskView, VersionedAnswer, Workload } from "../api/schema";
import type { TaskSource } from "../editor/flow";
import { targetOf, VECTORS } from "../editor/model/vectors";
import type { PendingWrite, WriteSender } from "./outbox";

/** One person's tasks, numbered from 1, with the server's rules, behind a connection. */
export class FakeServer implements WriteSender, TaskSource {
  readonly tasks: TaskView[];
  /** The requests that arrived, such as "advance 1 taking 2". */
  requests: string[] = [];
  /** Why an answer to a task could no longer count. */
  readonly lost = new Map<number, string>();
  failure?: "down" | "reply lost" | ApiError;
  replyMs = 0;

  constructor(count: number) {
    this.tasks = Array.from({ length: count }, (_, index) => ({
      id: index + 1,
      kind: "prune",
      state: "open",
      item: { name: `item${index + 1}`, is_photograph: false, width: 161, height: 161 },
      targets: [targetOf(VECTORS.star.axis)],
      outlining: null,
      leased_until: "",
      version: 0,
      saved: null,
    }));
  }

  task(id: number): TaskView {
    return this.tasks[id - 1];
  }

  send({ taskId, write, version }: PendingWrite, { outlivesPage = false } = {}) {
    return this.serve(`${write.kind} ${taskId}${outlivesPage ? " keepalive" : ""}`, () => {
      if ("answer" in write) this.save(taskId, write.kind, { ...write.answer, version });
      else this.task(taskId).state = write.kind === "skip" ? "skipped" : "flagged";
      return this.task(taskId).version;
    });
  }

  advance(taskId: number, answer: VersionedAnswer, takenUp: number | null) {
    return this.serve(`advance ${taskId} taking ${takenUp}`, (): Advanced => {
      this.save(taskId, "submission", answer);
      const done = this.tasks.filter(({ state }) => state === "submitted").length;
      return {
        version: this.task(taskId).version,
        lost: this.lost.get(takenUp ?? 0) ?? null,
        next: this.firstOpen(takenUp) ?? null,
        workload: { done } as Workload,
      };
    });
  }

  nextTask(after?: number) {
    return this.serve(after ? `next after ${after}` : "next", () => this.firstOpen(after));
  }

  taskFollowing(outlined: number) {
    return this.serve(`next following ${outlined}`, () => this.firstOpen());
  }

  readTask(id: number) {
    return this.serve(`read ${id}`, () => ({ ...this.task(id) }));
  }

  renewLease(id: number) {
    return this.serve(`lease ${id}`, () => this.requirePlace(id));
  }

  anticipate(): void {}

  private async serve<Reply>(request: string, handle: () => Reply): Promise<Reply> {
    const { failure } = this;
    if (failure === "down") throw new ApiError(0, "unreachable");
    this.requests.push(request);
    if (failure instanceof ApiError) throw failure;
    const reply = handle();
    if (this.replyMs) await new Promise((resolve) => setTimeout(resolve, this.replyMs));
    if (failure) throw new ApiError(0, "unreachable");
    return reply;
  }

  private save(id: number, kind: string, { version, ...answer }: VersionedAnswer): void {
    const task = this.task(id);
    const state = kind === "draft" ? task.state : "submitted";
    if (state === task.state && JSON.stringify(answer) === JSON.stringify(task.saved)) return;
    if (kind !== "draft") this.requirePlace(id);
    if (version !== task.version) throw new ApiError(409, "moved on", "stale");
    Object.assign(task, { state, saved: answer, version: version + 1 });
  }

  private requirePlace(id: number): void {
    const reason = this.lost.get(id);
    if (reason) throw new ApiError(409, reason, "full");
  }

  private firstOpen(after?: number | null): TaskView | undefined {
    const task = this.tasks.find(
      ({ id, state }) => state === "open" && id !== after && !this.lost.has(id),
    );
    return task && { ...task };
  }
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

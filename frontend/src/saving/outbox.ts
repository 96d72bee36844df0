/** Every draft and answer stays on the device until the server has it or its author discards it. */

import type { ApiError } from "../api/errors";
import type { TaskView } from "../api/schema";
import { Observable } from "../observable";
import { PendingStore, type PendingWrite } from "./pendingStore";
import {
  type Advance,
  type Blockage,
  type QueueContext,
  WriteQueue,
  type WriteSender,
} from "./writeQueue";

export type SaveState = "saved" | "draft-waits" | "sending" | "device-only" | "unsaved";

export class Outbox extends Observable {
  onDelivery = (_pending: PendingWrite, _advance?: Advance): void => {};
  onUncounted = (_pending: PendingWrite, _error: ApiError): void => {};
  /** The last draft that arrived, with the time by `performance.now()`. */
  lastDraft?: { taskId: number; at: number };
  private readonly queues = new Map<number, WriteQueue>();
  private readonly context: QueueContext;
  private isPageHidden = false;

  /** Takes over what an earlier page left under `prefix`. */
  constructor(sender: WriteSender, storage: Storage, prefix: string) {
    super();
    this.context = {
      sender,
      store: new PendingStore(storage, prefix),
      isPageHidden: () => this.isPageHidden,
      onChange: () => this.notify(),
      onUncounted: (pending, error) => this.onUncounted(pending, error),
      onDelivery: (pending, advance) => {
        const { taskId, write } = pending;
        if (write.kind === "draft") this.lastDraft = { taskId, at: performance.now() };
        this.onDelivery(pending, advance);
      },
    };
    for (const pending of this.context.store.found)
      this.queueOf(pending.taskId).writes.push(pending);
  }

  get saveState(): SaveState {
    const writes = this.busyQueues.flatMap((queue) => queue.writes);
    if (!writes.length) return "saved";
    const isOnDevice = writes.every((pending) => this.context.store.isStored(pending));
    if (this.busyQueues.some((queue) => queue.blockage))
      return isOnDevice ? "device-only" : "unsaved";
    return isOnDevice && !this.unsentTaskIds.length ? "draft-waits" : "sending";
  }

  /** The tasks that the person is done with, though the server does not know it yet. */
  get unsentTaskIds(): number[] {
    const writes = this.busyQueues.flatMap((queue) => queue.writes);
    const finished = writes.filter(({ write }) => write.kind !== "draft");
    return [...new Set(finished.map(({ taskId }) => taskId))];
  }

  blockedBy<Kind extends Blockage["kind"]>(kind: Kind) {
    const queues = this.busyQueues.filter(({ blockage }) => blockage?.kind === kind);
    return queues as (WriteQueue & { blockage: Extract<Blockage, { kind: Kind }> })[];
  }

  queueOf(taskId: number): WriteQueue {
    const queue = this.queues.get(taskId) ?? new WriteQueue(this.context);
    this.queues.set(taskId, queue);
    return queue;
  }

  /** Returns the queue of a task that has just been read from the server. */
  openQueue(task: TaskView): WriteQueue {
    const queue = this.queueOf(task.id);
    queue.recordRead(task);
    return queue;
  }

  /** Resolves once the task's writes have arrived, or have been discarded. */
  delivered(taskId: number): Promise<void> {
    return this.until(() => !this.queueOf(taskId).writes.length);
  }

  /** Sends everything, and resolves once each write has arrived or is blocked. */
  flush(): Promise<void> {
    this.sendNow();
    return this.until(() => this.busyQueues.every((queue) => queue.blockage));
  }

  /** A hidden page may never run again, not even a timer, so waiting writes are sent at once. */
  setPageHidden(isHidden: boolean): void {
    this.isPageHidden = isHidden;
    if (isHidden) this.sendNow();
  }

  readonly sendNow = (): void => {
    for (const queue of this.busyQueues) queue.send();
  };

  until(isDone: () => boolean): Promise<void> {
    if (isDone()) return Promise.resolve();
    return new Promise((resolve) => {
      const stop = this.subscribe(() => {
        if (!isDone()) return;
        stop();
        resolve();
      });
    });
  }

  private get busyQueues(): WriteQueue[] {
    return [...this.queues.values()].filter((queue) => queue.writes.length);
  }
}

/** Every draft and answer stays on the device until the server has it or its author discards it. */

import type { ApiError } from "../api/errors";
import type { TaskView } from "../api/schema";
import { Observable } from "../observable";
import { type PendingWrite, Shelf } from "./pendingStore";
import { type Advance, type Holdup, Lane, type Post, type WriteSender } from "./writeQueue";

export type SaveState = "saved" | "draft-waits" | "sending" | "device-only" | "unsaved";

export class Outbox extends Observable {
  onDelivery = (_pending: PendingWrite, _advance?: Advance): void => {};
  onUncounted = (_pending: PendingWrite, _error: ApiError): void => {};
  /** The last draft that arrived, with the time by `performance.now()`. */
  lastDraft?: { taskId: number; at: number };
  private readonly lanes = new Map<number, Lane>();
  private readonly post: Post;
  private isPageHidden = false;

  /** Takes over what an earlier page left under `prefix`. */
  constructor(sender: WriteSender, storage: Storage, prefix: string) {
    super();
    this.post = {
      sender,
      shelf: new Shelf(storage, prefix),
      isPageHidden: () => this.isPageHidden,
      onChange: () => this.notify(),
      onUncounted: (pending, error) => this.onUncounted(pending, error),
      onDelivery: (pending, advance) => {
        const { taskId, write } = pending;
        if (write.kind === "draft") this.lastDraft = { taskId, at: performance.now() };
        this.onDelivery(pending, advance);
      },
    };
    for (const pending of this.post.shelf.found) this.laneOf(pending.taskId).writes.push(pending);
  }

  get saveState(): SaveState {
    const writes = this.busyLanes.flatMap((lane) => lane.writes);
    if (!writes.length) return "saved";
    const isOnDevice = writes.every((pending) => this.post.shelf.hasRoomFor(pending));
    if (this.busyLanes.some((lane) => lane.holdup)) return isOnDevice ? "device-only" : "unsaved";
    return isOnDevice && !this.finishing.length ? "draft-waits" : "sending";
  }

  /** The tasks that the person is done with, though the server does not know it yet. */
  get finishing(): number[] {
    const writes = this.busyLanes.flatMap((lane) => lane.writes);
    const finished = writes.filter(({ write }) => write.kind !== "draft");
    return [...new Set(finished.map(({ taskId }) => taskId))];
  }

  heldUp<Kind extends Holdup["kind"]>(kind: Kind) {
    const lanes = this.busyLanes.filter(({ holdup }) => holdup?.kind === kind);
    return lanes as (Lane & { holdup: Extract<Holdup, { kind: Kind }> })[];
  }

  laneOf(taskId: number): Lane {
    const lane = this.lanes.get(taskId) ?? new Lane(this.post);
    this.lanes.set(taskId, lane);
    return lane;
  }

  /** The lane of a task that has just been read. */
  openQueue(task: TaskView): Lane {
    const lane = this.laneOf(task.id);
    lane.note(task);
    return lane;
  }

  /** Resolves once the task's writes have arrived, or have been discarded. */
  delivered(taskId: number): Promise<void> {
    return this.until(() => !this.laneOf(taskId).writes.length);
  }

  /** Sends everything, and resolves once each write has arrived or is held up. */
  tried(): Promise<void> {
    this.sendNow();
    return this.until(() => this.busyLanes.every((lane) => lane.holdup));
  }

  /** A hidden page may never run again, not even a timer, so what waits goes at once. */
  setPageHidden(isHidden: boolean): void {
    this.isPageHidden = isHidden;
    if (isHidden) this.sendNow();
  }

  readonly sendNow = (): void => {
    for (const lane of this.busyLanes) lane.send();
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

  private get busyLanes(): Lane[] {
    return [...this.lanes.values()].filter((lane) => lane.writes.length);
  }
}

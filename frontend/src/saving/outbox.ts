/** Every draft and answer is stored on the device first, then sent in order until it arrives. */

import { type ApiError, hasStatus, isPassing } from "../api/errors";
import type { Advanced, TaskView, VersionedAnswer } from "../api/schema";
import { Observable } from "../observable";

/** The device has every edit, so the server's copy can wait, and a quick answer needs none. */
const DRAFT_INTERVAL_MS = 4000;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [500, 8000];

export type Write =
  | { kind: "draft"; answer: VersionedAnswer }
  | { kind: "submission"; answer: VersionedAnswer }
  | { kind: "skip" }
  | { kind: "flag"; reason: string };

/** Devices hold these across upgrades, so a field cannot be renamed. */
export interface PendingWrite {
  key: string;
  taskId: number;
  itemName: string;
  write: Write;
  /** The task's version that the write builds on. */
  version: number;
  /** The active times of our writes that the server may have, by which its copy is known. */
  unanswered: (number | null)[];
}

export interface WriteSender {
  /** Returns the task's new version. With `outlivesPage`, closing the page does not abort it. */
  send(pending: PendingWrite, options: { outlivesPage: boolean }): Promise<number>;
  /** Submits, takes up the task `takenUp`, and leases one more. */
  advance(taskId: number, answer: VersionedAnswer, takenUp: number | null): Promise<Advanced>;
  readTask(taskId: number): Promise<TaskView>;
}

/** The reply to an advance, with the task that its request took up. */
export type Advance = Advanced & { takenUp: number | null };

/** The task on screen, null for none, or undefined if no further task is wanted. */
type TakenUp = () => number | null | undefined;

export type SaveState = "saved" | "draft-waits" | "sending" | "device-only" | "unsaved";

export class Outbox extends Observable {
  trouble?: "offline" | "signed-out";
  /** Set while the person must choose between this tab's work and another's. */
  conflict?: { pending: PendingWrite; theirs: TaskView };
  onRefusal = (_pending: PendingWrite, _error: ApiError): void => {};
  onDelivery = (_pending: PendingWrite, _advance?: Advance): void => {};
  /** The last task for which the person chose the other tab's work. */
  adopted?: TaskView;
  /** The last draft that arrived, with the time by `performance.now()`. */
  lastDraft?: { taskId: number; at: number };
  private queue: PendingWrite[];
  /** Not stored: a later page asks for its own tasks, and only submits what it finds. */
  private readonly advancing = new WeakMap<
    PendingWrite,
    { takenUp: TakenUp; resolve(advance?: Advance): void }
  >();
  private readonly unstored = new WeakSet<PendingWrite>();
  private readonly versions = new Map<number, number>();
  private sendTimer?: ReturnType<typeof setTimeout>;
  /** Set while a draft waits its turn. */
  private draftTimer?: ReturnType<typeof setTimeout>;
  private isSending = false;
  private isPageHidden = false;
  private retryMs = FIRST_RETRY_MS;
  private added = 0;

  /** Takes over what an earlier page left under `prefix`. */
  constructor(
    private readonly sender: WriteSender,
    private readonly storage: Storage,
    private readonly prefix: string,
  ) {
    super();
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
    const own = keys.filter((key) => key.startsWith(prefix)).sort();
    this.queue = own.map((key) => JSON.parse(storage.getItem(key) as string));
  }

  get isEmpty(): boolean {
    return this.queue.length === 0;
  }

  get saveState(): SaveState {
    if (this.isEmpty) return "saved";
    const isOnDevice = !this.queue.some((pending) => this.unstored.has(pending));
    if (this.trouble || this.conflict) return isOnDevice ? "device-only" : "unsaved";
    return isOnDevice && this.hasOnlyDrafts ? "draft-waits" : "sending";
  }

  /** Note the version of a task that has just been read. */
  opened(task: TaskView): void {
    this.versions.set(task.id, task.version);
  }

  add(task: TaskView, write: Write): PendingWrite {
    const isOutdated = (old: PendingWrite) =>
      old.taskId === task.id && old.write.kind === "draft" && "answer" in write;
    const outdated = this.queue.filter(isOutdated);
    // Even a draft that this tab never sent counts: a tab that opens now would send it.
    const unanswered = outdated.flatMap((old) => old.unanswered);
    if ("answer" in write) unanswered.push(write.answer.active_ms ?? null);
    const pending = {
      // Keys sort by time, and differ between tabs.
      key: `${this.prefix}${Date.now()}.${String(this.added++).padStart(6, "0")}.${Math.random()}`,
      taskId: task.id,
      itemName: task.item.name,
      write,
      version: this.versions.get(task.id) ?? task.version,
      unanswered,
    };
    this.queue.push(pending);
    this.store(pending);
    for (const old of outdated) this.discard(old);
    if (write.kind === "draft") this.draftTimer ??= setTimeout(this.sendNow, DRAFT_INTERVAL_MS);
    else this.sendNow();
    this.notify();
    return pending;
  }

  /**
   * Adds a submission that also brings the next task. `takenUp` is asked when it is sent, which
   * may be much later. The result is undefined if it was refused, given up or only submitted.
   */
  advance(task: TaskView, answer: VersionedAnswer, takenUp: TakenUp): Promise<Advance | undefined> {
    const pending = this.add(task, { kind: "submission", answer });
    return new Promise((resolve) => this.advancing.set(pending, { takenUp, resolve }));
  }

  /** Resolves once the server has everything or, with `drafts` off, everything else. */
  delivered({ drafts = true } = {}): Promise<void> {
    const isDone = () => (drafts ? this.isEmpty : this.hasOnlyDrafts);
    if (isDone()) return Promise.resolve();
    return new Promise((resolve) => {
      const stop = this.subscribe(() => {
        if (!isDone()) return;
        stop();
        resolve();
      });
      if (drafts) this.sendNow();
    });
  }

  /** A hidden page may never run again, not even a timer, so what waits goes at once. */
  setPageHidden(isHidden: boolean): void {
    this.isPageHidden = isHidden;
    if (!isHidden) return;
    this.releaseDraft();
    this.sendFirst();
  }

  keepMine(): void {
    if (this.conflict) this.rebase(this.conflict.theirs.id, this.conflict.theirs.version);
    this.resume();
  }

  takeTheirs(): void {
    this.adopted = this.conflict?.theirs;
    for (const own of this.queue) if (own.taskId === this.adopted?.id) this.discard(own);
    this.resume();
  }

  readonly sendNow = (): void => {
    this.releaseDraft();
    this.sendAfter(0);
  };

  private get hasOnlyDrafts(): boolean {
    return this.queue.every(({ write }) => write.kind === "draft");
  }

  private releaseDraft(): void {
    clearTimeout(this.draftTimer);
    this.draftTimer = undefined;
  }

  private resume(): void {
    this.conflict = undefined;
    this.sendNow();
    this.notify();
  }

  private sendAfter(delayMs: number): void {
    clearTimeout(this.sendTimer);
    this.sendTimer = setTimeout(() => this.sendFirst(), delayMs);
  }

  private async sendFirst(): Promise<void> {
    if (this.isEmpty || this.isSending || this.conflict) return;
    if (this.draftTimer !== undefined && this.hasOnlyDrafts) return;
    this.isSending = true;
    try {
      await this.deliver(this.queue[0]);
      [this.trouble, this.retryMs] = [undefined, FIRST_RETRY_MS];
      this.sendAfter(0);
    } catch (error) {
      this.trouble = hasStatus(error, 401) ? "signed-out" : "offline";
      this.sendAfter(this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    }
    this.isSending = false;
    this.notify();
  }

  /** Throws only when it is worth trying again. */
  private async deliver(pending: PendingWrite): Promise<void> {
    const { taskId, write, version } = pending;
    const takenUp = this.advancing.get(pending)?.takenUp();
    let advance: Advance | undefined;
    try {
      if (write.kind === "submission" && takenUp !== undefined) {
        const answer = { ...write.answer, version };
        advance = { ...(await this.sender.advance(taskId, answer, takenUp)), takenUp };
      }
      const options = { outlivesPage: this.isPageHidden };
      this.rebase(taskId, advance?.version ?? (await this.sender.send(pending, options)), version);
      if (write.kind === "draft") this.lastDraft = { taskId, at: performance.now() };
      this.onDelivery(pending, advance);
    } catch (error) {
      if (isPassing(error) || hasStatus(error, 401)) throw error;
      if (hasStatus(error, 409) && error.code === "stale") return this.reconcile(pending);
      this.onRefusal(pending, error as ApiError);
    }
    this.discard(pending, advance);
  }

  /** The task has moved on. If that was our own write, whose reply was lost, just go on. */
  private async reconcile(pending: PendingWrite): Promise<void> {
    const theirs = await this.sender.readTask(pending.taskId);
    const gist = (answer?: VersionedAnswer | null) =>
      JSON.stringify(
        answer?.outlines?.map((o) => o.shape.counts) ?? answer?.targets?.map((t) => t.tips),
      );
    const isOurs =
      pending.unanswered.includes(theirs.saved?.active_ms ?? -1) ||
      ("answer" in pending.write && gist(pending.write.answer) === gist(theirs.saved));
    if (isOurs) this.rebase(theirs.id, theirs.version, pending.version);
    else this.conflict = { pending, theirs };
  }

  /** Writes that built on version `from`, or on any if it is left out, now build on `version`. */
  private rebase(taskId: number, version: number, from?: number): void {
    this.versions.set(taskId, version);
    for (const pending of this.queue) {
      if (pending.taskId !== taskId || pending.version !== (from ?? pending.version)) continue;
      pending.version = version;
      this.store(pending);
    }
  }

  private store(pending: PendingWrite): void {
    try {
      this.storage.setItem(pending.key, JSON.stringify(pending));
    } catch {
      // The device's storage is full. The write is still in memory, and is still sent.
      this.unstored.add(pending);
    }
  }

  private discard(pending: PendingWrite, advance?: Advance): void {
    this.queue = this.queue.filter((other) => other !== pending);
    this.storage.removeItem(pending.key);
    this.advancing.get(pending)?.resolve(advance);
  }
}

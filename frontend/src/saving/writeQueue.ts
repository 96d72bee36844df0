/** One task's writes, sent in order. A blocked queue does not block any other task's. */

import { type ApiError, hasStatus, isAccessSuspended, isTemporary } from "../api/errors";
import type { Advanced, TaskView, VersionedAnswer } from "../api/schema";
import { contentKey, screenKey } from "./answerKeys";
import type { PendingStore, PendingWrite } from "./pendingStore";
import {
  afterWrite,
  fingerprintsOf,
  isClosed,
  lastWriteOf,
  type SavedWork,
  type Write,
} from "./workStatus";

/**
 * The device stores every edit at once, so the server's copy can wait, and a quick answer needs no
 * draft at all.
 */
const DRAFT_INTERVAL_MS = 4000;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [500, 8000];
/** How often the page checks whether suspended access has been restored. */
export const SUSPENDED_RETRY_MS = 5000;
/**
 * The timeout doubles each time that it runs out, so that a large answer gets through a slow line.
 */
const [FIRST_TIMEOUT_MS, LONGEST_TIMEOUT_MS] = [8000, 128_000];

export interface SendOptions {
  signal: AbortSignal;
  /** If so, closing the page does not abort the request. */
  outlivesPage: boolean;
}

export interface WriteSender {
  /** Returns the task's new version. */
  send(pending: PendingWrite, options: SendOptions): Promise<number>;
  /** Submits, takes up the task `takenUp`, and leases one more. */
  advance(pending: PendingWrite, takenUp: number | null, options: SendOptions): Promise<Advanced>;
  readTask(taskId: number, options?: SendOptions): Promise<TaskView>;
}

/** The reply to an advance, with the task that its request took up. */
export type Advance = Advanced & { takenUp: number | null };

/** The task on screen, null for none, or undefined if no further task is wanted. */
export type TakenUp = () => number | null | undefined;

/**
 * Why a queue cannot send. An unreachable server and suspended access are retried automatically.
 * The other cases wait for the person's choice.
 */
export type Blockage =
  | { kind: "unreachable" }
  | { kind: "rejected"; reason: string; isAccessSuspended: boolean }
  | { kind: "conflict"; theirs: TaskView };

/** What a queue needs from its outbox. */
export interface QueueContext {
  sender: WriteSender;
  store: PendingStore;
  isPageHidden(): boolean;
  onChange(): void;
  onDelivery(pending: PendingWrite, advance?: Advance): void;
  onUncounted(pending: PendingWrite, error: ApiError): void;
}

export class WriteQueue {
  writes: PendingWrite[] = [];
  blockage?: Blockage;
  private lastRead?: SavedWork;
  /** The writes that the server has taken since `lastRead`, with the versions that they made. */
  private arrived: { write: Write; version: number }[] = [];
  /**
   * Only a submission's first try is an advance. By the second, the flow has fetched a task itself.
   */
  private advancing?: { pending: PendingWrite; takenUp: TakenUp; resolve(reply?: Advance): void };
  private request?: { pending: PendingWrite; aborter: AbortController };
  private timer?: ReturnType<typeof setTimeout>;
  private retryMs = FIRST_RETRY_MS;
  private timeoutMs = FIRST_TIMEOUT_MS;

  constructor(private readonly context: QueueContext) {}

  /** The task as it will be once all writes have arrived. `recordRead` must have been called. */
  get state(): SavedWork {
    const writes = [...this.arrived, ...this.writes].map(({ write }) => write);
    const lastRead = this.lastRead as SavedWork;
    return {
      ...writes.reduce(afterWrite, lastRead),
      version: this.arrived.at(-1)?.version ?? lastRead.version,
    };
  }

  /**
   * Records the server's copy of the task. A write may have overtaken the read, so versions decide
   * which is newer.
   */
  recordRead({ state, version, saved, standing }: SavedWork): void {
    if (this.lastRead && version < this.lastRead.version) return;
    this.lastRead = { state, version, saved, standing };
    this.arrived = this.arrived.filter((arrival) => arrival.version > version);
  }

  add(task: TaskView, write: Write): PendingWrite {
    const last = this.writes.at(-1);
    const pending = {
      key: this.context.store.newKey(),
      taskId: task.id,
      itemName: task.item.name,
      write,
      version: last?.version ?? this.state.version,
      // Even a draft that this tab never sent counts: a tab that opens now would send it.
      unanswered: [...(last?.unanswered ?? []), ...fingerprintsOf(write)],
    };
    this.writes.push(pending);
    this.context.store.save(pending);
    if (last?.write.kind === "draft" && "answer" in write) {
      this.drop(last);
      if (this.blockage?.kind === "rejected" && this.writes[0] === pending)
        this.blockage = undefined;
      if (write.kind === "submission" && this.request?.pending === last)
        this.request.aborter.abort();
    }
    if (write.kind === "draft") this.timer ??= setTimeout(() => this.send(), DRAFT_INTERVAL_MS);
    else this.sendAfter(0);
    this.context.onChange();
    return pending;
  }

  /** Submits by an advance. `takenUp` is called when the request is sent. */
  advance(task: TaskView, answer: VersionedAnswer, takenUp: TakenUp): Promise<Advance | undefined> {
    const pending = this.add(task, { kind: "submission", answer });
    return new Promise((resolve) => {
      this.advancing = { pending, takenUp, resolve };
    });
  }

  /**
   * Resolves a conflict in favour of this tab. A draft would not replace the other tab's answer or
   * flag, so it is then submitted.
   */
  keepMine(): void {
    if (this.blockage?.kind !== "conflict") return;
    const [{ theirs }, [first]] = [this.blockage, this.writes];
    if (isClosed(theirs) && first.write.kind === "draft") {
      first.write = { ...first.write, kind: "submission" };
      first.unanswered.push(...fingerprintsOf(first.write));
    }
    this.recordRead(theirs);
    this.rebase(first, theirs.version);
    this.retry();
  }

  /** Discards the blocked write, and the edits that were made on top of it. */
  discard(): void {
    if (this.blockage?.kind === "conflict") this.recordRead(this.blockage.theirs);
    const [first, ...later] = this.writes;
    this.drop(first);
    for (const pending of later)
      if ("answer" in pending.write && buildsOn(pending, first.write)) this.drop(pending);
    this.retry();
  }

  /** Drops the unsent drafts, because the server has something that replaces them. */
  dropDrafts(): void {
    for (const pending of this.writes) if (pending.write.kind === "draft") this.drop(pending);
    this.retry();
  }

  retry(): void {
    this.blockage = undefined;
    this.sendAfter(0);
    this.context.onChange();
  }

  async send(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.request || (this.blockage && !isRetriedAutomatically(this.blockage))) return;
    for (const pending of this.writes)
      if (this.context.store.wasRemovedElsewhere(pending)) this.drop(pending);
    this.blockage = this.writes.length ? await this.attempt(this.writes[0]) : undefined;
    if (this.blockage?.kind === "unreachable") {
      this.sendAfter(this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    } else if (this.blockage) {
      if (isRetriedAutomatically(this.blockage)) this.sendAfter(SUSPENDED_RETRY_MS);
    } else {
      this.retryMs = FIRST_RETRY_MS;
      if (this.writes.length && this.timer === undefined) this.sendAfter(0);
    }
    this.context.onChange();
  }

  private sendAfter(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), delayMs);
  }

  private async attempt(pending: PendingWrite): Promise<Blockage | undefined> {
    const aborter = new AbortController();
    const timeout = setTimeout(() => {
      this.timeoutMs = Math.min(2 * this.timeoutMs, LONGEST_TIMEOUT_MS);
      aborter.abort();
    }, this.timeoutMs);
    this.request = { pending, aborter };
    const options = { signal: aborter.signal, outlivesPage: this.context.isPageHidden() };
    try {
      return await this.deliver(pending, options);
    } catch (error) {
      if (isTemporary(error) || hasStatus(error, 401)) {
        const wasSuperseded = aborter.signal.aborted && this.writes[0]?.write.kind === "submission";
        return wasSuperseded && pending.write.kind === "draft"
          ? undefined
          : { kind: "unreachable" };
      }
      if (!this.writes.includes(pending)) return undefined;
      return {
        kind: "rejected",
        reason: (error as Error).message,
        isAccessSuspended: isAccessSuspended(error),
      };
    } finally {
      clearTimeout(timeout);
      this.request = undefined;
    }
  }

  private async deliver(
    pending: PendingWrite,
    options: SendOptions,
  ): Promise<Blockage | undefined> {
    const { sender } = this.context;
    const advancing = this.advancing?.pending === pending ? this.advancing : undefined;
    if (advancing) this.advancing = undefined;
    const takenUp = advancing?.takenUp();
    let advance: Advance | undefined;
    try {
      if (takenUp !== undefined)
        advance = { ...(await sender.advance(pending, takenUp, options)), takenUp };
      this.recordArrival(pending, advance?.version ?? (await sender.send(pending, options)));
      this.context.onDelivery(pending, advance);
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      if (error.code === "stale")
        return this.reconcile(await sender.readTask(pending.taskId, options));
      // The server has stored the answer, though it cannot count it.
      this.drop(pending);
      this.context.onUncounted(pending, error);
    } finally {
      advancing?.resolve(advance);
    }
    return undefined;
  }

  private recordArrival(pending: PendingWrite, version: number): void {
    const { write } = pending;
    const isOutdated = (old: Write) =>
      "answer" in write && (old.kind === "draft" || write.kind === "submission");
    this.arrived = [...this.arrived.filter((old) => !isOutdated(old.write)), { write, version }];
    this.drop(pending);
    for (const later of this.writes) if (buildsOn(later, write)) this.rebase(later, version);
  }

  /**
   * Handles a task whose version has changed. That is no conflict if our own write changed it, or
   * if both sides say the same.
   */
  private reconcile(theirs: TaskView): Blockage | undefined {
    const [first] = this.writes;
    if (!first) return undefined;
    const isFlaggedHere =
      this.lastRead?.state === "flagged" || this.writes.some(({ write }) => write.kind === "flag");
    if (theirs.state === "flagged" && !isFlaggedHere) return { kind: "conflict", theirs };
    const answer = "answer" in first.write ? first.write.answer : null;
    const isDone =
      theirs.state === "submitted" && contentKey(answer) === contentKey(theirs.standing);
    const isSame = !theirs.saved || screenKey(answer) === screenKey(theirs.saved);
    const isAgreed = theirs.state !== "submitted" && isSame;
    if (isAgreed || buildsOn(first, lastWriteOf(theirs))) this.rebase(first, theirs.version);
    else if (isDone) this.drop(first);
    else return { kind: "conflict", theirs };
    this.recordRead(theirs);
    return undefined;
  }

  private rebase(pending: PendingWrite, version: number): void {
    pending.version = version;
    if (!this.context.store.wasRemovedElsewhere(pending)) this.context.store.save(pending);
  }

  private drop(pending: PendingWrite): void {
    this.writes = this.writes.filter((other) => other !== pending);
    this.context.store.remove(pending);
  }
}

function isRetriedAutomatically(blockage: Blockage): boolean {
  return (
    blockage.kind === "unreachable" || (blockage.kind === "rejected" && blockage.isAccessSuspended)
  );
}

function buildsOn({ unanswered }: PendingWrite, write?: Write): boolean {
  const [fingerprint] = fingerprintsOf(write);
  return fingerprint !== undefined && unanswered.some((known) => fingerprint.startsWith(known));
}

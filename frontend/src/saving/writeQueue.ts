/** One task's writes, sent in order. Whatever holds them up holds up no other task. */

import { type ApiError, hasStatus, isAccessSuspended, isTemporary } from "../api/errors";
import type { Advanced, TaskView, VersionedAnswer } from "../api/schema";
import type { PendingWrite, Shelf } from "./pendingStore";
import {
  after,
  gistOf,
  isClosed,
  type Kept,
  lastWriteOf,
  markOf,
  sceneOf,
  type Write,
} from "./workStatus";

/** The device has every edit, so the server's copy can wait, and a quick answer needs none. */
const DRAFT_INTERVAL_MS = 4000;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [500, 8000];
/** How often someone who is shut out of a dataset looks whether they are back. */
export const SHUT_OUT_RETRY_MS = 5000;
/** It doubles each time that it runs out, so that a large answer gets through a slow line. */
const [FIRST_TIMEOUT_MS, LONGEST_TIMEOUT_MS] = [8000, 128_000];

export interface Sending {
  signal: AbortSignal;
  /** If so, closing the page does not abort the request. */
  outlivesPage: boolean;
}

export interface WriteSender {
  /** Returns the task's new version. */
  send(pending: PendingWrite, how: Sending): Promise<number>;
  /** Submits, takes up the task `takenUp`, and leases one more. */
  advance(pending: PendingWrite, takenUp: number | null, how: Sending): Promise<Advanced>;
  readTask(taskId: number, how?: Sending): Promise<TaskView>;
}

/** The reply to an advance, with the task that its request took up. */
export type Advance = Advanced & { takenUp: number | null };

/** The task on screen, null for none, or undefined if no further task is wanted. */
export type TakenUp = () => number | null | undefined;

/** The first is tried again by itself, as is a refusal that `isShutOut`. The rest wait for the person. */
export type Holdup =
  | { kind: "unreachable" }
  | { kind: "refused"; reason: string; isShutOut: boolean }
  | { kind: "conflict"; theirs: TaskView };

/** What a lane needs of its outbox. */
export interface Post {
  sender: WriteSender;
  shelf: Shelf;
  isPageHidden(): boolean;
  onChange(): void;
  onDelivery(pending: PendingWrite, advance?: Advance): void;
  onUncounted(pending: PendingWrite, error: ApiError): void;
}

export class Lane {
  writes: PendingWrite[] = [];
  holdup?: Holdup;
  private read?: Kept;
  /** The writes that the server has taken since that read, with the versions that they made. */
  private arrived: { write: Write; version: number }[] = [];
  /** For one try only: by the second, the person has gone on by other means. */
  private advancing?: { pending: PendingWrite; takenUp: TakenUp; resolve(reply?: Advance): void };
  private request?: { pending: PendingWrite; aborter: AbortController };
  private timer?: ReturnType<typeof setTimeout>;
  private retryMs = FIRST_RETRY_MS;
  private timeoutMs = FIRST_TIMEOUT_MS;

  constructor(private readonly post: Post) {}

  /** The task as it will be once all has arrived. It must have been noted. */
  get state(): Kept {
    const writes = [...this.arrived, ...this.writes].map(({ write }) => write);
    const read = this.read as Kept;
    return { ...writes.reduce(after, read), version: this.arrived.at(-1)?.version ?? read.version };
  }

  /** A reply can be overtaken by a write, so the versions say which is newer. */
  note({ kind, state, version, saved, standing }: Kept): void {
    if (this.read && version < this.read.version) return;
    this.read = { kind, state, version, saved, standing };
    this.arrived = this.arrived.filter((own) => own.version > version);
  }

  add(task: TaskView, write: Write): PendingWrite {
    const last = this.writes.at(-1);
    const pending = {
      key: this.post.shelf.newKey(),
      taskId: task.id,
      itemName: task.item.name,
      write,
      version: last?.version ?? this.state.version,
      // Even a draft that this tab never sent counts: a tab that opens now would send it.
      unanswered: [...(last?.unanswered ?? []), ...marksOf(write)],
    };
    this.writes.push(pending);
    this.post.shelf.store(pending);
    if (last?.write.kind === "draft" && "answer" in write) {
      this.drop(last);
      if (this.holdup?.kind === "refused" && this.writes[0] === pending) this.holdup = undefined;
      if (write.kind === "submission" && this.request?.pending === last)
        this.request.aborter.abort();
    }
    if (write.kind === "draft") this.timer ??= setTimeout(() => this.send(), DRAFT_INTERVAL_MS);
    else this.sendAfter(0);
    this.post.onChange();
    return pending;
  }

  /** `takenUp` is asked when the submission is sent. */
  advance(task: TaskView, answer: VersionedAnswer, takenUp: TakenUp): Promise<Advance | undefined> {
    const pending = this.add(task, { kind: "submission", answer });
    return new Promise((resolve) => {
      this.advancing = { pending, takenUp, resolve };
    });
  }

  /** Over an answer or a flag, a draft would not count, so it is submitted too. */
  keepMine(): void {
    if (this.holdup?.kind !== "conflict") return;
    const [{ theirs }, [first]] = [this.holdup, this.writes];
    if (isClosed(theirs) && first.write.kind === "draft") {
      first.write = { ...first.write, kind: "submission" };
      first.unanswered.push(...marksOf(first.write));
    }
    this.note(theirs);
    this.rebase(first, theirs.version);
    this.retry();
  }

  /** Gives up the write that is held up, and the edits that were made on top of it. */
  discard(): void {
    if (this.holdup?.kind === "conflict") this.note(this.holdup.theirs);
    const [first, ...later] = this.writes;
    this.drop(first);
    for (const own of later)
      if ("answer" in own.write && buildsOn(own, first.write)) this.drop(own);
    this.retry();
  }

  retry(): void {
    this.holdup = undefined;
    this.sendAfter(0);
    this.post.onChange();
  }

  async send(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.request || (this.holdup && !passesByItself(this.holdup))) return;
    for (const own of this.writes) if (this.post.shelf.isTakenBack(own)) this.drop(own);
    this.holdup = this.writes.length ? await this.attempt(this.writes[0]) : undefined;
    if (this.holdup?.kind === "unreachable") {
      this.sendAfter(this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    } else if (this.holdup) {
      if (passesByItself(this.holdup)) this.sendAfter(SHUT_OUT_RETRY_MS);
    } else {
      this.retryMs = FIRST_RETRY_MS;
      if (this.writes.length && this.timer === undefined) this.sendAfter(0);
    }
    this.post.onChange();
  }

  private sendAfter(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), delayMs);
  }

  private async attempt(pending: PendingWrite): Promise<Holdup | undefined> {
    const aborter = new AbortController();
    const timeout = setTimeout(() => {
      this.timeoutMs = Math.min(2 * this.timeoutMs, LONGEST_TIMEOUT_MS);
      aborter.abort();
    }, this.timeoutMs);
    this.request = { pending, aborter };
    const how = { signal: aborter.signal, outlivesPage: this.post.isPageHidden() };
    try {
      return await this.deliver(pending, how);
    } catch (error) {
      if (isTemporary(error) || hasStatus(error, 401)) {
        const isCalledOff = aborter.signal.aborted && this.writes[0]?.write.kind === "submission";
        return isCalledOff && pending.write.kind === "draft" ? undefined : { kind: "unreachable" };
      }
      if (!this.writes.includes(pending)) return undefined;
      return {
        kind: "refused",
        reason: (error as Error).message,
        isShutOut: isAccessSuspended(error),
      };
    } finally {
      clearTimeout(timeout);
      this.request = undefined;
    }
  }

  private async deliver(pending: PendingWrite, how: Sending): Promise<Holdup | undefined> {
    const { sender } = this.post;
    const advancing = this.advancing?.pending === pending ? this.advancing : undefined;
    if (advancing) this.advancing = undefined;
    const takenUp = advancing?.takenUp();
    let advance: Advance | undefined;
    try {
      if (takenUp !== undefined)
        advance = { ...(await sender.advance(pending, takenUp, how)), takenUp };
      this.noteArrival(pending, advance?.version ?? (await sender.send(pending, how)));
      this.post.onDelivery(pending, advance);
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      if (error.code === "stale") return this.reconcile(await sender.readTask(pending.taskId, how));
      // The server has stored the answer, though it cannot count it.
      this.drop(pending);
      this.post.onUncounted(pending, error);
    } finally {
      advancing?.resolve(advance);
    }
    return undefined;
  }

  private noteArrival(pending: PendingWrite, version: number): void {
    const { write } = pending;
    const isOutdated = (old: Write) =>
      "answer" in write && (old.kind === "draft" || write.kind === "submission");
    this.arrived = [...this.arrived.filter((old) => !isOutdated(old.write)), { write, version }];
    this.drop(pending);
    for (const own of this.writes) if (buildsOn(own, write)) this.rebase(own, version);
  }

  /** The task has moved on. That is no conflict if it was by our own write, or to the same end. */
  private reconcile(theirs: TaskView): Holdup | undefined {
    const [first] = this.writes;
    const isFlaggedHere =
      this.read?.state === "flagged" || this.writes.some(({ write }) => write.kind === "flag");
    if (theirs.state === "flagged" && !isFlaggedHere) return { kind: "conflict", theirs };
    const answer = "answer" in first.write ? first.write.answer : null;
    const isDone = theirs.state === "submitted" && gistOf(answer) === gistOf(theirs.standing);
    const isSame = !theirs.saved || sceneOf(answer) === sceneOf(theirs.saved);
    const isAgreed = theirs.state !== "submitted" && isSame;
    if (isAgreed || buildsOn(first, lastWriteOf(theirs))) this.rebase(first, theirs.version);
    else if (isDone) this.drop(first);
    else return { kind: "conflict", theirs };
    this.note(theirs);
    return undefined;
  }

  private rebase(pending: PendingWrite, version: number): void {
    pending.version = version;
    if (!this.post.shelf.isTakenBack(pending)) this.post.shelf.store(pending);
  }

  private drop(pending: PendingWrite): void {
    this.writes = this.writes.filter((other) => other !== pending);
    this.post.shelf.remove(pending);
  }
}

function passesByItself(holdup: Holdup): boolean {
  return holdup.kind === "unreachable" || (holdup.kind === "refused" && holdup.isShutOut);
}

function marksOf(write?: Write): string[] {
  return write && "answer" in write ? [markOf(write.kind, write.answer)] : [];
}

function buildsOn({ unanswered }: PendingWrite, write?: Write): boolean {
  if (!write || !("answer" in write)) return false;
  return [...marksOf(write), write.answer.active_ms ?? -1].some((mark) =>
    unanswered.includes(mark),
  );
}

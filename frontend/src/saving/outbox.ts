/** Every draft and answer is stored on the device first, then sent in order until it arrives. */

import { type ApiError, hasStatus, isPassing } from "../api/errors";
import type { TaskView, VersionedAnswer } from "../api/schema";
import { Observable } from "../observable";

const DRAFT_DELAY_MS = 700;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [500, 8000];

export type Write =
  | { kind: "draft"; answer: VersionedAnswer }
  | { kind: "submission"; answer: VersionedAnswer }
  | { kind: "skip" }
  | { kind: "flag"; reason: string };

export interface Post {
  /** Returns the task's new version. */
  send(taskId: number, write: Write, version: number): Promise<number>;
  readTask(taskId: number): Promise<TaskView>;
}

export interface Letter {
  key: string;
  taskId: number;
  itemName: string;
  write: Write;
  /** The task's version that the write builds on. */
  version: number;
  /** The active times of writes whose reply never came, by which the server's copy is known. */
  unanswered: (number | null)[];
}

export class Outbox extends Observable {
  trouble?: "offline" | "signed-out";
  /** Set while the person must choose between this tab's work and another's. */
  conflict?: { letter: Letter; theirs: TaskView };
  onRefusal = (_letter: Letter, _error: ApiError): void => {};
  onDelivery = (_letter: Letter): void => {};
  /** The last task for which the person chose the other tab's work. */
  adopted?: TaskView;
  private letters: Letter[];
  private readonly versions = new Map<number, number>();
  private timer?: ReturnType<typeof setTimeout>;
  private isSending = false;
  private retryMs = FIRST_RETRY_MS;
  private posted = 0;

  /** Takes over what an earlier page left under `prefix`. */
  constructor(
    private readonly post: Post,
    private readonly storage: Storage,
    private readonly prefix: string,
  ) {
    super();
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
    const own = keys.filter((key) => key.startsWith(prefix)).sort();
    this.letters = own.map((key) => JSON.parse(storage.getItem(key) as string));
  }

  get isEmpty(): boolean {
    return this.letters.length === 0;
  }

  /** Note the version of a task that has just been read. */
  opened(task: TaskView): void {
    this.versions.set(task.id, task.version);
  }

  add(task: TaskView, write: Write): void {
    const isOutdated = (old: Letter) =>
      old.taskId === task.id && old.write.kind === "draft" && "answer" in write;
    const outdated = this.letters.filter(isOutdated);
    // Keys sort by time, and differ between tabs.
    const key = `${this.prefix}${Date.now()}.${String(this.posted++).padStart(6, "0")}.${Math.random()}`;
    const letter = {
      key,
      taskId: task.id,
      itemName: task.item.name,
      write,
      version: this.versions.get(task.id) ?? task.version,
      unanswered: outdated.flatMap((old) => old.unanswered),
    };
    this.letters.push(letter);
    this.store(letter);
    for (const old of outdated) this.discard(old);
    this.sendAfter(write.kind === "draft" ? DRAFT_DELAY_MS : 0);
    this.notify();
  }

  /** Resolves once the server has everything or, with `drafts` off, everything else. */
  delivered({ drafts = true } = {}): Promise<void> {
    const isDone = () => this.letters.every(({ write }) => !drafts && write.kind === "draft");
    if (isDone()) return Promise.resolve();
    return new Promise((resolve) => {
      const stop = this.subscribe(() => {
        if (!isDone()) return;
        stop();
        resolve();
      });
      this.sendAfter(0);
    });
  }

  keepMine(): void {
    if (this.conflict) this.rebase(this.conflict.theirs.id, this.conflict.theirs.version);
    this.resume();
  }

  takeTheirs(): void {
    this.adopted = this.conflict?.theirs;
    for (const letter of this.letters) if (letter.taskId === this.adopted?.id) this.discard(letter);
    this.resume();
  }

  readonly sendNow = (): void => this.sendAfter(0);

  private resume(): void {
    this.conflict = undefined;
    this.sendNow();
    this.notify();
  }

  private sendAfter(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sendFirst(), delayMs);
  }

  private async sendFirst(): Promise<void> {
    const letter = this.letters[0];
    if (!letter || this.isSending || this.conflict) return;
    this.isSending = true;
    try {
      await this.deliver(letter);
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
  private async deliver(letter: Letter): Promise<void> {
    const { taskId, write } = letter;
    if ("answer" in write && !letter.unanswered.includes(write.answer.active_ms ?? null)) {
      letter.unanswered.push(write.answer.active_ms ?? null);
      this.store(letter);
    }
    try {
      this.rebase(taskId, await this.post.send(taskId, write, letter.version), letter.version);
      this.onDelivery(letter);
    } catch (error) {
      if (isPassing(error) || hasStatus(error, 401)) throw error;
      if (hasStatus(error, 409) && error.code === "stale") return this.reconcile(letter);
      this.onRefusal(letter, error as ApiError);
    }
    this.discard(letter);
  }

  /** The task has moved on. If that was our own write, whose reply was lost, just go on. */
  private async reconcile(letter: Letter): Promise<void> {
    const theirs = await this.post.readTask(letter.taskId);
    const gist = (answer?: VersionedAnswer | null) =>
      JSON.stringify(
        answer?.outlines?.map((o) => o.shape.counts) ?? answer?.targets?.map((t) => t.tips),
      );
    const isOurs =
      letter.unanswered.includes(theirs.saved?.active_ms ?? -1) ||
      ("answer" in letter.write && gist(letter.write.answer) === gist(theirs.saved));
    if (isOurs) this.rebase(theirs.id, theirs.version, letter.version);
    else this.conflict = { letter, theirs };
  }

  /** Letters that built on version `from`, or on any if it is left out, now build on `version`. */
  private rebase(taskId: number, version: number, from?: number): void {
    this.versions.set(taskId, version);
    for (const letter of this.letters) {
      if (letter.taskId !== taskId || letter.version !== (from ?? letter.version)) continue;
      letter.version = version;
      this.store(letter);
    }
  }

  private store(letter: Letter): void {
    try {
      this.storage.setItem(letter.key, JSON.stringify(letter));
    } catch {
      // The device's storage is full. The letter is still in memory, and is still sent.
    }
  }

  private discard(letter: Letter): void {
    this.letters = this.letters.filter((other) => other !== letter);
    this.storage.removeItem(letter.key);
  }
}

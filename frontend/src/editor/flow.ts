/** From one task to the next: loading ahead, keeping the lease, and handing work to the outbox. */

import { type ApiError, hasStatus, isPassing } from "../api/errors";
import type { TaskView, VersionedAnswer } from "../api/schema";
import { Observable } from "../observable";
import type { Outbox, Write } from "../saving/outbox";
import { Editor } from "./model/editor";
import { Stopwatch } from "./model/stopwatch";
import { Outliner } from "./outlining/model/outliner";

const RENEW_MS = 20_000;
const RETRY_MS = 1500;

export interface Desk {
  nextTask(after?: number): Promise<TaskView | undefined>;
  /** The next task, once the item of that outline task can be pruned. */
  taskFollowing(outlined: number): Promise<TaskView | undefined>;
  /** Starts on whatever else the task will need. */
  anticipate(task: TaskView): void;
  readTask(id: number): Promise<TaskView>;
  renewLease(id: number): Promise<unknown>;
}

export interface Work {
  task: TaskView;
  editor: Editor | Outliner;
  stopwatch: Stopwatch;
  isTouched: boolean;
  /** Why an answer could no longer count. */
  lost?: string;
}

export class Flow extends Observable {
  phase: "loading" | "working" | "feedback" | "empty" | "failed" = "loading";
  work?: Work;
  /** The training task that was just answered. */
  answered?: Work;
  error?: Error;
  onPassedOver = (_reason: string): void => {};
  private ahead?: { pending: Promise<Work | undefined>; ready?: Work };
  private outlined?: number;
  private renewedAt = 0;
  private isClosed = false;

  /** With `correcting`, the one task is an earlier answer, and `onCorrected` follows it. */
  constructor(
    private readonly desk: Desk,
    private readonly outbox: Outbox,
    private readonly correcting?: { taskId: number; onCorrected: () => void },
  ) {
    super();
  }

  /** Returns the function that closes it. */
  open(): () => void {
    let adopted = this.outbox.adopted;
    const stop = this.outbox.subscribe(() => {
      if (adopted === this.outbox.adopted) return;
      adopted = this.outbox.adopted;
      if (adopted && adopted.id === this.work?.task.id) this.show(this.prepare(adopted));
    });
    this.load();
    return () => {
      this.isClosed = true;
      stop();
    };
  }

  async load(): Promise<void> {
    [this.phase, this.work] = ["loading", undefined];
    this.notify();
    try {
      this.show((await this.ahead?.pending) ?? (await this.fetchPatiently()));
    } catch (error) {
      [this.phase, this.error] = ["failed", error as Error];
      this.notify();
    }
  }

  /** Any input counts as activity, which is what renews a lease. */
  noteInput(): void {
    const now = performance.now();
    this.work?.stopwatch.input(now);
    if (this.work && now - this.renewedAt > RENEW_MS) this.renew(this.work);
  }

  submit(): void {
    if (this.work?.editor.prepareToSubmit()) this.submitAsItIs();
  }

  submitAsItIs(): void {
    if (!this.work) return;
    const { task } = this.work;
    if (task.outlining?.leads_to_pruning) this.outlined = task.id;
    this.finish({ kind: "submission", answer: answerOf(this.work) });
  }

  /** In a correction, this gives up the changes and the earlier answer stands. */
  skip(): void {
    if (this.work?.task.kind !== "training") this.finish({ kind: "skip" });
  }

  flag(reason: string): void {
    this.finish({ kind: "flag", reason });
  }

  private finish(write: Write): void {
    if (!this.work) return;
    this.outbox.add(this.work.task, write);
    if (this.work.task.kind === "training" && !this.correcting) {
      [this.phase, this.answered, this.work] = ["feedback", this.work, undefined];
      this.notify();
    } else {
      this.advance();
    }
  }

  private advance(): void {
    if (this.correcting) this.correcting.onCorrected();
    else if (this.ahead?.ready) this.show(this.ahead.ready);
    else this.load();
  }

  private show(work: Work | undefined): void {
    if (this.isClosed) return;
    const wasLoadedAhead = work && work === this.ahead?.ready;
    [this.work, this.phase, this.ahead] = [work, work ? "working" : "empty", undefined];
    this.renewedAt = performance.now();
    this.notify();
    if (!work) return;
    this.outbox.opened(work.task);
    work.stopwatch.input(performance.now());
    if (wasLoadedAhead) this.renew(work); // its lease so far was a short one
    this.outlined = undefined;
    const decidesWhatFollows =
      work.task.kind === "training" || work.task.outlining?.leads_to_pruning;
    if (!this.correcting && !decidesWhatFollows) this.loadAhead(work.task.id);
  }

  private loadAhead(after: number): void {
    // Until the last answer has arrived, the server would offer that same task again.
    const pending = this.outbox
      .delivered({ drafts: false })
      .then(() => (this.isClosed ? undefined : this.desk.nextTask(after)))
      .then((task) => {
        ahead.ready = task && this.prepare(task);
        return ahead.ready;
      })
      .catch(() => undefined);
    const ahead: NonNullable<Flow["ahead"]> = { pending };
    this.ahead = ahead;
  }

  private async fetchPatiently(): Promise<Work | undefined> {
    while (!this.isClosed) {
      await this.outbox.delivered();
      try {
        const task = await this.fetch();
        return task && this.prepare(task);
      } catch (error) {
        if (!isPassing(error) && !hasStatus(error, 401)) throw error;
        this.error = error as ApiError;
        this.notify();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        this.error = undefined;
      }
    }
    return undefined;
  }

  private fetch(): Promise<TaskView | undefined> {
    if (this.correcting) return this.desk.readTask(this.correcting.taskId);
    return this.outlined ? this.desk.taskFollowing(this.outlined) : this.desk.nextTask();
  }

  private prepare(task: TaskView): Work {
    const { item, outlining, saved } = task;
    const editor = outlining
      ? new Outliner(item, saved?.outlines ?? outlining.outlines, saved?.dropped_proposals)
      : new Editor(task.targets, saved);
    this.desk.anticipate(task);
    const stopwatch = new Stopwatch(task.saved?.active_ms ?? 0);
    const work: Work = { task, editor, stopwatch, isTouched: task.saved !== null };
    editor.onEdit = () => {
      work.isTouched = true;
      this.outbox.add(task, { kind: "draft", answer: answerOf(work) });
    };
    return work;
  }

  private async renew(work: Work): Promise<void> {
    this.renewedAt = performance.now();
    try {
      await this.desk.renewLease(work.task.id);
      work.lost = undefined;
    } catch (error) {
      if (!hasStatus(error, 409) || work !== this.work) return;
      work.lost = error.message;
      if (!work.isTouched) {
        this.onPassedOver(`${work.task.item.name}: ${error.message}`);
        this.advance();
      }
    }
    this.notify();
  }
}

function answerOf({ editor, stopwatch }: Work): VersionedAnswer {
  return { ...editor.answer(), active_ms: stopwatch.activeMs };
}

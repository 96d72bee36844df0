/** From one task to the next: loading ahead, keeping the lease, and handing work to the outbox. */

import { type ApiError, hasStatus, isPassing } from "../api/errors";
import type { TaskView, VersionedAnswer, Workload } from "../api/schema";
import { Observable } from "../observable";
import type { Advance, Outbox, Write } from "../saving/outbox";
import { Editor } from "./model/editor";
import { Stopwatch } from "./model/stopwatch";
import { Outliner } from "./outlining/model/outliner";

const RENEW_MS = 20_000;
const RETRY_MS = 1500;

/** Where one dataset's tasks come from, when no submission brings them. */
export interface TaskSource {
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

/** The reply that a submission will bring, if it comes to be sent as an advance. */
type Advancing = Promise<Advance | undefined>;

export class Flow extends Observable {
  phase: "loading" | "working" | "feedback" | "empty" | "failed" = "loading";
  work?: Work;
  /** The training task that was just answered. */
  answered?: Work;
  error?: Error;
  onPassedOver = (_reason: string): void => {};
  onWorkload = (_workload: Workload): void => {};
  private ahead?: { pending: Promise<Work | undefined>; ready?: Work };
  /** The work that was last submitted, skipped or flagged. */
  private finished?: Work;
  private outlined?: number;
  private renewedAt = 0;
  private isClosed = false;

  /** With `correcting`, the one task is an earlier answer, and `onCorrected` follows it. */
  constructor(
    private readonly source: TaskSource,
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

  load(): Promise<void> {
    return this.awaitNext();
  }

  /** Any input counts as activity, which is what renews a lease. */
  noteInput(): void {
    const [{ work }, now] = [this, performance.now()];
    if (!work) return;
    work.stopwatch.input(now);
    // A draft renews the lease too, but its reply does not say whether a lost place is back.
    const draft = work.lost ? undefined : this.outbox.lastDraft;
    const draftedAt = draft?.taskId === work.task.id ? draft.at : 0;
    if (now - Math.max(this.renewedAt, draftedAt) > RENEW_MS) this.renew(work);
  }

  submit(): void {
    if (this.work?.editor.prepareToSubmit()) this.submitAsItIs();
  }

  submitAsItIs(): void {
    const { work } = this;
    if (!work) return;
    if (work.task.outlining?.leads_to_pruning) this.outlined = work.task.id;
    if (this.loadsAhead(work)) this.advanceFrom(work);
    else this.finish({ kind: "submission", answer: answerOf(work) });
  }

  /** In a correction, this gives up the changes and the earlier answer stands. */
  skip(): void {
    if (this.work?.task.kind !== "training") this.finish({ kind: "skip" });
  }

  flag(reason: string): void {
    this.finish({ kind: "flag", reason });
  }

  /** Not where the answer decides what follows. */
  private loadsAhead({ task }: Work): boolean {
    return !(this.correcting || task.kind === "training" || task.outlining?.leads_to_pruning);
  }

  /** One request submits `work`, takes up what is on screen by then, and brings the next. */
  private advanceFrom(work: Work): void {
    this.finished = work;
    const takenUp = () => {
      // While a later answer waits to be sent, the server would offer that one's task again.
      if (this.isClosed || this.finished !== work) return undefined;
      if (!this.work) return null;
      return this.loadsAhead(this.work) ? this.work.task.id : undefined;
    };
    const advancing = this.outbox.advance(work.task, answerOf(work), takenUp);
    advancing.then((advance) => advance && this.onWorkload(advance.workload));
    this.moveOn(advancing);
  }

  private finish(write: Write): void {
    if (!this.work) return;
    this.finished = this.work;
    this.outbox.add(this.work.task, write);
    if (this.work.task.kind === "training" && !this.correcting) {
      [this.phase, this.answered, this.work] = ["feedback", this.work, undefined];
      this.notify();
    } else {
      this.moveOn();
    }
  }

  private moveOn(advancing?: Advancing): void {
    if (this.correcting) this.correcting.onCorrected();
    else if (this.ahead?.ready) this.show(this.ahead.ready, advancing);
    else this.awaitNext(advancing);
  }

  private async awaitNext(advancing?: Advancing): Promise<void> {
    [this.phase, this.work] = ["loading", undefined];
    this.notify();
    try {
      const held = await this.ahead?.pending;
      if (held) return this.show(held, advancing);
      const advance = await advancing;
      if (advance?.takenUp !== null) this.show(await this.fetchPatiently());
      else this.show(advance.next ? this.prepare(advance.next) : undefined);
    } catch (error) {
      [this.phase, this.error] = ["failed", error as Error];
      this.notify();
    }
  }

  private show(work: Work | undefined, advancing?: Advancing): void {
    if (this.isClosed) return;
    const hasShortLease = work === this.ahead?.ready;
    [this.work, this.phase, this.ahead] = [work, work ? "working" : "empty", undefined];
    this.renewedAt = performance.now();
    this.notify();
    if (!work) return;
    this.outbox.opened(work.task);
    work.stopwatch.input(performance.now());
    this.outlined = undefined;
    if (this.loadsAhead(work)) this.loadAhead(work, hasShortLease, advancing);
    else if (hasShortLease) this.renew(work);
  }

  /** The advance does all of this if it took up `work`. Otherwise it takes two requests. */
  private loadAhead(work: Work, hasShortLease: boolean, advancing?: Advancing): void {
    const hold = (task?: TaskView | null) => {
      ahead.ready = task ? this.prepare(task) : undefined;
      return ahead.ready;
    };
    const load = async () => {
      const advance = await advancing;
      if (advance?.takenUp === work.task.id) {
        const held = hold(advance.next);
        if (advance.lost) this.noteLost(work, advance.lost);
        return held;
      }
      if (hasShortLease && this.isShown(work)) this.renew(work);
      // Until the last answer has arrived, the server would offer that same task again.
      await this.outbox.delivered({ drafts: false });
      return this.isShown(work) ? hold(await this.source.nextTask(work.task.id)) : undefined;
    };
    const ahead: NonNullable<Flow["ahead"]> = { pending: load().catch(() => undefined) };
    this.ahead = ahead;
  }

  private isShown(work: Work): boolean {
    return work === this.work && !this.isClosed;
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
    if (this.correcting) return this.source.readTask(this.correcting.taskId);
    return this.outlined ? this.source.taskFollowing(this.outlined) : this.source.nextTask();
  }

  private prepare(task: TaskView): Work {
    const { item, outlining, saved } = task;
    const editor = outlining
      ? new Outliner(item, outlining.outlines, saved)
      : new Editor(task.targets, saved);
    this.source.anticipate(task);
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
      await this.source.renewLease(work.task.id);
      work.lost = undefined;
      this.notify();
    } catch (error) {
      if (hasStatus(error, 409)) this.noteLost(work, error.message);
    }
  }

  private noteLost(work: Work, reason: string): void {
    if (!this.isShown(work)) return;
    work.lost = reason;
    if (!work.isTouched) {
      this.onPassedOver(`${work.task.item.name}: ${reason}`);
      this.moveOn();
    }
    this.notify();
  }
}

function answerOf({ editor, stopwatch }: Work): VersionedAnswer {
  return { ...editor.answer(), active_ms: stopwatch.activeMs };
}

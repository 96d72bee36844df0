/**
 * Moves a person from one task to the next. It prefetches the next task, renews the lease, and
 * hands answers to the outbox. Where it can, it submits by an advance: one request that also takes
 * up the prefetched task and brings another.
 */

import type { TaskView, VersionedAnswer } from "../../../api/schema";
import { screenKey } from "../../../saving/answerKeys";
import type { Outbox } from "../../../saving/outbox";
import { type FlagPlace, isClosed, statusOf, type Write } from "../../../saving/workStatus";
import type { Advance } from "../../../saving/writeQueue";
import type { TaskRules } from "../taskKind";
import type { EditorFlow } from "./editorFlow";
import { Flow, orTimeout, RENEW_MS } from "./flow";
import { lossOf } from "./lostTask";
import type { TaskSource } from "./taskSource";
import { completeAnswer, openWork, replaceWork, type Work } from "./work";

/** The reply that a submission will bring, if it is sent as an advance. */
type Advancing = Promise<Advance | undefined>;

const isSameItem = (one: TaskView, other: TaskView) => one.item.name === other.item.name;

export class TaskFlow extends Flow<TaskSource> implements EditorFlow {
  work?: Work;
  /** The work that was just submitted, while its feedback is shown. */
  answered?: Work;
  /** The task that could not be opened, if the error lies in this page and not on the server. */
  unopenable?: TaskView;
  /** The work that stays on screen, until the next work on the same picture is ready. */
  handedOver?: Work;
  private prefetch?: { pending: Promise<Work | undefined>; ready?: Work };
  private outlined?: number;

  /** With `correcting`, the flow shows only that task, and then calls `onCorrected`. */
  constructor(
    source: TaskSource,
    outbox: Outbox,
    private readonly rulesOf: (task: TaskView) => TaskRules,
    private readonly correcting?: { taskId: number; onCorrected: () => void },
  ) {
    super(source, outbox);
  }

  get isHandingOver(): boolean {
    return this.handedOver !== undefined;
  }

  load(): Promise<void> {
    return this.awaitNext();
  }

  skipUnopenable(): void {
    const task = this.unopenable;
    if (!task) return;
    this.outbox.openQueue(task).add(task, { kind: "skip" });
    this.moveOn();
  }

  /** Any input counts as activity, which is what renews a lease. */
  recordInput(): void {
    const [{ work }, now] = [this, performance.now()];
    if (!work) return;
    work.stopwatch.input(now);
    // A draft renews the lease too, but its reply does not say whether a lost slot is free again.
    const draft = work.lost ? undefined : this.outbox.lastDraft;
    const draftedAt = draft?.taskId === work.task.id ? draft.at : 0;
    if (now - Math.max(this.renewedAt, draftedAt) > RENEW_MS) this.renew(work);
  }

  pause(): void {
    this.work?.stopwatch.pause();
  }

  submit(): void {
    if (this.work?.editor.prepareToSubmit()) this.submitUnchecked();
  }

  submitUnchecked(): void {
    const { work } = this;
    if (!work || this.suspension) return;
    this.stayOnItem(work);
    const answer = completeAnswer(work, work.editor.answer());
    if (this.prefetches(work)) this.advanceFrom(work, answer);
    else this.finish({ kind: "submission", answer });
  }

  /** In a correction, this discards the changes, and the earlier answer still counts. */
  skip(): void {
    if (!this.work?.rules.canSkip) return;
    if (this.work.task.state === "submitted") this.stayOnItem(this.work);
    this.finish({ kind: "skip" });
  }

  /** The prune task stays open, with its draft. Submitting or discarding leads back to it. */
  async backToOutline(): Promise<void> {
    const { work } = this;
    const taskId = work?.task.outline_task_id;
    if (!work || !taskId || this.suspension) return;
    [this.work, this.handedOver, this.phase] = [undefined, work, "loading"];
    this.notify();
    try {
      await orTimeout(this.outbox.flush());
      const task = await this.source.readTask(taskId);
      if (task.lost) throw new Error(task.lost);
      this.show(this.receive(task));
    } catch (error) {
      this.onTaskDropped((error as Error).message);
      this.show(work);
    }
  }

  private stayOnItem(work: Work): void {
    if (this.correcting || !work.rules.leadsToSameItem?.(work.task)) return;
    [this.outlined, this.handedOver] = [work.task.id, work];
  }

  flag(reason: string, place?: FlagPlace): void {
    this.finish({ kind: "flag", reason, place });
  }

  replaceTask(task: TaskView, replacedId = task.id): void {
    const { work } = this;
    if (work?.task.id !== replacedId) return;
    this.work = undefined;
    this.work = replaceWork(work, task, this.outbox);
    this.rememberShown([task]);
    this.notify();
  }

  /** Nothing is prefetched if the answer decides what comes next. */
  private prefetches({ task, rules }: Work): boolean {
    return !(this.correcting || rules.Feedback || rules.leadsToSameItem?.(task));
  }

  /** Submits by an advance, which takes up whichever task is on screen when it is sent. */
  private advanceFrom(work: Work, answer: VersionedAnswer): void {
    const takenUp = () => {
      // While another answer is on its way, the server would offer that one's task again.
      if (this.isClosed || this.outbox.unsentTaskIds.length > 1) return undefined;
      if (!this.work) return null;
      return this.prefetches(this.work) ? this.work.task.id : undefined;
    };
    this.leave();
    const advancing = work.queue.advance(work.task, answer, takenUp);
    advancing.then((advance) => advance && this.onWorkload(advance.workload));
    this.moveOn(orTimeout(advancing));
  }

  private finish(write: Write): void {
    const { work } = this;
    if (!work) return;
    this.leave();
    work.queue.add(work.task, write);
    if (write.kind === "submission" && work.rules.Feedback && !this.correcting) {
      [this.phase, this.answered] = ["feedback", work];
      this.notify();
    } else {
      this.moveOn();
    }
  }

  /** Takes the task off the screen. A reload then has no lost task to explain. */
  private leave(): void {
    this.work = undefined;
    this.rememberShown([]);
  }

  /** Keeps the screen in step with the outbox, which a reply or a resolved conflict may change. */
  protected followOutbox(): void {
    const { work } = this;
    if (!work) return;
    const savedWork = work.queue.state;
    const { blockage } = work.queue;
    if (blockage?.kind === "rejected" && blockage.isAccessSuspended) this.checkAccess();
    if (isClosed(savedWork) && savedWork.state !== work.task.state) {
      this.onTaskDropped(`${work.task.item.name} has already been ${savedWork.state}.`);
      this.leave();
      this.moveOn();
    } else if (screenKey(savedWork.saved) !== work.screenKey) {
      this.show(openWork(work.task, work.rules, work.queue));
    } else if (statusOf(savedWork) !== work.status) {
      work.status = statusOf(savedWork);
      this.notify();
    }
  }

  private moveOn(advancing?: Advancing): void {
    if (this.correcting) {
      [this.phase, this.work] = ["loading", undefined];
      this.notify();
      this.correcting.onCorrected();
    } else if (this.prefetch?.ready) {
      this.show(this.prefetch.ready, advancing);
    } else {
      this.awaitNext(advancing);
    }
  }

  private async awaitNext(advancing?: Advancing): Promise<void> {
    [this.phase, this.work, this.error, this.unopenable] = [
      "loading",
      undefined,
      undefined,
      undefined,
    ];
    this.notify();
    try {
      const prefetched = await orTimeout(this.prefetch?.pending);
      if (prefetched) return this.show(prefetched, advancing);
      const advance = await advancing;
      if (advance?.takenUp !== null)
        this.show(this.receive(await this.fetchWithRetry((without) => this.fetch(without))));
      else this.show(this.receive(advance.next));
    } catch (error) {
      this.handedOver = undefined;
      this.fail(error);
    }
  }

  private show(work: Work | undefined, advancing?: Advancing): void {
    if (this.isClosed) return;
    const before = this.handedOver;
    this.handedOver = undefined;
    if (work && before && work !== before && isSameItem(work.task, before.task)) {
      before.follows = undefined;
      [work.follows, work.pictureTaskId] = [before, before.pictureTaskId ?? before.task.id];
    }
    const hasShortLease = work === this.prefetch?.ready;
    [this.work, this.phase, this.prefetch] = [work, work ? "working" : "empty", undefined];
    this.renewedAt = performance.now();
    this.setSuspension(undefined);
    const shown = work ? [work.task] : [];
    this.explainLostTasks(shown);
    this.rememberShown(shown);
    if (!work) return;
    work.stopwatch.input(performance.now());
    this.outlined = undefined;
    if (this.prefetches(work)) this.prefetchNext(work, hasShortLease, advancing);
    else if (hasShortLease) this.renew(work);
    this.followOutbox();
  }

  /**
   * Loads the task after `work`. If an advance took up `work`, its reply has that task. Otherwise
   * it takes two requests: one to renew the lease and one to fetch.
   */
  private prefetchNext(work: Work, hasShortLease: boolean, advancing?: Advancing): void {
    const keep = (task?: TaskView | null) => {
      prefetch.ready = this.receive(task);
      return prefetch.ready;
    };
    const load = async () => {
      const advance = await advancing;
      if (advance?.takenUp === work.task.id) {
        const prefetched = keep(advance.next);
        if (advance.lost) this.handleLost(work, advance.lost);
        return prefetched;
      }
      if (hasShortLease && this.isShown(work)) this.renew(work);
      if (!this.isShown(work)) return undefined;
      const query = { after: work.task.id, without: this.outbox.unsentTaskIds };
      return keep(await this.source.nextTask(query));
    };
    const prefetch: NonNullable<TaskFlow["prefetch"]> = { pending: load().catch(() => undefined) };
    this.prefetch = prefetch;
  }

  private isShown(work: Work): boolean {
    return work === this.work && !this.isClosed;
  }

  private async fetch(without: number[]): Promise<TaskView | undefined> {
    if (this.correcting) return this.source.readTask(this.correcting.taskId);
    // Until the server has the outline, it would offer another picture.
    const queue = this.outlined ? this.handedOver?.queue : undefined;
    const isRefused = () => queue?.blockage !== undefined && queue.blockage.kind !== "unreachable";
    await this.outbox.until(() => !queue?.writes.length || isRefused());
    return this.source.nextTask({ without, outlined: this.outlined });
  }

  private receive(task?: TaskView | null): Work | undefined {
    if (!task) return undefined;
    if (!this.handedOver) this.source.preloadPicture(task);
    try {
      const rules = this.rulesOf(task);
      rules.preload?.(task);
      return openWork(task, rules, this.outbox.openQueue(task));
    } catch (error) {
      this.unopenable = task;
      throw error;
    }
  }

  protected renewLeases(): void {
    if (this.work) this.renew(this.work);
  }

  private async renew(work: Work): Promise<void> {
    this.renewedAt = performance.now();
    try {
      await this.source.renewLease(work.task.id);
      work.lost = undefined;
      if (this.isShown(work)) this.setSuspension(undefined);
    } catch (error) {
      if (!this.isShown(work)) return;
      const loss = lossOf(error);
      if (!loss) return this.handleRenewalError(error);
      this.setSuspension(undefined);
      this.handleLost(work, loss.reason, loss);
    }
  }

  /**
   * Handles a task whose answer can no longer count. A person who has edited it may stay and
   * submit, unless `leaves` is set.
   */
  private handleLost(work: Work, reason: string, { leaves = false } = {}): void {
    if (!this.isShown(work)) return;
    work.lost = reason;
    if (leaves || work.status === "untouched") {
      this.onTaskDropped(`${work.task.item.name}: ${reason}`);
      this.leave();
      this.moveOn();
    }
    this.notify();
  }
}

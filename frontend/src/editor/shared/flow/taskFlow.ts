/**
 * Moves a person from one task to the next. It prefetches the next task, renews the lease, and
 * hands answers to the outbox. Where it can, it submits by an advance: one request that also takes
 * up the prefetched task and brings another.
 */

import { type ApiError, hasStatus, isAccessSuspended, isTemporary } from "../../../api/errors";
import type { TaskView, VersionedAnswer, Workload } from "../../../api/schema";
import { Observable } from "../../../observable";
import { screenKey } from "../../../saving/answerKeys";
import type { LastShown, ShownTask } from "../../../saving/lastShown";
import type { Outbox } from "../../../saving/outbox";
import { isClosed, statusOf, type Write } from "../../../saving/workStatus";
import { type Advance, SUSPENDED_RETRY_MS } from "../../../saving/writeQueue";
import type { TaskRules } from "../taskKind";
import type { EditorFlow } from "./editorFlow";
import { DELETED, whyTaskIsLost } from "./lostTask";
import type { TaskSource } from "./taskSource";
import { completeAnswer, openWork, type Work } from "./work";

const RENEW_MS = 20_000;
const RETRY_MS = 1500;
/** How long the next task waits for another request, before it is fetched without it. */
const REPLY_WAIT_MS = 2000;

/** The reply that a submission will bring, if it is sent as an advance. */
type Advancing = Promise<Advance | undefined>;

export class TaskFlow extends Observable implements EditorFlow {
  phase: "loading" | "working" | "feedback" | "empty" | "failed" = "loading";
  work?: Work;
  /** The work that was just submitted, while its feedback is shown. */
  answered?: Work;
  error?: Error;
  /** The task that could not be opened, if the error lies in this page and not on the server. */
  unopenable?: TaskView;
  /** Why the person's access is suspended. The flow continues by itself when it is restored. */
  suspension?: string;
  lastShown?: LastShown;
  onAccessRestored = (): void => {};
  /** Called if the task that was on screen before a reload is no longer offered. */
  onLastShownLost = (_reason: string): void => {};
  onTaskDropped = (_reason: string): void => {};
  onWorkload = (_workload: Workload): void => {};
  private prefetch?: { pending: Promise<Work | undefined>; ready?: Work };
  private outlined?: number;
  private renewedAt = 0;
  private suspensionTimer?: ReturnType<typeof setTimeout>;
  private previouslyShown?: ShownTask;
  private isClosed = false;

  /** With `correcting`, the flow shows only that task, and then calls `onCorrected`. */
  constructor(
    private readonly source: TaskSource,
    private readonly outbox: Outbox,
    private readonly rulesOf: (task: TaskView) => TaskRules,
    private readonly correcting?: { taskId: number; onCorrected: () => void },
  ) {
    super();
  }

  /** Returns the function that closes it. */
  open(): () => void {
    const stop = this.outbox.subscribe(() => this.followOutbox());
    this.previouslyShown = this.lastShown?.read();
    this.load();
    return () => {
      this.isClosed = true;
      clearTimeout(this.suspensionTimer);
      stop();
    };
  }

  load(): Promise<void> {
    return this.awaitNext();
  }

  /** Checks the lease after the server has refused some other request. */
  checkAccess(): void {
    if (this.work && !this.suspension) this.renew(this.work);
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

  submit(): void {
    if (this.work?.editor.prepareToSubmit()) this.submitUnchecked();
  }

  submitUnchecked(): void {
    const { work } = this;
    if (!work || this.suspension) return;
    if (work.rules.leadsToSameItem?.(work.task)) this.outlined = work.task.id;
    const answer = completeAnswer(work, work.editor.answer());
    if (this.prefetches(work)) this.advanceFrom(work, answer);
    else this.finish({ kind: "submission", answer });
  }

  /** In a correction, this discards the changes, and the earlier answer still counts. */
  skip(): void {
    if (this.work?.rules.canSkip) this.finish({ kind: "skip" });
  }

  flag(reason: string): void {
    this.finish({ kind: "flag", reason });
  }

  replaceTask(task: TaskView, replacedId = task.id): void {
    const { work } = this;
    if (work?.task.id !== replacedId) return;
    this.work = undefined;
    work.queue.dropDrafts();
    this.work = openWork(task, work.rules, this.outbox.openQueue(task));
    this.lastShown?.write({ id: task.id, name: task.item.name });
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
    this.lastShown?.write(undefined);
  }

  /** Keeps the screen in step with the outbox, which a reply or a resolved conflict may change. */
  private followOutbox(): void {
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
      if (advance?.takenUp !== null) this.show(await this.fetchWithRetry());
      else this.show(this.receive(advance.next));
    } catch (error) {
      [this.phase, this.error] = ["failed", error as Error];
      this.setSuspension(isAccessSuspended(error) ? this.error.message : undefined);
    }
  }

  private show(work: Work | undefined, advancing?: Advancing): void {
    if (this.isClosed) return;
    const hasShortLease = work === this.prefetch?.ready;
    [this.work, this.phase, this.prefetch] = [work, work ? "working" : "empty", undefined];
    this.renewedAt = performance.now();
    this.setSuspension(undefined);
    this.explainLostTask(work);
    this.lastShown?.write(work && { id: work.task.id, name: work.task.item.name });
    if (!work) return;
    work.stopwatch.input(performance.now());
    this.outlined = undefined;
    if (this.prefetches(work)) this.prefetchNext(work, hasShortLease, advancing);
    else if (hasShortLease) this.renew(work);
    this.followOutbox();
  }

  /**
   * A reload brings back the task that was on screen. If it does not, this tells the person why.
   */
  private async explainLostTask(shown?: Work): Promise<void> {
    const { previouslyShown } = this;
    this.previouslyShown = undefined;
    if (!previouslyShown || previouslyShown.id === shown?.task.id) return;
    const reason = await whyTaskIsLost(this.source, previouslyShown);
    if (reason) this.onLastShownLost(reason);
  }

  /** With a reason, access is suspended, and the server is asked again until it is restored. */
  private setSuspension(suspension: string | undefined): void {
    if (this.isClosed) return;
    const isBack = this.suspension !== undefined && suspension === undefined;
    this.suspension = suspension;
    clearTimeout(this.suspensionTimer);
    if (suspension) {
      const askAgain = () => (this.work ? this.renew(this.work) : this.load());
      this.suspensionTimer = setTimeout(askAgain, SUSPENDED_RETRY_MS);
    }
    this.notify();
    if (!isBack) return;
    this.outbox.sendNow();
    this.onAccessRestored();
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

  private async fetchWithRetry(): Promise<Work | undefined> {
    while (!this.isClosed) {
      await orTimeout(this.outbox.flush());
      const without = this.outbox.unsentTaskIds;
      try {
        const task = await this.fetch(without);
        if (task || !without.length) return this.receive(task);
        // Whether anything is left is not known until those answers have arrived.
        await this.outbox.until(() => this.outbox.unsentTaskIds.length < without.length);
      } catch (error) {
        if (!isTemporary(error) && !hasStatus(error, 401)) throw error;
        this.error = error as ApiError;
        this.notify();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        this.error = undefined;
      }
    }
    return undefined;
  }

  private fetch(without: number[]): Promise<TaskView | undefined> {
    if (this.correcting) return this.source.readTask(this.correcting.taskId);
    return this.source.nextTask({ without, outlined: this.outlined });
  }

  private receive(task?: TaskView | null): Work | undefined {
    if (!task) return undefined;
    this.source.preloadPicture(task);
    try {
      const rules = this.rulesOf(task);
      rules.preload?.(task);
      return openWork(task, rules, this.outbox.openQueue(task));
    } catch (error) {
      this.unopenable = task;
      throw error;
    }
  }

  private async renew(work: Work): Promise<void> {
    this.renewedAt = performance.now();
    try {
      await this.source.renewLease(work.task.id);
      work.lost = undefined;
      if (this.isShown(work)) this.setSuspension(undefined);
    } catch (error) {
      if (!this.isShown(work)) return;
      if (isAccessSuspended(error)) {
        this.setSuspension((error as Error).message);
      } else if (hasStatus(error, 409)) {
        this.setSuspension(undefined);
        // An excluded person leaves the task. Their draft opens again if they are taken back.
        this.handleLost(work, error.message, { leaves: error.code === "excluded" });
      } else if (hasStatus(error, 404)) {
        this.setSuspension(undefined);
        this.handleLost(work, DELETED, { leaves: true });
      } else if (this.suspension) {
        this.setSuspension(this.suspension);
      }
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

function orTimeout<Value>(promise?: Promise<Value>): Promise<Value | undefined> {
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, REPLY_WAIT_MS));
  return Promise.race([promise, late]);
}

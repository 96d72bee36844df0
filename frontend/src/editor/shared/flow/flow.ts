/** What the flow of single tasks and the grid's flow share: fetching, failing and lost access. */

import { type ApiError, hasStatus, isAccessSuspended, isTemporary } from "../../../api/errors";
import type { TaskView, Workload } from "../../../api/schema";
import { Observable } from "../../../observable";
import type { LastShown, ShownTask } from "../../../saving/lastShown";
import type { Outbox } from "../../../saving/outbox";
import { SUSPENDED_RETRY_MS } from "../../../saving/writeQueue";
import { whyTaskIsLost } from "./lostTask";
import type { TaskSource } from "./taskSource";

export const RENEW_MS = 20_000;
const RETRY_MS = 1500;
/** How long the next task waits for another request, before it is fetched without it. */
const REPLY_WAIT_MS = 2000;

type TaskReader = Pick<TaskSource, "readTask">;

export abstract class Flow<Source extends TaskReader = TaskReader> extends Observable {
  phase: "loading" | "working" | "feedback" | "empty" | "failed" = "loading";
  error?: Error;
  /** Why the person's access is suspended. The flow continues by itself when it is restored. */
  suspension?: string;
  lastShown?: LastShown;
  onAccessRestored = (): void => {};
  /** Called if a task that was on screen before a reload is no longer offered. */
  onLastShownLost = (_reason: string): void => {};
  onTaskDropped = (_reason: string): void => {};
  onWorkload = (_workload: Workload): void => {};
  protected renewedAt = 0;
  protected isClosed = false;
  private suspensionTimer?: ReturnType<typeof setTimeout>;
  private previouslyShown: ShownTask[] = [];

  constructor(
    protected readonly source: Source,
    protected readonly outbox: Outbox,
  ) {
    super();
  }

  abstract load(): Promise<void>;
  /** Any input counts as activity, which is what renews a lease. */
  abstract recordInput(): void;
  /** Stops counting the time at work until the next input. */
  abstract pause(): void;
  protected abstract followOutbox(): void;
  protected abstract renewLeases(): void;

  /** Returns the function that closes it. */
  open(): () => void {
    const stop = this.outbox.subscribe(() => this.followOutbox());
    this.previouslyShown = this.lastShown?.read() ?? [];
    this.load();
    return () => {
      this.isClosed = true;
      clearTimeout(this.suspensionTimer);
      stop();
    };
  }

  /** Checks the leases after the server has refused some other request. */
  checkAccess(): void {
    if (!this.suspension) this.renewLeases();
  }

  protected fail(error: unknown): void {
    [this.phase, this.error] = ["failed", error as Error];
    this.setSuspension(isAccessSuspended(error) ? this.error.message : undefined);
  }

  protected handleRenewalError(error: unknown): void {
    if (isAccessSuspended(error)) this.setSuspension((error as Error).message);
    else if (this.suspension) this.setSuspension(this.suspension);
  }

  /** With a reason, access is suspended, and the server is asked again until it is restored. */
  protected setSuspension(suspension: string | undefined): void {
    if (this.isClosed) return;
    const isBack = this.suspension !== undefined && suspension === undefined;
    this.suspension = suspension;
    clearTimeout(this.suspensionTimer);
    if (suspension) {
      const askAgain = () => (this.phase === "working" ? this.renewLeases() : this.load());
      this.suspensionTimer = setTimeout(askAgain, SUSPENDED_RETRY_MS);
    }
    this.notify();
    if (!isBack) return;
    this.outbox.sendNow();
    this.onAccessRestored();
  }

  protected rememberShown(tasks: TaskView[]): void {
    this.lastShown?.write(tasks.map(({ id, item }) => ({ id, name: item.name })));
  }

  /** A reload brings back the tasks that were on screen. For any other, this says why not. */
  protected async explainLostTasks(held: TaskView[]): Promise<void> {
    for (const task of this.previouslyShown.splice(0)) {
      if (held.some(({ id }) => id === task.id)) continue;
      const reason = await whyTaskIsLost(this.source, task);
      if (reason) this.onLastShownLost(reason);
    }
  }

  /** Calls `fetch` with the tasks that must not be offered, until it is known what is left. */
  protected async fetchWithRetry<Found>(
    fetch: (without: number[]) => Promise<Found | undefined>,
  ): Promise<Found | undefined> {
    while (!this.isClosed) {
      await orTimeout(this.outbox.flush());
      const without = this.outbox.unsentTaskIds;
      try {
        const found = await fetch(without);
        if (found || !without.length) return found;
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
}

export function orTimeout<Value>(promise?: Promise<Value>): Promise<Value | undefined> {
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, REPLY_WAIT_MS));
  return Promise.race([promise, late]);
}

import type { TaskView } from "../../../api/schema";

/** The requests by which the flow gets one dataset's tasks, when no submission brings them. */
export interface TaskSource {
  nextTask(query: {
    /** The tasks that must not be offered, because the person has just answered them. */
    without: number[];
    /** The task on screen, when the next one is only being prefetched. */
    after?: number;
    /** An outline task. The request waits until its item can be pruned. */
    outlined?: number;
  }): Promise<TaskView | undefined>;
  /** Starts to load the task's photograph, if it has one. */
  preloadPicture(task: TaskView): void;
  readTask(id: number): Promise<TaskView>;
  renewLease(id: number): Promise<unknown>;
}

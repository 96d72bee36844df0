import type { Batch, TaskResult } from "../../../api/schema";
import type { TaskSource } from "../../shared/flow/taskSource";

/** The requests by which the grid gets one dataset's tasks, and keeps them. */
export interface GridSource extends Pick<TaskSource, "readTask"> {
  readonly datasetId: number;
  nextBatch(query: { count: number; max_targets: number; without: number[] }): Promise<Batch>;
  /** Returns a result for each task, in order. */
  renewLeases(taskIds: number[]): Promise<TaskResult[]>;
  /** Lets other people have these tasks' items at once. */
  endLeases(taskIds: number[]): Promise<unknown>;
}

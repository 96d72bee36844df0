import type { TaskView } from "../../../api/schema";
import type { FlagPlace } from "../../../saving/workStatus";

/** What an editor asks of whichever flow shows it: that of single tasks, or the grid's. */
export interface EditorFlow {
  /** The person is done with what is on screen. The model may first ask for something else. */
  submit(): void;
  submitUnchecked(): void;
  /** Escape was pressed, and the editor had nothing to cancel. */
  dismiss?(): void;
  /** The work on screen is done, and stays there only until the next on its picture is ready. */
  readonly isHandingOver?: boolean;
  /** Goes from pruning a network back to the person's own outline of it. */
  backToOutline?(): void;
  skip(): void;
  /** Flags the item in place of answering its task. */
  flag(reason: string, place?: FlagPlace): void;
  /**
   * Shows `task` in place of the task `replacedId`, whose item has got a new revision. Drafts that
   * are still unsent name the old revision's targets, so they are dropped, and the editor opens on
   * `task.saved`.
   */
  replaceTask(task: TaskView, replacedId?: number): void;
}

/** The table of task kinds. When the API gains a kind, tsc asks for its row here. */

import type { TaskKind, TaskKindDefinition } from "../../../editor/shared/taskKind";
import { outline } from "./outline";
import { prune } from "./prune";
import { review } from "./review";
import { training } from "./training";

export const TASK_KINDS: Record<TaskKind, TaskKindDefinition> = {
  outline,
  prune,
  review,
  training,
};

/** While no task is on screen, the page has the words and the help of a prune task. */
export const kindOf = (task?: { kind: TaskKind }) => TASK_KINDS[task?.kind ?? "prune"];

/** Says why the task that was on screen before a reload has not come back. */

import { hasStatus, isAccessSuspended } from "../../../api/errors";
import type { ShownTask } from "../../../saving/lastShown";
import type { TaskSource } from "./taskSource";

export const DELETED = "A manager has deleted this item.";

/** Returns undefined if there is nothing to tell, as when another tab has answered the task. */
export async function whyTaskIsLost(
  source: TaskSource,
  { id, name }: ShownTask,
): Promise<string | undefined> {
  try {
    const { state, lost, saved } = await source.readTask(id);
    const consequence = saved ? " Your draft was not submitted." : "";
    return state === "open" && lost ? `${name}: ${lost}${consequence}` : undefined;
  } catch (error) {
    return hasStatus(error, 404) && !isAccessSuspended(error) ? `${name}: ${DELETED}` : undefined;
  }
}

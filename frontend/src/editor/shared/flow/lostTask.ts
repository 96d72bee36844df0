/** Says why a task is lost: its lease cannot be renewed, or it has not come back after a reload. */

import { hasStatus, isAccessSuspended } from "../../../api/errors";
import type { ShownTask } from "../../../saving/lastShown";
import type { TaskSource } from "./taskSource";

const DELETED = "A manager has deleted this item.";

/** Why an answer could no longer count. With `leaves`, the person cannot stay on the task. */
export interface Loss {
  reason: string;
  leaves: boolean;
}

/** The loss that a refused renewal of a lease means, if any. */
export function lossOf(error: unknown): Loss | undefined {
  if (isAccessSuspended(error)) return undefined;
  // An excluded person leaves the task. Their draft opens again if they are taken back.
  if (hasStatus(error, 409)) return { reason: error.message, leaves: error.code === "excluded" };
  return hasStatus(error, 404) ? { reason: DELETED, leaves: true } : undefined;
}

/** Returns undefined if there is nothing to tell, as when another tab has answered the task. */
export async function whyTaskIsLost(
  source: Pick<TaskSource, "readTask">,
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

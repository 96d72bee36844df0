/** The status of a person's work on a task, and how each write changes it, as on the server. */

import type { Flag, TaskView, VersionedAnswer } from "../api/schema";
import { contentKey, fingerprintOf } from "./answerKeys";

/** The target that a flag is about, and where on it. */
export type FlagPlace = Omit<Flag, "reason">;

export type Write =
  | { kind: "draft"; answer: VersionedAnswer }
  /** With `batchOf`, a dataset's id, it shares a request with the others that are sent then. */
  | { kind: "submission"; answer: VersionedAnswer; batchOf?: number }
  | { kind: "skip" }
  | { kind: "flag"; reason: string; place?: FlagPlace };

/** The fields of a task that writes change. */
export interface SavedWork extends Pick<TaskView, "state" | "version"> {
  /** What the editor shows: the draft, or else the submitted answer. */
  saved: VersionedAnswer | null;
  /** The answer that counts. */
  standing: VersionedAnswer | null;
}

/** Only an "answer" counts. A "correction" is a draft that differs from the submitted answer. */
export type WorkStatus = "untouched" | "draft" | "answer" | "correction";

export function statusOf({ saved, standing }: SavedWork): WorkStatus {
  if (!standing) return saved ? "draft" : "untouched";
  return saved !== null && contentKey(saved) !== contentKey(standing) ? "correction" : "answer";
}

/** Whether the person has answered the task or flagged it. */
export function isClosed({ state }: Pick<SavedWork, "state">): boolean {
  return state === "submitted" || state === "flagged";
}

export function afterWrite(task: SavedWork, write: Write): SavedWork {
  if (write.kind === "draft") return { ...task, saved: write.answer };
  if (write.kind === "submission") {
    return { ...task, state: "submitted", saved: write.answer, standing: write.answer };
  }
  if (task.state === "submitted") {
    return write.kind === "skip" ? { ...task, saved: task.standing } : task;
  }
  const isFlagged = write.kind === "flag" || task.state === "flagged";
  return { ...task, state: isFlagged ? "flagged" : "skipped" };
}

/** The last write that the server took, worked out from its copy of the task. */
export function lastWriteOf({ state, saved, standing }: SavedWork): Write | undefined {
  if (!saved) return undefined;
  const isSubmitted =
    state === "submitted" && fingerprintOf("draft", saved) === fingerprintOf("draft", standing);
  return { kind: isSubmitted ? "submission" : "draft", answer: saved };
}

/** One fingerprint for a draft or a submission, and none for a skip or a flag. */
export function fingerprintsOf(write?: Write): string[] {
  return write && "answer" in write ? [fingerprintOf(write.kind, write.answer)] : [];
}

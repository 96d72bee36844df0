/** Where a person's work on a task stands, and how each write moves it. The server does the same. */

import type { TaskView, VersionedAnswer } from "../api/schema";
import type { Tips } from "../editor/pruning/geometry/axis";
import { type Choice, choiceKey, compactMarkup } from "../editor/pruning/model/markup";

export type Write =
  | { kind: "draft"; answer: VersionedAnswer }
  | { kind: "submission"; answer: VersionedAnswer }
  | { kind: "skip" }
  | { kind: "flag"; reason: string };

/** The part of a task that writes change. */
export interface SavedWork extends Pick<TaskView, "kind" | "state" | "version"> {
  /** What the editor shows. */
  saved: VersionedAnswer | null;
  /** What counts. */
  standing: VersionedAnswer | null;
}

/** Only an answer and a decision count. */
export type WorkStatus = "untouched" | "draft" | "answer" | "correction" | "decision" | "revision";

export function statusOf({ kind, saved, standing }: SavedWork): WorkStatus {
  if (!standing) return saved ? "draft" : "untouched";
  const differs = saved !== null && contentKey(saved) !== contentKey(standing);
  if (kind === "review") return differs ? "revision" : "decision";
  return differs ? "correction" : "answer";
}

/** The person has had their say on it, by an answer or a flag. */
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

/** What a person sees of an answer, which is not its history or its time. */
export function contentKey(answer: VersionedAnswer | null): string {
  const outlines = answer?.outlines?.map(({ shape, label }) => [shape.counts, label?.trim() ?? ""]);
  return JSON.stringify(outlines ?? answer?.targets?.map(targetKey) ?? null);
}

function targetKey(target: Choice): Tips | string {
  return Object.keys(compactMarkup(target)).length ? choiceKey(target) : target.tips;
}

/** All that is on screen, which for outlines includes a polygon in the making. */
export function screenKey(answer: VersionedAnswer | null): string {
  return contentKey(answer) + ((answer?.outlines && answer.editor_state) ?? "");
}

/** Short, and the same for a write as for the server's copy of it. */
export function fingerprintOf(kind: Write["kind"], answer: VersionedAnswer | null): string {
  let hash = 0;
  for (const letter of contentKey(answer)) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0;
  return `${kind} ${answer?.active_ms ?? null} ${hash}`;
}

/** The write that left the server's copy as it is. */
export function lastWriteOf({ state, saved, standing }: SavedWork): Write | undefined {
  if (!saved) return undefined;
  const isSubmitted =
    state === "submitted" && fingerprintOf("draft", saved) === fingerprintOf("draft", standing);
  return { kind: isSubmitted ? "submission" : "draft", answer: saved };
}

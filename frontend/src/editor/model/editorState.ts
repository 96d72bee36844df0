/** What a draft holds besides the answer, so that a reload changes nothing. */

import type { VersionedAnswer } from "../../api/schema";

/** A draft, or else a submission. */
export type SavedAnswer = Omit<VersionedAnswer, "version">;

/**
 * The server does not look into it, and a program may have written the draft. So if `restore`
 * throws, the answer opens without it.
 */
export function restoreState<State>(
  saved: SavedAnswer | null | undefined,
  restore: (state: State) => void,
): void {
  if (!saved?.editor_state) return;
  try {
    restore(JSON.parse(saved.editor_state));
  } catch (error) {
    console.warn("The draft opens without its steps to undo.", error);
  }
}

/**
 * Writes and reads a draft's `editor_state`, which holds what a reload needs besides the answer. No
 * other code parses it, so an older format is brought up to date here.
 */

import type { VersionedAnswer } from "../../api/schema";

/** A draft, or else a submission. */
export type SavedAnswer = Omit<VersionedAnswer, "version">;

/**
 * Drafts outlast upgrades. A change to either editor's state, other than a new optional field,
 * needs a new version and a conversion in `restoreState`.
 */
const FORMAT_VERSION = 1;

export function withState(answer: SavedAnswer, state: object): SavedAnswer {
  return { ...answer, editor_state: JSON.stringify({ format_version: FORMAT_VERSION, ...state }) };
}

/**
 * Calls `restore` with the draft's state. The server does not check the state, and a script may
 * have written the draft. So if `restore` throws, the answer opens without the state.
 */
export function restoreState<State>(
  saved: SavedAnswer | null | undefined,
  restore: (state: State) => void,
): void {
  if (!saved?.editor_state) return;
  try {
    const state = JSON.parse(saved.editor_state);
    if (state.format_version !== FORMAT_VERSION) throw new Error("It is of another format.");
    restore(state);
  } catch (error) {
    console.warn("The draft opens without its steps to undo.", error);
  }
}

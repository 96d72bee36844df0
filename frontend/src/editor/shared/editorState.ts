/** What a draft holds besides the answer, so that a reload changes nothing. */

import type { VersionedAnswer } from "../../api/schema";

/** A draft, or else a submission. */
export type SavedAnswer = Omit<VersionedAnswer, "version">;

/** Drafts outlast upgrades, so a change to either editor's state needs a new one. */
const FORMAT_VERSION = 1;

export function withState(answer: SavedAnswer, state: object): SavedAnswer {
  return { ...answer, editor_state: JSON.stringify({ format_version: FORMAT_VERSION, ...state }) };
}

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
    const state = JSON.parse(saved.editor_state);
    if (state.format_version !== FORMAT_VERSION) throw new Error("It is of another format.");
    restore(state);
  } catch (error) {
    console.warn("The draft opens without its steps to undo.", error);
  }
}

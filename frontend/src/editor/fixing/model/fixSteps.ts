/**
 * Places a target's fixes among its other steps to undo. The server has the strokes. A draft keeps
 * the rest, so that Undo and Redo work in the same order after a reload.
 */

import type { FixStrokeOutput } from "../../../api/schema";
import type { UndoTrail } from "../../pruning/model/targetHistory";

export interface FixSteps {
  /** For each stroke, the trail of the pruning that came before it. */
  before: UndoTrail[];
  /** The latest comes last. `from` is the trail at which it can be redone. */
  undone: { stroke: FixStrokeOutput; from: UndoTrail; to: UndoTrail }[];
}

export const NO_FIX_STEPS: FixSteps = { before: [], undone: [] };

/** One target's fixes as they are. The first `applied` strokes have changed its shape. */
export interface FixState {
  strokes: FixStrokeOutput[];
  applied: number;
  steps: FixSteps;
  trail: UndoTrail;
}

/** What to ask of the server, and what the draft holds afterwards. */
export interface FixChange extends Omit<FixState, "applied"> {
  restores: boolean;
}

export function withStroke(
  { strokes, steps, trail }: FixState,
  stroke: FixStrokeOutput,
): FixChange {
  const reached = { ...trail, visited: trail.visited.slice(0, trail.position + 1) };
  return {
    strokes: [...strokes, stroke],
    steps: { before: withEntry(steps.before, strokes.length, reached), undone: [] },
    trail: reached,
    restores: false,
  };
}

export function withLastStroke(
  { strokes, steps, trail }: FixState,
  stroke: FixStrokeOutput,
): FixChange {
  const amended = [...strokes.slice(0, -1), stroke];
  return { strokes: amended, steps: { ...steps, undone: [] }, trail, restores: false };
}

/** Undefined if there is no fix, or if later pruning is undone first. */
export function undoingFix({ strokes, applied, steps, trail }: FixState): FixChange | undefined {
  const stroke = strokes.at(-1);
  const before = steps.before[strokes.length - 1] ?? trail;
  // A changed shape begins a new trail. A fix proposal is a place on the old one.
  const isApplied = applied === strokes.length;
  if (!stroke || trail.position > (isApplied ? 0 : before.position)) return undefined;
  const from = isApplied ? before : trail;
  return {
    strokes: strokes.slice(0, -1),
    steps: { ...steps, undone: [...steps.undone, { stroke, from, to: trail }] },
    trail: from,
    restores: true,
  };
}

/** Undefined if no fix was undone at this point, or if the person has pruned since. */
export function redoingFix({ strokes, steps, trail }: FixState): FixChange | undefined {
  const next = steps.undone.at(-1);
  const key = ({ visited, position }: UndoTrail) => `${visited} ${position}`;
  if (!next || key(next.from) !== key(trail)) return undefined;
  return {
    strokes: [...strokes, next.stroke],
    steps: { ...steps, undone: steps.undone.slice(0, -1) },
    trail: next.to,
    restores: true,
  };
}

function withEntry<Entry>(list: Entry[], index: number, entry: Entry): Entry[] {
  return Object.assign(list.slice(0, index), { [index]: entry });
}

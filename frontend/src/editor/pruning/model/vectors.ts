/** The shared test vectors, as tasks. `tests/support/geometry/vectors.py` makes them. */

import type { StoredAxis, TaskTarget } from "../../../api/schema";
import raw from "./vectors.json";

interface Vector {
  axis: StoredAxis;
  /** What the server checks a submission against: each component's tips, and the fewest. */
  groups: [number[], number][];
  /** Tips, RE and SS. */
  cases: [number[], number, number][];
  /** For each case, edits with the tips that they change, or why they are refused. */
  edits: {
    prune: [segment: number, outcome: number[] | "loop" | "last-tips"][];
    grow: [tip: number, outcome: number[]][];
    keep: [boxed: number[], outcome: number[]][];
  }[];
}

export const VECTORS = raw as unknown as Record<keyof typeof raw, Vector>;

/** It opens on AutoSke's best rung. */
export function targetOf(axis: StoredAxis, id = 1): TaskTarget {
  const { pool, rungs, best } = axis.ladders.autoske;
  const suggested = pool.slice(0, rungs[best][2]).sort((a, b) => a - b);
  const hints = { markup: {}, doubts: [], drawn: [], ghosts: [], needs_editor: false };
  return { id, label: "", tips: [], suggested, axis, is_asked: true, ...hints };
}

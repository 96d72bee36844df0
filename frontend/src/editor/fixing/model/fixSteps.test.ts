import { expect, test } from "vitest";
import type { FixStrokeOutput } from "../../../api/schema";
import { NO_FIX_STEPS, redoingFix, undoingFix, withStroke } from "./fixSteps";

const cut: FixStrokeOutput = { tool: "knife", points: [[1, 1]], radius: 1 };
const trail = (position: number, ...visited: number[]) => ({ visited, position });
const pruned = { strokes: [], applied: 0, steps: NO_FIX_STEPS, trail: trail(1, 0, 1, 2) };

test("a fix that changed the shape is undone after the pruning since, and redone before it", () => {
  const fixed = { ...withStroke(pruned, cut), applied: 1 };
  expect(undoingFix({ ...fixed, trail: trail(1, 0, 1) })).toBeUndefined();
  const undone = undoingFix({ ...fixed, trail: trail(0, 0, 1) });
  expect(undone).toMatchObject({ strokes: [], trail: trail(1, 0, 1), restores: true });

  const before = { ...(undone as NonNullable<typeof undone>), applied: 0 };
  expect(redoingFix(before)).toMatchObject({ strokes: [cut], trail: trail(0, 0, 1) });
  expect(redoingFix({ ...before, trail: trail(0, 0, 1) })).toBeUndefined();
  expect(redoingFix({ ...before, trail: trail(2, 0, 1, 3) })).toBeUndefined();
});

test("a fix proposal is undone at its place among the pruning", () => {
  const proposed = { ...withStroke(pruned, cut), applied: 0 };
  expect(undoingFix({ ...proposed, trail: trail(2, 0, 1, 3) })).toBeUndefined();
  const undone = undoingFix({ ...proposed, trail: trail(1, 0, 1, 3) });
  expect(undone).toMatchObject({ strokes: [], trail: trail(1, 0, 1, 3) });
});

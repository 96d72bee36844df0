import { expect, test } from "vitest";
import released from "../../../tests/released/formats/drafts-1.json";
import { Outliner } from "./outlining/model/outliner";
import { Region } from "./outlining/model/region";
import { SkeletonEditor } from "./pruning/model/skeletonEditor";
import { targetOf, VECTORS } from "./pruning/model/vectors";
import type { SavedAnswer } from "./shared/editorState";

const { pruning, outlining } = released as unknown as Record<string, SavedAnswer>;

test("a pruning draft of version 1 opens with its steps to undo", () => {
  const editor = new SkeletonEditor([targetOf(VECTORS.star.axis)], pruning);
  expect(editor.target.skeleton.tips).toEqual([0, 1, 3, 4, 5]);
  editor.undo();
  expect([editor.target.skeleton.tips.length, editor.target.canUndo]).toEqual([6, false]);
});

test("an outlining draft of version 1 opens with its corners and its steps to undo", () => {
  const outliner = new Outliner({ width: 6, height: 6 }, [], outlining);
  expect(outliner.corners).toEqual([{ x: 4, y: 4 }]);
  outliner.undo();
  outliner.undo();
  const first = new Region(outliner.size, [[], [1, 3], [1, 3], [], [], []]);
  expect([outliner.active?.region, outliner.canUndo]).toEqual([first, false]);
});

import { describe, expect, test } from "vitest";
import { boxAround } from "../../shared/points";
import { Axis, sorted, without } from "../geometry/axis";
import { type Branch, Skeleton } from "../geometry/skeleton";
import { type Edit, growEdit, keepBoxedEdit, pruneEdit, tipsAfter } from "./edits";
import { VECTORS } from "./vectors";

function outcome(skeleton: Skeleton, edit: Edit) {
  const [before, after] = [skeleton.tips, tipsAfter(skeleton, edit)];
  return edit.obstacle ?? sorted([...without(before, after), ...without(after, before)]);
}

describe.each(Object.entries(VECTORS))("%s", (_, vector) => {
  const axis = new Axis(vector.axis);
  const cases = vector.edits.map((edits, index) => ({
    ...edits,
    skeleton: new Skeleton(axis, vector.cases[index][0]),
  }));

  test("pruning a branch does what the reference does", () => {
    for (const { skeleton, prune } of cases) {
      const edit = (segment: number) => pruneEdit(skeleton, [skeleton.branchOf[segment] as Branch]);
      expect(prune.map(([segment]) => [segment, outcome(skeleton, edit(segment))])).toEqual(prune);
    }
  });

  test("so does growing one", () => {
    for (const { skeleton, grow } of cases) {
      expect(grow.map(([tip]) => [tip, outcome(skeleton, growEdit(tip))])).toEqual(grow);
    }
  });

  test("and keeping only the boxed endpoints", () => {
    for (const { skeleton, keep } of cases) {
      const edit = (tips: number[]) =>
        keepBoxedEdit(
          skeleton,
          tips.map((tip) => boxAround([axis.nodes[tip]])),
        );
      expect(keep.map(([tips]) => [tips, outcome(skeleton, edit(tips))])).toEqual(keep);
    }
  });
});

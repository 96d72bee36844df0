import { expect, test } from "vitest";
import type { TaskTarget } from "../../../api/schema";
import { arrange, capacityOf } from "../../../ui/tiles/layout";
import type { Edit } from "../../pruning/model/edits";
import { isVisible } from "../../pruning/model/picking";
import { SkeletonEditor } from "../../pruning/model/skeletonEditor";
import { targetOf, VECTORS } from "../../pruning/model/vectors";
import type { ShapePoint } from "../../shared/points";
import { type GridWork, Tile } from "./tile";

function tileOf(name: keyof typeof VECTORS, fields: Partial<TaskTarget> = {}): Tile {
  const editor = new SkeletonEditor([{ ...targetOf(VECTORS[name].axis), ...fields }]);
  return new Tile({ work: { editor } as GridWork }, 0);
}

function middleOf({ target }: Tile, segment: number): ShapePoint {
  const { axis } = target.geometry;
  return axis.point(axis.stored.offsets[segment] + (axis.steps(segment) >> 1));
}

test.each(["star", "fishbone", "rough", "key", "blobs0"] as const)(
  "a second click on any branch of %s brings back what the first removed",
  (name) => {
    const tile = tileOf(name, {
      suggested: VECTORS[name].axis.ladders.autoske.pool.toSorted((a, b) => a - b),
    });
    const { skeleton } = tile.target;
    let removals = 0;
    for (const branch of skeleton.branches.filter((branch) => isVisible(skeleton, branch))) {
      const point = middleOf(tile, branch.segments[0]);
      const click = () => tile.apply(tile.editAt(point, 3) as Edit, point);
      click();
      removals += Number(tile.target.skeleton.tips.length < skeleton.tips.length);
      click();
      expect(tile.target.skeleton.tips).toEqual(skeleton.tips);
    }
    expect(removals).toBeGreaterThan(1);
  },
);

test("a finger adds only ghosts, and a mouse any branch", () => {
  const [ghost, spare, ...suggested] = targetOf(VECTORS.star.axis).suggested;
  const tile = tileOf("star", { suggested, ghosts: [ghost] });
  const { nodes } = tile.target.geometry.axis;
  const beside = (tip: number) => ({ x: nodes[tip].x + 3, y: nodes[tip].y }) as ShapePoint;
  expect(tile.editAt(beside(ghost), 8)?.add).toEqual([ghost]);
  expect(tile.editAt(beside(spare), 8)).toBeUndefined();
  expect(tile.editAt(beside(spare), 8, { hasPreview: true })?.add).toEqual([spare]);
});

test("the last two endpoints stay, and the ends keep their numbers", () => {
  const tile = tileOf("star");
  const { ends } = tile;
  for (const end of ends) tile.apply(tile.toggleOf(end));
  expect(tile.target.skeleton.tips).toHaveLength(2);
  expect([tile.pointed?.obstacle, tile.ends]).toEqual(["last-tips", ends]);
});

test.each([
  [352, 560, 2, 3],
  [732, 250, 4, 1],
  [760, 900, 4, 4],
  [800, 480, 5, 3],
  [1272, 680, 6, 3],
  [1912, 900, 8, 3],
])("an area of %i by %i has %i columns and %i rows", (width, height, columns, rows) => {
  expect(arrange(capacityOf({ width, height }), { width, height })).toEqual({ columns, rows });
});

import { expect, test } from "vitest";
import type { Region } from "../../outlining/model/region";
import { at, where } from "../../outlining/model/testRegions";
import { distanceToLine } from "../../shared/points";
import { strandAt } from "./strandAt";
import { countPieces } from "./testMaps";

const bar = (x1: number, y1: number, x2: number, y2: number, radius = 2) =>
  where(320, 160, (x, y) => distanceToLine(at(x, y), at(x1, y1), at(x2, y2)) <= radius);
const without = (mask: Region, x: number, y: number) =>
  mask.minus(strandAt(mask, at(x, y), 4) as Region);

test.each([
  [0.5, 0.5, 160],
  [2, 2, 160],
  [5, 1, 220],
  [3, 3, 240],
  [1, 4, 120],
  [8, 8, 200],
])("a trunk of radius %f stays as it is when a side of %f goes", (radius, side, tipX) => {
  const trunk = bar(10, 60, 310, 60, radius);
  const mask = trunk.plus(bar(160, 60 + Math.max(side - radius, 0), tipX, 150, side));
  const left = without(mask, (160 + tipX) / 2, 105);
  expect(trunk.minus(left).area).toBe(0);
  expect(left.minus(bar(10, 60, 310, 60, radius + 1)).area).toBe(0);
});

test("a long strand goes from junction to junction, and no farther", () => {
  const posts = bar(20, 10, 20, 150).plus(bar(300, 10, 300, 150));
  const left = without(posts.plus(bar(20, 80, 300, 70)), 60, 81);
  expect([countPieces(left), posts.minus(left).area]).toEqual([2, 0]);
  expect(left.area - posts.area).toBeLessThan(10);
});

test("a bump or a pinhole is no junction", () => {
  const rough = bar(10, 60, 310, 60, 3)
    .plus(bar(100, 63, 100, 64, 1))
    .minus(bar(200, 60, 200, 60, 1));
  expect(without(rough, 100, 65).area).toBe(0);
});

test("a ring goes as a whole", () => {
  const ring = bar(80, 80, 80, 80, 50).minus(bar(80, 80, 80, 80, 46));
  expect(without(ring, 128, 80).area).toBe(0);
});

test("a stray fragment goes with all its arms, and a click far from everything finds nothing", () => {
  const trunk = bar(10, 60, 310, 60);
  const mask = trunk.plus(bar(92, 100, 108, 100, 1)).plus(bar(100, 92, 100, 108, 1));
  expect(without(mask, 94, 102).columns).toEqual(trunk.columns);
  expect(strandAt(mask, at(200, 100), 4)).toBeUndefined();
});

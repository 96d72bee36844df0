import { expect, test } from "vitest";
import type { ShapePoint } from "../../../editor/shared/points";
import { contoursWithout, describeWorkAtStake } from "./repairs";

/** Round the pixels from `first` to `last` in both directions. */
function square(first: number, last: number): ShapePoint[] {
  const [low, high] = [first - 0.5, last + 0.5];
  return [
    { x: low, y: high },
    { x: low, y: low },
    { x: high, y: low },
    { x: high, y: high },
  ] as ShapePoint[];
}

const CONTOURS = {
  body: square(0, 20),
  hole: square(2, 12),
  island: square(4, 10),
  pond: square(7, 7),
  pinhole: square(15, 15),
  speck: square(30, 30),
};

test.each([
  ["hole", 2, "body pond pinhole speck"],
  ["island", 4, "body hole pinhole speck"],
  ["pond", 7, "body hole island pinhole speck"],
  ["speck", 30, "body hole island pond pinhole"],
])("repairing the %s leaves the right contours", (_, coordinate, left) => {
  const contours = contoursWithout(Object.values(CONTOURS), [coordinate, coordinate]);
  const names = Object.entries(CONTOURS).filter(([, contour]) => contours.includes(contour));
  expect(names.map(([name]) => name).join(" ")).toBe(left);
});

test.each([
  [0, false, false, ""],
  [1, false, false, "its 1 vote"],
  [0, true, true, "its review and its gold mark"],
  [3, true, true, "its 3 votes, its review and its gold mark"],
])("what is at stake is named exactly", (votes, is_reviewed, is_gold, text) => {
  expect(describeWorkAtStake({ votes, is_reviewed, is_gold })).toBe(text);
});

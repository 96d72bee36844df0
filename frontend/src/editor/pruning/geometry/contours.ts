/** A shape's outline, along the sides of its pixels. */

import type { StoredContour } from "../../../api/schema";
import type { ShapePoint } from "../../shared/points";
import type { Runs } from "./coverage";

const MOVES: Record<string, [number, number]> = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };

/** The points at which a contour turns. */
export function cornersOf({ start, steps }: StoredContour): ShapePoint[] {
  const corners: ShapePoint[] = [];
  let [x, y] = [start[0] - 0.5, start[1] - 0.5];
  for (let index = 0; index < steps.length; index++) {
    if (steps[index] !== steps[index - 1]) corners.push({ x, y } as ShapePoint);
    x += MOVES[steps[index]][0];
    y += MOVES[steps[index]][1];
  }
  return corners;
}

/**
 * The shape's pixels as runs, row by row. A run lies between two vertical sides of the contours.
 */
export function runsInside(contours: readonly ShapePoint[][]): Runs {
  const sides = new Map<number, number[]>();
  for (const corners of contours) {
    corners.forEach((from, index) => {
      const to = corners[(index + 1) % corners.length];
      for (let y = Math.min(from.y, to.y) + 0.5; y < Math.max(from.y, to.y); y++) {
        if (!sides.get(y)?.push(from.x)) sides.set(y, [from.x]);
      }
    });
  }
  const runs: number[] = [];
  for (const [y, columns] of [...sides].sort(([a], [b]) => a - b)) {
    columns.sort((a, b) => a - b);
    for (let i = 0; i < columns.length; i += 2)
      runs.push(y, columns[i] + 0.5, columns[i + 1] - 0.5);
  }
  return Int32Array.from(runs);
}

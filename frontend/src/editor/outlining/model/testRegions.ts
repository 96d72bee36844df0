/** Points and regions for the tests. */

import type { ShapePoint } from "../../shared/points";
import { Region } from "./region";

export const at = (x: number, y: number) => ({ x, y }) as ShapePoint;

export function where(
  width: number,
  height: number,
  has: (x: number, y: number) => boolean,
): Region {
  const changes = (x: number) =>
    [...Array(height + 1).keys()].filter(
      (y) => (y < height && has(x, y)) !== (y > 0 && has(x, y - 1)),
    );
  return new Region({ width, height }, [...Array(width).keys()].map(changes));
}

export const disc = (cx: number, cy: number, radius: number) =>
  where(120, 100, (x, y) => Math.hypot(x - cx, y - cy) < radius);
export const ringAndSpeck = disc(50, 50, 40)
  .minus(disc(50, 50, 15))
  .plus(disc(108, 12, 6));

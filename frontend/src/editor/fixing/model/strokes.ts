/** Makes the strokes that the server applies. */

import { RANGES } from "../../../api/ranges";
import type { FixStrokeOutput } from "../../../api/schema";
import type { Axis } from "../../pruning/geometry/axis";
import type { TargetGeometry } from "../../pruning/geometry/targetGeometry";
import { distance, type ShapePoint, simplify } from "../../shared/points";

export type FixTool = FixStrokeOutput["tool"];

const KNIFE_RADIUS = 1;
export const MAX_POINTS = 1000;

export function strokeOf(
  tool: FixTool,
  points: ShapePoint[],
  radius = KNIFE_RADIUS,
): FixStrokeOutput {
  const corners = points.length > 2 ? simplify(points, 0.3).slice(0, MAX_POINTS) : points;
  return withRadius({ tool, radius, points: corners.map(coordinatesOf) }, radius);
}

export function coordinatesOf({ x, y }: ShapePoint): [number, number] {
  return [Math.round(x * 10) / 10, Math.round(y * 10) / 10];
}

export function withRadius(stroke: FixStrokeOutput, radius: number): FixStrokeOutput {
  const { min, max } = RANGES.FixStroke.radius;
  return { ...stroke, radius: Math.min(Math.max(Math.round(radius * 4) / 4, min), max) };
}

/**
 * A bridge spans the thinner of the two parts that it joins, even if the drag is off its middle.
 * The server trims what would stick out.
 */
export function bridgeRadius(geometry: TargetGeometry, from: ShapePoint, to: ShapePoint): number {
  const length = distance(from, to) || 1;
  const [dx, dy] = [(from.y - to.y) / length, (to.x - from.x) / length];
  function radiusAt(end: ShapePoint): number {
    const radius = partRadius(geometry.axis, end);
    const toEdge = (side: -1 | 1) => {
      let reach = 0;
      const isInside = () => geometry.coverAt(end.x + side * reach * dx, end.y + side * reach * dy);
      // The limit is for an end that lies on a part which runs across the bridge.
      while (reach < 2 * radius && isInside() > 0.5) reach += 0.5;
      return reach;
    };
    return Math.max(radius, toEdge(-1), toEdge(1));
  }
  return Math.min(radiusAt(from), radiusAt(to));
}

/**
 * Half the width of the part at a place: the largest of the shape's discs that comes near it. An
 * occluder leaves corners, in which the very nearest disc is tiny.
 */
function partRadius(axis: Axis, place: ShapePoint): number {
  const discs = axis.stored.x.map((_, index) => {
    const radius = axis.radius(index);
    return { radius, gap: Math.max(distance(axis.point(index), place) - radius, 0) };
  });
  const nearest = discs.reduce((least, { gap }) => Math.min(least, gap), Infinity);
  const near = discs.filter(({ gap, radius }) => gap <= nearest + radius / 4);
  return near.reduce((most, { radius }) => Math.max(most, radius), 0);
}

/**
 * A region as rings of handles. Between two handles runs the region's exact boundary, until one of
 * the two is moved or deleted. So what nobody touched keeps its pixels.
 */

import { distance, distanceToLine, type ShapePoint } from "../../shared/points";
import { contoursOf } from "./contours";
import { fill, type Region, type Size } from "./region";

/** A handle, and then the boundary up to the next one. */
type Span = readonly ShapePoint[];
export type Polygon = readonly (readonly Span[])[];

export interface Handle {
  ring: number;
  index: number;
}

const MIN_HANDLES = 3;
const MIN_SPACING = 3; // px

/** The longest contour gets `count` handles, and the other contours get the same spacing. */
export function polygonOf(region: Region, count: number): Polygon {
  const contours = contoursOf(region);
  const alongs = contours.map(lengthsAlong);
  const longest = alongs.reduce((most, along) => Math.max(most, along[along.length - 1]), 0);
  const spacing = Math.max(longest / count, MIN_SPACING);
  return contours.map((contour, ring) => {
    const along = alongs[ring];
    const length = along[contour.length];
    const step = length / Math.max(Math.round(length / spacing), MIN_HANDLES + 1);
    const spans: ShapePoint[][] = [];
    contour.forEach((point, index) => {
      if (along[index] >= spans.length * step - 1e-6) spans.push([]);
      spans[spans.length - 1].push(point);
    });
    return spans;
  });
}

/**
 * Lengths are measured over a few steps at a time, or a slanting staircase would count as longer.
 */
function lengthsAlong(contour: ShapePoint[]): number[] {
  const stride = Math.min(4, contour.length >> 2);
  const along = [0];
  contour.forEach((point, index) => {
    along.push(along[index] + distance(point, contour[(index + stride) % contour.length]) / stride);
  });
  return along;
}

/** The polygon runs clockwise, whichever way it was drawn. */
export function polygonThrough(corners: readonly ShapePoint[]): Polygon {
  const twiceArea = corners.reduce((sum, { x, y }, index) => {
    const next = corners[(index + 1) % corners.length];
    return sum + x * next.y - next.x * y;
  }, 0);
  return [(twiceArea < 0 ? corners.toReversed() : corners).map((corner) => [corner])];
}

export function regionOf(size: Size, polygon: Polygon): Region {
  const rings = polygon.map((ring) => ring.flat());
  return fill(size, rings, (winding) => winding > 0);
}

export function handlesOf(polygon: Polygon): Handle[] {
  return polygon.flatMap((spans, ring) => spans.map((_, index) => ({ ring, index })));
}

export function positionOf(polygon: Polygon, { ring, index }: Handle): ShapePoint {
  return polygon[ring][index][0];
}

export function handleNear(polygon: Polygon, point: ShapePoint, reach: number): Handle | undefined {
  let found: Handle | undefined;
  for (const handle of handlesOf(polygon)) {
    const gap = distance(positionOf(polygon, handle), point);
    if (gap <= reach) [found, reach] = [handle, gap];
  }
  return found;
}

export function withMoved(polygon: Polygon, handle: Handle, to: ShapePoint): Polygon {
  return polygon.with(handle.ring, straightenedTo(polygon, handle).with(handle.index, [to]));
}

/** A ring that would have too few handles is removed, which fills a hole or drops a part. */
export function withDeleted(polygon: Polygon, handle: Handle): Polygon {
  if (polygon[handle.ring].length <= MIN_HANDLES) return polygon.toSpliced(handle.ring, 1);
  return polygon.with(handle.ring, straightenedTo(polygon, handle).toSpliced(handle.index, 1));
}

/** Adds a handle at the point of the boundary that is nearest to `point`. No pixel changes. */
export function withInserted(
  polygon: Polygon,
  point: ShapePoint,
  reach: number,
): { polygon: Polygon; handle: Handle } | undefined {
  let found: { handle: Handle; at: number; to: ShapePoint } | undefined;
  for (const handle of handlesOf(polygon)) {
    const path = pathFrom(polygon, handle);
    for (let at = 0; at + 1 < path.length; at++) {
      const gap = distanceToLine(point, path[at], path[at + 1]);
      if (gap <= reach) [found, reach] = [{ handle, at, to: path[at + 1] }, gap];
    }
  }
  if (!found) return undefined;
  const { ring, index } = found.handle;
  const span = polygon[ring][index];
  const halves = [
    span.slice(0, found.at + 1),
    [nearestOnLine(point, span[found.at], found.to), ...span.slice(found.at + 1)],
  ];
  const spans = polygon[ring].toSpliced(index, 1, ...halves);
  return { polygon: polygon.with(ring, spans), handle: { ring, index: index + 1 } };
}

/** Halfway along the boundary from a handle to the next. */
export function halfwayAfter(polygon: Polygon, handle: Handle): ShapePoint {
  const path = pathFrom(polygon, handle);
  const [a, b] = path.slice((path.length >> 1) - 1);
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 } as ShapePoint;
}

function pathFrom(polygon: Polygon, { ring, index }: Handle): ShapePoint[] {
  const spans = polygon[ring];
  return [...spans[index], spans[(index + 1) % spans.length][0]];
}

function straightenedTo(polygon: Polygon, { ring, index }: Handle): Span[] {
  return polygon[ring].with(index - 1, (polygon[ring].at(index - 1) as Span).slice(0, 1));
}

function nearestOnLine(point: ShapePoint, from: ShapePoint, to: ShapePoint): ShapePoint {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return { x: from.x + share * dx, y: from.y + share * dy } as ShapePoint;
}

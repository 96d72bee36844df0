/** Points, typed by their coordinate space, and simple geometry on them. */

interface Point {
  x: number;
  y: number;
}

/** In the item's pixels; a pixel's centre has whole coordinates. */
export type ShapePoint = Point & { readonly space: "shape" };
/** In CSS pixels from the canvas's top left corner. */
export type ScreenPoint = Point & { readonly space: "screen" };

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Polyline {
  corners: ShapePoint[];
  /** The box around the line, by which a line that is far away is passed over quickly. */
  box: Box;
}

export function distance<P extends Point>(a: P, b: P): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function boxAround(points: Iterable<Point>): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of points) {
    box.left = Math.min(box.left, x);
    box.top = Math.min(box.top, y);
    box.right = Math.max(box.right, x);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}

/** Two opposite corners. */
export function oppositeCorners({ left, top, right, bottom }: Box): Point[] {
  return [
    { x: left, y: top },
    { x: right, y: bottom },
  ];
}

export function contains(box: Box, { x, y }: Point, margin = 0): boolean {
  return (
    x >= box.left - margin &&
    x <= box.right + margin &&
    y >= box.top - margin &&
    y <= box.bottom + margin
  );
}

export function overlap(a: Box, b: Box): boolean {
  return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

export function distanceToLine(point: Point, from: Point, to: Point): number {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(Math.max(along, 0), 1);
  const [x, y] = [point.x - from.x - share * dx, point.y - from.y - share * dy];
  return Math.sqrt(x * x + y * y);
}

export function linesCross(a: Point, b: Point, c: Point, d: Point): boolean {
  const isLeft = (p: Point, q: Point, r: Point) =>
    (q.x - p.x) * (r.y - p.y) > (q.y - p.y) * (r.x - p.x);
  return isLeft(a, b, c) !== isLeft(a, b, d) && isLeft(c, d, a) !== isLeft(c, d, b);
}

/** Douglas and Peucker's simplification, which turns a staircase of pixels into a line. */
export function simplify<P extends Point>(line: P[], tolerance: number): P[] {
  const corners = [line[0]];
  const pending = [line.length - 1];
  let from = 0;
  while (pending.length) {
    const to = pending[pending.length - 1];
    let [farthest, largest] = [-1, tolerance];
    for (let index = from + 1; index < to; index++) {
      const deviation = distanceToLine(line[index], line[from], line[to]);
      if (deviation > largest) [farthest, largest] = [index, deviation];
    }
    if (farthest >= 0) {
      pending.push(farthest);
    } else {
      corners.push(line[to]);
      from = pending.pop() as number;
    }
  }
  return corners;
}

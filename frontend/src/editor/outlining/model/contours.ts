/** A region's boundary, along the sides of its pixels, with the region on the right. */

import type { ShapePoint } from "../../shared/points";
import { combine, type Region } from "./region";

const [EAST, SOUTH, WEST, NORTH] = [0, 1, 2, 3];

const traced = new WeakMap<Region, ShapePoint[][]>();

/** One contour for each part and each hole. It lists every pixel corner along the boundary. */
export function contoursOf(region: Region): ShapePoint[][] {
  if (!traced.has(region)) traced.set(region, trace(region));
  return traced.get(region) as ShapePoint[][];
}

function trace(region: Region): ShapePoint[][] {
  const stride = region.size.height + 1;
  const moves = [stride, 1, -stride, -1];
  const exits = exitsOf(region, stride);
  const contours = [];
  for (const start of exits.keys()) {
    while (exits.get(start)) {
      const contour: ShapePoint[] = [];
      let [corner, heading] = [start, EAST];
      do {
        const open = exits.get(corner) as number;
        // Trying the left turn first keeps together pixels that touch only at a corner.
        const turns = [3, 0, 1, 2].map((turn) => (heading + turn) % 4);
        heading = turns.find((halfEdge) => open & (1 << halfEdge)) as number;
        exits.set(corner, open & ~(1 << heading));
        const [x, y] = [Math.floor(corner / stride) - 0.5, (corner % stride) - 0.5];
        contour.push({ x, y } as ShapePoint);
        corner += moves[heading];
      } while (corner !== start);
      contours.push(contour);
    }
  }
  return contours;
}

/** For each corner on the boundary, a bit for each heading that leads on from it. */
function exitsOf({ columns }: Region, stride: number): Map<number, number> {
  const exits = new Map<number, number>();
  const open = (x: number, y: number, heading: number) =>
    exits.set(x * stride + y, (exits.get(x * stride + y) ?? 0) | (1 << heading));
  const eachRow = (rows: readonly number[], visit: (y: number) => void) => {
    for (let i = 0; i < rows.length; i += 2) for (let y = rows[i]; y < rows[i + 1]; y++) visit(y);
  };
  const firstOnly = (first: boolean, second: boolean) => first && !second;
  for (let x = 0; x <= columns.length; x++) {
    const [left, right] = [columns[x - 1] ?? [], columns[x] ?? []];
    for (const [i, y] of right.entries()) open(i % 2 ? x + 1 : x, y, i % 2 ? WEST : EAST);
    eachRow(combine(right, left, firstOnly), (y) => open(x, y + 1, NORTH));
    eachRow(combine(left, right, firstOnly), (y) => open(x, y, SOUTH));
  }
  return exits;
}

/** Single pixels and loose sets of them, which cost nothing for the rest of a large picture. */

import { Region, type Size } from "../../outlining/model/region";
import { type Box, distance, type ShapePoint } from "../../shared/points";

/** In pixels, the largest radius of a strand. */
const WIDEST = 64;

export const pointAt = (x: number, y: number) => ({ x, y }) as ShapePoint;
export const pixelAt = ({ x, y }: ShapePoint) => pointAt(Math.round(x), Math.round(y));

/** Clockwise from the right. Those at even positions share a side with the pixel. */
export const NEIGHBOURS = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
  [0, -1],
  [1, -1],
] as const;
export const SIDES = NEIGHBOURS.filter((_, index) => index % 2 === 0);
export type Steps = readonly (readonly [number, number])[];

export function squareAround({ x, y }: ShapePoint, reach: number): Box {
  return { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach };
}

export function* pixelsWithin(centre: ShapePoint, radius: number): Generator<ShapePoint> {
  for (let x = Math.ceil(centre.x - radius); x <= centre.x + radius; x++) {
    const half = Math.sqrt(Math.max(radius ** 2 - (x - centre.x) ** 2, 0));
    for (let y = Math.ceil(centre.y - half); y <= centre.y + half; y++) yield pointAt(x, y);
  }
}

/** From one point to the other, both included, at most a pixel apart. */
export function pointsBetween(from: ShapePoint, to: ShapePoint): ShapePoint[] {
  const steps = Math.ceil(distance(from, to)) || 1;
  return Array.from({ length: steps + 1 }, (_, step) =>
    pointAt(from.x + ((to.x - from.x) * step) / steps, from.y + ((to.y - from.y) * step) / steps),
  );
}

/** The region's pixel that is nearest to the point, if one is within reach. */
export function nearestIn(
  region: Region,
  point: ShapePoint,
  reach: number,
): ShapePoint | undefined {
  let [nearest, least] = [undefined as ShapePoint | undefined, reach];
  for (let x = Math.ceil(point.x - reach); x <= point.x + reach; x++) {
    const rows = region.columns[x] ?? [];
    for (let i = 0; i < rows.length; i += 2) {
      const y = Math.min(Math.max(Math.round(point.y), rows[i]), rows[i + 1] - 1);
      const gap = Math.hypot(x - point.x, y - point.y);
      if (gap <= least) [nearest, least] = [pointAt(x, y), gap];
    }
  }
  return nearest;
}

/** Half the shortest chord through one of the region's pixels, or through one beside it. */
export function radiusIn(region: Region, pixel: ShapePoint): number {
  function halfChord({ x, y }: ShapePoint, [dx, dy]: readonly [number, number]): number {
    let count = 0;
    for (const side of [-1, 1]) {
      const isInside = (step: number) => region.has(pointAt(x + step * dx, y + step * dy));
      for (let step = side; Math.abs(step) < WIDEST && isInside(step); step += side) count++;
    }
    return ((count + 1) * Math.hypot(dx, dy)) / 2;
  }
  // A chord through a pixel at the very edge may only graze the strand.
  const near = NEIGHBOURS.map(([dx, dy]) => pointAt(pixel.x + dx, pixel.y + dy));
  const radii = [pixel, ...near.filter((each) => region.has(each))].map((each) =>
    Math.min(...NEIGHBOURS.slice(0, 4).map((direction) => halfChord(each, direction))),
  );
  return Math.max(...radii);
}

/** The pixels that steps lead to from the seeds, over those that `admits`. It stops at `most`. */
export function flood(
  size: Size,
  seeds: Iterable<ShapePoint>,
  steps: Steps,
  admits: (pixel: ShapePoint) => boolean,
  most = Infinity,
): PixelSet {
  const reached = new PixelSet(size, seeds);
  for (const { x, y } of reached) {
    if (reached.count > most) break;
    for (const [dx, dy] of steps) {
      const next = pointAt(x + dx, y + dy);
      if (!reached.has(next) && admits(next)) reached.add(next);
    }
  }
  return reached;
}

/** Pixels outside the picture are left out. A loop over it also gets those added meanwhile. */
export class PixelSet {
  private readonly keys = new Set<number>();

  constructor(
    readonly size: Size,
    pixels: Iterable<ShapePoint> = [],
  ) {
    for (const pixel of pixels) this.add(pixel);
  }

  get count(): number {
    return this.keys.size;
  }

  add(pixel: ShapePoint): void {
    const key = this.keyOf(pixel);
    if (key >= 0) this.keys.add(key);
  }

  has(pixel: ShapePoint): boolean {
    return this.keys.has(this.keyOf(pixel));
  }

  *[Symbol.iterator](): Generator<ShapePoint> {
    const { height } = this.size;
    for (const key of this.keys) yield pointAt(Math.floor(key / height), key % height);
  }

  toRegion(): Region {
    const { width, height } = this.size;
    const columns: number[][] = new Array(width).fill([]);
    for (const key of Int32Array.from(this.keys).sort()) {
      const [x, y] = [Math.floor(key / height), key % height];
      const rows = columns[x];
      if (!rows.length) columns[x] = [y, y + 1];
      else if (rows[rows.length - 1] === y) rows[rows.length - 1]++;
      else rows.push(y, y + 1);
    }
    return new Region(this.size, columns);
  }

  private keyOf({ x, y }: ShapePoint): number {
    const { width, height } = this.size;
    return x >= 0 && y >= 0 && x < width && y < height ? x * height + y : -1;
  }
}

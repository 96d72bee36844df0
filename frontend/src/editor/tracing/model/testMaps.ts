/** Ridge maps of drawn lines, and counts of what a mask is made of, for the tests. */

import type { Region, Size } from "../../outlining/model/region";
import { distanceToLine, type ShapePoint } from "../../shared/points";
import { flood, NEIGHBOURS, PixelSet, pointAt, SIDES, type Steps } from "./pixels";
import { RidgeMap } from "./ridgeMap";
import { type Planes, sourceOf } from "./wholePlanes";

export interface TestLine {
  corners: (readonly [x: number, y: number])[];
  radius?: number;
  strength?: number;
}

/** A fainter line is proposed from a higher sensitivity on: one of strength 200 from 0.22. */
export function planesOf({ width, height }: Size, lines: TestLine[]): Planes {
  const [strength, radius, proposal] = [0, 1, 2].map(() => new Uint8Array(width * height));
  for (const { corners, radius: half = 1.5, strength: peak = 200 } of lines) {
    const points = corners.map(([x, y]) => pointAt(x, y));
    for (let at = 0; at < strength.length; at++) {
      const pixel = pointAt(at % width, Math.floor(at / width));
      const gap = Math.min(...points.slice(1).map((to, i) => distanceToLine(pixel, points[i], to)));
      const here = Math.round(peak * Math.exp(-((gap / half) ** 2)));
      if (gap <= half) proposal[at] = Math.ceil(100 - peak / 2.55) || 1;
      if (here <= strength[at]) continue;
      [strength[at], radius[at]] = [here, Math.round(32 * Math.sqrt(half))];
    }
  }
  return { width, height, strength, radius, proposal, typicalRadius: 1.5 };
}

/** All its tiles are loaded. */
export async function mapOf(size: Size, lines: TestLine[]): Promise<RidgeMap> {
  const map = new RidgeMap(sourceOf(planesOf(size, lines), 64));
  while (!map.loads({ left: 0, top: 0, right: size.width, bottom: size.height })) await undefined;
  return map;
}

export const countPieces = (region: Region) => count(region.size, NEIGHBOURS, (p) => region.has(p));
export const countHoles = (region: Region) => count(region.size, SIDES, (p) => !region.has(p)) - 1;

function count(size: Size, steps: Steps, isIn: (pixel: ShapePoint) => boolean): number {
  const seen = new PixelSet(size);
  let pieces = 0;
  for (let at = 0; at < size.width * size.height; at++) {
    const pixel = pointAt(at % size.width, Math.floor(at / size.width));
    if (seen.has(pixel) || !isIn(pixel)) continue;
    for (const each of flood(size, [pixel], steps, isIn)) seen.add(each);
    pieces++;
  }
  return pieces;
}

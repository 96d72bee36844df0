/** What it costs a path to cross a pixel. The centre of any clear strand costs 1. */

import type { ShapePoint } from "../../shared/points";
import type { RidgeMap } from "./ridgeMap";

/** A path pays for being lower than a pixel beside it, which keeps it on the crest. */
const OFF_CENTRE = 4;
/** It pays by the share that it is lower, but of no less than this, or noise would steer it. */
const LEAST_CREST = 50;
/** A pixel has at least this share of its neighbour's strength, which narrows gaps at junctions. */
const SPILL = 0.8;

/** A cost for each strength. */
export type CostTable = Float32Array;

/** It goes a long way round rather than across the background. */
export const FOR_CLEAR_STRANDS = costTable({ clear: 75, ofBlank: 9, power: 2 });
/** A faint strand is hardly above the noise, and would lose to any detour by a clear one. */
export const FOR_FAINT_STRANDS = costTable({ clear: 50, ofBlank: 1.3, power: 1 });

/** From the strength `clear` on, all cost the same, so a thick neighbour has no pull. */
function costTable({
  clear,
  ofBlank,
  power,
}: Record<"clear" | "ofBlank" | "power", number>): CostTable {
  const costOf = (strength: number) => 1 + ofBlank * Math.max(1 - strength / clear, 0) ** power;
  return Float32Array.from({ length: 256 }, (_, strength) => costOf(strength));
}

/** For the square of pixels with this corner, row by row. It reads one pixel beyond the square. */
export function stepCosts(
  map: RidgeMap,
  table: CostTable,
  { x: left, y: top }: ShapePoint,
  side: number,
): Float32Array {
  const wide = side + 2;
  const strengths = new Uint8Array(wide * wide);
  for (let y = 0; y < wide; y++) {
    for (let x = 0; x < wide; x++) {
      strengths[y * wide + x] = map.strength(left + x - 1, top + y - 1);
    }
  }
  const costs = new Float32Array(side * side);
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const at = (y + 1) * wide + x + 1;
      const here = strengths[at];
      const highest = Math.max(
        here,
        strengths[at - 1],
        strengths[at + 1],
        strengths[at - wide],
        strengths[at + wide],
      );
      const strength = Math.max(here, Math.round(SPILL * highest));
      costs[y * side + x] =
        table[strength] + (OFF_CENTRE * (highest - here)) / Math.max(highest, LEAST_CREST);
    }
  }
  return costs;
}

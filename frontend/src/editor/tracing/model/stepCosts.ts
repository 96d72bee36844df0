/** What it costs a path to cross a pixel. The centre of a clear strand costs 1. */

import { FAINTEST, type RidgeMap } from "./ridgeMap";

export const T = {
  clear: 110,
  blank: 20,
  power: 2,
  off: 4,
  snapClear: 110,
  sigma: 0.5,
  tracedStrength: 1,
  ...JSON.parse(globalThis.process?.env.TUNE ?? "{}"),
};

const BY_STRENGTH = Float32Array.from(
  { length: 256 },
  (_, strength) => 1 + T.blank * Math.max(1 - strength / T.clear, 0) ** T.power,
);

/** For the square of pixels with this corner, row by row. It reads one pixel beyond the square. */
export function stepCosts(map: RidgeMap, left: number, top: number, side: number): Float32Array {
  const wide = side + 2;
  const strengths = new Uint8Array(wide * wide);
  for (let y = 0; y < wide; y++) {
    for (let x = 0; x < wide; x++)
      strengths[y * wide + x] = map.strength(left + x - 1, top + y - 1);
  }
  const costs = new Float32Array(side * side);
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const at = (y + 1) * wide + x + 1;
      const own = strengths[at];
      const beside = Math.max(
        strengths[at - 1],
        strengths[at + 1],
        strengths[at - wide],
        strengths[at + wide],
      );
      costs[y * side + x] =
        BY_STRENGTH[own] + (T.off * Math.max(beside - own, 0)) / Math.max(beside, FAINTEST);
    }
  }
  return costs;
}

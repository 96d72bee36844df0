/** Measures lengths and widths to a fraction of a pixel. */

import type { TargetGeometry } from "../../pruning/geometry/targetGeometry";

const SMOOTHING = 4;
const [INSIDE, PROBES] = [2, 14];
const ENOUGH_CHORDS = 120; // to take a mean of
const SHIFTS = [-0.53, -0.177, 0.177, 0.53];

export interface Size {
  length: number;
  width: number;
}

/**
 * Measures a run of the axis's points. The width is read away from its ends and from the `unclear`
 * points.
 */
export function lengthAndWidth(
  geometry: TargetGeometry,
  points: number[],
  unclear: boolean[],
): Size {
  const { axis } = geometry;
  const [x, y] = [axis.stored.x, axis.stored.y].map((coordinates) =>
    smoothed(points.map((p) => coordinates[p])),
  );
  const [radii, last] = [points.map((point) => axis.radius(point)), points.length - 1];
  let length = 0;
  for (let at = 0; at < last; at++) length += Math.hypot(x[at + 1] - x[at], y[at + 1] - y[at]);

  const chord = (at: number) => {
    const [from, to] = [Math.max(at - SMOOTHING, 0), Math.min(at + SMOOTHING, last)];
    const norm = Math.hypot(x[to] - x[from], y[to] - y[from]);
    const [dx, dy] = norm ? [(x[to] - x[from]) / norm, (y[to] - y[from]) / norm] : [1, 0];
    const [cx, cy] = [x[at] + SHIFTS[at % 4] * dx, y[at] + SHIFTS[at % 4] * dy];
    const inner = Math.max(radii[at] - INSIDE, 0);
    let width = 2 * inner;
    for (const side of [1, -1]) {
      // The probe stops at a gap, because what lies beyond it belongs to another strand.
      for (let probe = 0, cover = 1; probe < PROBES && cover; probe++) {
        const offset = side * (inner + (probe + 0.5) / 3);
        cover = Math.min(cover, geometry.coverAt(cx + offset * dy, cy - offset * dx));
        width += cover / 3;
      }
    }
    return width;
  };
  const isClear = clearOf(unclear, radii);
  const clear = [...points.keys()].filter(
    isClear.includes(true) ? (at) => isClear[at] : () => true,
  );
  const stride = Math.floor(clear.length / ENOUGH_CHORDS) | 1; // odd, so that every shift is used
  const sampled = clear.filter((_, at) => at % stride === 0);
  return { length, width: sampled.reduce((sum, at) => sum + chord(at), 0) / sampled.length };
}

function smoothed(values: number[]): number[] {
  const sums = [0];
  for (const value of values) sums.push(sums[sums.length - 1] + value);
  return values.map((_, at) => {
    const half = Math.min(at, values.length - 1 - at, SMOOTHING);
    return (sums[at + half + 1] - sums[at - half]) / (2 * half + 1);
  });
}

function clearOf(unclear: boolean[], radii: number[]): boolean[] {
  const isClear = radii.map(() => true);
  radii.forEach((radius, at) => {
    const reach = Math.floor(radius) + 1;
    if (unclear[at]) isClear.fill(false, Math.max(at - reach, 0), at + reach + 1);
  });
  const isNearEnd = (steps: number, radius: number) => steps <= 1.5 * radius + 1;
  isClear.fill(false, 0, radii.findLastIndex((radius, at) => isNearEnd(at, radius)) + 1);
  return isClear.fill(
    false,
    radii.findIndex((radius, at) => isNearEnd(radii.length - 1 - at, radius)),
  );
}

/** Measures lengths and widths to a fraction of a pixel. */

import type { TargetGeometry } from "../../pruning/geometry/targetGeometry";

// `skeleton/network/length_and_width.py` gives the reasons for these.
const SMOOTHING = 4;
const [STAIRCASE, BENT] = [0.25, 0.5];
const [CORNER_SHARE, STAIRCASE_TURN, MAX_CORNER_RADIUS] = [0.62, 0.2, 4];
const [INSIDE, PROBES] = [2, 14];
const ENOUGH_CHORDS = 120; // to take a mean of
const SHIFTS = [-0.53, -0.177, 0.177, 0.53];

export interface Size {
  length: number;
  /** NaN if it was only drawn, or a tracing states none. */
  width: number;
  /** Whether the width is that of only a part, because the rest was drawn. */
  isPartlyDrawn?: boolean;
}

/**
 * Measures a run of the axis's points. The width is read away from its ends and from the `unclear`
 * points. `aspect` is a pixel's height over its width, and the results are in pixel widths.
 */
export function lengthAndWidth(
  geometry: TargetGeometry,
  points: number[],
  unclear: boolean[],
  aspect: number,
): Size {
  const { axis } = geometry;
  const [radii, last] = [points.map((point) => axis.radius(point)), points.length - 1];
  const isClear = clearOf(unclear, radii);
  const pixels = [axis.stored.x, axis.stored.y].map((values) => points.map((p) => values[p]));
  const [x, y] = centreLine(pixels, radii, isClear);
  let length = 0;
  for (let at = 0; at < last; at++)
    length += Math.hypot(x[at + 1] - x[at], (y[at + 1] - y[at]) * aspect);

  const chord = (at: number) => {
    const [dx, dy] = directionAt(x, y, at, SMOOTHING);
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
    return (width * aspect) / Math.hypot(dx, dy * aspect);
  };
  const isDrawn = (at: number) => geometry.isDrawn[points[at]] === 1;
  const hasClear = isClear.includes(true);
  const candidates = [...points.keys()].filter((at) => !hasClear || isClear[at]);
  const clear = candidates.filter((at) => !isDrawn(at));
  const isPartlyDrawn = clear.length < candidates.length;
  if (!clear.length || (isPartlyDrawn && !hasClear)) return { length, width: NaN };
  const stride = Math.floor(clear.length / ENOUGH_CHORDS) | 1; // odd, so that every shift is used
  const sampled = clear.filter((_, at) => at % stride === 0);
  const width = sampled.reduce((sum, at) => sum + chord(at), 0) / sampled.length;
  return { length, width, ...(isPartlyDrawn && { isPartlyDrawn }) };
}

/** Smooths x and y firmly where the line is straight, and lightly where it winds. */
function centreLine(pixels: number[][], radii: number[], isClear: boolean[]): number[][] {
  const firm = pixels.map((values) => smoothed(values));
  const light = pixels.map((values) => smoothed(values, 1));
  const normals = radii.map((_, at) => {
    const [dx, dy] = directionAt(firm[0], firm[1], at, 1);
    return [dy, -dx];
  });
  const strays = normals.map(([nx, ny], at) =>
    isClear[at] ? (light[0][at] - firm[0][at]) * nx + (light[1][at] - firm[1][at]) * ny : 0,
  );
  const windings = smoothed(strays.map((stray) => stray ** 2)).map((square) =>
    clamp((Math.sqrt(Math.max(square, 0)) - STAIRCASE) / (BENT - STAIRCASE), 0, 1),
  );
  const outwards = strays.map((stray, at) => {
    const sharpness = Math.max(turnAt(pixels, at) - STAIRCASE_TURN, 0) * clamp(stray / BENT, -1, 1);
    return CORNER_SHARE * Math.min(radii[at], MAX_CORNER_RADIUS) * sharpness;
  });
  return pixels.map((values, side) => {
    const taken = values.map((value, at) => value - light[side][at]);
    return smoothed(taken, 1).map((restored, at) => {
      const bend = light[side][at] + restored - firm[side][at];
      return firm[side][at] + windings[at] * bend + outwards[at] * normals[at][side];
    });
  });
}

/** 1 less the cosine of the turn from three steps before a point to three after. */
function turnAt([x, y]: number[][], at: number): number {
  const [from, to] = [Math.max(at - 3, 0), Math.min(at + 3, x.length - 1)];
  const [ax, ay, bx, by] = [x[at] - x[from], y[at] - y[from], x[to] - x[at], y[to] - y[at]];
  return 1 - (ax * bx + ay * by) / Math.max(Math.hypot(ax, ay) * Math.hypot(bx, by), 1);
}

function directionAt(x: number[], y: number[], at: number, reach: number): [number, number] {
  const [from, to] = [Math.max(at - reach, 0), Math.min(at + reach, x.length - 1)];
  const norm = Math.hypot(x[to] - x[from], y[to] - y[from]);
  return norm ? [(x[to] - x[from]) / norm, (y[to] - y[from]) / norm] : [1, 0];
}

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

function smoothed(values: number[], reach = SMOOTHING): number[] {
  const sums = [0];
  for (const value of values) sums.push(sums[sums.length - 1] + value);
  return values.map((_, at) => {
    const half = Math.min(at, values.length - 1 - at, reach);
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

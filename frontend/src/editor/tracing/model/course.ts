/** The centre line of a stretch of strand, with its widths. */

import type { ShapePoint } from "../../shared/points";
import { pointAt, pointsBetween } from "./pixels";
import { FAINTEST, type RidgeMap } from "./ridgeMap";

export interface Course {
  /** About a pixel apart. */
  points: ShapePoint[];
  radii: number[];
  /** Whether the radius at a point is not from the picture. */
  isDrawn: boolean[];
}

/** A line of single pixels. */
export const THINNEST = 0.5;

// In steps along the path, to either side:
const STAIRS = 2; // over which the staircase of pixels is smoothed
const GLITCH = 3; // a shorter gap in the strand is noise, and so is a shorter speck of strand
const JUNCTION = 7; // over which a median passes by the wide reading at a junction

export function straightCourse(from: ShapePoint, to: ShapePoint, radius: number): Course {
  const points = pointsBetween(from, to);
  return { points, radii: points.map(() => radius), isDrawn: points.map(() => true) };
}

/** Where the picture shows nothing, the radius passes from one reading to the next. */
export function courseAlong(path: ShapePoint[], map: RidgeMap, unreadRadius: number): Course {
  const read = path.map(({ x, y }) => (map.strength(x, y) < FAINTEST ? 0 : map.radius(x, y)));
  const isDrawn = means(
    read.map((radius) => (radius ? 0 : 1)),
    GLITCH,
  ).map((share) => share >= 0.5);
  const medians = read.map((_, at) => (isDrawn[at] ? 0 : medianNear(read, at)));
  const radii = means(withoutGaps(medians, unreadRadius), GLITCH);
  const points = straightened(path, isDrawn, map);
  const [xs, ys] = (["x", "y"] as const).map((axis) =>
    means(
      points.map((point) => point[axis]),
      STAIRS,
      true,
    ),
  );
  return {
    points: xs.map((x, at) => pointAt(x, ys[at])),
    radii: radii.map((radius) => Math.max(radius, THINNEST)),
    isDrawn,
  };
}

export function joinedCourses(first: Course, second: Course): Course {
  return {
    points: [...first.points, ...second.points],
    radii: [...first.radii, ...second.radii],
    isDrawn: [...first.isDrawn, ...second.isDrawn],
  };
}

/** The first and the last position of each run for which `isIn` holds. */
export function runsOf(count: number, isIn: (at: number) => boolean): [number, number][] {
  const runs: [number, number][] = [];
  for (let at = 0; at < count; at++) {
    if (!isIn(at)) continue;
    const last = runs.at(-1);
    if (last?.[1] === at - 1) last[1] = at;
    else runs.push([at, at]);
  }
  return runs;
}

/** Over a blank, the cheapest path has a knee or follows noise. */
function straightened(path: ShapePoint[], isDrawn: boolean[], map: RidgeMap): ShapePoint[] {
  const points = [...path];
  for (const [first, last] of runsOf(path.length, (at) => isDrawn[at])) {
    const run = path.slice(first, last + 1);
    const strength = run.reduce((sum, { x, y }) => sum + map.strength(x, y), 0) / run.length;
    if (strength >= FAINTEST / 2) continue;
    const [from, to] = [path[first], path[last]];
    for (let at = first + 1; at < last; at++) {
      const share = (at - first) / (last - first);
      points[at] = pointAt(from.x + share * (to.x - from.x), from.y + share * (to.y - from.y));
    }
  }
  return points;
}

/** With `keepsEnds`, the window shrinks on both sides near an end. */
function means(values: number[], reach: number, keepsEnds = false): number[] {
  const last = values.length - 1;
  return values.map((_, at) => {
    const half = keepsEnds ? Math.min(reach, at, last - at) : reach;
    const [from, to] = [Math.max(at - half, 0), Math.min(at + half, last)];
    let sum = 0;
    for (let index = from; index <= to; index++) sum += values[index];
    return sum / (to - from + 1);
  });
}

/** Of the radii that were read. A junction is as long as its strands are wide. */
function medianNear(read: number[], at: number): number {
  const reach = Math.max(JUNCTION, Math.ceil(3 * read[at]));
  const near = read.slice(Math.max(at - reach, 0), at + reach + 1).filter(Boolean);
  return near.sort((a, b) => a - b)[near.length >> 1];
}

function withoutGaps(radii: number[], unreadRadius: number): number[] {
  const filled = [...radii];
  for (const [first, last] of runsOf(radii.length, (at) => !radii[at])) {
    const before = radii[first - 1] ?? radii[last + 1] ?? unreadRadius;
    const after = radii[last + 1] ?? before;
    for (let at = first; at <= last; at++) {
      filled[at] = before + ((after - before) * (at - first + 1)) / (last - first + 2);
    }
  }
  return filled;
}

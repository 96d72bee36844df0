/** Turns a course into the pixels that it adds to what is traced already. */

import type { Region, Size } from "../../outlining/model/region";
import { distance, type ShapePoint } from "../../shared/points";
import type { Course } from "./course";
import {
  flood,
  NEIGHBOURS,
  nearestIn,
  PixelSet,
  pixelAt,
  pixelsWithin,
  pointAt,
  pointsBetween,
  SIDES,
} from "./pixels";
import { SAME_STRAND } from "./snapping";

/** In pixels. A hole this small would become a loop of the skeleton, and is no loop of strands. */
export const PINHOLE = 8;

export interface Stretch {
  course: Course;
  /** Only pixels that were not traced. */
  added: Region;
  /** Those of the added pixels whose width is not from the picture. */
  drawn: Region;
}

/** A course that has been moved onto the traced strands along which it runs. */
export interface FittedCourse extends Course {
  /** Whether the point lies where nothing is traced, or where the course joins what is. */
  isNew: boolean[];
}

export function stretchOf(course: Course, traced: Region): Stretch {
  const fitted = fittedTo(course, traced);
  const painted = paint(traced.size, fitted, (at) => fitted.isNew[at]);
  // What a thick strand paints beyond a thin one that it meets would be a spur.
  const spine = [...painted.spine].filter((pixel) => !traced.has(pixel));
  const isFree = (pixel: ShapePoint) => painted.body.has(pixel) && !traced.has(pixel);
  const added = flood(traced.size, spine, SIDES, isFree);
  for (const pixel of pinholesBeside(added, traced)) added.add(pixel);
  return { course, added: added.toRegion(), drawn: drawnAmong(added, fitted).toRegion() };
}

/** A filled pinhole goes with the pixels beside it. */
function drawnAmong(added: PixelSet, fitted: FittedCourse): PixelSet {
  const { isNew, isDrawn } = fitted;
  const guessed = paint(added.size, fitted, (at) => isNew[at] && isDrawn[at]).body;
  if (!guessed.count) return guessed;
  const measured = paint(added.size, fitted, (at) => isNew[at] && !isDrawn[at]).body;
  const touchesGuessed = ({ x, y }: ShapePoint) =>
    SIDES.some(([dx, dy]) => guessed.has(pointAt(x + dx, y + dy)));
  const drawn = [...added].filter(
    (pixel) => !measured.has(pixel) && (guessed.has(pixel) || touchesGuessed(pixel)),
  );
  return new PixelSet(added.size, drawn);
}

/** All the course's pixels, whatever is traced. */
export function pixelsOfCourse(size: Size, course: Course): Region {
  return paint(size, course, () => true).body.toRegion();
}

export function fittedTo(course: Course, traced: Region): FittedCourse {
  const { radii } = course;
  const onTraced = course.points.map((point, at) =>
    traced.has(point) ? point : nearestIn(traced, point, Math.max(SAME_STRAND, radii[at] / 2)),
  );
  const isNew = onTraced.map(() => false);
  onTraced.forEach((here, at) => {
    const before = onTraced[Math.max(at - 1, 0)];
    if (here && before && areLinked(traced, pixelAt(before), pixelAt(here))) return;
    // It goes on into the strand that it joins, or a round tip would leave a waist.
    const overlap = Math.ceil(radii[at]);
    isNew.fill(true, Math.max(at - 1 - overlap, 0), at + 1 + overlap);
  });
  return { ...course, points: onTraced.map((point, at) => point ?? course.points[at]), isNew };
}

/** Whether a short way leads from one traced pixel to the other, so that no gap lies between. */
function areLinked(traced: Region, from: ShapePoint, to: ShapePoint): boolean {
  const gap = distance(from, to);
  if (gap < 1.5) return true;
  const isOnTheWay = (pixel: ShapePoint) => distance(pixel, to) <= gap + 1 && traced.has(pixel);
  return flood(traced.size, [from], NEIGHBOURS, isOnTheWay).has(to);
}

/** The spine is an unbroken line of single pixels, and the body includes it. */
function paint(size: Size, { points, radii }: Course, paints: (at: number) => boolean) {
  const [spine, body] = [new PixelSet(size), new PixelSet(size)];
  points.forEach((to, at) => {
    if (!paints(at)) return;
    const from = at > 0 && paints(at - 1) ? points[at - 1] : to;
    const isInner = from !== to && at < points.length - 1 && paints(at + 1);
    for (const point of pointsBetween(from, to).slice(1)) {
      spine.add(pixelAt(point));
      body.add(pixelAt(point));
      // The discs of a wide strand overlap so much that few of them give the same pixels.
      if (isInner && at % Math.ceil(radii[at] / 4)) continue;
      for (const pixel of pixelsWithin(point, radii[at])) body.add(pixel);
    }
  });
  return { spine, body };
}

function pinholesBeside(added: PixelSet, traced: Region): PixelSet {
  const [holes, open] = [new PixelSet(added.size), new PixelSet(added.size)];
  const isBlank = (pixel: ShapePoint) => !added.has(pixel) && !traced.has(pixel);
  for (const { x, y } of added) {
    for (const [dx, dy] of SIDES) {
      const beside = pointAt(x + dx, y + dy);
      if (open.has(beside) || holes.has(beside) || !isBlank(beside)) continue;
      const blank = flood(added.size, [beside], SIDES, isBlank, PINHOLE);
      for (const pixel of blank) (blank.count > PINHOLE ? open : holes).add(pixel);
    }
  }
  return holes;
}

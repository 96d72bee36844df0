/** Finds the place on a strand that a click means. */

import type { Region } from "../../outlining/model/region";
import { minBy } from "../../shared/minBy";
import { distance, type ShapePoint } from "../../shared/points";
import { NEIGHBOURS, nearestIn, pixelAt, pixelsWithin, pointsBetween } from "./pixels";
import type { RidgeMap } from "./ridgeMap";

/** In the picture's pixels. It keeps snapping quick when a large picture is zoomed far out. */
export const MAX_SNAP = 64;
const MIN_SNAP = 2;
/** The standard deviation of a click from its aim, as a share of its reach. */
const SPREAD = 0.25;
// Strengths of the ridge map:
const NOISE = 10;
const CLEAR = 75;
/** A faint centre may be noise. With less pull than this, the click knows better. */
const LEAST_PULL = 0.5;
/** Between two strands, the strength falls under this share of the fainter one's. */
const VALLEY = 0.7;
/** A centre this near to a traced strand is that strand's. */
export const SAME_STRAND = 2;

/**
 * The centre of a strand near the pixel, or a traced strand there, or else the pixel itself. Of
 * two clear strands the nearer wins, however thick the other is.
 */
export function snapped(
  pixel: ShapePoint,
  reach: number,
  traced: Region,
  map?: RidgeMap,
): ShapePoint {
  // When zoomed in, a click on a wide strand may be far from its centre.
  const ownRadius = map?.radius(pixel.x, pixel.y) ?? 0;
  const within = Math.min(Math.max(reach, ownRadius + 1, MIN_SNAP), MAX_SNAP);
  const pull = (place: ShapePoint, clearness: number, spread = SPREAD) =>
    clearness * Math.exp(-0.5 * (distance(place, pixel) / (spread * within)) ** 2);
  const onTraced = nearestIn(traced, pixel, within);
  if (!map) return onTraced ?? pixel;

  const pullOf = (place: ShapePoint) =>
    pull(place, Math.min(map.strength(place.x, place.y) / CLEAR, 1));
  const centre = minBy(pixelsWithin(pixel, within), (place) =>
    isCentre(map, place) ? -pullOf(place) : Infinity,
  );
  if (!centre) return onTraced ?? pixel;
  const joined = nearestIn(traced, centre, within);
  if (joined && isSameStrand(map, centre, joined)) return joined;
  if (onTraced && pull(onTraced, 1, 2 * SPREAD) > pullOf(centre)) return onTraced;
  return map.strength(centre.x, centre.y) >= CLEAR || pullOf(centre) >= LEAST_PULL ? centre : pixel;
}

/** A neighbour that runs beside the strand lies beyond a valley. */
function isSameStrand(map: RidgeMap, centre: ShapePoint, other: ShapePoint): boolean {
  const strengths = pointsBetween(centre, other)
    .map(pixelAt)
    .map(({ x, y }) => map.strength(x, y));
  const lowerEnd = Math.min(strengths[0], strengths[strengths.length - 1]);
  return distance(centre, other) <= SAME_STRAND || Math.min(...strengths) >= VALLEY * lowerEnd;
}

/** On a centre line the strength peaks in most directions; on a flank only along the strand. */
function isCentre(map: RidgeMap, { x, y }: ShapePoint): boolean {
  const strength = map.strength(x, y);
  if (strength < NOISE) return false;
  let peaks = 0;
  for (let direction = 0; direction < 4; direction++) {
    const [dx, dy] = NEIGHBOURS[direction];
    if (strength >= Math.max(map.strength(x + dx, y + dy), map.strength(x - dx, y - dy))) peaks++;
  }
  return peaks >= 2;
}

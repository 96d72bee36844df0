/**
 * Finds what lies under a pointer or across a stroke. `reach` is how far a pointer may miss, in the
 * picture's pixels.
 */

import { minBy } from "../../shared/minBy";

import {
  boxAround,
  contains,
  distance,
  distanceToLine,
  linesCross,
  overlap,
  type ShapePoint,
} from "../../shared/points";
import { type Tips, without } from "../geometry/axis";
import type { Branch, Skeleton } from "../geometry/skeleton";
import type { TargetGeometry } from "../geometry/targetGeometry";
import type { Ghost } from "./ghosts";

/** A node, either as a junction to read or as a place for a tree's root. */
export interface ChosenNode {
  node: number;
  isForRoot: boolean;
}

export type Pick = { branch: Branch } | { tip: number } | { cut: number } | ChosenNode;

// One junction can be several nodes a pixel or two apart. The branches between them cannot be
// clicked.
const JUNCTION_SIZE = 2;
const TIP_REACHES = 8;

export function isVisible({ axis }: Skeleton, branch: Branch): boolean {
  const [first, last] = branch.ends;
  return branch.length > JUNCTION_SIZE || first === last || Math.min(first, last) < axis.tipCount;
}

/**
 * The branch, ghost or cut at `point` or, near the boundary, the tip that a branch could grow to.
 */
export function pickAt(
  geometry: TargetGeometry,
  skeleton: Skeleton,
  point: ShapePoint,
  reach: number,
  ghosts: Ghost[] = [],
): Pick | undefined {
  const [line, toLine] = nearestLine(geometry, skeleton, point, reach, ghosts);
  let [tip, toTip] = [-1, TIP_REACHES * reach];
  for (const spare of without(geometry.axis.preferred, skeleton.tips)) {
    const gap = distance(point, geometry.axis.nodes[spare]);
    if (gap < toTip) [tip, toTip] = [spare, gap];
  }
  // In a thin limb the boundary is never far, so a branch wins unless the tip is much nearer.
  if (line && toLine < 2 * toTip) return line;
  return tip >= 0 && (toTip < reach || isNearOutline(geometry, point, 1.5 * reach))
    ? { tip }
    : undefined;
}

export function branchesAcross(
  geometry: TargetGeometry,
  skeleton: Skeleton,
  from: ShapePoint,
  to: ShapePoint,
): Branch[] {
  const box = boxAround([from, to]);
  const isCrossed = (segment: number) => {
    const { corners, box: lineBox } = geometry.lines[segment];
    const crosses = (corner: ShapePoint, i: number) =>
      i > 0 && linesCross(from, to, corners[i - 1], corner);
    return overlap(lineBox, box) && corners.some(crosses);
  };
  return skeleton.branches.filter((branch) => branch.segments.some(isCrossed));
}

export function nearestNode(
  { axis }: TargetGeometry,
  nodes: Tips,
  point: ShapePoint,
  reach: number,
): number | undefined {
  const gap = (node: number) => distance(point, axis.nodes[node]);
  return minBy(nodes, (node) => (gap(node) < reach ? gap(node) : Infinity));
}

/** The nearest branch, ghost or cut within `reach`, and how far it is. */
export function nearestLine(
  geometry: TargetGeometry,
  skeleton: Skeleton,
  point: ShapePoint,
  reach: number,
  ghosts: Ghost[],
): [Pick | undefined, number] {
  let nearest: [Pick | undefined, number] = [undefined, reach];
  geometry.lines.forEach(({ corners, box }, segment) => {
    const branch = skeleton.branchOf[segment];
    // A loop's segment is on a branch unless it is cut.
    const isShown = branch ? isVisible(skeleton, branch) : skeleton.axis.fixed[segment];
    if (!contains(box, point, reach)) return;
    const ghost = ghosts.find(({ segments }) => segments.includes(segment));
    if (!isShown && !ghost) return;
    const pick = branch ? { branch } : ghost ? { tip: ghost.tip } : { cut: segment };
    for (let i = 1; i < corners.length; i++) {
      const gap = distanceToLine(point, corners[i - 1], corners[i]);
      if (gap < nearest[1]) nearest = [pick, gap];
    }
  });
  return nearest;
}

function isNearOutline(
  { contours, contourBoxes }: TargetGeometry,
  point: ShapePoint,
  reach: number,
): boolean {
  return contours.some(
    (corners, index) =>
      contains(contourBoxes[index], point, reach) &&
      corners.some((to, i) => distanceToLine(point, corners.at(i - 1) as ShapePoint, to) < reach),
  );
}

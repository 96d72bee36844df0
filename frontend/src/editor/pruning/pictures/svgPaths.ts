/** Turns skeletons into SVG path data, for pictures that cannot be edited. */

import { routeOf } from "../../network/model/crossingRoutes";
import type { ShapePoint } from "../../shared/points";
import type { Axis } from "../geometry/axis";
import type { TargetGeometry } from "../geometry/targetGeometry";
import { type Choice, pairKey, type SegmentPair } from "../model/markup";

const through = (corners: ShapePoint[]) => `M${corners.map(({ x, y }) => `${x} ${y}`).join(" ")}`;

export function outlinePath({ contours }: Pick<TargetGeometry, "contours">): string {
  return contours.map((contour) => `${through(contour)}z`).join("");
}

export function segmentsPath({ lines }: TargetGeometry, segments: Iterable<number>): string {
  return [...segments].map((segment) => through(lines[segment].corners)).join("");
}

/**
 * The path at index n has the segments for which the weights of the skeletons that keep them sum to
 * n.
 */
export function pathsByWeight(
  { axis, lines }: TargetGeometry,
  skeletons: Choice[],
  weights = skeletons.map(() => 1),
): string[] {
  const kept = skeletons.map(({ tips, cuts, roots }) => axis.keptSegments(tips, cuts, roots));
  const paths: string[] = Array(weights.reduce((a, b) => a + b, 1)).fill("");
  lines.forEach(({ corners }, segment) => {
    const weight = kept.reduce((sum, flags, index) => sum + flags[segment] * weights[index], 0);
    if (weight) paths[weight] += through(corners) + (corners.length > 1 ? "" : "z");
  });
  return paths;
}

export const skeletonPath = (geometry: TargetGeometry, choice: Choice) =>
  pathsByWeight(geometry, [choice])[1];

/** A vote on an older target may name a node that the axis lacks. */
const dotsAt = (axis: Axis, nodes: number[]) =>
  nodes.map((node) => (axis.nodes[node] ? `${through([axis.nodes[node]])}z` : "")).join("");

const nodesOf = (axis: Axis, pairs: SegmentPair[]) =>
  pairs.flatMap((pair) => routeOf(axis, pair)?.nodes[0] ?? []);

/** A dot at each crossing and root, and the segments that have each label. */
export function markupPaths({ axis, lines }: TargetGeometry, choice: Choice) {
  const labels = Object.entries(choice.labels ?? {});
  return {
    crossings: dotsAt(axis, nodesOf(axis, choice.crossings ?? [])),
    roots: dotsAt(axis, choice.roots ?? []),
    labels: labels.map(([label, segments]) => [
      label,
      segments.map((s) => through(lines[s].corners)).join(""),
    ]),
  };
}

/**
 * Two paths: dots at the roots and the readings of junctions that only the first skeleton has, and
 * dots at those that only the second has.
 */
export function markupDifference(
  geometry: TargetGeometry,
  first: Choice,
  second: Choice,
): string[] {
  return [
    [first, second],
    [second, first],
  ].map(([choice, other]) => {
    const pairs = (["crossings", "continuations"] as const).flatMap((set) => {
      const theirs = new Set(other[set]?.map(pairKey));
      return choice[set]?.filter((pair) => !theirs.has(pairKey(pair))) ?? [];
    });
    const nodes = (["roots", "breaks"] as const).flatMap(
      (set) => choice[set]?.filter((node) => !other[set]?.includes(node)) ?? [],
    );
    return dotsAt(geometry.axis, [...nodesOf(geometry.axis, pairs), ...nodes]);
  });
}

/** The segments that have a label in the first skeleton, and not that label in the second. */
export function labelDifference({ lines }: TargetGeometry, first: Choice, second: Choice): string {
  const differing = Object.entries(first.labels ?? {}).flatMap(([label, segments]) => {
    const same = new Set(Object.entries(second.labels ?? {}).find(([name]) => name === label)?.[1]);
    return segments.filter((segment) => !same.has(segment));
  });
  return differing.map((segment) => through(lines[segment].corners)).join("");
}

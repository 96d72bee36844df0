/** Skeletons as SVG path data, for pictures that are only looked at. */

import type { Tips } from "./axis";
import type { Geometry } from "./geometry";
import type { ShapePoint } from "./points";

const through = (corners: ShapePoint[]) => `M${corners.map(({ x, y }) => `${x} ${y}`).join(" ")}`;

export function outlinePath({ contours }: Pick<Geometry, "contours">): string {
  return contours.map((contour) => `${through(contour)}z`).join("");
}

/** At index n, the segments whose weights sum to n over the skeletons that keep them. */
export function pathsByWeight(
  { axis, lines }: Geometry,
  skeletons: Tips[],
  weights = skeletons.map(() => 1),
): string[] {
  const kept = skeletons.map((tips) => axis.keptSegments(tips));
  const paths: string[] = Array(weights.reduce((a, b) => a + b, 1)).fill("");
  lines.forEach(({ corners }, segment) => {
    const weight = kept.reduce((sum, own, index) => sum + own[segment] * weights[index], 0);
    if (weight) paths[weight] += through(corners) + (corners.length > 1 ? "" : "z");
  });
  return paths;
}

export const skeletonPath = (geometry: Geometry, tips: Tips) => pathsByWeight(geometry, [tips])[1];

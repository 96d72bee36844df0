/** Measures a tracing on its own points and radii, as the exports do. */

import type { StoredTracing } from "../../../api/schema";
import type { DirectedSegment } from "./crossingRoutes";
import type { Size } from "./lengthAndWidth";

/** `aspect` is a pixel's height over its width. The width is NaN if the file states no radius. */
export function tracedSize(
  { lines, attachments }: StoredTracing,
  steps: readonly DirectedSegment[],
  aspect: number,
): Size {
  const isAttachment = new Set(attachments);
  let [length, weighted, weights] = [0, 0, 0];
  for (const [segment, side] of steps) {
    const [first, ...others] = side ? lines[segment].toReversed() : lines[segment];
    let from = first;
    for (const to of others) {
      const link = isAttachment.has(segment)
        ? 0
        : Math.hypot(to[0] - from[0], (to[1] - from[1]) * aspect, to[2] - from[2]);
      length += link;
      for (const radius of [from[3], to[3]]) {
        if (radius === null) continue;
        weighted += 2 * radius * link;
        weights += link;
      }
      from = to;
    }
  }
  return { length, width: weighted / weights };
}

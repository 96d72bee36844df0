/** Measures a tracing on its own points and radii, as the exports do. */

import type { StoredTracing } from "../../../api/schema";
import type { DirectedSegment } from "./crossingRoutes";
import type { Size } from "./lengthAndWidth";

/**
 * `aspect` is a pixel's height over its width. `isDrawn` marks the points of all lines in turn to
 * which a bridge leads.
 */
export function tracedSize(
  { lines, attachments }: StoredTracing,
  steps: readonly DirectedSegment[],
  aspect: number,
  isDrawn: ArrayLike<number> = [],
): Size {
  const isAttachment = new Set(attachments);
  const offsets = [0];
  for (const line of isDrawn.length ? lines : [])
    offsets.push(offsets[offsets.length - 1] + line.length);
  let [length, weighted, weights, hasBridge] = [0, 0, 0, false];
  for (const [segment, side] of steps) {
    const [first, ...others] = side ? lines[segment].toReversed() : lines[segment];
    let from = first;
    for (const [at, to] of others.entries()) {
      const link = isAttachment.has(segment)
        ? 0
        : Math.hypot(to[0] - from[0], (to[1] - from[1]) * aspect, to[2] - from[2]);
      length += link;
      const isBridge = isDrawn[offsets[segment] + (side ? others.length - at : at + 1)] === 1;
      hasBridge ||= isBridge;
      for (const radius of isBridge ? [] : [from[3], to[3]]) {
        if (radius === null) continue;
        weighted += 2 * radius * link;
        weights += link;
      }
      from = to;
    }
  }
  return {
    length,
    width: weighted / weights,
    ...(hasBridge && weights > 0 && { isPartlyDrawn: true }),
  };
}

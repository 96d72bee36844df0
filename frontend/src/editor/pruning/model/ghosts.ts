/** A ghost is a branch that the skeleton lacks, drawn dashed so that one click can add it. */

import { indicesWhere } from "../../shared/canvas/pen";
import { type Tips, without } from "../geometry/axis";
import type { Skeleton } from "../geometry/skeleton";

export interface Ghost {
  tip: number;
  /** The segments that adding the tip would add. */
  segments: number[];
}

/** The ghosts of those of `tips` that the skeleton does not have. */
export function ghostsOf({ axis, kept, markup, tips: keptTips }: Skeleton, tips: Tips): Ghost[] {
  return without(tips, keptTips).map((tip) => {
    const grown = axis.keptSegments([...keptTips, tip], markup.cuts);
    return { tip, segments: indicesWhere(kept.length, (at) => grown[at] && !kept[at]) };
  });
}

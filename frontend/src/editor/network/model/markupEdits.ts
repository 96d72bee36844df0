/** The edits of a network's markup. Each returns new markup and changes nothing. */

import { sorted, without } from "../../pruning/geometry/axis";
import type { Branch, Skeleton } from "../../pruning/geometry/skeleton";
import { type Markup, pairKey, pairOf, sortedPairs } from "../../pruning/model/markup";
import { routeOf } from "./crossingRoutes";
import type { Network } from "./network";
import type { Strand } from "./strands";

/** The cut segments that are connected to `segment`, including itself. */
export function cutAround({ axis, markup }: Skeleton, segment: number): number[] {
  const [cuts, found] = [new Set(markup.cuts), new Set([segment])];
  for (const cut of found) {
    const links = axis.stored.ends[cut].flatMap((node) => axis.incident[node]);
    for (const link of links) if (cuts.has(link.segment)) found.add(link.segment);
  }
  return [...found];
}

export function withCutRestored(skeleton: Skeleton, markup: Markup, segment: number): Markup {
  return { ...markup, cuts: without(markup.cuts, cutAround(skeleton, segment)) };
}

/** Makes `tip` the only root of its tree. */
export function withRoot(network: Network, markup: Markup, tip: number): Markup {
  return { ...markup, roots: sorted([...without(markup.roots, network.partAt(tip).nodes), tip]) };
}

/** Gives the strands the label, or takes it off if they all have it already. */
export function withLabelToggled(markup: Markup, strands: Strand[], label: string): Markup {
  const segments = strands.flatMap(({ halfEdges }) =>
    halfEdges.flatMap((halfEdge) => halfEdge.ownSegments),
  );
  const entries = Object.entries(markup.labels);
  const had = entries.find(([name]) => name === label)?.[1] ?? [];
  const labelled = without(segments, had).length
    ? sorted([...had, ...segments])
    : without(had, segments);
  const others = entries.map(([name, theirs]) => [name, without(theirs, segments)]);
  return { ...markup, labels: Object.fromEntries([...others, [label, labelled]]) };
}

/** Makes one strand run from one branch to the other, or undoes that. */
export function withCrossingToggled(
  { axis }: Skeleton,
  markup: Markup,
  both: Branch[],
): Markup | undefined {
  const middles = both.map(({ segments }) => segments[segments.length >> 1]);
  const route = routeOf(axis, pairOf(middles[0], middles[1]));
  if (!route) return undefined;
  const halfEdge = [route.first, ...route.shared, route.last].map(([segment]) => segment);
  const [one, other] = both[0].segments.includes(halfEdge[0]) ? both : both.toReversed();
  const pair = pairOf(
    halfEdge.findLast((segment) => one.segments.includes(segment)) as number,
    halfEdge.find((segment) => other.segments.includes(segment)) as number,
  );
  const others = markup.crossings.filter((crossing) => pairKey(crossing) !== pairKey(pair));
  const isNew = others.length === markup.crossings.length;
  return { ...markup, crossings: isNew ? sortedPairs([...others, pair]) : others };
}

/** The edits of a network's markup. Each returns new markup and changes nothing. */

import { type Axis, sorted, without } from "../../pruning/geometry/axis";
import type { Branch, Skeleton } from "../../pruning/geometry/skeleton";
import type { Obstacle } from "../../pruning/model/edits";
import {
  type Markup,
  pairKey,
  pairOf,
  type SegmentPair,
  sortedPairs,
} from "../../pruning/model/markup";
import { type CrossingRoute, keptRoute, routeOf, segmentsOf } from "./crossingRoutes";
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

/** Makes `node` the only root of its tree. Strands that all crossed over it now meet at it. */
export function withRoot(network: Network, markup: Markup, node: number): Markup {
  const { axis } = network.skeleton;
  let rooted = { ...markup, roots: sorted([...markup.roots, node]) };
  let part = network.withMarkup(rooted).partAt(node);
  if (!part) {
    const crossings = markup.crossings.filter((pair) => !routeOf(axis, pair)?.nodes.includes(node));
    rooted = { ...rooted, crossings };
    part = network.withMarkup(rooted).partAt(node);
  }
  return { ...rooted, roots: sorted([...without(markup.roots, part?.nodes ?? []), node]) };
}

const segmentsAlong = ({ halfEdges }: Strand) =>
  halfEdges.flatMap((halfEdge) => halfEdge.ownSegments);

/** A strand of a tracing may change its label along the way. */
export function labelsOn(markup: Markup, strand: Strand): string[] {
  const segments = new Set(segmentsAlong(strand));
  return Object.entries(markup.labels)
    .filter(([, labelled]) => labelled.some((segment) => segments.has(segment)))
    .map(([label]) => label);
}

/** Gives the strands the label, or takes it off if they all have it already. */
export function withLabelToggled(markup: Markup, strands: Strand[], label: string): Markup {
  const segments = strands.flatMap(segmentsAlong);
  const entries = Object.entries(markup.labels);
  const had = entries.find(([name]) => name === label)?.[1] ?? [];
  const labelled = without(segments, had).length
    ? sorted([...had, ...segments])
    : without(had, segments);
  const others = entries.map(([name, theirs]) => [name, without(theirs, segments)]);
  return { ...markup, labels: Object.fromEntries([...others, [label, labelled]]) };
}

/**
 * Makes one strand run from one branch to the other, or undoes that. At a fork the strand continues
 * and keeps its side branches. Elsewhere it crosses what lies between.
 */
export function withOneStrand(
  network: Network,
  markup: Markup,
  both: Branch[],
  strandsCross: boolean,
): Markup | Obstacle {
  const { axis, kept } = network.skeleton;
  const pair = nearestPair(axis, both);
  const route = pair && keptRoute(axis, kept, pair);
  if (!pair || !route) return "no-route";
  const others = markup.crossings.filter((crossing) => pairKey(crossing) !== pairKey(pair));
  if (others.length < markup.crossings.length) return { ...markup, crossings: others };

  const crossed = { ...markup, crossings: sortedPairs([...others, pair]) };
  const isFork = network.isTree
    ? network.withMarkup(crossed).rootlessCount > network.rootlessCount
    : !route.shared.length && network.graph.outgoing[route.nodes[0]]?.length === 3;
  if (strandsCross && !isFork) return crossed;
  const continued = withContinuations(network.skeleton, markup, route);
  const after = network.withMarkup(continued);
  return after.strandAt(pair[0]) === after.strandAt(pair[1]) ? continued : "two-children";
}

/** The segment of each branch that lies nearest to the other branch. */
function nearestPair(axis: Axis, both: Branch[]): SegmentPair | undefined {
  const middles = both.map(({ segments }) => segments[segments.length >> 1]);
  const route = routeOf(axis, pairOf(middles[0], middles[1]));
  if (!route) return undefined;
  const along = segmentsOf(route);
  const [one, other] = both[0].segments.includes(along[0]) ? both : both.toReversed();
  return pairOf(
    along.findLast((segment) => one.segments.includes(segment)) as number,
    along.find((segment) => other.segments.includes(segment)) as number,
  );
}

/** Replaces what the markup says of each fork on the route. */
function withContinuations({ axis }: Skeleton, markup: Markup, route: CrossingRoute): Markup {
  const along = segmentsOf(route);
  const added = route.nodes.map((_, at) => pairOf(along[at], along[at + 1]));
  const isOnRoute = (pair: SegmentPair) =>
    route.nodes.some((node) => pair.every((segment) => axis.stored.ends[segment].includes(node)));
  return {
    ...markup,
    continuations: sortedPairs([...markup.continuations.filter((p) => !isOnRoute(p)), ...added]),
    breaks: without(markup.breaks, route.nodes),
  };
}

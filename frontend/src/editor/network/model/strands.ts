/** Strands: the runs of branches that a person would call one vessel, or one root. */

import TinyQueue from "tinyqueue";
import { minBy } from "../../shared/minBy";
import type { Graph } from "./graph";
import { continuationCost, type HalfEdge, headingAtEnd, pairsOf } from "./halfEdges";

const MAX_CONTINUATION_COST = 0.9;
const DOWNSTREAM_WEIGHT = 0.5;
const NEARLY_AS_WIDE = 0.8;

export interface Strand {
  halfEdges: HalfEdge[];
  /** It is 0 at a tree's root. The strands of a network have no order. */
  order?: number;
  /** The half-edge of its parent at whose end it starts. */
  fork?: HalfEdge;
}

/** The strand of a network through a half-edge. */
export function networkStrand(graph: Graph, through: HalfEdge): Strand {
  const next = (halfEdge: HalfEdge) => partnerOf(graph, halfEdge.reverse);
  const follow = (from: HalfEdge) => {
    const run: HalfEdge[] = [];
    for (
      let halfEdge = next(from);
      halfEdge && halfEdge.branch !== through.branch;
      halfEdge = next(halfEdge)
    )
      run.push(halfEdge);
    return run;
  };
  const ahead = follow(through);
  const isRing = next(ahead.at(-1) ?? through) !== undefined;
  const behind = isRing ? [] : follow(through.reverse).map((halfEdge) => halfEdge.reverse);
  return { halfEdges: [...behind.reverse(), through, ...ahead] };
}

/** The half-edge that leaves the same node, and is one strand of a network with this one. */
export function partnerOf(graph: Graph, halfEdge: HalfEdge): HalfEdge | undefined {
  const partners = new Map<HalfEdge, HalfEdge>();
  for (const [one, other] of joinedAt(graph, halfEdge.start))
    if (!partners.has(one) && !partners.has(other)) partners.set(one, other).set(other, one);
  return partners.get(halfEdge);
}

/** The pairs that the markup names, or else the one that fits best. */
function joinedAt(graph: Graph, node: number): [HalfEdge, HalfEdge][] {
  const pairs = pairsOf(graph.outgoing[node] ?? []);
  const named = pairs.filter((pair) => graph.isContinuation(...pair));
  if (named.length || graph.breaks.has(node)) return named;
  const best = minBy(pairs, (pair) => continuationCost(...pair));
  return best && continuationCost(...best) < MAX_CONTINUATION_COST ? [best] : [];
}

/** The shortest paths from a root. */
export interface ShortestPaths {
  root: number;
  /** For each node, the half-edge by which its shortest path arrives. */
  arrivals: Map<number, HalfEdge>;
  /** For each of those half-edges, the length of the longest path that it starts. */
  downstreamLengths: Map<HalfEdge, number>;
}

/**
 * Each strand grows from the root or from its parent, and ends at an endpoint or where it closes a
 * loop. Without loops no strand depends on its siblings, so only the strands that lead to the
 * `wanted` branch need to grow.
 */
export function treeStrands(
  graph: Graph,
  { root, arrivals, downstreamLengths }: ShortestPaths,
  wanted?: HalfEdge,
): Strand[] {
  const towards = new Set(wanted ? [wanted, wanted.reverse] : []);
  for (const { start } of towards)
    if (arrivals.has(start)) towards.add(arrivals.get(start) as HalfEdge);
  const strands: Strand[] = [];
  const [seen, reached] = [new Set<number>(), new Set([root])];
  type Seed = [first: HalfEdge, order: number, fork?: HalfEdge];
  const seeds = (graph.outgoing[root] ?? []).map((halfEdge): Seed => [halfEdge, 0]);
  for (const [first, order, fork] of seeds) {
    if (seen.has(first.branch) || (wanted && !towards.has(first))) continue;
    const halfEdges = [first];
    for (const last of halfEdges) {
      seen.add(last.branch);
      if (reached.has(last.end)) break;
      reached.add(last.end);
      const successors = last.outgoingAtEnd.filter((halfEdge) => !seen.has(halfEdge.branch));
      const named = successors.find((halfEdge) => graph.isContinuation(last.reverse, halfEdge));
      const onward =
        named || graph.breaks.has(last.end)
          ? named
          : bestContinuation(halfEdges, successors, downstreamLengths);
      if (onward) halfEdges.push(onward);
      for (const halfEdge of successors) seeds.push([halfEdge, order + 1, last]);
    }
    strands.push({ halfEdges, order, fork });
  }
  return strands;
}

/** Prefers the successor that is straight, is equally wide, and leads far. */
function bestContinuation(
  run: HalfEdge[],
  successors: HalfEdge[],
  downstreamLengths: Map<HalfEdge, number>,
): HalfEdge | undefined {
  if (successors.length < 2) return successors[0];
  const lengthOf = (halfEdge: HalfEdge) => downstreamLengths.get(halfEdge) ?? 0;
  const farthest = Math.max(...successors.map(lengthOf), 1);
  const behind = { headings: [headingAtEnd(run)] };
  return minBy(
    successors,
    (halfEdge) =>
      continuationCost(behind, halfEdge) - (DOWNSTREAM_WEIGHT * lengthOf(halfEdge)) / farthest,
  );
}

export function shortestPathsFrom(graph: Graph, root: number): ShortestPaths {
  const rank = (halfEdge: HalfEdge) => 2 * halfEdge.branch + Number(halfEdge.isReversed);
  const queue = new TinyQueue<[number, HalfEdge]>(
    [],
    (a, b) => a[0] - b[0] || rank(a[1]) - rank(b[1]),
  );
  for (const halfEdge of graph.outgoing[root] ?? []) queue.push([halfEdge.length, halfEdge]);
  const arrivals = new Map<number, HalfEdge>();
  for (let next = queue.pop(); next; next = queue.pop()) {
    const [distance, halfEdge] = next;
    if (arrivals.has(halfEdge.end) || halfEdge.end === root) continue;
    arrivals.set(halfEdge.end, halfEdge);
    for (const successor of halfEdge.outgoingAtEnd)
      if (successor !== halfEdge.reverse) queue.push([distance + successor.length, successor]);
  }
  const downstreamLengths = new Map<HalfEdge, number>();
  for (const halfEdge of [...arrivals.values()].reverse()) {
    const successors = halfEdge.outgoingAtEnd.reduce(
      (most, successor) => Math.max(most, downstreamLengths.get(successor) ?? 0),
      0,
    );
    downstreamLengths.set(halfEdge, halfEdge.length + successors);
  }
  return { root, arrivals, downstreamLengths };
}

/** The highest in the picture of the endpoints that are nearly as wide as the widest. */
export function likeliestRoot(graph: Graph, nodes: number[]): number {
  const endpoints = nodes.filter((node) => graph.outgoing[node]?.length === 1);
  const tips = endpoints.filter((node) => node < graph.axis.tipCount);
  const ends = tips.length ? tips : endpoints.length ? endpoints : nodes;
  const radii = ends.map((node) => endRadius(graph, (graph.outgoing[node] as HalfEdge[])[0]));
  const least = NEARLY_AS_WIDE * radii.reduce((a, b) => Math.max(a, b));
  const wide = ends.filter((_, at) => radii[at] >= least).sort((a, b) => a - b);
  return minBy(wide, (node) => graph.axis.nodes[graph.axisNodeOf(node)].y) as number;
}

/** The radius of the largest disc that reaches to about the half-edge's start. */
function endRadius({ axis }: Graph, halfEdge: HalfEdge): number {
  const radii = halfEdge.points.map((point) => axis.radius(point));
  return radii.reduce((most, radius, steps) =>
    steps <= 2 * radius ? Math.max(most, radius) : most,
  );
}

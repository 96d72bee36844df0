/**
 * The route of a crossing, from one of its two segments to the other. This module, `graph`,
 * `halfEdges`, `strands` and `lengthAndWidth` compute the same as the server's `skeleton/network/`,
 * and share test vectors with it.
 */

import TinyQueue from "tinyqueue";
import type { Axis } from "../../pruning/geometry/axis";
import { pairKey, type SegmentPair } from "../../pruning/model/markup";

const MAX_SEARCH_NODES = 500;

/** A segment, and the side from which it is entered: 0 at its first node, and 1 at its last. */
export type DirectedSegment = readonly [segment: number, side: number];

export interface CrossingRoute {
  /** This segment leads away from the crossing, and so does `last`. */
  first: DirectedSegment;
  shared: DirectedSegment[];
  last: DirectedSegment;
  /** The nodes that the route passes, from the first to the last. */
  nodes: number[];
}

type Arrival = [distance: number, node: number, segment: number, side: number];

const known = new WeakMap<Axis, Map<number, CrossingRoute | undefined>>();

export function routeOf(axis: Axis, pair: SegmentPair): CrossingRoute | undefined {
  const routes = known.get(axis) ?? new Map();
  known.set(axis, routes);
  if (!routes.has(pairKey(pair))) routes.set(pairKey(pair), shortestRoute(axis, pair));
  return routes.get(pairKey(pair));
}

/** A crossing counts only while the skeleton keeps all of its route. */
export function keptRoute(
  axis: Axis,
  kept: Uint8Array,
  pair: SegmentPair,
): CrossingRoute | undefined {
  const route = kept[pair[0]] && kept[pair[1]] ? routeOf(axis, pair) : undefined;
  return route?.shared.every(([segment]) => kept[segment]) ? route : undefined;
}

/** All of a route's segments, in order. */
export function segmentsOf({ first, shared, last }: CrossingRoute): number[] {
  return [first, ...shared, last].map(([segment]) => segment);
}

function shortestRoute(axis: Axis, [first, last]: SegmentPair): CrossingRoute | undefined {
  const { ends } = axis.stored;
  const cameBy = new Map<number, DirectedSegment>();
  const queue = new TinyQueue<Arrival>(
    [],
    (a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3],
  );
  for (const side of [0, 1]) queue.push([0, ends[first][side], first, side]);
  for (let next = queue.pop(); next && cameBy.size < MAX_SEARCH_NODES; next = queue.pop()) {
    const [distance, node] = next;
    if (cameBy.has(node)) continue;
    let step: DirectedSegment = [next[2], next[3]];
    cameBy.set(node, step);
    if (ends[last].includes(node)) {
      const [shared, nodes] = [[] as DirectedSegment[], [node]];
      for (; step[0] !== first; step = cameBy.get(nodes[0]) as DirectedSegment) {
        shared.unshift(step);
        nodes.unshift(ends[step[0]][step[1]]);
      }
      return { first: step, shared, last: [last, ends[last].indexOf(node)], nodes };
    }
    for (const { segment, node: onward } of axis.incident[node]) {
      if (cameBy.has(onward)) continue;
      queue.push([distance + axis.steps(segment), onward, segment, ends[segment].indexOf(node)]);
    }
  }
  return undefined;
}

/** The points along the segments, as indices into the axis's points. */
export function pointsAlong(
  { stored: { offsets } }: Axis,
  steps: readonly DirectedSegment[],
): number[] {
  const points: number[] = [];
  for (const [segment, side] of steps) {
    const [start, stop] = [offsets[segment], offsets[segment + 1]];
    for (let i = points.length ? 1 : 0; i < stop - start; i++)
      points.push(side ? stop - 1 - i : start + i);
  }
  return points;
}

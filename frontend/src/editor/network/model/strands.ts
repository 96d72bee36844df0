/** Strands: the runs of branches that a person would call one vessel, or one root. */

import TinyQueue from "tinyqueue";
import type { Tips } from "../../pruning/geometry/axis";
import type { Graph } from "./graph";
import { cheapest, pairsOf, sightBack, strain, type Way } from "./halfEdges";

const MOST_STRAIN = 0.9;
const REACH_WEIGHT = 0.5;
const NEARLY_AS_WIDE = 0.8;

export interface Strand {
  ways: Way[];
  /** 0 at a tree's root. A network's have none. */
  order?: number;
}

/** At each junction, the two ways that fit best continue each other. */
export function networkStrand(through: Way): Strand {
  const follow = (from: Way) => {
    const run: Way[] = [];
    for (let way = next(from); way && way.branch !== through.branch; way = next(way)) run.push(way);
    return run;
  };
  const ahead = follow(through);
  const isRing = next(ahead.at(-1) ?? through) !== undefined;
  const behind = isRing ? [] : follow(through.back).map((way) => way.back);
  return { ways: [...behind.reverse(), through, ...ahead] };
}

function next({ beyond, back }: Way): Way | undefined {
  const pair = cheapest(pairsOf(beyond), ([a, b]) => strain(a, b));
  const isOwn = pair?.includes(back) && strain(...pair) < MOST_STRAIN;
  return isOwn ? pair?.find((way) => way !== back) : undefined;
}

/** The shortest paths from a root. */
export interface Descent {
  root: number;
  /** By node. */
  arrivals: Map<number, Way>;
  /** How far each of those ways leads on. */
  reach: Map<Way, number>;
}

/**
 * Each grows from its root or its parent, and ends at an endpoint or where it closes a loop. With no
 * loop, none depends on its siblings, so only those on the way to a `wanted` branch need to grow.
 */
export function treeStrands(
  graph: Graph,
  { root, arrivals, reach }: Descent,
  wanted?: Way,
): Strand[] {
  const towards = new Set(wanted ? [wanted, wanted.back] : []);
  for (const { start } of towards) if (arrivals.has(start)) towards.add(arrivals.get(start) as Way);
  const strands: Strand[] = [];
  const [seen, reached] = [new Set<number>(), new Set([root])];
  const seeds = (graph.ways[root] ?? []).map((way): [Way, number] => [way, 0]);
  for (const [first, order] of seeds) {
    if (seen.has(first.branch) || (wanted && !towards.has(first))) continue;
    const ways = [first];
    for (const last of ways) {
      seen.add(last.branch);
      if (reached.has(last.end)) break;
      reached.add(last.end);
      const onward = last.beyond.filter((way) => !seen.has(way.branch));
      const farthest = Math.max(...onward.map((way) => reach.get(way) ?? 0), 1);
      const lead = (way: Way) => (REACH_WEIGHT * (reach.get(way) ?? 0)) / farthest;
      const behind = { sights: onward.length ? [sightBack(ways)] : [] };
      const best = cheapest(onward, (way) => strain(behind, way) - lead(way));
      if (best) ways.push(best);
      for (const way of onward) seeds.push([way, order + 1]);
    }
    strands.push({ ways, order });
  }
  return strands;
}

export function descentFrom(graph: Graph, root: number): Descent {
  const rank = (way: Way) => 2 * way.branch + Number(way.isReversed);
  const queue = new TinyQueue<[number, Way]>([], (a, b) => a[0] - b[0] || rank(a[1]) - rank(b[1]));
  for (const way of graph.ways[root] ?? []) queue.push([way.length, way]);
  const arrivals = new Map<number, Way>();
  for (let next = queue.pop(); next; next = queue.pop()) {
    const [distance, way] = next;
    if (arrivals.has(way.end) || way.end === root) continue;
    arrivals.set(way.end, way);
    for (const own of way.beyond) if (own !== way.back) queue.push([distance + own.length, own]);
  }
  const reach = new Map<Way, number>();
  for (const way of [...arrivals.values()].reverse()) {
    const onward = way.beyond.reduce((most, own) => Math.max(most, reach.get(own) ?? 0), 0);
    reach.set(way, way.length + onward);
  }
  return { root, arrivals, reach };
}

/** The first of a component's `nodes` that is set as a root, or else its likeliest. */
export function rootAmong(graph: Graph, nodes: Set<number>, roots: Tips): number {
  const given = roots.find((root) => nodes.has(root));
  if (given !== undefined) return given;
  const loose = [...nodes].filter((node) => graph.ways[node]?.length === 1);
  const tips = loose.filter((node) => node < graph.axis.tipCount);
  const ends = tips.length ? tips : loose.length ? loose : [...nodes];
  const radii = ends.map((node) => endRadius(graph, (graph.ways[node] as Way[])[0]));
  const least = NEARLY_AS_WIDE * radii.reduce((a, b) => Math.max(a, b));
  const wide = ends.filter((_, at) => radii[at] >= least).sort((a, b) => a - b);
  return cheapest(wide, (node) => graph.axis.nodes[graph.placeOf(node)].y) as number;
}

/** The largest of the discs that reach to about its start. */
function endRadius({ axis }: Graph, way: Way): number {
  const radii = way.points.map((point) => axis.radius(point));
  return radii.reduce((most, radius, steps) =>
    steps <= 2 * radius ? Math.max(most, radius) : most,
  );
}

export function componentOf(graph: Graph, node: number): Set<number> {
  const nodes = new Set([node]);
  for (const own of nodes) for (const way of graph.ways[own] ?? []) nodes.add(way.end);
  return nodes;
}

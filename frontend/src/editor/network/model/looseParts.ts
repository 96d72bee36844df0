/** The components of a tree's graph, with their roots, and those that have lost their parent. */

import type { Axis } from "../../pruning/geometry/axis";
import { minBy } from "../../shared/minBy";
import type { Graph } from "./graph";
import type { HalfEdge } from "./halfEdges";

export interface Part {
  nodes: number[];
  /** The first root that was set in it. A copy of a root, which crossings make, counts last. */
  root?: number;
}

export function partsOf(graph: Graph): Part[] {
  const [parts, isSeen] = [[] as Part[], new Uint8Array(graph.outgoing.length)];
  const ranks = new Map(graph.markup.roots.map((root, rank) => [root, rank]));
  const rankOf = (node: number) => {
    const onAxis = graph.axisNodeOf(node);
    const copies = node === onAxis ? 0 : ranks.size;
    return ((ranks.get(onAxis) ?? Infinity) + copies) * graph.outgoing.length + node;
  };
  graph.outgoing.forEach((_, first) => {
    if (isSeen[first]) return;
    isSeen[first] = 1;
    const nodes = [first];
    for (const node of nodes) {
      for (const { end } of graph.outgoing[node] ?? []) {
        if (!isSeen[end]) nodes.push(end);
        isSeen[end] = 1;
      }
    }
    parts.push({ nodes, root: minBy(nodes, rankOf) });
  });
  return parts;
}

/**
 * The parts that have no root, although the axis joins them to another. Where none of those that
 * the axis joins has a root, the longest counts as the tree.
 */
export function looseAmong(graph: Graph, parts: Part[]): Part[] {
  const pieces = piecesOf(graph.axis);
  const trees = new Map<number, [weight: number, part: Part]>();
  for (const part of parts) {
    const piece = pieces[graph.axisNodeOf(part.nodes[0])];
    const weight = part.root === undefined ? lengthOf(graph, part) : Infinity;
    if (weight > (trees.get(piece)?.[0] ?? -1)) trees.set(piece, [weight, part]);
  }
  const isTree = new Set([...trees.values()].map(([, part]) => part));
  return parts.filter((part) => part.root === undefined && !isTree.has(part));
}

export function branchesOf(graph: Graph, { nodes }: Part): HalfEdge[] {
  return nodes.flatMap((node) => graph.outgoing[node] ?? []).filter((each) => !each.isReversed);
}

function lengthOf(graph: Graph, part: Part): number {
  return branchesOf(graph, part).reduce((sum, { length }) => sum + length, 0);
}

const knownPieces = new WeakMap<Axis, Int32Array>();

/** For each node, the lowest node to which the axis joins it. */
function piecesOf(axis: Axis): Int32Array {
  const known = knownPieces.get(axis);
  if (known) return known;
  const pieces = new Int32Array(axis.nodes.length).fill(-1);
  for (const first of pieces.keys()) {
    const nodes = [first];
    for (const node of nodes) {
      if (pieces[node] >= 0) continue;
      pieces[node] = first;
      for (const link of axis.incident[node]) nodes.push(link.node);
    }
  }
  knownPieces.set(axis, pieces);
  return pieces;
}

/** The loops that keep a graph from being a tree. */

import type { Graph } from "./graph";
import type { HalfEdge } from "./halfEdges";

export interface Loops {
  /** For each loop, one branch whose removal would open it. */
  closing: HalfEdge[];
  /** Every branch that lies on one. */
  branches: HalfEdge[];
}

/** A root and its copies count as one node, so two strands from it that meet make a loop. */
export function loopsOf(graph: Graph): Loops {
  const [roots, outgoing] = [new Set(graph.markup.roots), graph.outgoing.slice()];
  const merged = (node: number) =>
    roots.has(graph.axisNodeOf(node)) ? graph.axisNodeOf(node) : node;
  for (let copy = graph.axis.nodes.length; copy < outgoing.length; copy++) {
    const root = merged(copy);
    if (root !== copy) outgoing[root] = [...(outgoing[root] ?? []), ...(outgoing[copy] ?? [])];
  }
  const loops: Loops = { closing: [], branches: [] };
  const [depths, cameBy] = [new Int32Array(graph.outgoing.length), [] as HalfEdge[]];
  const isMet = new Uint8Array(graph.branches.length);
  for (const first of graph.branches) {
    const start = merged(first.start);
    if (depths[start]) continue;
    depths[start] = 1;
    const nodes = [start];
    for (const node of nodes) {
      for (const halfEdge of outgoing[node] ?? []) {
        if (isMet[halfEdge.branch] || !halfEdge.length) continue; // a lone pixel is no loop
        isMet[halfEdge.branch] = 1;
        const end = merged(halfEdge.end);
        if (depths[end]) {
          loops.closing.push(halfEdge);
        } else {
          depths[end] = depths[node] + 1;
          cameBy[end] = halfEdge;
          nodes.push(end);
        }
      }
    }
  }
  // Each closing branch makes a loop with the two paths from its ends back to where they meet.
  // `above` skips the stretches that were walked already.
  const above = Int32Array.from(depths.keys());
  const top = (node: number) => {
    let current = merged(node);
    while (above[current] !== current) current = above[current] = above[above[current]];
    return current;
  };
  for (const halfEdge of loops.closing) {
    loops.branches.push(halfEdge);
    for (let [a, b] = [top(halfEdge.start), top(halfEdge.end)]; a !== b; a = top(a)) {
      if (depths[a] < depths[b]) [a, b] = [b, a];
      loops.branches.push(cameBy[a]);
      above[a] = merged(cameBy[a].start);
    }
  }
  return loops;
}

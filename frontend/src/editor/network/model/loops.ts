/** The loops that keep a graph from being a tree. */

import type { Graph } from "./graph";
import type { HalfEdge } from "./halfEdges";

export interface Loops {
  /** For each loop, one branch whose removal would open it. */
  closing: HalfEdge[];
  /** Every branch that lies on one. */
  branches: HalfEdge[];
}

export function loopsOf(graph: Graph): Loops {
  const loops: Loops = { closing: [], branches: [] };
  const [depths, cameBy] = [new Int32Array(graph.outgoing.length), [] as HalfEdge[]];
  const isMet = new Uint8Array(graph.branches.length);
  for (const { start } of graph.branches) {
    if (depths[start]) continue;
    depths[start] = 1;
    const nodes = [start];
    for (const node of nodes) {
      for (const halfEdge of graph.outgoing[node] ?? []) {
        if (isMet[halfEdge.branch] || !halfEdge.length) continue; // a lone pixel is no loop
        isMet[halfEdge.branch] = 1;
        if (depths[halfEdge.end]) {
          loops.closing.push(halfEdge);
        } else {
          depths[halfEdge.end] = depths[node] + 1;
          cameBy[halfEdge.end] = halfEdge;
          nodes.push(halfEdge.end);
        }
      }
    }
  }
  // Each closing branch makes a loop with the two paths from its ends back to where they meet.
  // `above` skips the stretches that were walked already.
  const above = Int32Array.from(depths.keys());
  const top = (node: number) => {
    let current = node;
    while (above[current] !== current) current = above[current] = above[above[current]];
    return current;
  };
  for (const halfEdge of loops.closing) {
    loops.branches.push(halfEdge);
    for (let [a, b] = [top(halfEdge.start), top(halfEdge.end)]; a !== b; a = top(a)) {
      if (depths[a] < depths[b]) [a, b] = [b, a];
      loops.branches.push(cameBy[a]);
      above[a] = cameBy[a].start;
    }
  }
  return loops;
}

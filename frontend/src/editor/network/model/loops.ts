/** The loops that keep a graph from being a tree. */

import type { Graph } from "./graph";
import type { Way } from "./halfEdges";

export interface Loops {
  /** For each loop, one branch whose removal would open it. */
  closing: Way[];
  /** Every branch that lies on one. */
  branches: Way[];
}

export function loopsOf(graph: Graph): Loops {
  const loops: Loops = { closing: [], branches: [] };
  const [depths, cameBy] = [new Int32Array(graph.ways.length), [] as Way[]];
  const isMet = new Uint8Array(graph.branches.length);
  for (const { start } of graph.branches) {
    if (depths[start]) continue;
    depths[start] = 1;
    const nodes = [start];
    for (const node of nodes) {
      for (const way of graph.ways[node] ?? []) {
        if (isMet[way.branch]) continue;
        isMet[way.branch] = 1;
        if (depths[way.end]) {
          loops.closing.push(way);
        } else {
          depths[way.end] = depths[node] + 1;
          cameBy[way.end] = way;
          nodes.push(way.end);
        }
      }
    }
  }
  // Each closes the loop of the two paths back to where they meet. A stretch is walked only once.
  const above = Int32Array.from(depths.keys());
  const top = (node: number) => {
    let own = node;
    while (above[own] !== own) own = above[own] = above[above[own]];
    return own;
  };
  for (const way of loops.closing) {
    loops.branches.push(way);
    for (let [a, b] = [top(way.start), top(way.end)]; a !== b; a = top(a)) {
      if (depths[a] < depths[b]) [a, b] = [b, a];
      loops.branches.push(cameBy[a]);
      above[a] = cameBy[a].start;
    }
  }
  return loops;
}

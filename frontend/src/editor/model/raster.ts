/** From tips to pixels, exactly as the server does it, and the simplicity that follows. */

import type { Axis, Tips } from "./axis";
import { type PixelGraph, pixelGraph } from "./pixelGraph";

const [SET, TIP] = [1, 2];

/** By the byte of a pixel's neighbours: whether its Yokoi connectivity number is 1. */
const SIMPLE = Uint8Array.from({ length: 256 }, (_, code) => {
  const bit = (k: number) => (code >> (k % 8)) & 1;
  return Number([0, 2, 4, 6].filter((k) => !bit(k) && (bit(k + 1) || bit(k + 2))).length === 1);
});

export class Raster {
  private readonly graph: PixelGraph;
  private readonly nodeVertices: number[];
  private readonly deepestFirst: number[];

  constructor(axis: Axis) {
    this.graph = pixelGraph(axis.stored);
    const { depths, vertexAt } = this.graph;
    this.nodeVertices = axis.nodes.map(({ x, y }) => vertexAt(x, y) as number);
    this.deepestFirst = [...depths.keys()].sort((a, b) => depths[b] - depths[a] || a - b);
  }

  /** The kept segments' vertices, less the simple ones that are not tips, in row-major order. */
  pixels(kept: Uint8Array, tips: Tips): Uint8Array {
    const { edges, stops } = this.graph;
    const set = new Uint8Array(edges.length);
    stops.forEach((own, segment) => {
      if (kept[segment]) for (const { vertex } of own) set[vertex] = SET;
    });
    for (const tip of tips) set[this.nodeVertices[tip]] = TIP;
    for (let changed = true; changed; ) {
      changed = false;
      for (let vertex = 0; vertex < set.length; vertex++) {
        if (set[vertex] !== SET) continue;
        let code = 0;
        for (const { to, bit } of edges[vertex]) if (set[to]) code |= bit;
        if (SIMPLE[code]) {
          set[vertex] = 0;
          changed = true;
        }
      }
    }
    return set;
  }

  /** The skeleton's pixels as ranges of the axis's points: a start and a stop, in turn. */
  stretches(kept: Uint8Array, set: Uint8Array): number[] {
    const bounds: number[] = [];
    this.graph.stops.forEach((own, segment) => {
      if (!kept[segment]) return;
      let isOpen = false;
      for (const { point, vertex } of own) {
        if (set[vertex] && isOpen) bounds[bounds.length - 1] = point + 1;
        else if (set[vertex]) bounds.push(point, point + 1);
        isOpen = set[vertex] > 0;
      }
    });
    return bounds;
  }

  /** 1 / (G + 1), where G sums each component's pixels over its mean path's. */
  simplicity(set: Uint8Array): number {
    const pathPixels = new Int32Array(set.length);
    let g = 0;
    for (const root of this.deepestFirst) {
      if (!set[root] || pathPixels[root]) continue;
      let [size, endpoints, total] = [0, 0, 0];
      for (const vertex of this.measurePaths(root, set, pathPixels)) {
        let touching = 0;
        for (const { to, steps } of this.graph.edges[vertex]) {
          if (!set[to]) continue;
          touching++;
          size += (steps - 1) / 2; // the pixels within an edge are met from both its ends
        }
        size++;
        if (touching !== 1) continue;
        endpoints++;
        total += pathPixels[vertex];
      }
      g += endpoints ? (size * endpoints) / total : 1;
    }
    return 1 / (g + 1);
  }

  /** Fills in the shortest paths from `root`, and returns the vertices of its component. */
  private measurePaths(root: number, set: Uint8Array, pathPixels: Int32Array): number[] {
    const [reached, queue] = [[root], [root]];
    pathPixels[root] = 1;
    for (const vertex of queue) {
      for (const { to, steps } of this.graph.edges[vertex]) {
        if (!set[to] || (pathPixels[to] && pathPixels[to] <= pathPixels[vertex] + steps)) continue;
        if (!pathPixels[to]) reached.push(to);
        pathPixels[to] = pathPixels[vertex] + steps;
        queue.push(to);
      }
    }
    return reached;
  }
}

/**
 * Turns a choice of tips into pixels, exactly as the server does, and measures their simplicity.
 */

import type { Axis, Tips } from "./axis";
import { pixelGraph } from "./pixelGraph";

const [SET, TIP] = [1, 2];

/**
 * Whether a pixel is simple (its Yokoi connectivity number is 1), indexed by the byte of its eight
 * neighbours.
 */
const SIMPLE = Uint8Array.from({ length: 256 }, (_, code) => {
  const bit = (k: number) => (code >> (k % 8)) & 1;
  return Number([0, 2, 4, 6].filter((k) => !bit(k) && (bit(k + 1) || bit(k + 2))).length === 1);
});

export class Raster {
  private readonly nodeVertices: number[];
  private readonly deepestFirst: Int32Array;
  // The graph is in flat arrays. `first` says where each vertex's edges, or each segment's stops,
  // begin.
  private readonly edges: Record<"first" | "to" | "bit" | "steps", Int32Array>;
  private readonly stops: Record<"first" | "point" | "vertex", Int32Array>;

  constructor(axis: Axis) {
    const { depths, vertexAt, edges, stops } = pixelGraph(axis.stored);
    this.nodeVertices = axis.nodes.map(({ x, y }) => vertexAt(x, y) as number);
    this.deepestFirst = Int32Array.from(depths.keys()).sort(
      (a, b) => depths[b] - depths[a] || a - b,
    );
    this.edges = flattened(edges, ["to", "bit", "steps"]);
    this.stops = flattened(stops, ["point", "vertex"]);
  }

  /**
   * Marks the vertices of the kept segments, then removes in row-major order the simple ones that
   * are not `ends`.
   */
  pixels(kept: Uint8Array, ends: Tips): Uint8Array {
    const [{ first, to, bit }, { stops }] = [this.edges, this];
    const set = new Uint8Array(this.deepestFirst.length);
    for (let segment = 0; segment < kept.length; segment++) {
      if (!kept[segment]) continue;
      for (let at = stops.first[segment]; at < stops.first[segment + 1]; at++)
        set[stops.vertex[at]] = SET;
    }
    for (const node of ends) set[this.nodeVertices[node]] = TIP;
    for (let changed = true; changed; ) {
      changed = false;
      for (let vertex = 0; vertex < set.length; vertex++) {
        if (set[vertex] !== SET) continue;
        let code = 0;
        for (let edge = first[vertex]; edge < first[vertex + 1]; edge++)
          if (set[to[edge]]) code |= bit[edge];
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
    const [{ first, point, vertex }, bounds] = [this.stops, [] as number[]];
    for (let segment = 0; segment < kept.length; segment++) {
      if (!kept[segment]) continue;
      for (let at = first[segment], isOpen = false; at < first[segment + 1]; at++) {
        if (set[vertex[at]] && isOpen) bounds[bounds.length - 1] = point[at] + 1;
        else if (set[vertex[at]]) bounds.push(point[at], point[at] + 1);
        isOpen = set[vertex[at]] > 0;
      }
    }
    return bounds;
  }

  /**
   * Returns 1 / (G + 1). G sums, over the components, the number of pixels divided by the mean
   * length of a path from the deepest pixel to an endpoint.
   */
  simplicity(set: Uint8Array): number {
    const [{ first, to, steps }, pathPixels] = [this.edges, new Int32Array(set.length)];
    let g = 0;
    for (const root of this.deepestFirst) {
      if (!set[root] || pathPixels[root]) continue;
      let [size, endpoints, total] = [0, 0, 0];
      for (const vertex of this.measurePaths(root, set, pathPixels)) {
        let touching = 0;
        for (let edge = first[vertex]; edge < first[vertex + 1]; edge++) {
          if (!set[to[edge]]) continue;
          touching++;
          size += (steps[edge] - 1) / 2; // each edge is counted from both its ends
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
    const [{ first, to, steps }, reached, queue] = [this.edges, [root], [root]];
    pathPixels[root] = 1;
    for (const vertex of queue) {
      for (let edge = first[vertex]; edge < first[vertex + 1]; edge++) {
        const next = to[edge];
        const length = pathPixels[vertex] + steps[edge];
        if (!set[next] || (pathPixels[next] && pathPixels[next] <= length)) continue;
        if (!pathPixels[next]) reached.push(next);
        pathPixels[next] = length;
        queue.push(next);
      }
    }
    return reached;
  }
}

function flattened<Name extends string>(
  lists: Record<Name, number>[][],
  names: Name[],
): Record<Name | "first", Int32Array> {
  const [all, first] = [lists.flat(), new Int32Array(lists.length + 1)];
  lists.forEach(({ length }, at) => {
    first[at + 1] = first[at] + length;
  });
  const columns = names.map((name) => [name, Int32Array.from(all, (row) => row[name])]);
  return { first, ...Object.fromEntries(columns) };
}

/**
 * The axis as a graph of pixels. Only those near a node can be thinned away or touch another
 * segment, so the long middle of a segment is one weighted edge, broken at its deepest pixel.
 * The segments of a tracing may touch anywhere, so each of their pixels is a vertex.
 */

import type { StoredAxis } from "../../../api/schema";

const NEAR_A_NODE = 3;
// Neighbour k lies in direction k, clockwise from north.
const DX = [0, 1, 1, 1, 0, -1, -1, -1];
const DY = [-1, -1, 0, 1, 1, 1, 0, -1];

export interface Edge {
  to: number;
  /** 1 << k, for the direction k of its first step. */
  bit: number;
  steps: number;
}

/** Vertices are numbered in row-major order. */
export interface PixelGraph {
  edges: Edge[][];
  depths: number[];
  /** For each segment, those of its points that are vertices. */
  stops: { point: number; vertex: number }[][];
  vertexAt(x: number, y: number): number | undefined;
}

export function pixelGraph(stored: StoredAxis): PixelGraph {
  const { x, y, depths, offsets, ends, width, tracing } = stored;
  const place = (column: number, row: number) => (row + 1) * (width + 2) + column + 1;
  const placeOf = (point: number) => place(x[point], y[point]);
  const isDeeper = (a: number, b: number) => (depths[a] - depths[b] || placeOf(b) - placeOf(a)) > 0;
  const chosen = ends.map((_, segment) => {
    const [first, last] = [offsets[segment], offsets[segment + 1] - 1];
    const points = [];
    let deepest: number | undefined;
    for (let point = first; point <= last; point++) {
      if (tracing || Math.min(point - first, last - point) < NEAR_A_NODE) points.push(point);
      else if (deepest === undefined || isDeeper(point, deepest)) deepest = point;
    }
    return deepest === undefined ? points : points.toSpliced(NEAR_A_NODE, 0, deepest);
  });

  const pointAt = new Map(chosen.flat().map((point) => [placeOf(point), point]));
  const points = [...pointAt].sort(([a], [b]) => a - b).map(([, point]) => point);
  const vertices = new Map(points.map((point, vertex) => [placeOf(point), vertex]));
  const vertexAt = (column: number, row: number) => vertices.get(place(column, row));
  const edges = points.map((point) =>
    DX.flatMap((dx, k) => {
      const to = vertexAt(x[point] + dx, y[point] + DY[k]);
      return to === undefined ? [] : { to, bit: 1 << k, steps: 1 };
    }),
  );

  const stops = chosen.map((segmentPoints) =>
    segmentPoints.map((point) => ({ point, vertex: vertices.get(placeOf(point)) as number })),
  );
  const bitOf = (from: number, to: number) =>
    1 << DX.findIndex((dx, k) => dx === x[to] - x[from] && DY[k] === y[to] - y[from]);
  for (const segmentStops of stops) {
    segmentStops.slice(1).forEach((b, index) => {
      const a = segmentStops[index];
      const steps = b.point - a.point;
      if (steps === 1) return;
      edges[a.vertex].push({ to: b.vertex, bit: bitOf(a.point, a.point + 1), steps });
      edges[b.vertex].push({ to: a.vertex, bit: bitOf(b.point, b.point - 1), steps });
    });
  }
  return { edges, stops, vertexAt, depths: points.map((point) => depths[point]) };
}

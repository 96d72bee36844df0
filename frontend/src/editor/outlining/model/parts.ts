/** Finds the one part that a click means, among all the pixels that a model's mask would change. */

import type { ShapePoint } from "../../shared/points";
import { grown, shrunk } from "./morphology";
import { brushStroke, Region } from "./region";

/**
 * Half the width of a sliver, in pixels. Two masks of one object differ by slivers all along its
 * edge.
 */
const SLIVER = 2;
/** In pixels, how far a click may miss its part. */
const MISS = 3;

/**
 * The connected piece of `changed` at the point. A sliver does not connect two pieces. A sliver
 * belongs to this piece if it touches the piece and does not touch `unchanged`.
 */
export function partAt(changed: Region, unchanged: Region, point: ShapePoint): Region {
  const around = (radius: number) => brushStroke(changed.size, point, point, 2 * radius + 1);
  const cores = shrunk(changed, SLIVER);
  const slivers = changed.minus(grown(cores, SLIVER));
  const core = piecesAt(cores, around(SLIVER + MISS));
  if (!core.area) return piecesAt(slivers, around(MISS));
  const part = grown(core, 2 * SLIVER).within(changed);
  const loose = slivers.minus(part);
  return part.plus(piecesAt(loose, grown(part, 1)).minus(piecesAt(loose, grown(unchanged, 1))));
}

/** The connected pieces of the region that share a pixel with `seeds`. Corners connect. */
function piecesAt({ size, columns }: Region, seeds: Region): Region {
  const isTaken = columns.map((rows) => rows.map(() => false));
  const waiting: [x: number, top: number, bottom: number][] = [];
  for (const [x, rows] of seeds.columns.entries()) {
    for (let i = 0; i < rows.length; i += 2) waiting.push([x, rows[i], rows[i + 1]]);
  }
  for (const [x, top, bottom] of waiting) {
    const rows = columns[x] ?? [];
    for (let i = 0; i < rows.length; i += 2) {
      if (isTaken[x][i] || rows[i] >= bottom || rows[i + 1] <= top) continue;
      isTaken[x][i] = isTaken[x][i + 1] = true;
      waiting.push([x - 1, rows[i] - 1, rows[i + 1] + 1], [x + 1, rows[i] - 1, rows[i + 1] + 1]);
    }
  }
  return new Region(
    size,
    columns.map((rows, x) => rows.filter((_, i) => isTaken[x][i])),
  );
}

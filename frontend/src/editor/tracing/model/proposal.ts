/** The ridge filter's proposal of a whole network. */

import { Region } from "../../outlining/model/region";
import type { RidgeMap } from "./ridgeMap";

export const DEFAULT_SENSITIVITY = 0.5;
const LEVELS = 100;

/** The pixels of one column that some sensitivity proposes, each as 256 × its row + its level. */
type Candidates = Uint32Array;

const loaded = new WeakMap<RidgeMap, Promise<Candidates[]>>();

/** A higher sensitivity, from 0 to 1, only adds pixels. */
export async function proposalOf(map: RidgeMap, sensitivity: number): Promise<Region> {
  const highest = Math.max(Math.round(sensitivity * LEVELS), 1);
  const columns = (await candidatesOf(map)).map((candidates) => {
    const rows: number[] = [];
    for (const candidate of candidates) {
      if ((candidate & 0xff) > highest) continue;
      const row = candidate >>> 8;
      if (rows[rows.length - 1] === row) rows[rows.length - 1]++;
      else rows.push(row, row + 1);
    }
    return rows;
  });
  return new Region({ width: map.source.width, height: map.source.height }, columns);
}

/** Few pixels are ever proposed, so the slider goes through these and not the whole picture. */
function candidatesOf(map: RidgeMap): Promise<Candidates[]> {
  const { width } = map.source;
  const candidates = loaded.get(map) ?? map.source.proposal().then((all) => byColumn(all, width));
  loaded.set(map, candidates);
  candidates.catch(() => loaded.delete(map));
  return candidates;
}

function byColumn(levels: Uint8Array, width: number): Candidates[] {
  const counts = new Uint32Array(width);
  for (let at = 0; at < levels.length; at++) if (levels[at]) counts[at % width]++;
  const columns = Array.from(counts, (count) => new Uint32Array(count));
  for (let at = levels.length - 1; at >= 0; at--) {
    if (!levels[at]) continue;
    const x = at % width;
    columns[x][--counts[x]] = (((at - x) / width) << 8) | levels[at];
  }
  return columns;
}

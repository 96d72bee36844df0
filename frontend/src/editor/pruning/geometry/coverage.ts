/** Which pixels a skeleton's discs cover, one bit a pixel. */

import type { StoredAxis } from "../../../api/schema";
import type { Box } from "../../shared/points";

/** Triples of a row, a first column and a last column. */
export type Runs = Int32Array;

interface DiscRuns {
  stop: number;
  runs: Runs;
  top: number;
  bottom: number;
}

export class Coverage {
  private readonly wordsInRow: number;
  private readonly words: Int32Array;
  private readonly rowAreas: Int32Array;
  // An edit changes few stretches of the axis, so their runs are cached, and most rows are not
  // redrawn.
  private readonly discRuns = new Map<number, DiscRuns>();
  private painted = new Set<DiscRuns>();

  constructor(
    private readonly stored: StoredAxis,
    private readonly box: Box,
  ) {
    this.wordsInRow = (Math.ceil(box.right - box.left) >> 5) + 1;
    this.rowAreas = new Int32Array(Math.ceil(box.bottom - box.top));
    this.words = new Int32Array(this.wordsInRow * this.rowAreas.length);
  }

  /** Paints the discs of ranges of points, given as starts and stops, and returns their area. */
  paint(bounds: number[]): number {
    const { words, wordsInRow, rowAreas, painted } = this;
    const wanted = new Set<DiscRuns>();
    for (let i = 0; i < bounds.length; i += 2) wanted.add(this.discsOf(bounds[i], bounds[i + 1]));
    const isStale = new Uint8Array(rowAreas.length);
    const markStale = ({ top, bottom }: DiscRuns) => isStale.fill(1, top, bottom + 1);
    for (const discs of wanted) if (!painted.delete(discs)) markStale(discs);
    for (const discs of painted) markStale(discs);
    this.painted = wanted;

    const stale = [...isStale.keys()].filter((row) => isStale[row]);
    const wordsOf = (row: number) => words.subarray(row * wordsInRow, (row + 1) * wordsInRow);
    for (const row of stale) wordsOf(row).fill(0);
    for (const { runs, top, bottom } of wanted) {
      if (top <= stale[stale.length - 1] && bottom >= stale[0]) this.fill(runs, isStale);
    }
    for (const row of stale) rowAreas[row] = countBits(wordsOf(row));
    return rowAreas.reduce((sum, area) => sum + area, 0);
  }

  /** The parts of `shape` that the last call of `paint` left uncovered. */
  gaps(shape: Runs): Runs {
    const [left, top] = this.corner();
    const gaps: number[] = [];
    for (let run = 0; run < shape.length; run += 3) {
      const [y, last] = [shape[run], shape[run + 2] - left];
      const row = (y - top) * this.wordsInRow;
      const isCovered = (x: number) => (this.words[row + (x >> 5)] >>> (x & 31)) & 1;
      for (let x = shape[run + 1] - left; x <= last; x++) {
        if (this.words[row + (x >> 5)] === -1) x |= 31;
        if (isCovered(x)) continue;
        const first = x;
        while (x < last && !isCovered(x + 1)) x++;
        gaps.push(y, first + left, x + left);
      }
    }
    return Int32Array.from(gaps);
  }

  private corner(): [number, number] {
    return [Math.ceil(this.box.left), Math.ceil(this.box.top)];
  }

  private fill(runs: Runs, rows: Uint8Array): void {
    const { words, wordsInRow } = this;
    for (let run = 0; run < runs.length; run += 3) {
      if (!rows[runs[run]]) continue;
      const first = runs[run + 1];
      const last = runs[run + 2];
      const firstWord = runs[run] * wordsInRow + (first >> 5);
      const lastWord = runs[run] * wordsInRow + (last >> 5);
      const fromFirst = -1 << (first & 31);
      const upToLast = -1 >>> (31 - (last & 31));
      if (firstWord === lastWord) {
        words[firstWord] |= fromFirst & upToLast;
      } else {
        words[firstWord] |= fromFirst;
        for (let word = firstWord + 1; word < lastWord; word++) words[word] = -1;
        words[lastWord] |= upToLast;
      }
    }
  }

  private discsOf(start: number, stop: number): DiscRuns {
    const known = this.discRuns.get(start);
    if (known?.stop === stop) return known;
    const runs = rasterizeDiscs(this.stored, start, stop, this.corner());
    const discs = { stop, runs, top: this.rowAreas.length, bottom: -1 };
    for (let run = 0; run < runs.length; run += 3) {
      discs.top = Math.min(discs.top, runs[run]);
      discs.bottom = Math.max(discs.bottom, runs[run]);
    }
    this.discRuns.set(start, discs);
    return discs;
  }
}

/** Each row grows one run while discs touch it, and starts another when one does not. */
function rasterizeDiscs(axis: StoredAxis, start: number, stop: number, corner: number[]): Runs {
  const runs: number[] = [];
  // A row is at most a radius from the first point, plus a step for each point after it.
  let span = 0;
  for (let i = start; i < stop; i++) span = Math.max(span, i - start + Math.sqrt(axis.depths[i]));
  const firstRow = axis.y[start] - corner[1] - Math.ceil(span);
  const openRun = new Int32Array(2 * Math.ceil(span) + 1).fill(-1);
  for (let point = start; point < stop; point++) {
    const x = axis.x[point] - corner[0];
    const y = axis.y[point] - corner[1];
    const room = axis.depths[point] - 1; // a disc holds the pixels strictly within its radius
    const reach = room < 0 ? -1 : Math.sqrt(room) | 0; // -1 for a point outside the shape
    for (let dy = -reach; dy <= reach; dy++) {
      const half = Math.sqrt(room - dy * dy) | 0;
      const run = openRun[y + dy - firstRow];
      if (run < 0 || x - half > runs[run + 2] + 1 || x + half < runs[run + 1] - 1) {
        openRun[y + dy - firstRow] = runs.length;
        runs.push(y + dy, x - half, x + half);
      } else {
        if (x - half < runs[run + 1]) runs[run + 1] = x - half;
        if (x + half > runs[run + 2]) runs[run + 2] = x + half;
      }
    }
  }
  return Int32Array.from(runs);
}

function countBits(words: Int32Array): number {
  let count = 0;
  for (let index = 0; index < words.length; index++) {
    let bits = words[index];
    if (bits === 0) continue;
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

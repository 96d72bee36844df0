/** Converts regions to and from COCO's compressed run lengths, which the API uses. */

import type { Rle } from "../../../api/schema";
import { Region } from "./region";

export function fromRle({ size: [height, width], counts }: Rle): Region {
  const columns = Array.from({ length: width }, (): number[] => []);
  let position = 0;
  (typeof counts === "string" ? expand(counts) : counts).forEach((run, index) => {
    const end = position + run;
    while (index % 2 && position < end) {
      const x = Math.floor(position / height);
      const [rows, row] = [columns[x], position - x * height];
      position = Math.min(end, (x + 1) * height);
      if (rows.at(-1) === row) rows.pop();
      else rows.push(row);
      rows.push(position - x * height);
    }
    position = end;
  });
  return new Region({ width, height }, columns);
}

export function toRle({ size: { width, height }, columns }: Region): Rle {
  const changes: number[] = [];
  columns.forEach((rows, x) => {
    for (const row of rows) {
      // A run that reaches the bottom goes on at the top of the next column.
      if (changes.at(-1) === x * height + row) changes.pop();
      else changes.push(x * height + row);
    }
  });
  if (changes.at(-1) !== width * height) changes.push(width * height);
  const runs = changes.map((change, index) => change - (changes[index - 1] ?? 0));
  return { size: [height, width], counts: compress(runs) };
}

/**
 * Each character holds five bits, the lowest first. From the fourth run on, a run is stored as its
 * difference from the run two before it.
 */
function compress(runs: number[]): string {
  let text = "";
  runs.forEach((run, index) => {
    let rest = index > 2 ? run - runs[index - 2] : run;
    for (let isLast = false; !isLast; ) {
      const bits = rest & 0x1f;
      rest >>= 5;
      isLast = rest === (bits & 0x10 ? -1 : 0);
      text += String.fromCharCode(48 + bits + (isLast ? 0 : 0x20));
    }
  });
  return text;
}

function expand(text: string): number[] {
  const runs: number[] = [];
  let [value, shift] = [0, 0];
  for (const character of text) {
    const code = character.charCodeAt(0) - 48;
    value |= (code & 0x1f) << shift;
    shift += 5;
    if (code & 0x20) continue;
    if (code & 0x10) value -= 2 ** shift;
    runs.push(value + (runs.length > 2 ? runs[runs.length - 2] : 0));
    [value, shift] = [0, 0];
  }
  return runs;
}

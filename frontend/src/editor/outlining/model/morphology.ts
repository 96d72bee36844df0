/** Growing and shrinking regions. */

import { type Column, combine, Region } from "./region";

const either = (first: boolean, second: boolean) => first || second;

/** The region with all pixels added that are up to `steps` rows and columns away from it. */
export function grown({ size, columns }: Region, steps: number): Region {
  const taller = columns.map((rows): Column => {
    const runs: number[] = [];
    for (let i = 0; i < rows.length; i += 2) {
      const top = Math.max(rows[i] - steps, 0);
      if (runs.length && top <= runs[runs.length - 1]) runs.pop();
      else runs.push(top);
      runs.push(Math.min(rows[i + 1] + steps, size.height));
    }
    return runs;
  });
  const wider = taller.map((_, x) =>
    taller
      .slice(Math.max(x - steps, 0), x + steps + 1)
      .reduce((all, rows) => (rows.length ? combine(all, rows, either) : all)),
  );
  return new Region(size, wider);
}

export function shrunk(region: Region, steps: number): Region {
  const { width, height } = region.size;
  const everything = new Region(region.size, new Array(width).fill([0, height]));
  return region.minus(grown(everything.minus(region), steps));
}

/** A rectangle of a mask as arrays, with its centre lines. A pixel is an index into them. */

import type { Region } from "../../outlining/model/region";
import type { Box, ShapePoint } from "../../shared/points";
import { NEIGHBOURS, pointAt } from "./pixels";
import { PINHOLE } from "./stretch";

export class Patch {
  /** The steps to a pixel's neighbours, in the order of `NEIGHBOURS`. */
  readonly steps: number[];
  /** How far each pixel is from the background, which has 0. Pinholes count as mask. */
  readonly depths: Float32Array;
  /** 1 on the centre lines, which are one pixel thin. */
  readonly lines: Uint8Array;
  private readonly width: number;

  /** The box is of whole pixels, and includes its sides. A blank frame is put round it. */
  constructor(
    region: Region,
    readonly box: Box,
  ) {
    this.width = box.right - box.left + 3;
    this.steps = NEIGHBOURS.map(([dx, dy]) => dy * this.width + dx);
    this.lines = new Uint8Array(this.width * (box.bottom - box.top + 3));
    const pixels: number[] = [];
    for (let x = box.left; x <= box.right; x++) {
      const rows = region.columns[x];
      for (let i = 0; i < rows.length; i += 2) {
        const last = Math.min(rows[i + 1] - 1, box.bottom);
        for (let y = Math.max(rows[i], box.top); y <= last; y++) pixels.push(this.indexOf(x, y));
      }
    }
    for (const pixel of pixels) this.lines[pixel] = 1;
    const filled = Int32Array.from(pixels.concat(this.fillPinholes(pixels))).sort();
    this.depths = this.depthsOf(filled);
    this.thin(filled);
  }

  indexOf(x: number, y: number): number {
    return (y - this.box.top + 1) * this.width + x - this.box.left + 1;
  }

  pointOf(pixel: number): ShapePoint {
    const column = pixel % this.width;
    return pointAt(column + this.box.left - 1, (pixel - column) / this.width + this.box.top - 1);
  }

  /** The line's pixels beside this one. A corner counts only if no side leads there too. */
  linked(pixel: number): number[] {
    const { lines, steps } = this;
    const isLine = (direction: number) => lines[pixel + steps[direction & 7]] === 1;
    return steps
      .filter((_, at) => isLine(at) && !(at % 2 && (isLine(at - 1) || isLine(at + 1))))
      .map((step) => pixel + step);
  }

  /** Every hole has a pixel of the mask above it. */
  private fillPinholes(pixels: number[]): number[] {
    const { lines, width } = this;
    const filled: number[] = [];
    for (const pixel of pixels) {
      if (lines[pixel + width]) continue;
      const blank = [pixel + width];
      for (let at = 0; at < blank.length && blank.length <= PINHOLE; at++) {
        for (let side = 0; side < 8; side += 2) {
          const next = blank[at] + this.steps[side];
          if (!lines[next] && !blank.includes(next)) blank.push(next);
        }
      }
      if (blank.length > PINHOLE) continue;
      for (const each of blank) lines[each] = 1;
      filled.push(...blank);
    }
    return filled;
  }

  /** A chamfer distance, in one pass down and one up. */
  private depthsOf(pixels: Int32Array): Float32Array {
    const depths = new Float32Array(this.lines.length);
    const relax = (pixel: number, first: number) => {
      for (let at = first; at < first + 4; at++) {
        const through = depths[pixel + this.steps[at]] + (at % 2 ? Math.SQRT2 : 1);
        if (through < depths[pixel]) depths[pixel] = through;
      }
    };
    for (const pixel of pixels) depths[pixel] = Infinity;
    for (const pixel of pixels) relax(pixel, 4);
    for (const pixel of pixels.toReversed()) relax(pixel, 0);
    return depths;
  }

  private thin(pixels: Int32Array): void {
    const { lines, steps } = this;
    for (let [pass, idle] = [0, 0]; idle < 2; pass ^= 1) {
      const going = pixels.filter((pixel) => {
        let around = 0;
        for (let at = 0; at < 8; at++) around |= lines[pixel + steps[at]] << at;
        return REMOVABLE[pass][around];
      });
      for (const pixel of going) lines[pixel] = 0;
      pixels = pixels.filter((pixel) => lines[pixel]);
      idle = going.length ? 0 : idle + 1;
    }
  }
}

/** For each of the two passes of Guo and Hall's thinning (1989), by a pixel's eight neighbours. */
const REMOVABLE = [0, 4].map((turn) =>
  Uint8Array.from({ length: 256 }, (_, around) => {
    const has = (at: number) => (around >> ((at + turn) & 7)) & 1;
    const count = (test: (side: number) => unknown) => [0, 2, 4, 6].filter(test).length;
    const pieces = count((side) => !has(side) && (has(side + 1) || has(side + 2)));
    const pairs = Math.min(
      count((side) => has(side) || has(side + 7)),
      count((side) => has(side) || has(side + 1)),
    );
    const waitsForOtherPass = (has(1) || has(2) || !has(7)) && has(0);
    return Number(pieces === 1 && pairs >= 2 && pairs <= 3 && !waitsForOtherPass);
  }),
);

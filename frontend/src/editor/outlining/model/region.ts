/**
 * An immutable set of pixels. An edit shares the columns that it does not change, so keeping steps
 * to undo costs little memory.
 */

import type { Box, ShapePoint } from "../../shared/points";

/** The rows at which the pixels start and stop, in turn. A stop is the first row outside. */
export type Column = readonly number[];

export interface Size {
  width: number;
  height: number;
}

const BLANK: Column = [];
/** A row below every picture. With Infinity, the engine would store rows as floats. */
const BELOW_ALL = 2 ** 29;

export class Region {
  readonly area: number = 0;
  /** The bounding box, along the outer sides of the pixels. */
  readonly box: Box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

  constructor(
    readonly size: Size,
    readonly columns: readonly Column[] = new Array(size.width).fill(BLANK),
  ) {
    const { box } = this;
    for (let x = 0; x < columns.length; x++) {
      const rows = columns[x];
      if (!rows.length) continue;
      for (let i = 0; i < rows.length; i += 2) this.area += rows[i + 1] - rows[i];
      box.left = Math.min(box.left, x - 0.5);
      box.right = x + 0.5;
      box.top = Math.min(box.top, rows[0] - 0.5);
      box.bottom = Math.max(box.bottom, rows[rows.length - 1] - 0.5);
    }
  }

  has({ x, y }: ShapePoint): boolean {
    const rows = this.columns[Math.round(x)] ?? BLANK;
    const row = Math.round(y);
    let passed = 0;
    while (passed < rows.length && rows[passed] <= row) passed++;
    return passed % 2 === 1;
  }

  plus(other: Region): Region {
    return this.combined(other, (mine, theirs) => mine || theirs);
  }

  minus(other: Region): Region {
    return this.combined(other, (mine, theirs) => mine && !theirs);
  }

  within(other: Region): Region {
    return this.minus(this.minus(other));
  }

  /** The pixels that only one of the two has. */
  differenceFrom(other: Region): Region {
    return this.combined(other, (mine, theirs) => mine !== theirs);
  }

  /** Whether at most `gap` pixels lie between the two, somewhere. */
  touches(other: Region, gap: number): boolean {
    const meets = (rows: Column, theirs: Column) =>
      rows.some((start, i) => {
        const near = [start - gap - 1, rows[i + 1] + gap + 1];
        return i % 2 === 0 && combine(near, theirs, (a, b) => a && b).length > 0;
      });
    return this.columns.some((rows, x) =>
      other.columns
        .slice(Math.max(x - gap - 1, 0), x + gap + 2)
        .some((nearby) => meets(rows, nearby)),
    );
  }

  private combined(other: Region, keeps: Rule): Region {
    const [keepsShared, keepsTheirs] = [keeps(true, true), keeps(false, true)];
    const columns = this.columns.map((rows, x) => {
      const theirs = other.columns[x];
      if (!theirs.length) return rows;
      if (!rows.length) return keepsTheirs ? theirs : BLANK;
      if (rows === theirs) return keepsShared ? rows : BLANK;
      return combine(rows, theirs, keeps);
    });
    return new Region(this.size, columns);
  }
}

/** The whole picture, along the outer sides of its pixels. */
export function boxOf({ width, height }: Size): Box {
  return { left: -0.5, top: -0.5, right: width - 0.5, bottom: height - 0.5 };
}

type Rule = (first: boolean, second: boolean) => boolean;

export function combine(first: Column, second: Column, keeps: Rule): Column {
  const rows: number[] = [];
  let i = 0;
  let j = 0;
  while (i < first.length || j < second.length) {
    const mine = i < first.length ? first[i] : BELOW_ALL;
    const theirs = j < second.length ? second[j] : BELOW_ALL;
    const row = Math.min(mine, theirs);
    if (mine === row) i++;
    if (theirs === row) j++;
    if (keeps(i % 2 === 1, j % 2 === 1) !== (rows.length % 2 === 1)) rows.push(row);
  }
  return rows;
}

/** The pixels whose centres the rings wind round, counting clockwise as positive. */
export function fill(
  size: Size,
  rings: readonly (readonly ShapePoint[])[],
  isInside: (winding: number) => boolean,
): Region {
  const crossings = new Map<number, Map<number, number>>();
  for (const ring of rings) {
    ring.forEach((from, index) => {
      const to = ring[(index + 1) % ring.length];
      const stop = Math.min(Math.max(from.x, to.x), size.width);
      for (let x = Math.max(Math.ceil(Math.min(from.x, to.x)), 0); x < stop; x++) {
        const y = from.y + ((x - from.x) * (to.y - from.y)) / (to.x - from.x);
        const row = Math.min(Math.max(Math.ceil(y), 0), size.height);
        const turns = crossings.get(x) ?? new Map<number, number>();
        crossings.set(x, turns.set(row, (turns.get(row) ?? 0) + Math.sign(to.x - from.x)));
      }
    });
  }
  const columns: Column[] = new Array(size.width).fill(BLANK);
  for (const [x, turns] of crossings) {
    const rows: number[] = [];
    let winding = 0;
    for (const [row, turn] of [...turns].sort(([a], [b]) => a - b)) {
      winding += turn;
      if (isInside(winding) !== (rows.length % 2 === 1)) rows.push(row);
    }
    columns[x] = rows;
  }
  return new Region(size, columns);
}

/**
 * The pixels that a round brush covers between two points. The thinnest brush leaves an unbroken
 * line of single pixels.
 */
export function brushStroke(
  size: Size,
  from: ShapePoint,
  to: ShapePoint,
  diameter: number,
): Region {
  const spans = new Map<number, [number, number]>();
  const radius = diameter / 2;
  const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / Math.max(radius / 8, 1));
  for (let step = 0; step <= steps; step++) {
    const share = step / (steps || 1);
    const x = Math.round(from.x + share * (to.x - from.x));
    const y = Math.round(from.y + share * (to.y - from.y));
    for (let dx = -Math.floor(radius); dx <= radius; dx++) {
      const reach = Math.floor(Math.sqrt(radius * radius - dx * dx));
      const [top, bottom] = spans.get(x + dx) ?? [Infinity, -Infinity];
      spans.set(x + dx, [Math.min(top, y - reach), Math.max(bottom, y + reach + 1)]);
    }
  }
  const columns = Array.from({ length: size.width }, (_, x) => {
    const [top, bottom] = spans.get(x) ?? [0, 0];
    const rows = [Math.max(top, 0), Math.min(bottom, size.height)];
    return rows[0] < rows[1] ? rows : BLANK;
  });
  return new Region(size, columns);
}

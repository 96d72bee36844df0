/** How many tiles fit an area with no scrolling, and in what rows and columns. */

export interface Size {
  width: number;
  height: number;
}

export interface Arrangement {
  columns: number;
  rows: number;
}

const [PHONE_COUNTS, DESKTOP_COUNTS] = [
  { least: 4, most: 6 },
  { least: 12, most: 24 },
];
/** An area that is narrower or lower than this is a phone's. */
const PHONE: Size = { width: 640, height: 380 };
/** In a smaller tile, in CSS pixels, branches are hard to tell apart. */
const COMFORTABLE_SIDE = 185;

const sideOf = ({ columns, rows }: Arrangement, { width, height }: Size) =>
  Math.min(width / columns, height / rows);

/** The arrangement of `count` tiles that makes them largest. */
export function arrange(count: number, area: Size): Arrangement {
  let best = { columns: 1, rows: Math.max(count, 1) };
  for (let columns = 2; columns <= count; columns++) {
    const other = { columns, rows: Math.ceil(count / columns) };
    const gain = sideOf(other, area) - sideOf(best, area);
    if (gain > 0 || (gain === 0 && other.rows < best.rows)) best = other;
  }
  return best;
}

/** The most tiles that fill whole rows at a comfortable size, or else at the largest size. */
export function capacityOf(area: Size): number {
  const isPhone = area.width < PHONE.width || area.height < PHONE.height;
  const { least, most } = isPhone ? PHONE_COUNTS : DESKTOP_COUNTS;
  const wantedSide = Math.min(COMFORTABLE_SIDE, sideOf(arrange(least, area), area));
  for (let count = most; count > least; count--) {
    const arrangement = arrange(count, area);
    const isFull = arrangement.columns * arrangement.rows === count;
    if (isFull && sideOf(arrangement, area) >= wantedSide) return count;
  }
  return least;
}

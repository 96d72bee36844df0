/** The part of a picture that is shown for one target. */

export type Rectangle = readonly [left: number, top: number, width: number, height: number];

const MARGIN = 0.08; // of the longer side
/** In the item's pixels. It leaves enough of the photograph round a speck to say what it is. */
const LEAST_MARGIN = 3;

export function rectangleAround(rectangles: readonly Rectangle[]): Rectangle {
  const left = Math.min(...rectangles.map(([x]) => x));
  const top = Math.min(...rectangles.map(([, y]) => y));
  const right = Math.max(...rectangles.map(([x, , width]) => x + width));
  const bottom = Math.max(...rectangles.map(([, y, , height]) => y + height));
  return [left, top, right - left, bottom - top];
}

/** A target's box with a margin. As an SVG's `viewBox`, it fills a tile of any proportions. */
export function cropAround([left, top, width, height]: Rectangle): Rectangle {
  const margin = Math.max(MARGIN * Math.max(width, height), LEAST_MARGIN);
  return [left - margin, top - margin, width + 2 * margin, height + 2 * margin];
}

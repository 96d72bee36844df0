/**
 * Paints regions pixel by pixel, with a rim that lies outside them. A stroke along the boundary
 * would cover a thin strand, and a network's boundary is too long to stroke in every frame.
 */

import type { Pen } from "../../shared/canvas/pen";
import type { Region } from "../model/region";

export interface Paint {
  region: Region;
  /** As #rrggbb. */
  colour: string;
  /** The opacity inside the rim. */
  tint: number;
}

/** A second, dark rim keeps the first one legible on a light picture. */
const SHADOW = pixelOf("#000000", 0.35);
const HALO = pixelOf("#ffffff", 1);

let buffer = new Uint32Array();

/** Replaces what the canvas shows there. Later paints cover earlier ones. */
export function paintRegions({ context }: Pen, all: Paint[], { isBold = false } = {}): void {
  const paints = all.filter(({ region }) => region.area);
  const { a: scale, e: originX, f: originY } = context.getTransform();
  // On a fine screen it is thinner while the strands are small.
  const usual = Math.max(Math.round(Math.min(window.devicePixelRatio, scale / 3)), 1);
  const thickness = isBold ? Math.ceil(1.5 * window.devicePixelRatio) : usual;
  const outermost = isBold ? HALO : SHADOW;
  const sides = (side: keyof Region["box"]) => paints.map(({ region }) => region.box[side] * scale);
  const margin = thickness + usual + 1;
  const left = Math.max(Math.floor(originX + Math.min(...sides("left"))) - margin, 0);
  const top = Math.max(Math.floor(originY + Math.min(...sides("top"))) - margin, 0);
  const right = Math.ceil(originX + Math.max(...sides("right"))) + margin;
  const bottom = Math.ceil(originY + Math.max(...sides("bottom"))) + margin;
  const width = Math.min(right, context.canvas.width) - left;
  const height = Math.min(bottom, context.canvas.height) - top;
  if (width <= 0 || height <= 0) return;
  if (buffer.length < width * height) buffer = new Uint32Array(width * height);
  const pixels = buffer.fill(0, 0, width * height);
  const [x0, y0] = [originX - left - scale / 2, originY - top - scale / 2];

  function spread({ columns }: Region, by: number, pixel: number): void {
    const first = Math.max(Math.floor((-by - 1 - x0) / scale), 0);
    const last = Math.min(Math.ceil((width + by - x0) / scale), columns.length - 1);
    for (let x = first; x <= last; x++) {
      const rows = columns[x];
      // However far the view is zoomed out, a run covers at least one pixel of the screen.
      const start = Math.round(x0 + x * scale);
      const fromX = Math.max(start - by, 0);
      const toX = Math.min(Math.max(Math.round(x0 + (x + 1) * scale), start + 1) + by, width);
      for (let i = 0; i < rows.length; i += 2) {
        const upper = Math.round(y0 + rows[i] * scale);
        const toY = Math.min(
          Math.max(Math.round(y0 + rows[i + 1] * scale), upper + 1) + by,
          height,
        );
        for (let y = Math.max(upper - by, 0); y < toY; y++) {
          for (let at = y * width + fromX; at < y * width + toX; at++) pixels[at] = pixel;
        }
      }
    }
  }

  // Every rim lies under every inside, so that no rim covers a strand.
  for (const { region } of paints) spread(region, thickness + usual, outermost);
  for (const { region, colour } of paints) spread(region, thickness, pixelOf(colour, 1));
  for (const { region, colour, tint } of paints) spread(region, 0, pixelOf(colour, tint));
  const bytes = new Uint8ClampedArray(pixels.buffer, 0, 4 * width * height);
  context.putImageData(new ImageData(bytes, width, height), left, top);
}

function pixelOf(colour: string, opacity: number): number {
  const channels = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
  return new Uint32Array(Uint8ClampedArray.of(...channels, 255 * opacity).buffer)[0];
}

/** Draws in the picture's coordinates, with widths in screen pixels. */

import { type Box, contains, overlap, type Polyline, type ShapePoint } from "../points";
import type { Viewport } from "./viewport";

const MARGIN = 14; // in screen pixels; more than the radius of any line or mark

/** `image` may have fewer pixels than the picture, whose size is given. */
export interface Picture {
  image: HTMLImageElement | HTMLCanvasElement;
  width: number;
  height: number;
}

export class Pen {
  readonly context: CanvasRenderingContext2D;

  /** What lies outside this is not drawn. */
  private readonly visibleBox: Box;

  /** Clears the canvas or a `part` of it, and gives it one pixel for each of the screen's. */
  constructor(
    canvas: HTMLCanvasElement,
    readonly viewport: Viewport,
    part?: Box,
  ) {
    const density = window.devicePixelRatio;
    const [width, height] = [viewport.width, viewport.height].map((n) => Math.round(n * density));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
    const scale = viewport.scale * density;
    this.visibleBox = part ? widened(part, (2 * MARGIN) / viewport.scale) : viewport.visible;
    // Return to the state that the last pen began with. Safari has `reset` only from 17.2.
    this.context.restore();
    this.context.save();
    if (part) {
      const { left, top, right, bottom } = widened(part, MARGIN / viewport.scale);
      // The area lies on whole pixels, or its edge would show.
      const area = [
        Math.floor(left * scale + viewport.x * density),
        Math.floor(top * scale + viewport.y * density),
        Math.ceil((right - left) * scale) + 1,
        Math.ceil((bottom - top) * scale) + 1,
      ] as const;
      this.context.clearRect(...area);
      this.context.beginPath();
      this.context.rect(...area);
      this.context.clip();
    } else {
      this.context.clearRect(0, 0, width, height);
    }
    this.context.setTransform(scale, 0, 0, scale, viewport.x * density, viewport.y * density);
    this.context.lineCap = this.context.lineJoin = "round";
  }

  picture({ image, width, height }: Picture): void {
    this.context.imageSmoothingEnabled = this.viewport.scale < 4;
    this.context.drawImage(image, -0.5, -0.5, width, height);
  }

  stroke(path: Path2D, colour: string, width: number, dashes: number[] = []): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width / this.viewport.scale;
    this.context.setLineDash(dashes.map((length) => length / this.viewport.scale));
    this.context.stroke(path);
  }

  fill(path: Path2D, colour: string): void {
    this.context.fillStyle = colour;
    this.context.fill(path);
  }

  segments(geometry: { lines: Polyline[] }, segments: Iterable<number>): Path2D {
    const path = new Path2D();
    for (const segment of segments) {
      const { corners, box } = geometry.lines[segment];
      if (overlap(box, this.visibleBox)) tracePath(path, corners);
    }
    return path;
  }

  /** The contours that are in view, with no more corners than the screen can show. */
  outline({ contours, contourBoxes }: { contours: ShapePoint[][]; contourBoxes: Box[] }): Path2D {
    const path = new Path2D();
    contours.forEach((corners, index) => {
      if (!overlap(contourBoxes[index], this.visibleBox)) return;
      let last = corners[0];
      path.moveTo(last.x, last.y);
      for (let at = 1; at < corners.length; at++) {
        // The two ends of a long side both stay.
        const next = corners[(at + 1) % corners.length];
        if (Math.abs(next.x - last.x) + Math.abs(next.y - last.y) < 1 / this.viewport.scale)
          continue;
        last = corners[at];
        path.lineTo(last.x, last.y);
      }
      // This avoids `closePath`, which in Chromium takes longer with every contour before it.
      path.lineTo(corners[0].x, corners[0].y);
    });
    return path;
  }

  dots(points: Iterable<ShapePoint>, radius: number): Path2D {
    const [path, { scale }] = [new Path2D(), this.viewport];
    for (const point of points) {
      if (!contains(this.visibleBox, point, radius / scale)) continue;
      path.moveTo(point.x + radius / scale, point.y);
      path.arc(point.x, point.y, radius / scale, 0, 2 * Math.PI);
    }
    return path;
  }
}

function widened({ left, top, right, bottom }: Box, by: number): Box {
  return { left: left - by, top: top - by, right: right + by, bottom: bottom + by };
}

export function tracePath(path: Path2D, corners: readonly ShapePoint[]): Path2D {
  path.moveTo(corners[0].x, corners[0].y);
  for (let index = 1; index < corners.length; index++) {
    path.lineTo(corners[index].x, corners[index].y);
  }
  return path;
}

export function indicesWhere(count: number, test: (index: number) => unknown): number[] {
  const indices = [];
  for (let index = 0; index < count; index++) if (test(index)) indices.push(index);
  return indices;
}

/** Draws the Trace tool's anchor, its live course, and where a click would land. */

import type { Palette } from "../shared/canvas/palette";
import { type Pen, tracePath } from "../shared/canvas/pen";
import { simplify } from "../shared/points";
import { type Course, runsOf } from "./model/course";
import type { Tracer } from "./model/tracer";

export function drawCourse(pen: Pen, { course, anchor, target }: Tracer, palette: Palette): void {
  if (course) drawLine(pen, course, palette);
  if (anchor) {
    pen.fill(pen.dots([anchor], 6), palette.halo);
    pen.fill(pen.dots([anchor], 4), palette.added);
  }
  if (target) {
    const ring = pen.dots([target], 6);
    pen.stroke(ring, palette.halo, 3.5);
    pen.stroke(ring, palette.added, 1.5);
  }
}

/** The line is dashed where its width is not from the picture. */
export function drawLine(pen: Pen, course: Course, palette: Palette): void {
  const { points, isDrawn } = course;
  pen.fill(bandOf(course), `${palette.added}60`);
  for (const isDashed of [false, true]) {
    const path = new Path2D();
    for (const [first, last] of runsOf(points.length, (at) => isDrawn[at] === isDashed)) {
      tracePath(path, simplify(points.slice(first, last + 2), 0.3 / pen.viewport.scale));
    }
    const dashes = isDashed ? [5, 7] : [];
    pen.stroke(path, palette.halo, 3.5, dashes);
    pen.stroke(path, palette.added, 1.5, dashes);
  }
}

/** Goes along one edge, and comes back along the other. */
function bandOf({ points, radii }: Course): Path2D {
  const band = new Path2D();
  const last = points.length - 1;
  for (const side of [1, -1]) {
    for (let step = 0; step <= last; step++) {
      const at = side > 0 ? step : last - step;
      if (at % 3 && at < last) continue;
      const [before, after] = [points[Math.max(at - 2, 0)], points[Math.min(at + 2, last)]];
      const [dx, dy] = [after.x - before.x, after.y - before.y];
      const out = (side * radii[at]) / (Math.hypot(dx, dy) || 1);
      band.lineTo(points[at].x - out * dy, points[at].y + out * dx);
    }
  }
  return band;
}

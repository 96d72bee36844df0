/** The mend dialog's canvas layers: the shape on its picture, the strokes and the brush. */

import type { TargetGeometry } from "../../../editor/pruning/geometry/targetGeometry";
import type { Palette } from "../../../editor/shared/canvas/palette";
import { type Pen, type Picture, tracePath } from "../../../editor/shared/canvas/pen";
import type { Layer } from "../../../editor/shared/canvas/stage";
import type { MendModel } from "./mendModel";

export interface MendScene {
  geometry: TargetGeometry;
  palette: Palette;
  colour: string;
  picture?: Picture;
  /** SVG path data. */
  skeleton: string;
}

export function layersOf(model: MendModel, scene: MendScene): Layer[] {
  const { geometry, palette, picture } = scene;
  const skeleton = new Path2D(scene.skeleton);
  function drawBackdrop(pen: Pen) {
    if (picture) pen.picture(picture);
    const outline = pen.outline(geometry);
    pen.fill(outline, picture ? "#ffffff38" : palette.shape);
    pen.stroke(outline, picture ? "#ffffff" : palette.boundary, 1);
  }
  function drawStrokes(pen: Pen) {
    for (const { erases, radius, points } of [...model.strokes, model.gesture ?? []].flat()) {
      const colour = `${erases ? palette.removed : palette.added}a0`;
      const line = tracePath(new Path2D(), points);
      line.lineTo(points[points.length - 1].x + 0.01, points[points.length - 1].y); // a dot has no length
      pen.stroke(line, colour, 2 * radius * pen.viewport.scale);
    }
    pen.stroke(skeleton, scene.colour, 1.5);
  }
  function drawBrush(pen: Pen) {
    const ring = pen.dots(model.cursor ? [model.cursor] : [], model.radius * pen.viewport.scale);
    pen.stroke(ring, palette.halo, 3);
    pen.stroke(ring, palette.ink, 1);
  }
  return [
    { inputs: () => [], draw: drawBackdrop },
    { inputs: () => [model.strokes, model.gesture], draw: drawStrokes },
    { inputs: () => [model.cursor, model.radius], draw: drawBrush },
  ];
}

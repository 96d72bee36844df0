/** Draws the strokes that have not changed the shape yet, and what a click would fill or drop. */

import type { FixStrokeOutput } from "../../api/schema";
import type { Palette } from "../shared/canvas/palette";
import { type Pen, tracePath } from "../shared/canvas/pen";
import type { Layer } from "../shared/canvas/stage";
import { crosshairPath } from "../shared/crosshair";
import type { ShapePoint } from "../shared/points";
import { drawCourse } from "../tracing/drawCourse";
import type { Fixer } from "./model/fixer";
import { type FixTool, strokeOf } from "./model/strokes";

/** Adds to the editor's front layer. */
export function withFixes(
  layers: Layer[],
  fixer: Fixer,
  palette: Palette,
  tool?: FixTool,
): Layer[] {
  const front = layers[layers.length - 1];
  const withStrokes: Layer = {
    inputs: (viewport) => [...front.inputs(viewport), tool ? fixer.revision() : fixer.fixes],
    draw(pen) {
      front.draw(pen);
      drawFixes(pen, fixer, palette, tool);
    },
  };
  return [...layers.slice(0, -1), withStrokes];
}

function drawFixes(pen: Pen, fixer: Fixer, palette: Palette, tool?: FixTool): void {
  const { gesture, fixes, sending, crosshair } = fixer;
  if (tool === "fill" || tool === "drop") drawChoices(pen, fixer, tool === "fill", palette);
  const waiting = (sending?.strokes ?? fixes?.strokes ?? []).slice(fixes?.applied ?? 0);
  if (gesture && "points" in gesture)
    waiting.push(strokeOf(gesture.tool, gesture.points, gesture.radius));
  for (const stroke of waiting) drawStroke(pen, stroke, palette);
  if (tool === "bridge" && fixer.tracer) drawCourse(pen, fixer.tracer, palette);
  if (crosshair && tool) {
    const path = crosshairPath(crosshair.at, pen.viewport);
    pen.stroke(path, palette.halo, 4);
    pen.stroke(path, palette.ink, 2);
  }
}

function drawStroke(pen: Pen, { tool, points, radius }: FixStrokeOutput, palette: Palette): void {
  const corners = points.map(([x, y]) => ({ x, y }) as ShapePoint);
  const colour = tool === "knife" || tool === "drop" ? palette.removed : palette.added;
  const path = corners.length > 1 ? tracePath(new Path2D(), corners) : pen.dots(corners, 7);
  if (tool === "bridge") pen.stroke(path, `${colour}60`, 2 * radius * pen.viewport.scale);
  pen.stroke(path, palette.halo, 5);
  pen.stroke(path, colour, 2.5);
}

/** Outlines every hole, or every part, and tints the one under the pointer. */
function drawChoices(pen: Pen, fixer: Fixer, wantsHoles: boolean, palette: Palette): void {
  const colour = wantsHoles ? palette.added : palette.removed;
  const { contours } = fixer.editor.target.geometry;
  const choices = contours
    .map((corners) => ({ corners, area: wantsHoles ? -areaOf(corners) : areaOf(corners) }))
    .filter(({ area }) => area > 0)
    .sort((a, b) => a.area - b.area)
    .map(({ corners }) => tracePath(new Path2D(), [...corners, corners[0]]));
  if (!wantsHoles && choices.length < 2) return;
  for (const path of choices) {
    pen.stroke(path, palette.halo, 4);
    pen.stroke(path, colour, 2);
  }
  if (!fixer.cursor) return;
  const { x, y } = pen.context.getTransform().transformPoint(fixer.cursor);
  const pointed = choices.find((path) => pen.context.isPointInPath(path, x, y));
  if (pointed) pen.fill(pointed, `${colour}80`);
}

/** A contour has the shape on its right, so a hole's area is negative. */
function areaOf(corners: ShapePoint[]): number {
  return corners.reduce((sum, { x, y }, index) => {
    const next = corners[(index + 1) % corners.length];
    return sum + (x * next.y - next.x * y) / 2;
  }, 0);
}

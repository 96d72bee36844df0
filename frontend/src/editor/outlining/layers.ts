/** The outline editor's canvases, from back to front. Its colours must show on any photograph. */

import { type Pen, type Picture, tracePath } from "../shared/canvas/pen";
import type { Layer } from "../shared/canvas/stage";
import { crosshairPath } from "../shared/crosshair";
import type { Box, ShapePoint } from "../shared/points";
import { contoursOf } from "./model/contours";
import type { Outliner } from "./model/outliner";
import { handlesOf, positionOf } from "./model/polygon";
import type { Region } from "./model/region";
import { type ToolName, usesCrosshair } from "./tools";

const [ACTIVE, OTHER, PROPOSAL, CHOSEN] = ["#56b4e9", "#2fd0a2", "#ffffff", "#ffd60a"];
const [INSIDE, OUTSIDE, SHADOW] = ["#009e73", "#d55e00", "#000000a0"];

export interface DrawOptions {
  picture?: Picture;
  tool: ToolName;
  tint: number;
  skeletonOf(region: Region): string | undefined;
}

const paths = new WeakMap<Region, Path2D>();

function pathOf(region: Region): Path2D {
  if (!paths.has(region)) {
    const path = new Path2D();
    for (const contour of contoursOf(region)) tracePath(path, contour).closePath();
    paths.set(region, path);
  }
  return paths.get(region) as Path2D;
}

export function line(
  pen: Pen,
  path: Path2D,
  colour: string,
  width: number,
  dashes?: number[],
): void {
  pen.stroke(path, SHADOW, width + 1.5);
  pen.stroke(path, colour, width, dashes);
}

function tinted(pen: Pen, region: Region, colour: string, opacity: number): void {
  pen.context.globalAlpha = opacity;
  pen.fill(pathOf(region), colour);
  pen.context.globalAlpha = 1;
}

function drawPhotograph(pen: Pen, { picture }: DrawOptions): void {
  if (picture) pen.picture(picture);
}

function drawRegions(pen: Pen, outliner: Outliner, options: DrawOptions): void {
  const { active, currentProposal, openProposals, scene } = outliner;
  for (const candidate of options.tool === "adjust" ? openProposals : []) {
    if (candidate === currentProposal) tinted(pen, candidate.region, CHOSEN, options.tint / 2);
    line(
      pen,
      pathOf(candidate.region),
      candidate === currentProposal ? CHOSEN : PROPOSAL,
      1.25,
      [5, 5],
    );
  }
  const others = scene.targets.filter(({ key }) => key !== active?.key);
  for (const target of active ? [...others, active] : others) {
    const colour = target === active ? ACTIVE : OTHER;
    tinted(pen, target.region, colour, options.tint);
    line(pen, pathOf(target.region), colour, 1.5);
    line(pen, new Path2D(options.skeletonOf(target.region)), CHOSEN, 2);
  }
}

function marks(pen: Pen, points: Iterable<ShapePoint>, radius: number, fill: string, rim: string) {
  const dots = pen.dots(points, radius);
  pen.fill(dots, fill);
  pen.stroke(dots, rim, 1.5);
}

export function boxPath({ left, top, right, bottom }: Box): Path2D {
  const path = new Path2D();
  path.rect(left, top, right - left, bottom - top);
  return path;
}

function drawTool(pen: Pen, outliner: Outliner, { tool }: DrawOptions): void {
  const { handle, active } = outliner;
  if (tool === "adjust") {
    const { polygon } = outliner;
    const places = handlesOf(polygon).map((each) => positionOf(polygon, each));
    marks(pen, places, 3.5, "#ffffff", "#0067a8");
    if (handle) marks(pen, [positionOf(polygon, handle)], 5.5, CHOSEN, SHADOW);
  }
  if ((tool === "include" || tool === "exclude") && active?.prompt) {
    const at = ([x, y]: number[]) => ({ x, y }) as ShapePoint;
    marks(pen, active.prompt.inside.map(at), 5, INSIDE, "#ffffff");
    marks(pen, active.prompt.outside.map(at), 5, "#ffffff", OUTSIDE);
  }
  drawGestures(pen, outliner, tool);
}

/** The unfinished polygon, the brush, a box and the crosshair. */
export function drawGestures(pen: Pen, outliner: Outliner, tool: string): void {
  const { corners, crosshair, cursor, gesture } = outliner;
  if (corners.length) {
    const drawn = cursor && tool === "polygon" ? [...corners, cursor] : corners;
    line(pen, tracePath(new Path2D(), drawn), ACTIVE, 1.5);
    marks(pen, corners, 3.5, "#ffffff", "#0067a8");
    marks(pen, [corners[0]], 5.5, CHOSEN, SHADOW);
  }
  if (cursor && (tool === "brush" || tool === "eraser")) {
    line(pen, pen.dots([cursor], (outliner.brush / 2) * pen.viewport.scale), "#ffffff", 1);
  }
  if (gesture && "box" in gesture) line(pen, boxPath(gesture.box), ACTIVE, 1.5);
  if (crosshair && usesCrosshair(tool))
    line(pen, crosshairPath(crosshair.at, pen.viewport), CHOSEN, 2);
}

export function layersOf(outliner: Outliner, options: DrawOptions): Layer[] {
  return [
    { inputs: () => [], draw: (pen) => drawPhotograph(pen, options) },
    {
      inputs: () => [outliner.scene, outliner.active, outliner.currentProposal],
      draw: (pen) => drawRegions(pen, outliner, options),
    },
    { inputs: () => [outliner.revision()], draw: (pen) => drawTool(pen, outliner, options) },
  ];
}

/** The three canvases, from back to front. */

import { NetworkEditor } from "../../network/model/networkEditor";
import type { Strand } from "../../network/model/strands";
import type { DrawOptions } from "../../shared/canvas/appearance";
import { type Palette, STRAND_COLOURS } from "../../shared/canvas/palette";
import { indicesWhere, type Pen, tracePath } from "../../shared/canvas/pen";
import type { Layer } from "../../shared/canvas/stage";
import { without } from "../geometry/axis";
import type { SkeletonEditor } from "../model/skeletonEditor";
import type { TargetHistory } from "../model/targetHistory";
import { lineWidth, skeletonLayer } from "./skeletonLayer";

export function layersOf(editor: SkeletonEditor, options: DrawOptions): Layer[] {
  const isBlank = () =>
    !(
      editor.preview ||
      editor.hover ||
      editor.gesture ||
      (editor instanceof NetworkEditor && (editor.pointed || editor.tapped))
    );
  return [
    { inputs: () => [editor.target], draw: (pen) => drawBackdrop(pen, editor, options) },
    skeletonLayer(editor, options),
    {
      inputs: () => [isBlank() || editor.revision()],
      draw: (pen) => drawInteraction(pen, editor, options),
    },
  ];
}

function drawBackdrop(pen: Pen, editor: SkeletonEditor, options: DrawOptions): void {
  const { context } = pen;
  const { palette, picture } = options;
  const outline = pen.outline(editor.target.geometry);
  const others = editor.targets.filter((target) => target !== editor.target);
  context.save();
  context.globalAlpha = options.backgroundOpacity;
  if (options.view !== "shape" && picture) {
    if (options.view === "object") context.clip(outline);
    pen.picture(picture);
  } else {
    for (const { geometry } of others) pen.fill(pen.outline(geometry), palette.otherShape);
    pen.fill(outline, palette.shape);
  }
  context.restore();
  if (options.boundary && options.view === "image") {
    // Light on dark, to show on any photograph.
    pen.stroke(outline, "#00000080", 3);
    pen.stroke(outline, "#ffffff", 1);
  } else if (options.boundary) {
    pen.stroke(outline, palette.boundary, 1);
  }
  context.globalAlpha = 0.4;
  for (const target of others) pen.stroke(skeletonPath(pen, target), options.colour, 1.5);
}

function drawInteraction(pen: Pen, editor: SkeletonEditor, { palette }: DrawOptions): void {
  const { geometry, skeleton } = editor.target;
  const { preview, gesture, hover } = editor;
  const width = Math.max(lineWidth(pen.viewport, editor.target), 2);
  const mark = (segments: number[], tips: readonly number[], colour: string, halo: string) => {
    const path = pen.segments(geometry, segments);
    const points = tips.map((tip) => geometry.axis.nodes[tip]);
    pen.stroke(path, halo, width + 4);
    pen.fill(pen.dots(points, width + 3.5), halo);
    pen.stroke(path, colour, width + 1.5);
    pen.fill(pen.dots(points, width + 2), colour);
  };

  if (editor instanceof NetworkEditor && !editor.target.isStale)
    drawStrands(pen, editor, palette, width);
  if (preview?.changes) {
    const { kept } = skeleton;
    const removed = indicesWhere(kept.length, (i) => kept[i] && !preview.kept[i]);
    const added = indicesWhere(kept.length, (i) => !kept[i] && preview.kept[i]);
    mark(removed, without(skeleton.tips, preview.tips), palette.removed, palette.halo);
    mark(added, without(preview.tips, skeleton.tips), palette.added, palette.halo);
  } else if (hover && "branch" in hover) {
    mark(hover.branch.segments, [], palette.boundary, palette.halo);
  }
  const selected = editor.selection.flatMap((branch) => branch.segments);
  const ends = editor.selection.flatMap((branch) => branch.ends);
  const tips = ends.filter((node) => node < geometry.axis.tipCount);
  mark(selected, tips, palette.selected, "#3d3200");

  const boxes = new Path2D();
  for (const box of gesture && "box" in gesture ? [...editor.boxes, gesture.box] : editor.boxes) {
    // A box that was made by a key is a single point, so it is drawn with a margin.
    const margin = box.left === box.right && box.top === box.bottom ? 12 / pen.viewport.scale : 0;
    const [left, top] = [box.left - margin, box.top - margin];
    boxes.rect(left, top, box.right + margin - left, box.bottom + margin - top);
  }
  pen.fill(boxes, `${palette.added}22`);
  pen.stroke(boxes, palette.added, 1.5);
  const tip = editor.isMarking || !preview?.changes ? editor.pointedTip : undefined;
  const ringed = pointedNode(editor) ?? tip;
  if (ringed !== undefined) {
    const ring = pen.dots([geometry.axis.nodes[ringed]], ringed === tip ? 8 : 15);
    pen.stroke(ring, "#3d3200", 5);
    pen.stroke(ring, palette.selected, 3);
  }
  if (gesture && "stroke" in gesture) {
    pen.stroke(tracePath(new Path2D(), gesture.stroke), palette.removed, 2, [6, 6]);
  }
}

const pointedNode = (editor: SkeletonEditor) =>
  editor instanceof NetworkEditor ? editor.pointed?.node : undefined;

/**
 * The strand that is pointed at glows, and so does its parent. At a junction, each strand there has
 * a colour of its own.
 */
function drawStrands(pen: Pen, editor: NetworkEditor, palette: Palette, width: number): void {
  const { geometry } = editor.target;
  const pathOf = ({ halfEdges }: Strand) =>
    pen.segments(
      geometry,
      halfEdges.flatMap(({ steps }) => steps.map(([s]) => s)),
    );
  const strands = editor.pointedStrands;
  const parent = strands.length === 1 && editor.target.network.parentOf(strands[0]);
  if (parent) pen.stroke(pathOf(parent), `${palette.parent}80`, width + 10);
  for (const strand of strands) pen.stroke(pathOf(strand), `${palette.selected}80`, width + 10);
  editor.strandsAtJunction.forEach((strand, at, { length }) => {
    const path = pathOf(strand);
    // Each strand is thinner than the one before, so that all are visible on a shared run.
    const strandWidth = width + 2.5 * (length - at);
    if (!at) pen.stroke(path, palette.halo, strandWidth + 2);
    pen.stroke(path, STRAND_COLOURS[at % STRAND_COLOURS.length], strandWidth);
  });
}

function skeletonPath(pen: Pen, { geometry, skeleton: { kept } }: TargetHistory): Path2D {
  const segments = indicesWhere(kept.length, (index) => kept[index]);
  return pen.segments(geometry, segments);
}

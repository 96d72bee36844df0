/** The three canvases, from back to front. */

import { without } from "../model/axis";
import type { Editor } from "../model/editor";
import type { TargetHistory } from "../model/history";
import { NetworkEditor } from "../model/network/networkEditor";
import type { Strand } from "../model/network/strands";
import type { Appearance, View } from "./appearance";
import { BRANCH_COLOURS, LABEL_COLOURS, type Palette, STRAND_COLOURS } from "./palette";
import { indicesWhere, type Pen, trace } from "./pen";
import { differenceOf, MARKS, ON_A_LOOP, type Scene, STYLES, sceneOf } from "./scene";
import type { Layer } from "./stage";
import type { Viewport } from "./viewport";

export interface Look extends Omit<Appearance, "colour"> {
  view: View;
  palette: Palette;
  colour: string;
  picture?: HTMLImageElement;
}

export function layersOf(editor: Editor, look: Look): Layer[] {
  const isBlank = () =>
    !(editor.preview || editor.hover || editor.gesture || pointedNode(editor) !== undefined);
  return [
    { inputs: () => [editor.target], draw: (pen) => drawBackdrop(pen, editor, look) },
    {
      inputs: (viewport) => [
        sceneOf(editor.target, editor.setup),
        lineWidth(viewport, editor.target),
      ],
      changed([before, earlierWidth]: [Scene, number], [after, width]: [Scene, number]) {
        // With either of these, an edit changes how other branches look.
        const isLocal = !look.branchColours && !look.uncovered;
        const isAlike = before.target === after.target && earlierWidth === width;
        return isLocal && isAlike ? differenceOf(before, after) : undefined;
      },
      draw: (pen) => drawSkeleton(pen, sceneOf(editor.target, editor.setup), look),
    },
    {
      inputs: () => [isBlank() || editor.revision()],
      draw: (pen) => drawInteraction(pen, editor, look),
    },
  ];
}

function drawBackdrop(pen: Pen, editor: Editor, look: Look): void {
  const { context } = pen;
  const { palette, picture } = look;
  const outline = pen.outline(editor.target.geometry);
  const others = editor.targets.filter((target) => target !== editor.target);
  context.save();
  context.globalAlpha = look.backgroundOpacity;
  if (look.view !== "shape" && picture) {
    if (look.view === "object") context.clip(outline);
    context.imageSmoothingEnabled = pen.viewport.scale < 4;
    context.drawImage(picture, -0.5, -0.5);
  } else {
    for (const { geometry } of others) pen.fill(pen.outline(geometry), palette.otherShape);
    pen.fill(outline, palette.shape);
  }
  context.restore();
  if (look.boundary && look.view === "image") {
    // Light on dark, to show on any photograph.
    pen.stroke(outline, "#00000080", 3);
    pen.stroke(outline, "#ffffff", 1);
  } else if (look.boundary) {
    pen.stroke(outline, palette.boundary, 1);
  }
  context.globalAlpha = 0.4;
  for (const target of others) pen.stroke(skeletonPath(pen, target), look.colour, 1.5);
}

function drawSkeleton(pen: Pen, { target, styles, marks }: Scene, look: Look): void {
  const { geometry, skeleton } = target;
  const { axis } = geometry;
  const { palette } = look;
  const width = lineWidth(pen.viewport, target);
  const lines = (test: (style: number) => unknown) =>
    pen.segments(
      geometry,
      indicesWhere(styles.length, (segment) => test(styles[segment])),
    );
  const dots = (test: (marks: number, node: number) => unknown, radius: number) =>
    pen.dots(
      axis.nodes.filter((_, node) => test(marks[node], node)),
      radius,
    );
  const rings = (path: Path2D, fill: string, colour: string, thickness: number) => {
    pen.fill(path, fill);
    pen.stroke(path, colour, thickness);
  };
  if (look.uncovered) {
    const [runs, path] = [geometry.uncovered(skeleton.tips, skeleton.markup.cuts), new Path2D()];
    for (let i = 0; i < runs.length; i += 3) {
      path.rect(runs[i + 1] - 0.5, runs[i] - 0.5, runs[i + 2] - runs[i + 1] + 1, 1);
    }
    pen.fill(path, palette.uncovered);
  }
  const isRoomy = width > 1;
  if (isRoomy) {
    const spare = dots((own, node) => node < axis.tipCount && !(own & MARKS.endpoint), width);
    rings(spare, palette.casing, palette.boundary, 1.25);
  }

  if (isRoomy && look.view !== "shape") {
    pen.stroke(
      lines((style) => style >= STYLES.plain),
      palette.casing,
      width + 2,
    );
  }
  const used = new Set(styles);
  if ([...used].some((style) => style & ON_A_LOOP)) {
    pen.stroke(
      lines((style) => style & ON_A_LOOP),
      palette.loop,
      width + 5,
    );
  }
  if (used.has(STYLES.cut))
    pen.stroke(
      lines((style) => style === STYLES.cut),
      palette.going,
      1.5,
      [3, 4],
    );
  if (look.branchColours) {
    BRANCH_COLOURS.forEach((colour, turn) => {
      const branches = skeleton.branches.filter((_, i) => i % BRANCH_COLOURS.length === turn);
      const segments = branches.flatMap((branch) => branch.segments);
      pen.stroke(pen.segments(geometry, segments), colour, width);
    });
  } else {
    [look.colour, ...LABEL_COLOURS].forEach((colour, at) => {
      const own = STYLES.plain + at;
      if (!used.has(own) && !used.has(own | ON_A_LOOP)) return;
      pen.stroke(
        lines((style) => (style & ~ON_A_LOOP) === own),
        colour,
        width,
      );
    });
  }
  if (look.junctions && isRoomy) {
    rings(
      dots((own) => own & MARKS.junction, width + 1),
      palette.casing,
      palette.ink,
      1.5,
    );
  }
  if (look.endpoints && isRoomy)
    pen.fill(
      dots((own) => own & MARKS.endpoint, width + 1.5),
      look.colour,
    );
  if (isRoomy)
    pen.stroke(
      dots((own) => own & MARKS.crossing, width + 3.5),
      look.view === "shape" ? palette.ink : "#ffffff",
      1.5,
    );
  rings(
    dots((own) => own & MARKS.root, width + 4.5),
    palette.ink,
    palette.casing,
    2,
  );
}

function drawInteraction(pen: Pen, editor: Editor, { palette }: Look): void {
  const { geometry, skeleton } = editor.target;
  const { preview, gesture, hover } = editor;
  const width = Math.max(lineWidth(pen.viewport, editor.target), 2);
  const mark = (segments: number[], tips: readonly number[], colour: string, casing: string) => {
    const path = pen.segments(geometry, segments);
    const points = tips.map((tip) => geometry.axis.nodes[tip]);
    pen.stroke(path, casing, width + 4);
    pen.fill(pen.dots(points, width + 3.5), casing);
    pen.stroke(path, colour, width + 1.5);
    pen.fill(pen.dots(points, width + 2), colour);
  };

  if (editor instanceof NetworkEditor && !editor.target.isBehind)
    drawStrands(pen, editor, palette, width);
  if (preview?.changes) {
    const { kept } = skeleton;
    const going = indicesWhere(kept.length, (i) => kept[i] && !preview.kept[i]);
    const coming = indicesWhere(kept.length, (i) => !kept[i] && preview.kept[i]);
    mark(going, without(skeleton.tips, preview.tips), palette.going, palette.casing);
    mark(coming, without(preview.tips, skeleton.tips), palette.coming, palette.casing);
  } else if (hover && "branch" in hover) {
    mark(hover.branch.segments, [], palette.boundary, palette.casing);
  }
  const selected = editor.selection.flatMap((branch) => branch.segments);
  const ends = editor.selection.flatMap((branch) => branch.ends);
  const tips = ends.filter((node) => node < geometry.axis.tipCount);
  mark(selected, tips, palette.selected, "#3d3200");

  const boxes = new Path2D();
  for (const box of gesture && "box" in gesture ? [...editor.boxes, gesture.box] : editor.boxes) {
    // A key boxes a single point.
    const margin = box.left === box.right && box.top === box.bottom ? 12 / pen.viewport.scale : 0;
    const [left, top] = [box.left - margin, box.top - margin];
    boxes.rect(left, top, box.right + margin - left, box.bottom + margin - top);
  }
  pen.fill(boxes, `${palette.coming}22`);
  pen.stroke(boxes, palette.coming, 1.5);
  const tip = editor.boxes.length || !preview?.changes ? editor.pointedTip : undefined;
  const ringed = pointedNode(editor) ?? tip;
  if (ringed !== undefined) {
    const ring = pen.dots([geometry.axis.nodes[ringed]], ringed === tip ? 8 : 15);
    pen.stroke(ring, "#3d3200", 5);
    pen.stroke(ring, palette.selected, 3);
  }
  if (gesture && "stroke" in gesture) {
    pen.stroke(trace(new Path2D(), gesture.stroke), palette.going, 2, [6, 6]);
  }
}

const pointedNode = (editor: Editor) =>
  editor instanceof NetworkEditor ? editor.pointedNode : undefined;

/** The strand that is pointed at glows. At a junction, each strand there has a colour of its own. */
function drawStrands(pen: Pen, editor: NetworkEditor, palette: Palette, width: number): void {
  const { geometry } = editor.target;
  const pathOf = ({ ways }: Strand) =>
    pen.segments(
      geometry,
      ways.flatMap(({ steps }) => steps.map(([s]) => s)),
    );
  for (const strand of editor.pointedStrands)
    pen.stroke(pathOf(strand), `${palette.selected}80`, width + 10);
  editor.strandsAtPlace.forEach((strand, at, { length }) => {
    const path = pathOf(strand);
    // Each is thinner than the last, so that a shared run shows them all.
    const own = width + 2.5 * (length - at);
    if (!at) pen.stroke(path, palette.casing, own + 2);
    pen.stroke(path, STRAND_COLOURS[at % STRAND_COLOURS.length], own);
  });
}

function skeletonPath(pen: Pen, { geometry, skeleton: { kept } }: TargetHistory): Path2D {
  const segments = indicesWhere(kept.length, (index) => kept[index]);
  return pen.segments(geometry, segments);
}

/** Thinner where branches crowd the screen, or they would merge into a blot. */
function lineWidth(viewport: Viewport, { geometry: { box }, skeleton }: TargetHistory): number {
  const area = (box.right - box.left) * (box.bottom - box.top) * viewport.scale ** 2;
  const spacing = Math.sqrt(
    area / (Math.max(skeleton.tips.length, 2) - 1 + skeleton.junctions.length),
  );
  return spacing > 45 ? 3 : spacing > 25 ? 2 : 1;
}

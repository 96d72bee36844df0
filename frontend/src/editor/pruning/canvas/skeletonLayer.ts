/** The layer that draws the skeleton. After an edit, it redraws only the part that has changed. */

import type { DrawOptions } from "../../shared/canvas/appearance";
import { BRANCH_COLOURS, LABEL_COLOURS, ON_PICTURE } from "../../shared/canvas/palette";
import { indicesWhere, type Pen } from "../../shared/canvas/pen";
import type { Layer } from "../../shared/canvas/stage";
import type { Viewport } from "../../shared/canvas/viewport";
import type { ShapePoint } from "../../shared/points";
import { flagIn, type Objection } from "../model/objection";
import type { SkeletonEditor } from "../model/skeletonEditor";
import type { TargetHistory } from "../model/targetHistory";
import {
  differenceOf,
  FAULTS,
  LOOSE,
  MARKS,
  ON_A_LOOP,
  type Scene,
  STYLES,
  sceneOf,
} from "./scene";

type Inputs = [Scene, number, Objection | undefined];

export function skeletonLayer(editor: SkeletonEditor, options: DrawOptions): Layer {
  return {
    inputs: (viewport) => [
      sceneOf(editor.target, editor.setup),
      lineWidth(viewport, editor.target),
      editor.target.objection,
    ],
    changed([before, earlierWidth, wasObjected]: Inputs, [after, width, isObjected]: Inputs) {
      // With either of these, an edit changes how other branches look.
      const isLocal = !options.branchColours && !options.uncovered;
      const isAlike =
        before.target === after.target && earlierWidth === width && !wasObjected && !isObjected;
      return isLocal && isAlike ? differenceOf(before, after) : undefined;
    },
    draw: (pen) => drawSkeleton(pen, sceneOf(editor.target, editor.setup), options),
  };
}

function drawSkeleton(pen: Pen, { target, styles, marks }: Scene, options: DrawOptions): void {
  const { geometry, skeleton } = target;
  const { axis } = geometry;
  const { palette } = options;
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
  if (target.objection) pen.context.globalAlpha = 0.3;
  if (options.uncovered) {
    const [runs, path] = [geometry.uncovered(skeleton.tips, skeleton.markup.cuts), new Path2D()];
    for (let i = 0; i < runs.length; i += 3) {
      path.rect(runs[i + 1] - 0.5, runs[i] - 0.5, runs[i + 2] - runs[i + 1] + 1, 1);
    }
    pen.fill(path, palette.uncovered);
  }
  const used = new Set(styles);
  if (used.has(STYLES.ghost)) {
    const ghosts = lines((style) => style === STYLES.ghost);
    if (options.view !== "shape") pen.stroke(ghosts, `${palette.halo}b0`, 3.5);
    pen.stroke(ghosts, options.colour, 1.5, [3, 5]);
  }
  const hasRoomForMarks = width > 1;
  if (hasRoomForMarks) {
    const spare = dots((flags, node) => node < axis.tipCount && !(flags & MARKS.endpoint), width);
    rings(spare, palette.halo, palette.boundary, 1.25);
  }

  if (hasRoomForMarks && options.view !== "shape") {
    pen.stroke(
      lines((style) => style >= STYLES.plain),
      palette.halo,
      width + 2,
    );
  }
  const isOnPicture = options.view !== "shape";
  for (const [fault, colour] of [
    [ON_A_LOOP, palette.loop],
    [LOOSE, palette.loose],
  ] as const) {
    if (![...used].some((style) => style & fault)) continue;
    const faulty = lines((style) => style & fault);
    if (isOnPicture) pen.stroke(faulty, ON_PICTURE.dark, width + 7);
    pen.stroke(faulty, colour, width + 5);
  }
  if (used.has(STYLES.cut)) {
    const cuts = lines((style) => style === STYLES.cut);
    if (isOnPicture) pen.stroke(cuts, ON_PICTURE.dark, 4);
    pen.stroke(cuts, isOnPicture ? ON_PICTURE.light : palette.removed, 1.5, [3, 4]);
  }
  if (options.branchColours) {
    BRANCH_COLOURS.forEach((colour, turn) => {
      const branches = skeleton.branches.filter((_, i) => i % BRANCH_COLOURS.length === turn);
      const segments = branches.flatMap((branch) => branch.segments);
      pen.stroke(pen.segments(geometry, segments), colour, width);
    });
  } else {
    [options.colour, ...LABEL_COLOURS].forEach((colour, at) => {
      const wanted = STYLES.plain + at;
      if (![...used].some((style) => (style & ~FAULTS) === wanted)) return;
      pen.stroke(
        lines((style) => (style & ~FAULTS) === wanted),
        colour,
        width,
      );
    });
  }
  if (options.junctions && hasRoomForMarks) {
    rings(
      dots((flags) => flags & MARKS.junction, width + 1),
      palette.halo,
      palette.ink,
      1.5,
    );
  }
  if (options.endpoints && hasRoomForMarks)
    pen.fill(
      dots((flags) => flags & MARKS.endpoint, width + 1.5),
      options.colour,
    );
  if (hasRoomForMarks) {
    const crossings = dots((flags) => flags & MARKS.crossing, width + 3.5);
    if (isOnPicture) pen.stroke(crossings, ON_PICTURE.dark, 3.5);
    pen.stroke(crossings, isOnPicture ? ON_PICTURE.light : palette.ink, 1.5);
  }
  rings(
    dots((flags) => flags & MARKS.root, width + 4.5),
    palette.ink,
    palette.halo,
    2,
  );
  rings(
    dots((flags) => flags & MARKS.guessedRoot, width + 4.5),
    palette.halo,
    palette.ink,
    2,
  );
  const place = flagIn(target.objection)?.point;
  if (!place) return;
  pen.context.globalAlpha = 1;
  const ring = pen.dots([{ x: place[0], y: place[1] } as ShapePoint], 12);
  pen.stroke(ring, palette.halo, 5);
  pen.stroke(ring, palette.removed, 3);
}

/** Lines are thinner where branches crowd the screen, so that they do not merge. */
export function lineWidth(
  viewport: Viewport,
  { geometry: { box }, skeleton }: TargetHistory,
): number {
  const area = (box.right - box.left) * (box.bottom - box.top) * viewport.scale ** 2;
  const spacing = Math.sqrt(
    area / (Math.max(skeleton.tips.length, 2) - 1 + skeleton.junctions.length),
  );
  return spacing > 45 ? 3 : spacing > 25 ? 2 : 1;
}

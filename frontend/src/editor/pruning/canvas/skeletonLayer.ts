/** The skeleton itself. An edit draws only the part of it that has changed. */

import type { Look } from "../../shared/canvas/appearance";
import { BRANCH_COLOURS, LABEL_COLOURS } from "../../shared/canvas/palette";
import { indicesWhere, type Pen } from "../../shared/canvas/pen";
import type { Layer } from "../../shared/canvas/stage";
import type { Viewport } from "../../shared/canvas/viewport";
import type { Editor } from "../model/skeletonEditor";
import type { TargetHistory } from "../model/targetHistory";
import { differenceOf, MARKS, ON_A_LOOP, type Scene, STYLES, sceneOf } from "./scene";

export function skeletonLayer(editor: Editor, look: Look): Layer {
  return {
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
  };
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
    rings(spare, palette.halo, palette.boundary, 1.25);
  }

  if (isRoomy && look.view !== "shape") {
    pen.stroke(
      lines((style) => style >= STYLES.plain),
      palette.halo,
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
      palette.removed,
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
      palette.halo,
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
    palette.halo,
    2,
  );
}

/** Thinner where branches crowd the screen, or they would merge into a blot. */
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

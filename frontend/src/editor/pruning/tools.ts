/** Each tool turns pointer events into calls on the editor, with no DOM involved. */

import type { NetworkEditor } from "../network/model/networkEditor";
import type { PointerInfo, Tool } from "../shared/pointer";
import { type Box, boxAround, contains, type ShapePoint } from "../shared/points";
import type { Tips } from "./geometry/axis";
import type { Skeleton } from "./geometry/skeleton";
import { branchesAcross, nearestNode, pickAt } from "./model/picking";
import type { SkeletonEditor } from "./model/skeletonEditor";

export type ToolName = "select" | "box" | "crossing" | "root" | "move";

function pick({ target }: SkeletonEditor, { point, reach }: PointerInfo) {
  return pickAt(target.geometry, target.skeleton, point, reach, target.ghosts);
}

const select: Tool<SkeletonEditor> = {
  hover(editor, at) {
    editor.point(pick(editor, at));
  },
  click(editor, at) {
    const picked = pick(editor, at);
    if (!picked) editor.cancel();
    else if ("tip" in picked) editor.grow(picked.tip);
    else if ("branch" in picked) editor.select(picked.branch, { toggle: at.adds });
    else if ("cut" in picked) (editor as NetworkEditor).restore(picked.cut);
  },
  doubleClick(editor, at) {
    if (!at.adds && editor.selection.length) editor.prune();
  },
  drag(editor, start, { point }) {
    const { gesture, target } = editor;
    const { stroke, cut } = gesture && "cut" in gesture ? gesture : { stroke: [start], cut: [] };
    const last = stroke[stroke.length - 1];
    const crossed = branchesAcross(target.geometry, target.skeleton, last, point);
    editor.drag({ stroke: [...stroke, point], cut: [...new Set([...cut, ...crossed])] });
  },
  drop: (editor) => editor.endDrag(),
};

const middleOf = ({ left, top, right, bottom }: Box) =>
  ({ x: (left + right) / 2, y: (top + bottom) / 2 }) as ShapePoint;

const box: Tool<SkeletonEditor> = {
  click(editor, { point, reach }) {
    const { geometry, skeleton } = editor.target;
    const tip = nearestNode(geometry, skeleton.tips, point, reach);
    // A box may cover a neighbouring endpoint too, and a tap on that one must not take it away.
    const matches = (box: Box) =>
      tip === undefined
        ? contains(box, point)
        : contains(box, geometry.axis.nodes[tip]) &&
          nearestNode(geometry, skeleton.tips, middleOf(box), Infinity) === tip;
    if (editor.unbox(matches)) return;
    const { x, y } = point;
    editor.drag({ box: { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach } });
    editor.endDrag();
  },
  drag(editor, start, { point }) {
    editor.drag({ box: boxAround([start, point]) });
  },
  drop: (editor) => editor.endDrag(),
};

/** A click changes the nearest of the skeleton's `nodes`. */
function nodeTool(nodes: (skeleton: Skeleton) => Tips): Tool<NetworkEditor> {
  const nearest = ({ target }: SkeletonEditor, { point, reach }: PointerInfo) =>
    nearestNode(target.geometry, nodes(target.skeleton), point, 2 * reach);
  return {
    hover(editor, at) {
      const node = nearest(editor, at);
      editor.point(node === undefined ? undefined : { node });
    },
    click(editor, at) {
      const node = nearest(editor, at);
      if (node === undefined) editor.cancel();
      else editor.changeNode(node);
    },
  };
}

const crossing = nodeTool(({ editableJunctions }) => editableJunctions);
const root = nodeTool(({ tips }) => tips);

export const TOOLS: Record<ToolName, Tool<SkeletonEditor>> = {
  select,
  box,
  crossing,
  root,
  move: {},
};

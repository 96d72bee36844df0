/** Each tool turns pointer events into calls on the editor, with no DOM involved. */

import { NetworkEditor } from "../network/model/networkEditor";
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

/** A finger cannot point without touching, so on a network its first tap only measures. */
function isTapOnNetwork(editor: SkeletonEditor, at: PointerInfo): editor is NetworkEditor {
  return editor instanceof NetworkEditor && at.adds && !at.isShifted;
}

const select: Tool<SkeletonEditor> = {
  hover(editor, at) {
    editor.point(pick(editor, at));
  },
  click(editor, at) {
    const picked = pick(editor, at);
    if (!picked) editor.cancel();
    else if ("tip" in picked) editor.grow(picked.tip);
    else if ("cut" in picked) (editor as NetworkEditor).restore(picked.cut);
    else if ("branch" in picked && isTapOnNetwork(editor, at)) editor.tap(picked.branch);
    else if ("branch" in picked) editor.select(picked.branch, { toggle: at.adds });
  },
  doubleClick(editor, at) {
    if (isTapOnNetwork(editor, at) && editor.tapped) editor.tap(editor.tapped);
    else if (!at.adds && editor.selection.length) editor.prune();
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

/** A click changes the nearest node, of the first of the `kinds` that has one within reach. */
function nodeTool(isForRoot: boolean, kinds: (skeleton: Skeleton) => Tips[]): Tool<NetworkEditor> {
  const nearest = ({ target }: SkeletonEditor, { point, reach }: PointerInfo) => {
    const node = kinds(target.skeleton)
      .map((nodes) => nearestNode(target.geometry, nodes, point, 2 * reach))
      .find((each) => each !== undefined);
    return node === undefined ? undefined : { node, isForRoot };
  };
  return {
    hover: (editor, at) => editor.point(nearest(editor, at)),
    click(editor, at) {
      const chosen = nearest(editor, at);
      if (chosen) editor.changeNode(chosen);
      else editor.cancel();
    },
  };
}

const crossing = nodeTool(false, ({ editableJunctions }) => [editableJunctions]);
const root = nodeTool(true, ({ tips, junctions, markup, nodes }) => [
  [...tips, ...junctions, ...markup.roots],
  nodes,
]);

export const TOOLS: Record<ToolName, Tool<SkeletonEditor>> = {
  select,
  box,
  crossing,
  root,
  move: {},
};

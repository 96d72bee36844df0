/** One handler a tool. Each turns pointing into calls on the editor, with no DOM involved. */

import type { Editor } from "../model/editor";
import { branchesAcross, pickAt } from "../model/picking";
import { boxAround } from "../model/points";
import type { Pointing, Tool } from "./pointer";

export type ToolName = "select" | "box" | "move";

function pick({ target }: Editor, { point, reach }: Pointing) {
  return pickAt(target.geometry, target.skeleton, point, reach);
}

const select: Tool<Editor> = {
  hover(editor, at) {
    editor.point(pick(editor, at));
  },
  click(editor, at) {
    const picked = pick(editor, at);
    if (!picked) editor.cancel();
    else if ("tip" in picked) editor.grow(picked.tip);
    else editor.select(picked.branch, { toggle: at.adds });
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

const box: Tool<Editor> = {
  click(editor, { point: { x, y }, reach }) {
    editor.drag({ box: { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach } });
    editor.endDrag();
  },
  drag(editor, start, { point }) {
    editor.drag({ box: boxAround([start, point]) });
  },
  drop: (editor) => editor.endDrag(),
};

export const TOOLS: Record<ToolName, Tool<Editor>> = { select, box, move: {} };

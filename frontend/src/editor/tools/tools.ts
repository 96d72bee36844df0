/** One handler a tool. Each turns pointing into calls on the editor, with no DOM involved. */

import type { Editor } from "../model/editor";
import { branchesAcross, pickAt } from "../model/picking";
import { boxAround, type ShapePoint } from "../model/points";

export type ToolName = "select" | "box" | "move";

export interface Pointing {
  point: ShapePoint;
  /** How far off it may be, in the picture's pixels. */
  reach: number;
  /** Shift is down, or it is a finger or a pen, which have no Shift. */
  adds: boolean;
}

export interface Tool {
  hover?(editor: Editor, at: Pointing): void;
  click?(editor: Editor, at: Pointing): void;
  doubleClick?(editor: Editor, at: Pointing): void;
  /** A tool with no drag of its own moves the picture. */
  drag?(editor: Editor, start: ShapePoint, at: Pointing): void;
}

function pick({ target }: Editor, { point, reach }: Pointing) {
  return pickAt(target.geometry, target.skeleton, point, reach);
}

const select: Tool = {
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
};

const box: Tool = {
  click(editor, { point: { x, y }, reach }) {
    editor.drag({ box: { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach } });
    editor.endDrag();
  },
  drag(editor, start, { point }) {
    editor.drag({ box: boxAround([start, point]) });
  },
};

export const TOOLS: Record<ToolName, Tool> = { select, box, move: {} };

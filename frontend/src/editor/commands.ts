/** Everything that a key or a button can do. The help sheet is made from this table. */

import { appearance, type View, type ViewSetting } from "./canvas/appearance";
import type { Viewport } from "./canvas/viewport";
import type { Flow } from "./flow";
import type { Editor } from "./model/editor";
import type { ToolName } from "./tools/tools";

export type Sheet = "help" | "flag" | "earlier";

export interface Controls {
  editor: Editor;
  viewport: Viewport;
  flow: Flow;
  viewSetting: ViewSetting;
  tool: ToolName;
  chooseTool(tool: ToolName): void;
  openSheet(sheet: Sheet): void;
}

export interface Command {
  label: string;
  /** As `chordOf` names them. The first is the one that is shown. */
  keys: string[];
  run(controls: Controls): void;
  /** Holding the key down repeats it. */
  repeats?: true;
}

export const VIEWS: View[] = ["image", "object", "shape"];

const once = (label: string, keys: string[], run: Command["run"]): Command => ({
  label,
  keys,
  run,
});
const held = (label: string, keys: string[], run: Command["run"]): Command => ({
  ...once(label, keys, run),
  repeats: true,
});

function stepSelection(direction: -1 | 1, extend = false): Command["run"] {
  return ({ editor, viewport }) => {
    editor.selectNext(direction, { extend });
    const ends = editor.selection.at(-1)?.ends;
    if (ends) viewport.reveal(editor.target.geometry.axis.nodes[Math.min(...ends)]);
  };
}

function stepTip(direction: -1 | 1): Command["run"] {
  return ({ editor, viewport }) => {
    editor.pointAtNextTip(direction);
    const tip = editor.preview?.edit.add[0];
    if (tip !== undefined) viewport.reveal(editor.target.geometry.axis.nodes[tip]);
  };
}

function growPointedTip({ editor }: Controls): void {
  if (editor.hover && "tip" in editor.hover) editor.grow(editor.hover.tip);
}

function cycleView({ viewSetting }: Controls): void {
  const next = VIEWS[(VIEWS.indexOf(appearance.value[viewSetting]) + 1) % VIEWS.length];
  appearance.set({ [viewSetting]: next });
}

export const GROUPS = {
  "Level of detail": {
    richer: held("More branches", ["+", "="], (c) => c.editor.stepLadder(-1)),
    simpler: held("Fewer branches", ["-", "_"], (c) => c.editor.stepLadder(1)),
    autoske: once("AutoSke", ["1"], (c) => c.editor.chooseMethod("autoske")),
    dce: once("DCE", ["2"], (c) => c.editor.chooseMethod("dce")),
    bpr: once("BPR", ["3"], (c) => c.editor.chooseMethod("bpr")),
  },
  Branches: {
    nextBranch: held("Select the next branch", ["ArrowRight"], stepSelection(1)),
    lastBranch: held("Select the one before", ["ArrowLeft"], stepSelection(-1)),
    alsoNext: held("Select the next one too", ["Shift+ArrowRight"], stepSelection(1, true)),
    alsoLast: held("Select the one before too", ["Shift+ArrowLeft"], stepSelection(-1, true)),
    prune: once("Prune", ["Delete", "Backspace", "x"], (c) => c.editor.prune()),
    nextTip: held("Preview the next branch to grow", ["ArrowDown"], stepTip(1)),
    lastTip: held("Preview the one before", ["ArrowUp"], stepTip(-1)),
    grow: once("Grow the previewed branch", ["g"], growPointedTip),
    cancel: once("Cancel", ["Escape"], (c) => c.editor.cancel()),
    undo: held("Undo", ["Mod+z", "z"], (c) => c.editor.undo()),
    redo: held("Redo", ["Mod+Shift+z", "Mod+y", "y"], (c) => c.editor.redo()),
  },
  "Tools and view": {
    select: once("Select and cut", ["v"], (c) => c.chooseTool("select")),
    box: once("Box the endpoints to keep", ["b"], (c) => c.chooseTool("box")),
    move: once("Move the picture", ["h"], (c) => c.chooseTool("move")),
    zoomIn: held("Zoom in", ["."], (c) => c.viewport.zoom(1.4)),
    zoomOut: held("Zoom out", [","], (c) => c.viewport.zoom(1 / 1.4)),
    fit: once("Fit to the window", ["0"], (c) => c.viewport.fit()),
    view: once("Image, object or shape", ["i"], cycleView),
    uncovered: once("Area not reconstructed", ["u"], () =>
      appearance.set({ uncovered: !appearance.value.uncovered }),
    ),
  },
  Item: {
    submit: once("Submit", ["Enter"], (c) => c.flow.submit()),
    nextTarget: once("Next target", ["t"], (c) => c.editor.showTarget(c.editor.active + 1)),
    skip: once("Skip", ["s"], (c) => c.flow.skip()),
    flag: once("Flag the shape", ["f"], (c) => c.openSheet("flag")),
    earlier: once("Earlier answers", ["e"], (c) => c.openSheet("earlier")),
    help: once("Help", ["?"], (c) => c.openSheet("help")),
  },
};

export const COMMANDS = {
  ...GROUPS["Level of detail"],
  ...GROUPS.Branches,
  ...GROUPS["Tools and view"],
  ...GROUPS.Item,
};

export type CommandName = keyof typeof COMMANDS;

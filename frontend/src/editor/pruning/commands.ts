/** The commands of the pruning editor. The help dialog lists them. */

import type { Fixer } from "../fixing/model/fixer";
import type { FixTool } from "../fixing/model/strokes";
import { appearance, type View, type ViewSetting } from "../shared/canvas/appearance";
import {
  type Command,
  type Controls,
  orPan,
  repeatingCommand,
  singleCommand,
  TASK_COMMANDS,
  VIEW_COMMANDS,
} from "../shared/controls";
import type { SkeletonEditor } from "./model/skeletonEditor";
import type { ToolName } from "./tools";

export interface PruneControls extends Controls<SkeletonEditor, ToolName | FixTool> {
  viewSetting: ViewSetting;
  fixer: Fixer;
}

type Handler = Command<PruneControls>["run"];

export const VIEWS: View[] = ["image", "object", "shape"];

export function reveal({ editor, viewport }: PruneControls): void {
  const ends = editor.selection.at(-1)?.ends;
  const node = ends ? Math.min(...ends) : editor.pointedTip;
  if (node !== undefined) viewport.reveal(editor.target.geometry.axis.nodes[node]);
}

/** The select tool chooses branches to prune, and the box tool endpoints to keep. */
function stepChoice(direction: -1 | 1, extend = false): Handler {
  return orPan((c: PruneControls) => {
    if (c.tool === "box") c.editor.pointAtNextEndpoint(direction, { addBoxes: extend });
    else c.editor.selectNext(direction, { extend });
    reveal(c);
  });
}

function stepTip(direction: -1 | 1): Handler {
  return orPan((c: PruneControls) => {
    c.editor.pointAtNextTip(direction);
    reveal(c);
  });
}

function growPointedTip({ editor }: PruneControls): void {
  if (editor.pointedTip !== undefined) editor.grow(editor.pointedTip);
}

function boxPointedTip({ editor, tool }: PruneControls): void {
  if (tool === "box") editor.boxPointedTip({ toggle: true });
}

function cancelOrDismiss({ editor, flow }: PruneControls): void {
  if (!editor.isMarking && !editor.gesture) flow.dismiss?.();
  editor.cancel();
}

function cycleView({ viewSetting }: PruneControls): void {
  const next = VIEWS[(VIEWS.indexOf(appearance.value[viewSetting]) + 1) % VIEWS.length];
  appearance.set({ [viewSetting]: next });
}

const [single, repeating] = [singleCommand<PruneControls>, repeatingCommand<PruneControls>];

export const GROUPS = {
  "Level of detail": {
    richer: repeating("More branches", ["+", "="], (c) => c.editor.stepLadder(-1)),
    simpler: repeating("Fewer branches", ["-", "_"], (c) => c.editor.stepLadder(1)),
    autoske: single("AutoSke", ["1"], (c) => c.editor.chooseMethod("autoske")),
    dce: single("DCE", ["2"], (c) => c.editor.chooseMethod("dce")),
    bpr: single("BPR", ["3"], (c) => c.editor.chooseMethod("bpr")),
    grafting: single("Grafting", ["4"], (c) => c.editor.chooseMethod("grafting")),
  },
  Branches: {
    nextBranch: repeating("Select the next branch", ["ArrowRight"], stepChoice(1)),
    lastBranch: repeating("Select the previous branch", ["ArrowLeft"], stepChoice(-1)),
    alsoNext: repeating("Also select the next branch", ["Shift+ArrowRight"], stepChoice(1, true)),
    alsoLast: repeating(
      "Also select the previous branch",
      ["Shift+ArrowLeft"],
      stepChoice(-1, true),
    ),
    prune: single("Prune", ["Delete", "Backspace", "x"], (c) => c.editor.prune()),
    nextTip: repeating("Preview the next branch to grow", ["ArrowDown"], stepTip(1)),
    lastTip: repeating("Preview the previous branch to grow", ["ArrowUp"], stepTip(-1)),
    grow: single("Grow the previewed branch", ["g"], growPointedTip),
  },
  "Box tool: ← → choose an endpoint": {
    box: single("Box the endpoints to keep", ["b"], (c) => c.chooseTool("box")),
    boxChosen: single("Box the chosen endpoint, or remove its box", [" "], boxPointedTip),
  },
  "Tools and view": {
    select: single("Select and cut", ["v"], (c) => c.chooseTool("select")),
    ...VIEW_COMMANDS,
    cancel: { ...VIEW_COMMANDS.cancel, run: cancelOrDismiss },
    view: single("Show the image, the object or the shape", ["i"], cycleView),
    uncovered: single("Show the area left uncovered", ["u"], () =>
      appearance.set({ uncovered: !appearance.value.uncovered }),
    ),
  },
  Item: {
    ...TASK_COMMANDS,
    unusable: single("Unusable: no skeleton of it is worth having", ["q"], (c) =>
      c.editor.toggleUnusable(),
    ),
    nextTarget: single("Next target", ["t"], (c) => c.editor.showTarget(c.editor.active + 1)),
  },
};

export const COMMANDS = {
  ...GROUPS["Level of detail"],
  ...GROUPS.Branches,
  ...GROUPS["Box tool: ← → choose an endpoint"],
  ...GROUPS["Tools and view"],
  ...GROUPS.Item,
};

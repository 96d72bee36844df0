/** The commands of the outlining editor. The help dialog lists them. */

import { Preference } from "../../ui/preference";
import {
  type Command,
  type Controls,
  orPan,
  repeatingCommand,
  singleCommand,
  TASK_COMMANDS,
  VIEW_COMMANDS,
  ZOOM_STEP,
} from "../shared/controls";
import { type CrosshairContext, clickCrosshair, moveCrosshair } from "../shared/crosshair";
import {
  chooseNextHandle,
  deleteHandle,
  insertAfterHandle,
  nudgeHandle,
  spreadHandles,
} from "./model/handleEdits";
import { BRUSHES, HANDLE_COUNTS, type Outliner } from "./model/outliner";
import { positionOf } from "./model/polygon";
import { type ToolName, usesCrosshair } from "./tools";

/** The controls of both editors: that of objects, and that of strands. */
export interface OutlineControls<Name extends string = string>
  extends Controls<Outliner, Name>,
    CrosshairContext<Outliner> {
  askNoTarget(): void;
}

export interface ObjectControls extends OutlineControls<ToolName> {
  canClick: boolean;
}

type Handler = Command<ObjectControls>["run"];
type CommonHandler = Command<OutlineControls>["run"];

export const outlineAppearance = new Preference("outlining", { tint: 0.25, showsSkeleton: true });

const HOW_TO_CLICK =
  "Include and Exclude need a model worker, and this server has none running. Use the polygon or the brush.";

export const isPainting = (tool: string) => tool === "brush" || tool === "eraser";

function neighbour(values: number[], value: number, direction: -1 | 1): number {
  return values[values.indexOf(value) + direction] ?? value;
}

export function resizeBrush(editor: Outliner, direction: -1 | 1): void {
  editor.set({ brush: neighbour(BRUSHES, editor.brush, direction) });
}

function resize(direction: -1 | 1): Handler {
  return ({ editor, tool }) => {
    if (isPainting(tool)) resizeBrush(editor, direction);
    else spreadHandles(editor, neighbour(HANDLE_COUNTS, editor.handleCount, direction));
  };
}

/**
 * An arrow key moves the crosshair, or nudges the chosen handle, or steps through the proposals.
 */
function arrow(drags: boolean): Handler {
  return orPan((c: ObjectControls, direction) => {
    const { openProposals: proposals, currentProposal, handle } = c.editor;
    const [[dx, dy], step] = [direction, Math.ceil(3 / c.viewport.scale)];
    if (usesCrosshair(c.tool)) moveCrosshair(c, direction, drags);
    else if (handle) nudgeHandle(c.editor, dx * step, dy * step);
    else if (currentProposal) {
      c.editor.pointAt(
        proposals[
          (proposals.indexOf(currentProposal) + dx + dy + proposals.length) % proposals.length
        ],
      );
    }
  });
}

function space(isShifted: boolean): Handler {
  return (c) => usesCrosshair(c.tool) && clickCrosshair(c, isShifted);
}

/** Zooms around the crosshair, if there is one, because zooming in makes its steps finer. */
function zoom(factor: number): CommonHandler {
  return ({ editor: { crosshair }, viewport }) =>
    viewport.zoom(factor, crosshair && viewport.toScreen(crosshair.at));
}

function stepHandle(direction: -1 | 1): Handler {
  return ({ editor, viewport, tool, chooseTool }) => {
    if (tool !== "adjust") chooseTool("adjust");
    chooseNextHandle(editor, direction);
    if (editor.handle) viewport.reveal(positionOf(editor.polygon, editor.handle));
  };
}

function chooseClicks(tool: ToolName): Handler {
  return (c) => (c.canClick ? c.chooseTool(tool) : c.editor.warn(HOW_TO_CLICK));
}

const cancel: CommonHandler = ({ editor, tool }) => {
  if (tool === "polygon" && editor.corners.length) editor.setCorners([]);
  else editor.cancel();
};

const remove: Handler = ({ editor }) => {
  if (editor.handle) deleteHandle(editor, editor.handle);
  else if (editor.corners.length) editor.setCorners(editor.corners.slice(0, -1));
  else if (editor.active) editor.remove(editor.active.key);
};

const nextTarget: CommonHandler = ({ editor }) => {
  const keys = editor.scene.targets.map(({ key }) => key);
  editor.activate(keys[(keys.indexOf(editor.scene.active ?? -1) + 1) % keys.length]);
};

const addTarget: Handler = ({ editor, tool, chooseTool, canClick }) => {
  editor.activate();
  if (tool !== "polygon" && tool !== "brush") chooseTool(canClick ? "include" : "polygon");
};

const [single, repeating] = [singleCommand<ObjectControls>, repeatingCommand<ObjectControls>];
const common = singleCommand<OutlineControls>;

export const COMMON_COMMANDS = {
  nextTarget: common("Next target", ["t"], nextTarget),
  noTarget: common("No target here", ["x"], (c) => c.askNoTarget()),
  polygon: common("Polygon", ["p"], (c) => c.chooseTool("polygon")),
  brush: common("Brush", ["b"], (c) => c.chooseTool("brush")),
  eraser: common("Eraser", ["r"], (c) => c.chooseTool("eraser")),
  cancel: common("Cancel, or discard the unfinished polygon", VIEW_COMMANDS.cancel.keys, cancel),
  zoomIn: { ...VIEW_COMMANDS.zoomIn, run: zoom(ZOOM_STEP) },
  zoomOut: { ...VIEW_COMMANDS.zoomOut, run: zoom(1 / ZOOM_STEP) },
};

export const GROUPS = {
  Targets: {
    accept: single("Accept the proposal", ["a"], (c) => c.editor.accept()),
    drop: single("Drop the proposal", ["d"], (c) => c.editor.drop()),
    addTarget: single("New target", ["n"], addTarget),
    nextTarget: COMMON_COMMANDS.nextTarget,
    remove: single("Delete the handle, corner or target", ["Delete", "Backspace"], remove),
    noTarget: COMMON_COMMANDS.noTarget,
  },
  Tools: {
    adjust: single("Adjust", ["v"], (c) => c.chooseTool("adjust")),
    include: single("Include", ["c"], chooseClicks("include")),
    exclude: single("Exclude", ["w"], chooseClicks("exclude")),
    polygon: COMMON_COMMANDS.polygon,
    brush: COMMON_COMMANDS.brush,
    eraser: COMMON_COMMANDS.eraser,
    more: repeating("More handles, or a wider brush", ["+", "="], resize(1)),
    less: repeating("Fewer handles, or a thinner brush", ["-", "_"], resize(-1)),
  },
  "Without a mouse": {
    arrows: repeating(
      "Move the crosshair or the handle, or choose a proposal",
      ["Arrow"],
      arrow(false),
    ),
    drag: repeating("Paint, or draw a box", ["Shift+Arrow"], arrow(true)),
    click: single("Click at the crosshair", [" "], space(false)),
    shiftClick: single("Shift-click at the crosshair", ["Shift+ "], space(true)),
  },
  Handles: {
    nextHandle: repeating("Choose the next handle", ["k"], stepHandle(1)),
    lastHandle: repeating("Choose the previous handle", ["j"], stepHandle(-1)),
    insert: single("Insert a handle after the chosen one", ["i", "Insert"], (c) =>
      insertAfterHandle(c.editor),
    ),
  },
  "Undo and view": {
    ...VIEW_COMMANDS,
    cancel: COMMON_COMMANDS.cancel,
    zoomIn: COMMON_COMMANDS.zoomIn,
    zoomOut: COMMON_COMMANDS.zoomOut,
    skeleton: single("Preview the skeleton", ["u"], () =>
      outlineAppearance.set({ showsSkeleton: !outlineAppearance.value.showsSkeleton }),
    ),
  },
  Item: TASK_COMMANDS,
};

export const COMMANDS = {
  ...GROUPS.Targets,
  ...GROUPS.Tools,
  ...GROUPS["Without a mouse"],
  ...GROUPS.Handles,
  ...GROUPS["Undo and view"],
  ...GROUPS.Item,
};

/** Everything that a key or a button can do while outlining. */

import { Preference } from "../../ui/preference";
import {
  type Command,
  type Controls,
  held,
  ITEM,
  once,
  orPanning,
  VIEW,
  ZOOM_STEP,
} from "../shared/controls";
import { type Aiming, clickCrosshair, moveCrosshair } from "./crosshair";
import {
  chooseNextHandle,
  deleteHandle,
  insertAfterHandle,
  nudgeHandle,
  spreadHandles,
} from "./model/handleEdits";
import { BRUSHES, HANDLE_COUNTS, type Outliner } from "./model/outliner";
import { placeOf } from "./model/polygon";
import { type ToolName, usesCrosshair } from "./tools";

export interface OutlineControls extends Controls<Outliner, ToolName>, Aiming {
  canClick: boolean;
}

type Run = Command<OutlineControls>["run"];

export const outlineLook = new Preference("outlining", { tint: 0.25, showsSkeleton: true });

const HOW_TO_CLICK = "Clicks need a model worker, and none is running. The other tools work.";

export const isPainting = (tool: ToolName) => tool === "brush" || tool === "eraser";

function neighbour(values: number[], value: number, direction: -1 | 1): number {
  return values[values.indexOf(value) + direction] ?? value;
}

function resize(direction: -1 | 1): Run {
  return ({ editor, tool }) => {
    if (isPainting(tool)) editor.set({ brush: neighbour(BRUSHES, editor.brush, direction) });
    else spreadHandles(editor, neighbour(HANDLE_COUNTS, editor.handleCount, direction));
  };
}

/** Moves the crosshair, or the chosen handle by a few pixels, or else through the proposals. */
function arrow(drags: boolean): Run {
  return orPanning((c: OutlineControls, direction) => {
    const { offers, offer, handle } = c.editor;
    const [[dx, dy], step] = [direction, Math.ceil(3 / c.viewport.scale)];
    if (usesCrosshair(c.tool)) moveCrosshair(c, direction, drags);
    else if (handle) nudgeHandle(c.editor, dx * step, dy * step);
    else if (offer) {
      c.editor.pointAt(offers[(offers.indexOf(offer) + dx + dy + offers.length) % offers.length]);
    }
  });
}

function space(isShifted: boolean): Run {
  return (c) => usesCrosshair(c.tool) && clickCrosshair(c, isShifted);
}

/** About the crosshair if there is one, since zooming in is how the keys work finely. */
function zoom(factor: number): Run {
  return ({ editor: { crosshair }, viewport }) =>
    viewport.zoom(factor, crosshair && viewport.toScreen(crosshair.at));
}

function stepHandle(direction: -1 | 1): Run {
  return ({ editor, viewport, tool, chooseTool }) => {
    if (tool !== "adjust") chooseTool("adjust");
    chooseNextHandle(editor, direction);
    if (editor.handle) viewport.reveal(placeOf(editor.polygon, editor.handle));
  };
}

function chooseClicks(tool: ToolName): Run {
  return (c) => (c.canClick ? c.chooseTool(tool) : c.editor.warn(HOW_TO_CLICK));
}

const cancel: Run = ({ editor, tool }) => {
  if (tool === "polygon" && editor.corners.length) editor.setCorners([]);
  else editor.cancel();
};

const remove: Run = ({ editor }) => {
  if (editor.handle) deleteHandle(editor, editor.handle);
  else if (editor.corners.length) editor.setCorners(editor.corners.slice(0, -1));
  else if (editor.active) editor.remove(editor.active.key);
};

const nextTarget: Run = ({ editor }) => {
  const keys = editor.scene.targets.map(({ key }) => key);
  editor.activate(keys[(keys.indexOf(editor.scene.active ?? -1) + 1) % keys.length]);
};

const addTarget: Run = ({ editor, tool, chooseTool, canClick }) => {
  editor.activate();
  if (tool !== "polygon" && tool !== "brush") chooseTool(canClick ? "include" : "polygon");
};

const [one, repeated] = [once<OutlineControls>, held<OutlineControls>];

export const GROUPS = {
  Targets: {
    accept: one("Accept the proposal", ["a"], (c) => c.editor.accept()),
    drop: one("Drop the proposal", ["d"], (c) => c.editor.drop()),
    addTarget: one("New target", ["n"], addTarget),
    nextTarget: one("Next target", ["t"], nextTarget),
    remove: one("Delete the handle, corner or target", ["Delete", "Backspace"], remove),
    noTarget: one("No target here", ["x"], (c) => c.openSheet("no-target")),
  },
  Tools: {
    adjust: one("Adjust", ["v"], (c) => c.chooseTool("adjust")),
    include: one("Include", ["c"], chooseClicks("include")),
    exclude: one("Exclude", ["w"], chooseClicks("exclude")),
    polygon: one("Polygon", ["p"], (c) => c.chooseTool("polygon")),
    brush: one("Brush", ["b"], (c) => c.chooseTool("brush")),
    eraser: one("Eraser", ["r"], (c) => c.chooseTool("eraser")),
    more: repeated("More handles, or a wider brush", ["+", "="], resize(1)),
    less: repeated("Fewer, or thinner", ["-", "_"], resize(-1)),
  },
  "Without a pointer": {
    arrows: repeated(
      "Move the crosshair or the handle, or choose a proposal",
      ["Arrow"],
      arrow(false),
    ),
    drag: repeated("Drag: paint, or draw a box", ["Shift+Arrow"], arrow(true)),
    click: one("Click at the crosshair", [" "], space(false)),
    shiftClick: one("Shift-click there", ["Shift+ "], space(true)),
  },
  Handles: {
    nextHandle: repeated("Choose the next handle", ["k"], stepHandle(1)),
    lastHandle: repeated("The one before", ["j"], stepHandle(-1)),
    insert: one("Insert one after it", ["i", "Insert"], (c) => insertAfterHandle(c.editor)),
  },
  "Undo and view": {
    ...VIEW,
    cancel: one("Cancel, or discard the corners", VIEW.cancel.keys, cancel),
    zoomIn: { ...VIEW.zoomIn, run: zoom(ZOOM_STEP) },
    zoomOut: { ...VIEW.zoomOut, run: zoom(1 / ZOOM_STEP) },
    skeleton: one("Preview the skeleton", ["u"], () =>
      outlineLook.set({ showsSkeleton: !outlineLook.value.showsSkeleton }),
    ),
  },
  Item: ITEM,
};

export const COMMANDS = {
  ...GROUPS.Targets,
  ...GROUPS.Tools,
  ...GROUPS["Without a pointer"],
  ...GROUPS.Handles,
  ...GROUPS["Undo and view"],
  ...GROUPS.Item,
};

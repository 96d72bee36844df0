/** Everything that a key or a button can do while outlining. */

import { Preference } from "../../ui/preference";
import { type Command, type Controls, held, ITEM, once, VIEW } from "../controls";
import {
  chooseNextHandle,
  deleteHandle,
  insertAfterHandle,
  nudgeHandle,
  spreadHandles,
} from "./model/handling";
import { BRUSHES, HANDLE_COUNTS, type Outliner } from "./model/outliner";
import { placeOf } from "./model/polygon";
import type { ToolName } from "./tools";

export interface OutlineControls extends Controls<Outliner, ToolName> {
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

/** Moves the chosen handle by a few pixels of the screen, or else steps through the proposals. */
function arrow(dx: number, dy: number): Run {
  return ({ editor, viewport }) => {
    const { offers, offer } = editor;
    const step = Math.ceil(3 / viewport.scale);
    if (editor.handle) nudgeHandle(editor, dx * step, dy * step);
    else if (offer) {
      editor.pointAt(offers[(offers.indexOf(offer) + dx + dy + offers.length) % offers.length]);
    }
  };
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

const remove: Run = ({ editor }) => {
  if (editor.corners.length) editor.undo();
  else if (editor.handle) deleteHandle(editor, editor.handle);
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
    right: repeated("Next proposal", ["ArrowRight"], arrow(1, 0)),
    left: repeated("The one before", ["ArrowLeft"], arrow(-1, 0)),
    addTarget: one("New target", ["n"], addTarget),
    nextTarget: one("Next target", ["t"], nextTarget),
    remove: one("Delete the handle or target", ["Delete", "Backspace"], remove),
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
  Handles: {
    nextHandle: repeated("Choose the next handle", ["k"], stepHandle(1)),
    lastHandle: repeated("The one before", ["j"], stepHandle(-1)),
    up: repeated("Move it up (any arrow moves it)", ["ArrowUp"], arrow(0, -1)),
    down: repeated("Move it down", ["ArrowDown"], arrow(0, 1)),
    insert: one("Insert one after it", ["i", "Insert"], (c) => insertAfterHandle(c.editor)),
  },
  "Undo and view": {
    ...VIEW,
    skeleton: one("Preview the skeleton", ["u"], () =>
      outlineLook.set({ showsSkeleton: !outlineLook.value.showsSkeleton }),
    ),
  },
  Item: ITEM,
};

export const COMMANDS = {
  ...GROUPS.Targets,
  ...GROUPS.Tools,
  ...GROUPS.Handles,
  ...GROUPS["Undo and view"],
  ...GROUPS.Item,
};

/**
 * The commands for networks and trees. The help dialog lists them, so this file must import the
 * models only as types: they are loaded with the editor.
 */

import {
  type Command,
  orPan,
  repeatingCommand,
  singleCommand,
  TASK_COMMANDS,
  VIEW_COMMANDS,
} from "../../shared/controls";
import { clickCrosshair, moveCrosshair } from "../../shared/crosshair";
import { COMMON_COMMANDS, type OutlineControls, resizeBrush } from "../commands";
import type { Strands } from "./model/strands";
import type { StrandTool } from "./tools";

export interface StrandControls extends OutlineControls<StrandTool> {
  strands: Strands;
  /** Set if the dataset learns from finished pictures, and this one is still open. */
  handIn?(): void;
}

type Handler = Command<StrandControls>["run"];

const SENSITIVITY_STEP = 0.05;

const chooseTrace: Handler = ({ strands, chooseTool }) => {
  strands.trace.setStraight({ isChosen: false });
  chooseTool("trace");
};

const chooseStraight: Handler = ({ strands, tool, chooseTool }) => {
  if (tool === "trace") strands.trace.toggleStraight();
  else strands.trace.setStraight({ isChosen: true });
  chooseTool("trace");
};

const cancel: Handler = (c) => {
  c.strands.trace.end();
  COMMON_COMMANDS.cancel.run(c);
};

/** It never removes a whole target, which here is all of the person's work. */
const remove: Handler = ({ editor, strands, tool, chooseTool }) => {
  if (editor.corners.length) editor.setCorners(editor.corners.slice(0, -1));
  else if (strands.trace.isOpen) strands.trace.undo();
  else if (tool !== "delete") chooseTool("delete");
  else if (editor.cursor) strands.deletion.deleteMarked();
};

const addTarget: Handler = (c) => {
  c.strands.trace.end();
  c.editor.activate();
  if (c.tool !== "brush" && c.tool !== "polygon") c.chooseTool("trace");
};

function stepSensitivity(direction: -1 | 1): Handler {
  return ({ strands: { offers } }) => {
    if (offers.sensitivity === undefined) return;
    const percent = Math.round(100 * (offers.sensitivity + direction * SENSITIVITY_STEP));
    offers.setSensitivity(Math.min(Math.max(percent, 1), 100) / 100);
  };
}

const arrow = (drags: boolean) =>
  orPan((c: StrandControls, direction) => moveCrosshair(c, direction, drags));

const [single, repeating] = [singleCommand<StrandControls>, repeatingCommand<StrandControls>];

export const GROUPS = {
  Tools: {
    trace: single("Trace", ["t"], chooseTrace),
    straight: single("Straight", ["i"], chooseStraight),
    delete: single("Delete", ["d"], (c) => c.chooseTool("delete")),
    brush: COMMON_COMMANDS.brush,
    eraser: COMMON_COMMANDS.eraser,
    polygon: COMMON_COMMANDS.polygon,
    wider: repeating("A wider brush", ["+", "="], (c) => resizeBrush(c.editor, 1)),
    thinner: repeating("A thinner brush", ["-", "_"], (c) => resizeBrush(c.editor, -1)),
    cancel: single("End the strand, or cancel", VIEW_COMMANDS.cancel.keys, cancel),
  },
  Proposal: {
    take: single("Take the proposal", ["a"], (c) => c.strands.offers.take()),
    show: single("Show or hide the proposal", ["q"], ({ strands: { offers } }) =>
      offers.show(!offers.visible),
    ),
    fewer: repeating("The filter finds less", ["["], stepSensitivity(-1)),
    more: repeating("The filter finds more", ["]"], stepSensitivity(1)),
    finish: single("Mark a finished region", ["m"], (c) => c.handIn && c.chooseTool("finish")),
    handIn: single("Give it to the dataset's model", ["g"], (c) => c.handIn?.()),
  },
  "Without a mouse": {
    arrows: repeating("Move the crosshair", ["Arrow"], arrow(false)),
    drag: repeating("Draw straight, paint, or draw a box", ["Shift+Arrow"], arrow(true)),
    click: single("Click at the crosshair", [" "], (c) => clickCrosshair(c, false)),
    shiftClick: single("Shift-click at the crosshair", ["Shift+ "], (c) => clickCrosshair(c, true)),
    remove: single("Delete the last click, or the marked strand", ["Delete", "Backspace"], remove),
  },
  Targets: {
    addTarget: single("New target", ["n"], addTarget),
    nextTarget: { ...COMMON_COMMANDS.nextTarget, keys: ["j"] },
    noTarget: COMMON_COMMANDS.noTarget,
  },
  "Undo and view": {
    undo: VIEW_COMMANDS.undo,
    redo: VIEW_COMMANDS.redo,
    hide: single("Hide the outline", ["o"], (c) => c.strands.toggleOutline()),
    move: VIEW_COMMANDS.move,
    zoomIn: COMMON_COMMANDS.zoomIn,
    zoomOut: COMMON_COMMANDS.zoomOut,
    fit: VIEW_COMMANDS.fit,
    contrast: VIEW_COMMANDS.contrast,
  },
  Item: TASK_COMMANDS,
};

export const COMMANDS = {
  ...GROUPS.Tools,
  ...GROUPS.Proposal,
  ...GROUPS["Without a mouse"],
  ...GROUPS.Targets,
  ...GROUPS["Undo and view"],
  ...GROUPS.Item,
};

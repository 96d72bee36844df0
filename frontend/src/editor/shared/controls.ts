/** The controls that a command acts on, and the commands that all canvas editors share. */

import type { Observable } from "../../observable";
import type { Direction, KeyBinding } from "../../ui/input/keyboard";
import type { Viewport } from "./canvas/viewport";
import type { EditorFlow } from "./flow/editorFlow";
import type { AnswerModel } from "./flow/work";
import type { PointerTarget } from "./pointer";

export type DialogName = "help" | "flag" | "earlier";

export interface EditorModel extends Observable, AnswerModel, PointerTarget {
  cancel(): void;
  undo(): void;
  redo(): void;
}

export interface Controls<
  Model extends EditorModel = EditorModel,
  ToolName extends string = never,
> {
  editor: Model;
  viewport: Viewport;
  flow: EditorFlow;
  /** Takes Undo and Redo, if some of the steps are not the model's own. */
  history?: Pick<EditorModel, "undo" | "redo">;
  tool: ToolName | "move";
  chooseTool(tool: ToolName | "move"): void;
  openDialog(dialog: DialogName): void;
}

export type AnyControls = Controls<EditorModel, string>;

/** `direction` is that of the arrow key, if one was pressed. */
export type Handler<C> = (controls: C, direction?: Direction) => void;

export interface Command<C = AnyControls> extends KeyBinding<C> {
  label: string;
}

export function singleCommand<C = AnyControls>(
  label: string,
  keys: string[],
  run: Handler<C>,
): Command<C> {
  return { label, keys, run };
}

export function repeatingCommand<C = AnyControls>(
  label: string,
  keys: string[],
  run: Handler<C>,
): Command<C> {
  return { label, keys, run, repeats: true };
}

const PAN_STEP = 40;
export const ZOOM_STEP = 1.4;

/** Wraps an arrow key's command, so that with the move tool it pans the picture. */
export function orPan<C extends AnyControls>(
  run: (controls: C, direction: Direction) => void,
): Handler<C> {
  return (c, [dx, dy] = [0, 0]) =>
    c.tool === "move" ? c.viewport.pan(PAN_STEP * dx, PAN_STEP * dy) : run(c, [dx, dy]);
}

/** The contrast button listens to this, if there is one. */
export const contrastKey = new EventTarget();

export const VIEW_COMMANDS = {
  cancel: singleCommand("Cancel", ["Escape"], (c) => c.editor.cancel()),
  undo: repeatingCommand("Undo", ["Mod+z", "z"], (c) => (c.history ?? c.editor).undo()),
  redo: repeatingCommand("Redo", ["Mod+Shift+z", "Mod+y", "y"], (c) =>
    (c.history ?? c.editor).redo(),
  ),
  move: singleCommand("Move the picture", ["h"], (c) => c.chooseTool("move")),
  zoomIn: repeatingCommand("Zoom in", ["."], (c) => c.viewport.zoom(ZOOM_STEP)),
  zoomOut: repeatingCommand("Zoom out", [","], (c) => c.viewport.zoom(1 / ZOOM_STEP)),
  fit: singleCommand("Fit to the window", ["0"], (c) => c.viewport.fit()),
  contrast: singleCommand("A photograph's contrast and channels", ["/"], () =>
    contrastKey.dispatchEvent(new Event("press")),
  ),
};

export const TASK_COMMANDS = {
  submit: singleCommand("Submit", ["Enter"], (c) => c.flow.submit()),
  skip: singleCommand("Skip", ["s"], (c) => c.flow.skip()),
  flag: singleCommand("Flag", ["f"], (c) => c.openDialog("flag")),
  earlier: singleCommand("Earlier answers", ["e"], (c) => c.openDialog("earlier")),
  help: singleCommand("Help and guidelines", ["?"], (c) => c.openDialog("help")),
};

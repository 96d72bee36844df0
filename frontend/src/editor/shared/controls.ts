/** What both editors have: the means to act, and the commands that they share. */

import type { VersionedAnswer } from "../../api/schema";
import type { Observable } from "../../observable";
import type { Viewport } from "./canvas/viewport";
import type { Flow } from "./flow/taskFlow";
import type { Pointable } from "./pointer";

export type Sheet = "help" | "flag" | "earlier" | "no-target";

export interface Editable extends Observable, Pointable {
  onEdit(): void;
  answer(): VersionedAnswer;
  draft(): VersionedAnswer;
  /** False if something comes first, which it then does or says. */
  prepareToSubmit(): boolean;
  cancel(): void;
  undo(): void;
  redo(): void;
}

export interface Controls<Model extends Editable = Editable, ToolName extends string = never> {
  editor: Model;
  viewport: Viewport;
  flow: Flow;
  tool: ToolName | "move";
  chooseTool(tool: ToolName | "move"): void;
  openSheet(sheet: Sheet): void;
}

export type AnyControls = Controls<Editable, string>;

export type Direction = readonly [dx: number, dy: number];

/** `direction` is that of the arrow key, if one was pressed. */
export type Run<Own> = (controls: Own, direction?: Direction) => void;

export interface Command<Own = AnyControls> {
  label: string;
  /** As `chordOf` names them, or "Arrow" for any of the four. The first is shown. */
  keys: string[];
  run: Run<Own>;
  /** Holding the key down repeats it. */
  repeats?: true;
}

export function once<Own = AnyControls>(
  label: string,
  keys: string[],
  run: Run<Own>,
): Command<Own> {
  return { label, keys, run };
}

export function held<Own = AnyControls>(
  label: string,
  keys: string[],
  run: Run<Own>,
): Command<Own> {
  return { label, keys, run, repeats: true };
}

const PAN_STEP = 40;
export const ZOOM_STEP = 1.4;

/** What an arrow key does, unless the hand is the tool: then it moves the picture. */
export function orPanning<Own extends AnyControls>(
  run: (controls: Own, direction: Direction) => void,
): Run<Own> {
  return (c, [dx, dy] = [0, 0]) =>
    c.tool === "move" ? c.viewport.pan(PAN_STEP * dx, PAN_STEP * dy) : run(c, [dx, dy]);
}

export const VIEW = {
  cancel: once("Cancel", ["Escape"], (c) => c.editor.cancel()),
  undo: held("Undo", ["Mod+z", "z"], (c) => c.editor.undo()),
  redo: held("Redo", ["Mod+Shift+z", "Mod+y", "y"], (c) => c.editor.redo()),
  move: once("Move the picture", ["h"], (c) => c.chooseTool("move")),
  zoomIn: held("Zoom in", ["."], (c) => c.viewport.zoom(ZOOM_STEP)),
  zoomOut: held("Zoom out", [","], (c) => c.viewport.zoom(1 / ZOOM_STEP)),
  fit: once("Fit to the window", ["0"], (c) => c.viewport.fit()),
};

export const ITEM = {
  submit: once("Submit", ["Enter"], (c) => c.flow.submit()),
  skip: once("Skip", ["s"], (c) => c.flow.skip()),
  flag: once("Flag", ["f"], (c) => c.openSheet("flag")),
  earlier: once("Earlier answers", ["e"], (c) => c.openSheet("earlier")),
  help: once("Help and guidelines", ["?"], (c) => c.openSheet("help")),
};

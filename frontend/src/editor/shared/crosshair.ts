/** A pointer that the keys move. It feeds the same handlers as the mouse does. */

import type { Direction } from "../../ui/input/keyboard";
import type { Viewport } from "./canvas/viewport";
import { type PointerInfo, REACH, type Tool } from "./pointer";
import type { ScreenPoint, ShapePoint } from "./points";

/** A step is in CSS pixels, so zooming in makes it finer, down to one pixel of the picture. */
const STEP = 8;

/** Its position, and where its drag began. */
export interface Crosshair {
  at: ShapePoint;
  start?: ShapePoint;
}

interface CrosshairModel {
  size: { width: number; height: number };
  crosshair?: Crosshair;
  gesture?: unknown;
  /** Those of a polygon that is being drawn. */
  corners?: readonly ShapePoint[];
  set(changes: { crosshair: Crosshair }): void;
}

export interface CrosshairContext<Model extends CrosshairModel = CrosshairModel> {
  editor: Model;
  viewport: Viewport;
  handler: Tool<Model>;
}

/** With `drags`, it is as if the button were down until `releaseCrosshair`. */
export function moveCrosshair(
  context: CrosshairContext,
  [dx, dy]: Direction,
  drags: boolean,
): void {
  const { editor, viewport, handler } = context;
  if (!drags) releaseCrosshair(context);
  const from = positionOf(context);
  const step = Math.max(Math.round(STEP / viewport.scale), 1);
  const at = inPicture(editor, { x: from.x + dx * step, y: from.y + dy * step } as ShapePoint);
  // Escape ends a drag, and the next one starts where the crosshair then is.
  const start = (editor.gesture ? editor.crosshair?.start : undefined) ?? from;
  editor.set({ crosshair: drags ? { at, start } : { at } });
  viewport.reveal(at);
  if (drags && handler.drag) handler.drag(editor, start, pointing(context));
  else handler.hover?.(editor, pointing(context));
}

export function releaseCrosshair({ editor, handler }: CrosshairContext): void {
  if (!editor.crosshair?.start) return;
  editor.set({ crosshair: { at: editor.crosshair.at } });
  if (editor.gesture) handler.drop?.(editor);
}

/** The first press only shows the crosshair, so that a click never lands at an unseen position. */
export function clickCrosshair(context: CrosshairContext, isShifted: boolean): void {
  const { editor, handler } = context;
  releaseCrosshair(context);
  if (editor.crosshair) handler.click?.(editor, pointing(context, isShifted));
  else moveCrosshair(context, [0, 0], false);
}

/** A drag by the keys ends when Shift is let go. Returns the function that stops listening. */
export function releaseWithShift(context: CrosshairContext): () => void {
  const release = ({ key }: KeyboardEvent) => key === "Shift" && releaseCrosshair(context);
  window.addEventListener("keyup", release);
  return () => window.removeEventListener("keyup", release);
}

export function crosshairPath({ x, y }: ShapePoint, { scale }: Viewport): Path2D {
  const path = new Path2D();
  for (const side of [-1 / scale, 1 / scale]) {
    path.moveTo(x + 5 * side, y);
    path.lineTo(x + 15 * side, y);
    path.moveTo(x, y + 5 * side);
    path.lineTo(x, y + 15 * side);
  }
  return path;
}

/** The crosshair starts at the polygon's last corner, or else in the middle of the view. */
function positionOf({ editor, viewport }: CrosshairContext): ShapePoint {
  const middle = { x: viewport.width / 2, y: viewport.height / 2 } as ScreenPoint;
  const place = editor.crosshair?.at ?? editor.corners?.at(-1) ?? viewport.toShape(middle);
  return inPicture(editor, place);
}

/** A point may lie one pixel outside the picture, so that a polygon can take in its edge. */
function inPicture({ size }: CrosshairModel, { x, y }: ShapePoint): ShapePoint {
  const within = (value: number, most: number) => Math.min(Math.max(Math.round(value), -1), most);
  return { x: within(x, size.width), y: within(y, size.height) } as ShapePoint;
}

function pointing(context: CrosshairContext, isShifted = false): PointerInfo {
  const reach = REACH.mouse / context.viewport.scale;
  return { point: positionOf(context), reach, isShifted, adds: isShifted };
}

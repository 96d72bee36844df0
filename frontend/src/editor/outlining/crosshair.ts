/** A pointer that the keys move. It feeds the same handlers as the mouse does. */

import type { Direction } from "../../ui/input/keyboard";
import type { Viewport } from "../shared/canvas/viewport";
import { type PointerInfo, REACH, type Tool } from "../shared/pointer";
import type { ScreenPoint, ShapePoint } from "../shared/points";
import type { Outliner } from "./model/outliner";

/** A step is in CSS pixels, so zooming in makes it finer, down to one pixel of the picture. */
const STEP = 8;

export interface CrosshairContext {
  editor: Outliner;
  viewport: Viewport;
  handler: Tool<Outliner>;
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
  const start = (editor.gesture && editor.crosshair?.start) || from;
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

/** The crosshair starts at the polygon's last corner, or else in the middle of the view. */
function positionOf({ editor, viewport }: CrosshairContext): ShapePoint {
  const middle = { x: viewport.width / 2, y: viewport.height / 2 } as ScreenPoint;
  const place = editor.crosshair?.at ?? editor.corners.at(-1) ?? viewport.toShape(middle);
  return inPicture(editor, place);
}

/** A point may lie one pixel outside the picture, so that a polygon can take in its edge. */
function inPicture({ size }: Outliner, { x, y }: ShapePoint): ShapePoint {
  const within = (value: number, most: number) => Math.min(Math.max(Math.round(value), -1), most);
  return { x: within(x, size.width), y: within(y, size.height) } as ShapePoint;
}

function pointing(context: CrosshairContext, isShifted = false): PointerInfo {
  const reach = REACH.mouse / context.viewport.scale;
  return { point: positionOf(context), reach, isShifted, adds: isShifted };
}

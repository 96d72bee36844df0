/** Turns a pointer's moves, clicks and drags over a tile's picture into edits. */

import { type MouseEvent, type PointerEvent, useRef, useState } from "react";
import type { Viewport } from "../shared/canvas/viewport";
import { distance, type ScreenPoint, type ShapePoint } from "../shared/points";
import type { Screen } from "./model/screen";
import type { Tile } from "./model/tile";

/** How far a pointer may miss, in screen pixels. */
const REACH = { mouse: 16, touch: 26 };
/** A mouse that moves less than this while it is pressed, in screen pixels, has clicked. */
const CLICK_SLACK = 8;

export function useTilePointer(screen: Screen, tile: Tile, viewport: Viewport) {
  const press = useRef<{ start: ShapePoint; isMouse: boolean; isDrag: boolean }>(undefined);
  const [stroke, setStroke] = useState<ShapePoint[]>();

  function pointOf({ clientX, clientY, currentTarget }: MouseEvent): ShapePoint {
    const { left, top } = currentTarget.getBoundingClientRect();
    return viewport.toShape({ x: clientX - left, y: clientY - top } as ScreenPoint);
  }
  function editAt(event: MouseEvent, isMouse: boolean) {
    const reach = REACH[isMouse ? "mouse" : "touch"] / viewport.scale;
    return tile.editAt(pointOf(event), reach, { hasPreview: isMouse });
  }

  const handlers = {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      const isMouse = event.pointerType === "mouse";
      press.current = { start: pointOf(event), isMouse, isDrag: false };
      if (isMouse) event.currentTarget.setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent) {
      if (event.pointerType !== "mouse" || !tile.isEditable) return;
      const [pressed, point] = [event.buttons === 1 && press.current, pointOf(event)];
      if (!pressed) return tile.point(editAt(event, true));
      pressed.isDrag ||= distance(pressed.start, point) * viewport.scale > CLICK_SLACK;
      if (!pressed.isDrag) return;
      const longer = [...(stroke ?? [pressed.start]), point];
      setStroke(longer);
      tile.point(tile.editAlong(longer));
    },
    onPointerLeave({ pointerType }: PointerEvent) {
      if (pointerType === "mouse") tile.point(undefined);
    },
    onLostPointerCapture: () => setStroke(undefined),
    onPointerUp() {
      if (stroke) screen.edit(tile, tile.editAlong(stroke));
    },
    onClick(event: MouseEvent) {
      const pressed = press.current;
      press.current = undefined;
      // A double click prunes in the editor. Here its second half would bring the branch back.
      if (!pressed || pressed.isDrag || (pressed.isMouse && event.detail === 2)) return;
      const edit = editAt(event, pressed.isMouse);
      if (edit) screen.edit(tile, edit, pointOf(event));
    },
  };
  return { stroke, handlers };
}

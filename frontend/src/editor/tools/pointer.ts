/** Sorts mouse, pen and touch events into hovers, clicks, drags, pans and pinches. */

import type { Viewport } from "../canvas/viewport";
import type { Editor } from "../model/editor";
import { distance, type ScreenPoint, type ShapePoint } from "../model/points";
import type { Pointing, Tool } from "./tools";

// In CSS pixels: how far from a branch a click may land, and may move before it is a drag.
const REACH = { mouse: 12, finger: 22 };
const SLOP = { mouse: 5, finger: 10 };

interface Press {
  screen: ScreenPoint;
  shape: ShapePoint;
  phase: "down" | "dragging" | "panning" | "over";
}

/** Returns the function that stops listening. */
export function listenToPointers(
  element: HTMLElement,
  editor: Editor,
  viewport: Viewport,
  tool: Tool,
): () => void {
  const down = new Map<number, ScreenPoint>();
  let press: Press | undefined;
  let lastWasMouse = false;

  const onScreen = (event: MouseEvent) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top } as ScreenPoint;
  };
  const kind = () => (lastWasMouse ? "mouse" : "finger");
  const pointing = (event: MouseEvent): Pointing => ({
    point: viewport.toShape(onScreen(event)),
    reach: REACH[kind()] / viewport.scale,
    adds: event.shiftKey || !lastWasMouse,
  });

  function begin(event: PointerEvent) {
    lastWasMouse = event.pointerType === "mouse";
    const screen = onScreen(event);
    element.setPointerCapture(event.pointerId);
    down.set(event.pointerId, screen);
    const pans = down.size > 1 || event.button !== 0 || !tool.drag;
    if (editor.gesture) editor.abortDrag(); // a second finger means that the first was no stroke
    press = { screen, shape: viewport.toShape(screen), phase: pans ? "panning" : "down" };
  }

  function move(event: PointerEvent) {
    const [before, now] = [down.get(event.pointerId), onScreen(event)];
    if (!press || !before) {
      lastWasMouse = event.pointerType === "mouse";
      if (event.pointerType !== "touch") tool.hover?.(editor, pointing(event));
      return;
    }
    down.set(event.pointerId, now);
    if (press.phase === "panning") {
      const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
      if (other) viewport.zoom(distance(now, other) / (distance(before, other) || 1), middle());
      viewport.pan((now.x - before.x) / down.size, (now.y - before.y) / down.size);
      return;
    }
    if (press.phase === "dragging" && !editor.gesture) press.phase = "over"; // by Escape
    if (press.phase === "down" && distance(now, press.screen) > SLOP[kind()]) {
      press.phase = "dragging";
    }
    if (press.phase === "dragging") tool.drag?.(editor, press.shape, pointing(event));
  }

  function end(event: PointerEvent) {
    if (!down.delete(event.pointerId) || down.size) return;
    if (event.type === "pointercancel") editor.abortDrag();
    else if (press?.phase === "down") tool.click?.(editor, pointing(event));
    else if (press?.phase === "dragging") editor.endDrag();
    press = undefined;
  }

  function middle(): ScreenPoint {
    const [a, b] = down.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 } as ScreenPoint;
  }

  function wheel(event: WheelEvent) {
    event.preventDefault();
    // A trackpad's pinch arrives as small steps with Ctrl held.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    viewport.zoom(Math.exp(-Math.max(Math.min(pixels, 200), -200) / 500), onScreen(event));
  }

  const listening = new AbortController();
  const options = { signal: listening.signal, passive: false };
  element.addEventListener("pointerdown", begin, options);
  element.addEventListener("pointermove", move, options);
  element.addEventListener("pointerup", end, options);
  element.addEventListener("pointercancel", end, options);
  element.addEventListener("pointerleave", () => editor.point(undefined), options);
  element.addEventListener("dblclick", (e) => tool.doubleClick?.(editor, pointing(e)), options);
  element.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  element.addEventListener("wheel", wheel, options);
  return () => listening.abort();
}

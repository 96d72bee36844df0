/** Sorts mouse, pen and touch events into hovers, clicks, drags, pans and pinches. */

import type { Viewport } from "./canvas/viewport";
import { distance, type ScreenPoint, type ShapePoint } from "./points";

// In CSS pixels: how far from a branch a click may land, and may move before it is a drag.
export const REACH = { mouse: 12, finger: 22 };
const DRAG_THRESHOLD = { mouse: 5, finger: 10 };
const DOUBLE_TAP_MS = 350;

export interface PointerInfo {
  point: ShapePoint;
  /** How far the pointer may miss, in the picture's pixels. */
  reach: number;
  isShifted: boolean;
  /** Whether a click adds to the selection: Shift is down, or the pointer is a finger or a pen. */
  adds: boolean;
}

export interface Tool<Model> {
  hover?(editor: Model, at: PointerInfo): void;
  click?(editor: Model, at: PointerInfo): void;
  /** Takes the place of the second `click`, if the tool has it. */
  doubleClick?(editor: Model, at: PointerInfo): void;
  /** Whether a drag that starts here is the tool's. If not, the drag moves the picture. */
  grabs?(editor: Model, at: PointerInfo): boolean;
  drag?(editor: Model, start: ShapePoint, at: PointerInfo): void;
  drop?(editor: Model): void;
  /** The drag has turned out to be a pinch, or the system has cancelled it. */
  abort?(): void;
}

export interface PointerTarget {
  /** Set during a drag. */
  gesture?: unknown;
  abortDrag(): void;
  point(nothing: undefined): void;
}

interface Press {
  screen: ScreenPoint;
  start: PointerInfo;
  phase: "down" | "dragging" | "panning" | "over";
  /** It is the second half of a double click or a double tap. */
  isRepeat: boolean;
}

/** Returns the function that stops listening. */
export function listenToPointers<Model extends PointerTarget>(
  element: HTMLElement,
  editor: Model,
  viewport: Viewport,
  tool: Tool<Model>,
): () => void {
  const down = new Map<number, ScreenPoint>();
  let press: Press | undefined;
  let lastWasMouse = false;
  let lastTap: { screen: ScreenPoint; time: number } | undefined;

  const onScreen = (event: MouseEvent) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top } as ScreenPoint;
  };
  const kind = () => (lastWasMouse ? "mouse" : "finger");
  const pointing = (event: MouseEvent): PointerInfo => ({
    point: viewport.toShape(onScreen(event)),
    reach: REACH[kind()] / viewport.scale,
    isShifted: event.shiftKey,
    adds: event.shiftKey || !lastWasMouse,
  });

  function begin(event: PointerEvent) {
    lastWasMouse = event.pointerType === "mouse";
    const screen = onScreen(event);
    element.setPointerCapture(event.pointerId);
    down.set(event.pointerId, screen);
    const pans = down.size > 1 || event.button !== 0;
    if (editor.gesture) abort(); // a second finger means a pinch, not a stroke
    const isRepeat =
      lastTap !== undefined &&
      event.timeStamp - lastTap.time < DOUBLE_TAP_MS &&
      distance(lastTap.screen, screen) < DRAG_THRESHOLD.finger;
    press = { screen, start: pointing(event), phase: pans ? "panning" : "down", isRepeat };
  }

  /**
   * Only mouse events carry the system's click count, which follows the person's double-click
   * speed.
   */
  function count(event: MouseEvent) {
    if (press && lastWasMouse) press.isRepeat = event.detail > 1;
  }

  function click({ screen, isRepeat }: Press, event: PointerEvent) {
    lastTap = lastWasMouse ? undefined : { screen, time: event.timeStamp };
    if (isRepeat && tool.doubleClick) tool.doubleClick(editor, pointing(event));
    else tool.click?.(editor, pointing(event));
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
    if (press.phase === "dragging" && !editor.gesture) press.phase = "over"; // Escape has aborted the drag
    if (press.phase === "down" && distance(now, press.screen) > DRAG_THRESHOLD[kind()]) {
      press.phase =
        tool.drag && (tool.grabs?.(editor, press.start) ?? true) ? "dragging" : "panning";
    }
    if (press.phase === "dragging") tool.drag?.(editor, press.start.point, pointing(event));
  }

  function end(event: PointerEvent) {
    if (!down.delete(event.pointerId) || down.size) return;
    if (event.type === "pointercancel") abort();
    else if (press?.phase === "down") click(press, event);
    else if (press?.phase === "dragging") tool.drop?.(editor);
    press = undefined;
  }

  function abort() {
    if (editor.gesture) tool.abort?.();
    editor.abortDrag();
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

  const aborter = new AbortController();
  const options = { signal: aborter.signal, passive: false };
  element.addEventListener("pointerdown", begin, options);
  element.addEventListener("mousedown", count, options);
  element.addEventListener("pointermove", move, options);
  element.addEventListener("pointerup", end, options);
  element.addEventListener("pointercancel", end, options);
  element.addEventListener("pointerleave", () => editor.point(undefined), options);
  element.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  element.addEventListener("wheel", wheel, options);
  return () => aborter.abort();
}

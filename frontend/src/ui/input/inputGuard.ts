/** Input that was meant for one item must not land on the next. */

import "./inputGuard.css";
import { useLayoutEffect } from "react";

/** The usual limit of a double click. Nobody judges a new shape in less time. */
const GUARD_MS = 500;
/** These keys change no answer, so the guard lets them through. */
const NAVIGATION_KEYS = /^(Tab|Escape|Shift|Control|Alt|Meta|Arrow)/;

let timer: ReturnType<typeof setTimeout> | undefined;
let hasHadInput = false;
let lastKey: string | undefined;
/**
 * The key that caused the last change. It is ignored for as long as it is held or pressed again.
 */
let triggerKey: string | undefined;

/** For a moment after `subject` changes, keys do nothing and clicks miss the page's <main>. */
export function useInputGuard(subject: unknown): void {
  useLayoutEffect(() => {
    if (subject === undefined || !hasHadInput) return;
    triggerKey = lastKey;
    startGuard();
  }, [subject]);
}

function startGuard(): void {
  document.documentElement.toggleAttribute("data-input-guard", true);
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = undefined;
    document.documentElement.removeAttribute("data-input-guard");
  }, GUARD_MS);
}

function guardKey(event: KeyboardEvent): void {
  hasHadInput = true;
  const { key, repeat, target } = event;
  const isInDialog = target instanceof Element && target.closest("dialog");
  const isLeftOver = timer !== undefined || (repeat && key === triggerKey);
  if (!isLeftOver || isInDialog || NAVIGATION_KEYS.test(key)) {
    [lastKey, triggerKey] = [key, undefined];
    return;
  }
  if (key === triggerKey) startGuard();
  event.stopImmediatePropagation();
  // These two would press a button that has the focus. The browser's own keys still work.
  if (key === "Enter" || key === " ") event.preventDefault();
}

function recordPointer(): void {
  [hasHadInput, lastKey] = [true, undefined];
}

window.addEventListener("keydown", guardKey, { capture: true });
window.addEventListener("pointerdown", recordPointer, { capture: true });

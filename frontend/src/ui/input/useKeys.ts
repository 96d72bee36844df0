import { useEffect } from "react";
import { handleKey } from "./keyboard";

/** Binds keys on a page other than the editor. The keys are named as in the editor's commands. */
export function useKeys(actions: Record<string, () => unknown>): void {
  useEffect(releaseFocusAfterClicks, []);
  useEffect(() => {
    const commands = Object.entries(actions).map(([key, run]) => [key, { keys: [key], run }]);
    const listen = (event: KeyboardEvent) => handleKey(event, Object.fromEntries(commands), null);
    window.addEventListener("keydown", listen);
    return () => window.removeEventListener("keydown", listen);
  });
}

/** A control that was clicked must not keep Enter and the arrows for itself. */
function releaseFocusAfterClicks(): () => void {
  function release() {
    const focused = document.activeElement;
    const keepsFocus =
      "dialog *, textarea, select, input:not([type=range], [type=radio], [type=checkbox])";
    if (focused instanceof HTMLElement && !focused.matches(keepsFocus)) focused.blur();
  }
  const aborter = new AbortController();
  const capturing = { signal: aborter.signal, capture: true };
  // This runs before a dialog opens, because the dialog would give the focus back when it closes.
  window.addEventListener("click", ({ detail }) => detail > 0 && release(), capturing);
  // A slider's drag may end without a click, and a label focuses its input only after the click.
  window.addEventListener("pointerup", () => setTimeout(release), capturing);
  return () => aborter.abort();
}

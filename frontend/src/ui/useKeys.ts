import { useEffect } from "react";
import { handleKey } from "../editor/keyboard";

/** Shortcuts of a page other than the editor, by the names that the editor's commands use. */
export function useKeys(actions: Record<string, () => unknown>): void {
  useEffect(() => {
    const commands = Object.entries(actions).map(([key, run]) => [
      key,
      { label: key, keys: [key], run },
    ]);
    const listen = (event: KeyboardEvent) => handleKey(event, Object.fromEntries(commands), null);
    window.addEventListener("keydown", listen);
    return () => window.removeEventListener("keydown", listen);
  });
}

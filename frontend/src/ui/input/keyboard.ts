/** Turns key presses into commands, and names keys for people. */

export type Direction = readonly [dx: number, dy: number];

export interface KeyBinding<Context> {
  /** Chords as `chordOf` names them, or "Arrow" for any arrow key. The first is the one shown. */
  keys: string[];
  run(context: Context, direction?: Direction): void;
  /** Whether holding the key down repeats it. */
  repeats?: true;
}

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const NAMES: Record<string, string> = {
  Mod: IS_APPLE ? "⌘" : "Ctrl",
  Arrow: "← ↑ ↓ →",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Delete: "Del",
  Escape: "Esc",
  "-": "−",
  " ": "Space",
};

export const DIRECTIONS: Record<string, Direction> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export function keyName(chord: string): string {
  const parts = chord.split(/\+(?=.)/);
  return parts.map((part) => NAMES[part] ?? part[0].toUpperCase() + part.slice(1)).join(" ");
}

/**
 * Names a key press. Shift is part of the name only where it does not just choose the character, so
 * that every keyboard layout works.
 */
function chordOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const [mod, isCharacter] = [ctrlKey || metaKey, key.length === 1];
  const shift = shiftKey && (mod || key === " " || key.startsWith("Arrow"));
  return `${mod ? "Mod+" : ""}${shift ? "Shift+" : ""}${isCharacter ? key.toLowerCase() : key}`;
}

/** Whether the control that has the focus has its own use for the key. */
function belongsToControl({ key, target }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("input:not([type]), textarea, select")) return true;
  if (key === "Enter") return target.matches("button, a, summary");
  if (key === " ") return target.matches("button, summary, input:not([type=range])");
  return (
    key.startsWith("Arrow") &&
    target.matches("input[type=range], input[type=radio], .history-plot *")
  );
}

export function handleKey<C>(
  event: KeyboardEvent,
  commands: Record<string, KeyBinding<C>>,
  controls: C,
): void {
  if (event.altKey || document.querySelector("dialog[open]") || belongsToControl(event)) return;
  const chord = chordOf(event);
  const names = [chord, chord.replace(/Arrow.*/, "Arrow")];
  const command = Object.values(commands).find(({ keys }) => keys.some((k) => names.includes(k)));
  if (!command) return;
  event.preventDefault();
  // A shortcut acts on the picture, so the keys that follow should too, and not on a focused
  // control.
  document.querySelector<HTMLElement>(".editor-frame :focus")?.blur();
  if (command.repeats || !event.repeat) command.run(controls, DIRECTIONS[event.key]);
}

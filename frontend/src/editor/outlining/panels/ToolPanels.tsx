import { Brush, CircleMinus, CirclePlus, Eraser, Pentagon, SplinePointer } from "lucide-react";
import { useObserved } from "../../../ui/hooks/useObserved";
import type { Preference } from "../../../ui/preference";
import { CommandButton, Key, useControls } from "../../shared/panels/CommandButton";
import {
  COMMANDS,
  isPainting,
  type ObjectControls,
  type OutlineControls,
  outlineAppearance,
} from "../commands";
import { spreadHandles } from "../model/handleEdits";
import { BRUSHES, HANDLE_COUNTS } from "../model/outliner";

const TOOLS = [
  ["adjust", SplinePointer],
  ["include", CirclePlus],
  ["exclude", CircleMinus],
  ["polygon", Pentagon],
  ["brush", Brush],
  ["eraser", Eraser],
] as const;

export function ToolsPanel() {
  const { editor, tool, canClick } = useControls<ObjectControls>();
  const hasCorners = editor.corners.length > 0;
  return (
    <section className="panel" aria-label="Tools">
      <div className="tools">
        {TOOLS.map(([name, icon]) => (
          <CommandButton
            key={name}
            of={COMMANDS[name]}
            icon={icon}
            className={!canClick && name.endsWith("clude") ? "muted" : ""}
            pressed={name === tool}
          >
            {COMMANDS[name].label}
          </CommandButton>
        ))}
      </div>
      {hasCorners && <PolygonButtons />}
      {isPainting(tool) ? (
        <BrushSlider />
      ) : (
        <label className="setting" hidden={hasCorners && tool === "polygon"}>
          <span>Handles</span>
          <input
            type="range"
            min={0}
            max={HANDLE_COUNTS.length - 1}
            value={HANDLE_COUNTS.indexOf(editor.handleCount)}
            disabled={tool !== "adjust"}
            onChange={(event) => spreadHandles(editor, HANDLE_COUNTS[event.target.valueAsNumber])}
          />
        </label>
      )}
    </section>
  );
}

export function BrushSlider() {
  const { editor } = useControls<OutlineControls>();
  return (
    <label className="setting">
      <span>Width {editor.brush} px</span>
      <input
        type="range"
        min={0}
        max={BRUSHES.length - 1}
        value={BRUSHES.indexOf(editor.brush)}
        onChange={(event) => editor.set({ brush: BRUSHES[event.target.valueAsNumber] })}
      />
    </label>
  );
}

/** These buttons are for touch screens, which have no Shift or Escape key. */
export function PolygonButtons() {
  const { editor } = useControls<OutlineControls>();
  const { active } = editor;
  const button = (label: string, action: () => void) => (
    <button type="button" className="button small" onClick={action}>
      {label}
    </button>
  );
  return (
    <div className="row polygon">
      {button("Finish", () => editor.closePolygon())}
      {active && button("Cut out", () => editor.closePolygon({ cuts: true }))}
      {button("Start over", () => editor.setCorners([]))}
    </div>
  );
}

export function TintSlider({ of }: { of: Preference<{ tint: number }> }) {
  const { tint } = useObserved(of).value;
  return (
    <label className="setting">
      Tint
      <input
        type="range"
        min={0}
        max={0.8}
        step={0.05}
        value={tint}
        onChange={(event) => of.set({ tint: event.target.valueAsNumber })}
      />
    </label>
  );
}

export function OutlineViewPanel() {
  const { showsSkeleton } = useObserved(outlineAppearance).value;
  return (
    <section className="panel" aria-label="View">
      <TintSlider of={outlineAppearance} />
      <div className="switches">
        <label>
          <input
            type="checkbox"
            checked={showsSkeleton}
            onChange={(event) => outlineAppearance.set({ showsSkeleton: event.target.checked })}
          />
          Preview the skeleton <Key of={COMMANDS.skeleton} />
        </label>
      </div>
    </section>
  );
}

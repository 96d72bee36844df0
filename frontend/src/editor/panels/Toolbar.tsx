import {
  Hand,
  Maximize,
  MousePointer2,
  Redo2,
  SquareDashed,
  Undo2,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { CommandButton, Key, useControls } from "./CommandButton";

export function Toolbar() {
  const { editor, tool } = useControls();
  return (
    <div className="toolbar floating">
      <CommandButton name="select" icon={MousePointer2} pressed={tool === "select"} />
      <CommandButton name="box" icon={SquareDashed} pressed={tool === "box"} />
      <CommandButton name="move" icon={Hand} pressed={tool === "move"} />
      <hr />
      <CommandButton name="undo" icon={Undo2} disabled={!editor.target.canUndo} />
      <CommandButton name="redo" icon={Redo2} disabled={!editor.target.canRedo} />
      <hr />
      <CommandButton name="zoomOut" icon={ZoomOut} className="icon-button wide-only" />
      <CommandButton name="zoomIn" icon={ZoomIn} className="icon-button wide-only" />
      <CommandButton name="fit" icon={Maximize} />
    </div>
  );
}

export function Targets() {
  const { editor } = useControls();
  if (editor.targets.length === 1) return null;
  return (
    <nav className="targets floating" aria-label="Targets">
      {editor.targets.map(({ target }, index) => (
        <button
          key={target.id}
          type="button"
          aria-pressed={index === editor.active}
          onClick={() => editor.showTarget(index)}
        >
          {index + 1} {target.label}
        </button>
      ))}
      <Key of="nextTarget" />
    </nav>
  );
}

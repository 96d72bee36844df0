import { Hand, Maximize, Redo2, Undo2, ZoomIn, ZoomOut } from "lucide-react";
import type { ReactNode } from "react";
import { ContrastButton } from "../contrast/ContrastButton";
import type { AdjustedPicture } from "../contrast/useAdjustedPicture";
import { VIEW_COMMANDS } from "../controls";
import { CommandButton, useControls } from "./CommandButton";

interface Props {
  history: { canUndo: boolean; canRedo: boolean };
  photograph?: AdjustedPicture;
  /** The editor's own tools. */
  children?: ReactNode;
}

export function Toolbar({ history, photograph, children }: Props) {
  const { tool } = useControls();
  return (
    <div className="toolbar floating">
      {children}
      <CommandButton of={VIEW_COMMANDS.move} icon={Hand} pressed={tool === "move"} />
      <hr />
      <CommandButton of={VIEW_COMMANDS.undo} icon={Undo2} disabled={!history.canUndo} />
      <CommandButton of={VIEW_COMMANDS.redo} icon={Redo2} disabled={!history.canRedo} />
      <hr />
      <CommandButton of={VIEW_COMMANDS.zoomOut} icon={ZoomOut} className="icon-button wide-only" />
      <CommandButton of={VIEW_COMMANDS.zoomIn} icon={ZoomIn} className="icon-button wide-only" />
      <CommandButton of={VIEW_COMMANDS.fit} icon={Maximize} />
      {photograph && <ContrastButton of={photograph} hasKey />}
    </div>
  );
}

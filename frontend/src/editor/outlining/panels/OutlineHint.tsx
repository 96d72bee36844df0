/** One line under the photograph: what the tool in hand would do, or what stands in the way. */

import type { Work } from "../../shared/flow/taskFlow";
import { CommandButton, useControls } from "../../shared/panels/CommandButton";
import { STATUS_TEXT } from "../../shared/workStatusText";
import { COMMANDS, isPainting, type OutlineControls } from "../commands";
import { type ToolName, usesCrosshair } from "../tools";

export function OutlineHint({ work }: { work: Work }) {
  const controls = useControls<OutlineControls>();
  const { editor } = controls;
  const warning =
    editor.warning ??
    (work.lost && `${work.lost} If you submit, your answer is kept but does not count.`);
  const isIdle = controls.tool === "adjust" && !editor.handle && !editor.corners.length;
  const status = isIdle ? STATUS_TEXT[work.status].hint : undefined;
  return (
    <div className="hint" role="status" data-warning={Boolean(warning)}>
      <span>{warning ?? status ?? instruction(controls)}</span>
      {editor.handle && !editor.gesture && (
        <CommandButton of={COMMANDS.remove} className="button small">
          Delete it
        </CommandButton>
      )}
    </div>
  );
}

function keyInstruction(tool: ToolName, cornerCount: number): string {
  if (isPainting(tool)) return "The arrows move. Hold Shift with them to paint.";
  if (tool !== "polygon") return "The arrows move and Space clicks. Hold Shift to draw a box.";
  return `The arrows move and Space sets a corner.${cornerCount > 2 ? " Enter finishes." : ""}`;
}

function instruction({ editor, tool, canClick }: OutlineControls): string {
  const { active, currentProposal, corners, handle } = editor;
  if (editor.pendingClicks) return "Segmenting. The first click on a photograph takes longest.";
  if (corners.length && tool !== "polygon") return "A polygon is not finished yet.";
  if (editor.crosshair && usesCrosshair(tool)) return keyInstruction(tool, corners.length);
  switch (tool) {
    case "adjust":
      if (handle) return "Drag the handle to move it.";
      if (active) return "Drag a handle, or the outline between two, to correct it.";
      if (currentProposal) return "Choose a dashed outline to accept it.";
      return canClick
        ? "Choose Include and click the object, or draw a polygon round it."
        : "Draw a polygon round the object, or paint it with the brush.";
    case "include":
      if (!active) return "Click an object, or drag a box round it.";
      return active.prompt
        ? "Click a part that is missing. For another object, choose New."
        : "Click a part that is missing, or another object.";
    case "exclude":
      return "Click a part that does not belong to the target.";
    case "polygon":
      return corners.length > 2
        ? "Click more corners, or the first one to finish."
        : "Click corner by corner round the object.";
    case "brush":
      return active ? "Paint what the target lacks." : "Paint a new target.";
    case "eraser":
      return "Rub out what does not belong to the target.";
    case "move":
      return "Drag to move the picture.";
  }
}

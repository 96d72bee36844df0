/** The line under the photograph. It says what the chosen tool does, or gives a warning. */

import { lostWarning } from "../../shared/answerWords";
import type { Work } from "../../shared/flow/work";
import { CommandButton, useControls } from "../../shared/panels/CommandButton";
import type { TaskKindDefinition } from "../../shared/taskKind";
import { COMMANDS, isPainting, type ObjectControls } from "../commands";
import { type ToolName, usesCrosshair } from "../tools";

export function OutlineHint({ kind, work }: { kind: TaskKindDefinition; work: Work }) {
  const controls = useControls<ObjectControls>();
  const { editor } = controls;
  const warning = editor.warning ?? (work.lost && lostWarning(work.lost));
  const isIdle = controls.tool === "adjust" && !editor.handle && !editor.corners.length;
  const status = isIdle ? kind.words.statuses[work.status].hint : undefined;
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
  if (isPainting(tool)) return "The arrow keys move the crosshair. Hold Shift with them to paint.";
  if (tool !== "polygon")
    return "The arrow keys move the crosshair, and Space clicks. Hold Shift to draw a box.";
  return `The arrow keys move the crosshair, and Space sets a corner.${cornerCount > 2 ? " Enter finishes the polygon." : ""}`;
}

function instruction({ editor, tool, canClick }: ObjectControls): string {
  const { active, currentProposal, corners, handle } = editor;
  if (editor.pendingClicks)
    return "The model is finding the outline. The first click on a photograph takes longest.";
  if (corners.length && tool !== "polygon")
    return "Your polygon is not finished yet. Choose Finish or Start over.";
  if (editor.crosshair && usesCrosshair(tool)) return keyInstruction(tool, corners.length);
  switch (tool) {
    case "adjust":
      if (handle) return "Drag the handle to move it.";
      if (active) return "To correct the outline, drag it or one of its handles (the dots).";
      if (currentProposal)
        return "The dashed outlines are a model's proposals. Choose one to accept it.";
      return canClick
        ? "Choose Include and click the object, or draw a polygon round it."
        : "Draw a polygon round the object, or paint it with the brush.";
    case "include":
      if (!active) return "Click an object, or drag a box round it.";
      return active.prompt
        ? "Click a missing part to add it. For another object, choose New."
        : "Click a missing part to add it, or click another object to outline that.";
    case "exclude":
      return "Click a part that does not belong to the target.";
    case "polygon":
      return corners.length > 2
        ? "Click to add more corners. To finish, click the first corner."
        : "Click round the object to set the corners of its outline.";
    case "brush":
      return active
        ? "Paint the parts that are missing from the target."
        : "Paint over an object to make it a new target.";
    case "eraser":
      return "Rub out what does not belong to the target.";
    case "move":
      return "Drag to move the picture.";
  }
}

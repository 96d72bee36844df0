/** One line under the photograph: what the tool in hand would do, or what stands in the way. */

import type { Work } from "../../flow";
import { CommandButton, useControls } from "../../panels/CommandButton";
import { COMMANDS, type OutlineControls } from "../commands";

export function OutlineHint({ work }: { work: Work }) {
  const controls = useControls<OutlineControls>();
  const { editor } = controls;
  const reasons = editor.canUndo ? [] : (work.task.outlining?.reasons ?? []);
  const warning =
    editor.warning ??
    (work.lost && `${work.lost} If you submit, your answer is kept but does not count.`) ??
    (reasons.length ? `Sent back: ${reasons.join("; ")}` : undefined);
  return (
    <div className="hint" role="status" data-warning={Boolean(warning)}>
      <span>{warning ?? invitation(controls)}</span>
      {editor.handle && !editor.gesture && (
        <CommandButton of={COMMANDS.remove} className="button small">
          Delete it
        </CommandButton>
      )}
    </div>
  );
}

function invitation({ editor, tool, canClick }: OutlineControls): string {
  const { active, offer, corners, handle } = editor;
  if (editor.pendingClicks) return "Segmenting. The first click on a photograph takes longest.";
  switch (tool) {
    case "adjust":
      if (handle) return "Drag the handle to move it.";
      if (active) return "Drag a handle, or the outline between two, to correct it.";
      if (offer) return "Choose a dashed outline to accept it.";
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
        ? "Click the first corner to finish. With Shift, it is cut out of the target."
        : "Click corner by corner round the object.";
    case "brush":
      return active ? "Paint what the target lacks." : "Paint a new target.";
    case "eraser":
      return "Rub out what does not belong to the target.";
    case "move":
      return "Drag to move the picture.";
  }
}

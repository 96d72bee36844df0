/** The line under the photograph. It says what to do next, or gives a warning. */

import { lostWarning } from "../../../shared/answerWords";
import type { Work } from "../../../shared/flow/work";
import { useControls } from "../../../shared/panels/CommandButton";
import type { TaskKindDefinition } from "../../../shared/taskKind";
import type { Ridges } from "../../../tracing/useRidgeMap";
import type { StrandControls } from "../commands";
import { NOT_TAKEN } from "../model/strands";
import { OfferButtons } from "./ProposalPanel";

interface Props {
  kind: TaskKindDefinition;
  work: Work;
  ridges: Ridges;
}

const NEWS = "A new proposal is ready. If you take it, your own edits stay.";
const NO_WIDTH = "It gets a length, but no width.";

export function StrandHint({ kind, work, ridges }: Props) {
  const controls = useControls<StrandControls>();
  const { editor, tool, strands } = controls;
  const warning =
    editor.warning ??
    (work.lost && lostWarning(work.lost)) ??
    (tool === "trace" ? withoutMap(ridges) : undefined);
  const isIdle = tool === "trace" && !strands.trace.isOpen && !editor.crosshair;
  const status = isIdle ? kind.words.statuses[work.status].hint : undefined;
  const isBetweenEdits = !strands.trace.isOpen && !editor.gesture && !editor.corners.length;
  // An answer does not record which proposal it took, so to it none is news.
  const isNews = strands.offers.isNews && isBetweenEdits && work.task.state !== "submitted";
  const text = warning ?? status ?? (isNews ? NEWS : instruction(controls));
  return (
    <div className="hint" role="status" data-warning={Boolean(warning)}>
      <span>{text}</span>
      {(text === NOT_TAKEN || text === NEWS) && <OfferButtons />}
    </div>
  );
}

function withoutMap({ state }: Ridges): string | undefined {
  if (state === "ready") return undefined;
  return state === "waiting"
    ? "Midrib is still finding the strands in this photograph. Until then, clicks draw straight."
    : "The path cannot follow the strands in this photograph, so clicks draw straight.";
}

function instruction(controls: StrandControls): string {
  const { editor, tool, strands } = controls;
  const usesKeys = editor.crosshair !== undefined;
  if (strands.isOutlineHidden) return "The outline is hidden until your next edit.";
  if (editor.corners.length && tool !== "polygon")
    return "Your polygon is not finished yet. Choose Finish or Start over.";
  switch (tool) {
    case "trace":
      return traceInstruction(controls);
    case "delete":
      return usesKeys
        ? "The arrow keys move the crosshair, and Space deletes the marked strand."
        : "Click a strand to delete it, or drag across several.";
    case "brush":
      return usesKeys
        ? `Hold Shift with the arrow keys to paint. ${NO_WIDTH}`
        : `Paint what the Trace tool cannot follow. ${NO_WIDTH}`;
    case "eraser":
      return usesKeys
        ? "Hold Shift with the arrow keys to rub out."
        : "Rub out what is not a strand.";
    case "polygon":
      return editor.corners.length > 2
        ? "Add more corners. Then Finish adds the area, and Cut out removes all that is in it."
        : `${usesKeys ? "Press Space" : "Click"} at each corner of an area to add or to cut out.`;
    case "finish":
      return usesKeys
        ? "Hold Shift with the arrow keys to draw a box. Space in a box removes it."
        : "Drag a box round a part in which every strand is traced. Click a box to remove it.";
    case "move":
      return "Drag to move the picture.";
  }
}

function traceInstruction({ editor, strands: { trace, offers } }: StrandControls): string {
  const usesKeys = editor.crosshair !== undefined;
  if (trace.tracer.isStraight) return `Click the two ends of a straight line. ${NO_WIDTH}`;
  if (trace.isOpen) {
    return usesKeys
      ? "Space keeps the path, and goes on from there. Enter ends the strand."
      : "Click further along to keep the path. Double-click to end the strand.";
  }
  if (usesKeys) return "The arrow keys move the crosshair. Space begins a strand.";
  if (offers.preview.length) {
    // A model's proposal can take the place of the filter's while the picture is open.
    const what =
      offers.visible?.source === "dataset"
        ? "The model proposes the yellow strands. Take them"
        : "The yellow strands are a proposal. Take it";
    return `${what}, or click one end of a strand to trace it.`;
  }
  return offers.taken
    ? "Trace the strands that are missing, and use Delete on those that are wrong."
    : "Click one end of a strand.";
}

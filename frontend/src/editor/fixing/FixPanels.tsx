/** The fixing tools' bar, their hint, and the picture of a fix proposal. */

import "./fixing.css";
import { Eraser, Link, Minus, PaintBucket, Plus, RotateCw, Ruler, Slice } from "lucide-react";
import type { Sketch } from "../../api/schema";
import { CLICK, IS_TOUCH } from "../../ui/input/touch";
import { SketchPicture } from "../../ui/SketchPicture";
import type { PruneControls } from "../pruning/commands";
import { CommandButton, useControls } from "../shared/panels/CommandButton";
import type { Ridges } from "../tracing/useRidgeMap";
import { FIX_COMMANDS, FIX_TOOL_COMMANDS } from "./commands";
import type { FixTool } from "./model/strokes";
import { isFixTool } from "./tools";

const BUTTONS = [
  ["knife", "Knife", Slice],
  ["bridge", "Bridge", Link],
  ["fill", "Fill", PaintBucket],
  ["drop", "Drop", Eraser],
] as const;

const FIX_INSTRUCTIONS: Record<FixTool, string> = {
  knife: "Drag along the line where two parts touch. Begin outside the shape.",
  bridge: "Drag from one part to the other, across whatever hides the shape.",
  fill: `${CLICK} a hole that is a mistake.`,
  drop: `${CLICK} a separate part that does not belong to the shape.`,
};

const RELINK_INSTRUCTIONS: Record<FixTool, string> = {
  knife: "Drag across a strand to cut it off. Then bridge it to its right parent.",
  bridge: "Drag from the end of a strand to the strand that it should join.",
  fill: "A tracing has no holes to fill. To open a loop, cut it with the knife.",
  drop: `${CLICK} a separate part that does not belong to the tracing.`,
};

const STRAIGHT_MEANWHILE = "Until the photograph has been read, the bridge is straight.";
const STRAIGHT_INSTEAD = "The photograph could not be read, so the bridge is straight.";

const PROPOSED =
  "Others have worked on this shape, so a manager will decide on your fix. Until then, prune the shape as it is, and go on.";

const ENDS_REVIEW = "A fix ends any review and gold mark of this item, and may cost votes.";

export function FixToolbar() {
  const { tool, fixer } = useControls<PruneControls>();
  if (!isFixTool(tool)) return null;
  return (
    <div className="fix-tools floating" role="toolbar" aria-label="Fix the shape">
      {BUTTONS.map(([name, label, icon]) => (
        <CommandButton key={name} of={FIX_COMMANDS[name]} icon={icon} pressed={tool === name}>
          {label}
        </CommandButton>
      ))}
      {tool === "bridge" && fixer.tracer && (
        <CommandButton of={FIX_TOOL_COMMANDS.straight} icon={Ruler} pressed={fixer.staysStraight}>
          Straight
        </CommandButton>
      )}
      {tool === "bridge" && fixer.lastBridge && (
        <span className="bridge-width">
          <CommandButton of={FIX_COMMANDS.narrower} icon={Minus} />
          <span>{Math.round(2 * fixer.lastBridge.radius)} px</span>
          <CommandButton of={FIX_COMMANDS.wider} icon={Plus} />
        </span>
      )}
    </div>
  );
}

/** Whether `FixHint` has something to say, in place of the editor's own hint. */
export function hasFixHint({ fixer, tool, editor }: PruneControls): boolean {
  const isProposed = fixer.fixes?.proposal && !editor.preview && !editor.obstacle;
  return Boolean(fixer.sending || fixer.failure || isFixTool(tool) || isProposed);
}

export function FixHint({ ridges }: { ridges: Ridges }) {
  const controls = useControls<PruneControls>();
  const { fixer } = controls;
  const { failure, sending, fixes } = fixer;
  const warning = sending ? undefined : (failure?.reason ?? (fixes?.proposal && PROPOSED));
  const ridgeState = controls.tool === "bridge" && !warning && !sending ? ridges.state : "none";
  const retry = ridgeState === "failed" ? ridges.retry : failure?.retry;
  return (
    <div className="hint" role="status" data-warning={Boolean(warning)}>
      <span>
        {warning ?? (sending ? "Computing the new skeleton…" : instructionFor(controls))}
        {ridgeState === "waiting" && ` ${STRAIGHT_MEANWHILE}`}
        {ridgeState === "failed" && ` ${STRAIGHT_INSTEAD}`}
        {fixer.isInReview && !warning && !sending && <strong> {ENDS_REVIEW}</strong>}
      </span>
      {retry && (
        <button type="button" className="button small" onClick={retry}>
          <RotateCw aria-hidden /> Try again
        </button>
      )}
    </div>
  );
}

function instructionFor({ fixer, tool }: PruneControls): string | undefined {
  const { crosshair, fixes, isTracing } = fixer;
  const tracer = tool === "bridge" ? fixer.tracer : undefined;
  if (!isFixTool(tool)) return undefined;
  if (crosshair) {
    const then =
      tool === "fill" || tool === "drop" || tracer ? "Space clicks" : "with Shift they draw";
    return `The arrow keys move the crosshair, and ${then}.`;
  }
  const back = IS_TOUCH ? "tap the arrow" : "press Esc";
  if (tracer?.anchor && !fixer.gesture) return `${CLICK} the other end of the bridge.`;
  if (tracer && !fixes) {
    const way = fixer.staysStraight ? "is straight" : "follows the strand";
    return `${CLICK} both ends of the bridge, or drag between them. It ${way}.`;
  }
  if (!fixes) return (isTracing ? RELINK_INSTRUCTIONS : FIX_INSTRUCTIONS)[tool];
  if (isTracing && fixes.strokes.at(-1)?.tool === "knife") {
    return `What you cut off has no parent now. Bridge it to one, drop it, or ${back} to leave it.`;
  }
  return `The shape is fixed. Go on fixing, or ${back} to prune it. Undo takes the fix back.`;
}

export function FixProposalCard({ sketch }: { sketch: Sketch }) {
  const item = { id: 0, width: 0, height: 0, has_preview: false };
  return (
    <figure className="fix-proposal floating">
      <SketchPicture item={item} sketches={[sketch]} isClose label="The shape with your fix" />
      <figcaption>Your fix proposal</figcaption>
    </figure>
  );
}

/** One line under the picture: what can be done now, what it would do, or why it cannot. */

import { Flag } from "lucide-react";
import { formatMeasure, plural } from "../../ui/format";
import { COMMANDS, type PruneControls } from "../commands";
import type { Work } from "../flow";
import type { Editor } from "../model/editor";
import type { Obstacle } from "../model/edits";
import { STANDINGS } from "../standings";
import type { ToolName } from "../tools/tools";
import { CommandButton, useControls } from "./CommandButton";

const IS_TOUCH = matchMedia("(pointer: coarse)").matches;

const OBSTACLES: Record<Obstacle, string> = {
  loop: "This belongs to a loop round a hole, so it stays. Is the hole a mistake?",
  "last-tips": "Each part of a shape keeps at least two endpoints. Is this part a mistake?",
  "too-few-boxed": "Box at least two endpoints.",
};

const STILL_MARKED = "What you marked is not pruned yet. Prune it, or submit again to keep it.";

const INVITATIONS: Record<ToolName, string> = {
  select: IS_TOUCH
    ? "Tap branches or swipe across them to prune. Tap a ring to grow one."
    : "Click a branch or drag across it to prune. Click a ring to grow one.",
  box: IS_TOUCH
    ? "Tap each endpoint to keep, or drag a box round it."
    : "Drag a box round each endpoint to keep, or choose it with ← → and press Space.",
  move: IS_TOUCH ? "Drag to move the picture." : "Drag to move the picture, or use the arrow keys.",
};

export function Hint({ work }: { work: Work }) {
  const { editor, tool } = useControls<PruneControls>();
  const { preview } = editor;
  const obstacle = preview
    ? preview.changes
      ? undefined
      : preview.edit.obstacle
    : editor.obstacle;
  const isOrdinary = work.task.state === "open" && work.task.kind === "prune";
  const isFlaggable = obstacle && obstacle !== "too-few-boxed" && isOrdinary;
  const lost = work.lost && `${work.lost} If you submit, your answer is kept but does not count.`;
  const warning = editor.isWarned ? STILL_MARKED : ((obstacle && OBSTACLES[obstacle]) ?? lost);
  return (
    <div className="hint" role="status" data-warning={Boolean(warning)}>
      <span>
        {warning ?? describePreview(editor) ?? STANDINGS[work.standing].hint ?? INVITATIONS[tool]}
      </span>
      {isFlaggable && (
        <CommandButton of={COMMANDS.flag} icon={Flag} className="button small">
          Flag the shape
        </CommandButton>
      )}
    </div>
  );
}

function describePreview({ preview, target }: Editor): string | undefined {
  if (!preview?.changes) return undefined;
  const change = preview.tips.length - target.skeleton.tips.length;
  const verb = change > 0 ? "Adds" : "Removes";
  const effect = change ? `${verb} ${plural(Math.abs(change), "endpoint")}` : "Changes endpoints";
  return `${effect} · RE ${formatMeasure(target.state.error)} → ${formatMeasure(preview.error)}`;
}

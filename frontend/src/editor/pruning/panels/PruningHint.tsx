/**
 * The line under the picture. It says what the person can do, what an edit would do, or why it
 * cannot be made.
 */

import { Flag, Wrench } from "lucide-react";
import { formatMeasure, plural } from "../../../ui/format";
import { IS_TOUCH } from "../../../ui/input/touch";
import { FIX_COMMANDS } from "../../fixing/commands";
import { isFixTool } from "../../fixing/tools";
import { networkHint } from "../../network/hints";
import { NetworkEditor } from "../../network/model/networkEditor";
import { lostWarning } from "../../shared/answerWords";
import type { Work } from "../../shared/flow/work";
import { CommandButton, useControls } from "../../shared/panels/CommandButton";
import { canFlag, type TaskKindDefinition } from "../../shared/taskKind";
import { COMMANDS, type PruneControls } from "../commands";
import type { Obstacle } from "../model/edits";
import type { SkeletonEditor } from "../model/skeletonEditor";
import type { TargetHistory } from "../model/targetHistory";
import type { ToolName } from "../tools";

const OBSTACLES: Partial<Record<Obstacle, string>> = {
  loop: "This branch is part of a loop round a hole, so it cannot be pruned. Is the hole a mistake?",
  "last-tips":
    "Each separate part of a shape must keep at least two endpoints. Is this part a mistake?",
  "too-few-boxed": "Put a box round at least two endpoints to keep.",
  "last-branch": "This is the network's last branch, so it cannot be removed.",
};

const MENDED =
  "Someone has changed this shape. Your edits to the rest of it are kept. Check the skeleton, then submit it.";

const REVIEW_STILL_DECIDES =
  "A manager's review decides this item. A correction changes only your own answer.";

const STILL_MARKED =
  "The branches that you marked are not pruned yet. Prune them, or submit again to keep them.";

const INSTRUCTIONS: Record<ToolName, string> = {
  select: IS_TOUCH
    ? "To remove a branch, tap it and choose Prune, or swipe across it. To add one, tap a dashed line or a small ring."
    : "To remove a branch, click it and choose Prune, or drag across it. To add one, click a dashed line or a small ring.",
  box: IS_TOUCH
    ? "Tap each endpoint to keep, or drag a box round it. Tap a box to take it away."
    : "Drag a box round each endpoint to keep, or choose it with ← → and press Space.",
  crossing: `${IS_TOUCH ? "Tap" : "Click"} a junction to say whether its strands join, cross or end, and which continues.`,
  root: `${IS_TOUCH ? "Tap" : "Click"} the endpoint or junction that a tree grows from.`,
  move: IS_TOUCH ? "Drag to move the picture." : "Drag to move the picture, or use the arrow keys.",
};

const FORK_INSTRUCTION = `${IS_TOUCH ? "Tap" : "Click"} a junction to say which strand continues, or that one ends there.`;

const NETWORK_INSTRUCTION = IS_TOUCH
  ? "Tap a branch to measure or label it, and again to select it. Tap a dashed branch to put it back."
  : "Point at a branch to measure its strand, or click it and choose Prune. Click a dashed branch to put it back.";

export function PruningHint({ kind, work }: { kind: TaskKindDefinition; work: Work }) {
  const { editor, tool, fixer } = useControls<PruneControls>();
  const { preview } = editor;
  const obstacle = preview
    ? preview.changes
      ? undefined
      : preview.edit.obstacle
    : editor.obstacle;
  const network = editor instanceof NetworkEditor ? networkHint(editor) : undefined;
  // Only a mend, or another person's fix, leaves a draft that nobody has saved.
  const isMended = work.status === "draft" && work.task.saved !== null && work.task.version === 0;
  const instruction =
    tool === "select" && editor.setup.structure !== "shape"
      ? NETWORK_INSTRUCTION
      : tool === "crossing" && !editor.setup.strands_cross
        ? FORK_INSTRUCTION
        : !isFixTool(tool) && INSTRUCTIONS[tool];
  const isShapeWrong = obstacle === "loop" || obstacle === "last-tips";
  const isFlaggable = isShapeWrong && !fixer.isOffered && canFlag(kind, work.task);
  const lost = work.lost && lostWarning(work.lost);
  const reviewed =
    work.task.is_reviewed && !preview?.changes && !network ? REVIEW_STILL_DECIDES : undefined;
  const warning = editor.isWarned
    ? STILL_MARKED
    : ((obstacle && OBSTACLES[obstacle]) ?? lost ?? reviewed);
  const isWarning = Boolean(warning || network?.isWarning);
  return (
    <div className="hint" role="status" data-warning={isWarning} data-needed={Boolean(network)}>
      <span>
        {warning ??
          network?.text ??
          describePreview(editor) ??
          describeTarget(editor.target) ??
          (isMended ? MENDED : kind.words.statuses[work.status].hint) ??
          instruction}
      </span>
      {network?.action && (
        <CommandButton of={network.action.command} className="button small">
          {network.action.label}
        </CommandButton>
      )}
      {isShapeWrong && fixer.isOffered && (
        <CommandButton
          of={obstacle === "loop" ? FIX_COMMANDS.fill : FIX_COMMANDS.bridge}
          icon={Wrench}
          className="button small"
        >
          {obstacle === "loop" ? "Fill a hole" : "Fix the shape"}
        </CommandButton>
      )}
      {isFlaggable && (
        <CommandButton of={COMMANDS.flag} icon={Flag} className="button small">
          Flag the shape
        </CommandButton>
      )}
    </div>
  );
}

/** Says why the target on screen would get no skeleton from this person. */
function describeTarget({ objection, abstains }: TargetHistory): string | undefined {
  if (abstains) return "This target has all the votes that it needs. You can leave it as it is.";
  if (!objection) return undefined;
  const said =
    "flag" in objection
      ? `You have flagged this target: “${objection.flag.reason}”.`
      : "You have marked this target as unusable.";
  return `${said} Undo takes that back.`;
}

function describePreview({ preview, target }: SkeletonEditor): string | undefined {
  if (!preview?.changes) return undefined;
  const cuts = preview.edit.markup?.cuts;
  const changesCuts = cuts && cuts.length !== target.state.markup.cuts.length;
  if (changesCuts && preview.tips.length === target.skeleton.tips.length) {
    const isCutting = cuts.length > target.state.markup.cuts.length;
    return isCutting ? "Cuts this branch out of its loop" : "Puts this branch back";
  }
  const change = preview.tips.length - target.skeleton.tips.length;
  const verb = change > 0 ? "Adds" : "Removes";
  const effect = change ? `${verb} ${plural(Math.abs(change), "endpoint")}` : "Changes endpoints";
  if (Number.isNaN(preview.error)) return effect;
  return `${effect} · Error (RE) ${formatMeasure(target.state.error)} → ${formatMeasure(preview.error)}`;
}

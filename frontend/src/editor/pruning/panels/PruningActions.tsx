import { Ban, Scissors } from "lucide-react";
import type { TaskView } from "../../../api/schema";
import { useInputGuard } from "../../../ui/input/inputGuard";
import { CommandButton, useControls } from "../../shared/panels/CommandButton";
import { TaskActions } from "../../shared/panels/TaskActions";
import type { TaskKindDefinition } from "../../shared/taskKind";
import { COMMANDS, type PruneControls } from "../commands";
import { isUnusable } from "../model/objection";

export function PruningActions(props: { kind: TaskKindDefinition; task: TaskView }) {
  const { editor, tool } = useControls<PruneControls>();
  const { targets, unseenTarget, selection, boxes, preview } = editor;
  // A second press of "Next target" must not submit a target that has only just appeared.
  useInputGuard(targets.length > 1 ? `${unseenTarget}` : undefined);
  const cuts = preview?.edit.markup?.cuts ?? [];
  const cutsLoop = selection.length > 0 && cuts.length > editor.target.state.markup.cuts.length;
  return (
    <TaskActions {...props} submitLabel={unseenTarget === undefined ? undefined : "Next target"}>
      <CommandButton
        of={COMMANDS.unusable}
        icon={Ban}
        className="button minor"
        pressed={isUnusable(editor.target.objection)}
      >
        Unusable
      </CommandButton>
      <CommandButton
        of={COMMANDS.prune}
        icon={Scissors}
        className={tool === "box" ? "button major" : "button"}
        disabled={!selection.length && !boxes.length}
      >
        {tool === "box" ? "Prune the rest" : cutsLoop ? "Cut" : "Prune"}
      </CommandButton>
    </TaskActions>
  );
}

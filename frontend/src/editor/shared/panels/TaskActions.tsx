import { Check, Flag, Scissors, SkipForward, X } from "lucide-react";
import type { TaskView } from "../../../api/schema";
import { useInputGuard } from "../../../ui/input/inputGuard";
import { COMMANDS, type PruneControls } from "../../pruning/commands";
import { CommandButton, useControls } from "./CommandButton";

export function TaskActions({ task: { kind, state } }: { task: TaskView }) {
  const { editor, tool } = useControls<PruneControls>();
  useInputGuard(editor.targets.length > 1 ? `${editor.unseenTarget}` : undefined);
  const isCorrection = state === "submitted" || kind === "review";
  const submit = kind === "review" ? "Decide" : isCorrection ? "Correct" : "Submit";
  return (
    <section className="actions" aria-label="Actions">
      <CommandButton
        of={COMMANDS.skip}
        icon={isCorrection ? X : SkipForward}
        className="button minor"
        disabled={kind === "training"}
      >
        {isCorrection ? "Discard" : "Skip"}
      </CommandButton>
      <CommandButton
        of={COMMANDS.flag}
        icon={Flag}
        className="button minor"
        disabled={isCorrection || kind === "training"}
      >
        Flag
      </CommandButton>
      <CommandButton
        of={COMMANDS.prune}
        icon={Scissors}
        className="button major"
        disabled={!editor.selection.length && !editor.boxes.length}
      >
        {tool === "box"
          ? "Prune the rest"
          : editor.selection.length && editor.preview?.edit.markup
            ? "Cut"
            : "Prune"}
      </CommandButton>
      <CommandButton of={COMMANDS.submit} icon={Check} className="button primary major">
        {editor.unseenTarget === undefined ? submit : "Next target"}
      </CommandButton>
    </section>
  );
}

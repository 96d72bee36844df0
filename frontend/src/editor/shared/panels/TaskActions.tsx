/** The buttons that end a task: skip, flag and submit. */

import { Check, Flag, SkipForward, X } from "lucide-react";
import type { ReactNode } from "react";
import type { TaskView } from "../../../api/schema";
import { TASK_COMMANDS } from "../controls";
import { canFlag, type TaskKindDefinition } from "../taskKind";
import { CommandButton } from "./CommandButton";

interface Props {
  kind: TaskKindDefinition;
  task: TaskView;
  /** Replaces the submit button's label while that button does something else first. */
  submitLabel?: ReactNode;
  /** The editor's own buttons, which come before the submit button. */
  children?: ReactNode;
}

export function TaskActions({ kind, task, submitLabel, children }: Props) {
  const { submit, leave } = kind.words.buttons(task);
  return (
    <section className="actions" aria-label="Actions">
      <CommandButton
        of={TASK_COMMANDS.skip}
        icon={leave === "Discard" ? X : SkipForward}
        className="button minor"
        disabled={!kind.canSkip}
      >
        {leave}
      </CommandButton>
      <CommandButton
        of={TASK_COMMANDS.flag}
        icon={Flag}
        className="button minor"
        disabled={!canFlag(kind, task)}
      >
        Flag
      </CommandButton>
      {children}
      <CommandButton of={TASK_COMMANDS.submit} icon={Check} className="button primary major">
        {submitLabel ?? submit}
      </CommandButton>
    </section>
  );
}

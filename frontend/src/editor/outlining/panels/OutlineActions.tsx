/** The buttons that end an outline task, and the question that "No target here" asks. */

import { CircleOff } from "lucide-react";
import { type ComponentProps, useCallback, useState } from "react";
import { Dialog } from "../../../ui/dialogs/Dialog";
import type { Work } from "../../shared/flow/work";
import { CommandButton } from "../../shared/panels/CommandButton";
import { TaskActions } from "../../shared/panels/TaskActions";
import type { EditorProps } from "../../shared/taskKind";
import { COMMON_COMMANDS } from "../commands";
import type { Outliner } from "../model/outliner";

export function OutlineActions(props: ComponentProps<typeof TaskActions>) {
  return (
    <TaskActions {...props}>
      <CommandButton of={COMMON_COMMANDS.noTarget} icon={CircleOff} className="button major">
        No target<span className="wide-only"> here</span>
      </CommandButton>
    </TaskActions>
  );
}

export function useNoTarget({ work, editor, flow }: EditorProps<Outliner>) {
  // A question about one photograph must not stay open for the next.
  const [askedAbout, setAskedAbout] = useState<Work>();
  const askNoTarget = useCallback(() => setAskedAbout(work), [work]);
  function confirm() {
    setAskedAbout(undefined);
    editor.clear();
    flow.submitUnchecked();
  }
  const dialog = askedAbout === work && (
    <Dialog title="No target here?" onClose={() => setAskedAbout(undefined)}>
      <p className="muted">
        Choose this if the photograph shows no{" "}
        {editor.hasStrands ? "strand to trace" : "object to outline"}. It then gets no skeleton, and
        nobody is asked to prune it.
      </p>
      <button type="button" className="button primary" data-first onClick={confirm}>
        Close it with no target
      </button>
    </Dialog>
  );
  return { askNoTarget, dialog };
}

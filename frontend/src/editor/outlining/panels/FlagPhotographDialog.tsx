import { Dialog } from "../../../ui/dialogs/Dialog";
import { toasts } from "../../../ui/Toasts";
import { FlagReasons } from "../../shared/panels/FlagReasons";
import type { FlagDialogProps } from "../../shared/taskKind";

const REASONS = [
  "The photograph is damaged or too unclear",
  "I cannot tell which objects are meant",
];

export function FlagPhotographDialog({ flow, onClose }: FlagDialogProps<unknown>) {
  function flag(reason: string) {
    onClose();
    flow.flag(reason);
    toasts.show("Flagged. Thank you.");
  }
  return (
    <Dialog title="What is wrong with this photograph?" onClose={onClose}>
      <p className="muted">A manager will look at this photograph. You go on to the next item.</p>
      <FlagReasons reasons={REASONS} onFlag={flag} />
    </Dialog>
  );
}

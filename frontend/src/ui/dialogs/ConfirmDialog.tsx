import type { ReactNode } from "react";
import { Dialog } from "./Dialog";

interface Props {
  title: string;
  /** The text of the button that goes ahead. */
  action: string;
  cancelLabel?: string;
  onConfirm(): void;
  onClose(): void;
  children: ReactNode;
}

export function ConfirmDialog(props: Props) {
  const { title, action, cancelLabel = "Cancel", onConfirm, onClose, children } = props;
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      <div className="row end wrap">
        <button type="button" className="button" onClick={onClose}>
          {cancelLabel}
        </button>
        <button
          type="button"
          className="button primary"
          data-first
          // The held key or the double click that opened the dialog must not answer it too.
          onKeyDown={(event) => event.repeat && event.preventDefault()}
          onClick={({ detail }) => {
            if (detail > 1) return;
            onClose();
            onConfirm();
          }}
        >
          {action}
        </button>
      </div>
    </Dialog>
  );
}

import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";

interface Props {
  title: string;
  /** Without it the dialog cannot be dismissed. */
  onClose?(): void;
  wide?: boolean;
  /** If true, a click outside the dialog does not close it, so that no typing is lost. */
  holdsWork?: boolean;
  /** If given, it is called in place of closing, so that the person can be asked first. */
  onAskToClose?(): void;
  children: ReactNode;
}

export function Dialog({ title, onClose, wide, holdsWork, onAskToClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => {
    dialog.current?.showModal();
    // The browser might focus a button, which a key meant for the page would then press.
    const find = (selector: string) => dialog.current?.querySelector<HTMLElement>(selector);
    (find("[data-first=true]") ?? find("h2"))?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={wide ? "wide" : undefined}
      aria-labelledby={heading}
      closedby={onClose ? (holdsWork ? "closerequest" : "any") : "none"}
      onClose={({ target }) => {
        if (target !== dialog.current) return; // React passes on the event of a dialog within it
        if (onClose && !onAskToClose) return onClose();
        // A browser does not let a page refuse a second Escape, so the dialog opens again instead.
        dialog.current.showModal();
        onAskToClose?.();
      }}
    >
      <div className="stack">
        <h2 id={heading} tabIndex={-1}>
          {title}
        </h2>
        {children}
        {onClose && (
          <button
            type="button"
            className="icon-button corner"
            aria-label="Close"
            onClick={onAskToClose ?? onClose}
          >
            <X aria-hidden />
          </button>
        )}
      </div>
    </dialog>
  );
}

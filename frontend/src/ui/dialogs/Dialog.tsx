import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";

interface Props {
  title: string;
  /** Without it the dialog cannot be dismissed. */
  onClose?(): void;
  wide?: boolean;
  /** If true, a click outside the dialog does not close it, so that no typing is lost. */
  holdsWork?: boolean;
  children: ReactNode;
}

export function Dialog({ title, onClose, wide, holdsWork, children }: Props) {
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
      onClose={() => (onClose ? onClose() : dialog.current?.showModal())}
    >
      <div className="stack">
        <h2 id={heading} tabIndex={-1}>
          {title}
        </h2>
        {children}
        {onClose && (
          <button type="button" className="icon-button corner" aria-label="Close" onClick={onClose}>
            <X aria-hidden />
          </button>
        )}
      </div>
    </dialog>
  );
}

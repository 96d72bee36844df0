import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";

interface Props {
  title: string;
  /** Without it the dialog cannot be dismissed. */
  onClose?(): void;
  wide?: boolean;
  children: ReactNode;
}

export function Dialog({ title, onClose, wide, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-first=true]")?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      className={wide ? "wide" : undefined}
      aria-labelledby={heading}
      closedby={onClose ? "any" : "none"}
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

import type { LucideIcon } from "lucide-react";
import { createContext, memo, type ReactNode, useContext } from "react";
import { useObserved } from "../../../ui/hooks/useObserved";
import { keyName } from "../../../ui/input/keyboard";
import type { AnyControls, Command } from "../controls";

export const ControlsContext = createContext<AnyControls | undefined>(undefined);

/** Also renders the component again after every change in the editor. */
export function useControls<C extends AnyControls = AnyControls>(): C {
  const controls = useContext(ControlsContext) as C;
  useObserved(controls.editor);
  return controls;
}

export function Key({ of }: { of: Command<never> }) {
  return <kbd aria-hidden>{keyName(of.keys[0])}</kbd>;
}

interface Props {
  /** A command of the editor that the button is in. */
  of: Command<never>;
  icon?: LucideIcon;
  /** Without children, the button shows only its icon, with its label and key as a tooltip. */
  children?: ReactNode;
  className?: string;
  disabled?: boolean;
  pressed?: boolean;
}

export const CommandButton = memo(function CommandButton({
  of,
  icon: Icon,
  children,
  className,
  ...state
}: Props) {
  const controls = useContext(ControlsContext) as never;
  const { label, run, repeats } = of;
  return (
    <button
      type="button"
      className={className ?? (children ? "button" : "icon-button")}
      disabled={state.disabled}
      aria-pressed={state.pressed}
      aria-label={children ? undefined : label}
      // The second half of a double click would submit or skip the next item, unseen.
      onClick={({ detail }) => (repeats || detail < 2) && run(controls)}
    >
      {Icon && <Icon aria-hidden />}
      {children ? (
        <>
          <span className="label">{children}</span> <Key of={of} />
        </>
      ) : (
        <span className="tooltip" aria-hidden>
          {label} <Key of={of} />
        </span>
      )}
    </button>
  );
});

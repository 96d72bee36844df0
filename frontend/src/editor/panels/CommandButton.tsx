import type { LucideIcon } from "lucide-react";
import { createContext, memo, type ReactNode, useContext } from "react";
import { useObserved } from "../../ui/useObserved";
import { COMMANDS, type CommandName, type Controls } from "../commands";
import { keyName } from "../keyboard";

export const ControlsContext = createContext<Controls | undefined>(undefined);

/** Also renders the component again after every change in the editor. */
export function useControls(): Controls {
  const controls = useContext(ControlsContext) as Controls;
  useObserved(controls.editor);
  return controls;
}

export function Key({ of }: { of: CommandName }) {
  return <kbd aria-hidden>{keyName(COMMANDS[of].keys[0])}</kbd>;
}

interface Props {
  name: CommandName;
  icon?: LucideIcon;
  /** Without it the button is its icon alone, and shows its label and key when pointed at. */
  children?: ReactNode;
  className?: string;
  disabled?: boolean;
  pressed?: boolean;
}

export const CommandButton = memo(function CommandButton({
  name,
  icon: Icon,
  children,
  className,
  ...state
}: Props) {
  const controls = useContext(ControlsContext) as Controls;
  const { label, run, repeats } = COMMANDS[name];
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
          <span className="label">{children}</span> <Key of={name} />
        </>
      ) : (
        <span className="tooltip" aria-hidden>
          {label} <Key of={name} />
        </span>
      )}
    </button>
  );
});

import { firstClick } from "../../ui/input/firstClick";
import { keyName } from "../../ui/input/keyboard";
import type { Action } from "./actions";

interface Props {
  actions: Action[];
  run(action: Action): void;
  isQuiet?: boolean;
}

/** Each button shows its key. The one for Enter, or for a fix's acceptance, stands out. */
export function ActionButtons({ actions, run, isQuiet }: Props) {
  return actions.map((action) => (
    <button
      key={action.label}
      type="button"
      className={`button small ${["Enter", "y"].includes(action.key) ? "primary" : isQuiet ? "quiet" : ""}`}
      aria-pressed={"isOn" in action ? action.isOn : undefined}
      // The second half of a double click would act on the next item, unseen.
      onClick={firstClick(() => run(action))}
    >
      <action.icon aria-hidden /> {action.label} <kbd aria-hidden>{keyName(action.key)}</kbd>
    </button>
  ));
}

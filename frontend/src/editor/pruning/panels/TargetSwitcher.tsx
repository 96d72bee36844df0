import { Ban, Flag } from "lucide-react";
import { Key, useControls } from "../../shared/panels/CommandButton";
import { COMMANDS, type PruneControls } from "../commands";
import { isUnusable } from "../model/objection";

export function TargetSwitcher() {
  const { editor } = useControls<PruneControls>();
  if (editor.targets.length === 1) return null;
  return (
    <nav className="targets floating" aria-label="Targets">
      {editor.targets.map(({ target, objection, abstains }, index) => (
        <button
          key={target.id}
          type="button"
          aria-pressed={index === editor.active}
          data-abstains={abstains}
          onClick={() => editor.showTarget(index)}
        >
          {index + 1} {target.label}
          {objection &&
            (isUnusable(objection) ? <Ban aria-label="unusable" /> : <Flag aria-label="flagged" />)}
        </button>
      ))}
      <Key of={COMMANDS.nextTarget} />
    </nav>
  );
}

import { Ban, Flag } from "lucide-react";
import { useLayoutEffect } from "react";
import { Key, useControls } from "../../shared/panels/CommandButton";
import { COMMANDS, type PruneControls } from "../commands";
import { isUnusable } from "../model/objection";

const reveal = (button: HTMLElement | null) => {
  button?.scrollIntoView({ block: "nearest", inline: "center" });
};

export function TargetSwitcher() {
  const { editor, viewport } = useControls<PruneControls>();
  const hasSeveral = editor.targets.length > 1;
  useLayoutEffect(() => viewport.makeRoomForTargets(hasSeveral), [viewport, hasSeveral]);
  if (!hasSeveral) return null;
  return (
    <nav className="targets floating" aria-label="Targets">
      {editor.targets.map(({ target, objection, abstains }, index) => (
        <button
          key={target.id}
          ref={index === editor.active ? reveal : undefined}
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

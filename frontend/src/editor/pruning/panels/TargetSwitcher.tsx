import { Key, useControls } from "../../shared/panels/CommandButton";
import { COMMANDS, type PruneControls } from "../commands";

export function TargetSwitcher() {
  const { editor } = useControls<PruneControls>();
  if (editor.targets.length === 1) return null;
  return (
    <nav className="targets floating" aria-label="Targets">
      {editor.targets.map(({ target }, index) => (
        <button
          key={target.id}
          type="button"
          aria-pressed={index === editor.active}
          onClick={() => editor.showTarget(index)}
        >
          {index + 1} {target.label}
        </button>
      ))}
      <Key of={COMMANDS.nextTarget} />
    </nav>
  );
}

/** Lets a person give the dataset's model the finished part of a picture, without submitting. */

import { GraduationCap, SquareDashed } from "lucide-react";
import type { Assistance } from "../../../../api/schema";
import { CommandButton, useControls } from "../../../shared/panels/CommandButton";
import { COMMANDS, type StrandControls } from "../commands";

export function FinishedPanel({ assistance }: { assistance?: Assistance }) {
  const { editor, tool } = useControls<StrandControls>();
  const isMarked = Boolean(editor.scene.finished?.length);
  const isHandedIn = Boolean(assistance?.region.length);
  const label = isHandedIn ? (isMarked ? "Give again" : "Take back") : "Give it";
  return (
    <section className="panel" aria-label="Finished region">
      <h2>Finished region</h2>
      <div className="row even">
        <CommandButton
          of={COMMANDS.finish}
          icon={SquareDashed}
          className="button small"
          pressed={tool === "finish"}
        >
          Mark
        </CommandButton>
        <CommandButton
          of={COMMANDS.handIn}
          icon={GraduationCap}
          className="button small"
          disabled={!isMarked && !isHandedIn}
        >
          {label}
        </CommandButton>
      </div>
      {assistance && <small role="status">{describeRegion(assistance)}</small>}
    </section>
  );
}

function describeRegion({ can_train, region, is_model_busy }: Assistance): string {
  if (!can_train) return "This server cannot run models just now, so no proposal will come.";
  if (!region.length)
    return "Give the model a part that you have traced completely, and it proposes the rest.";
  return is_model_busy
    ? "The model is learning, which takes a few minutes. Go on tracing: its proposal for the rest will be offered above."
    : "The model has been given this region.";
}

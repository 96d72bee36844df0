import { Brush, Eraser, Pentagon, Scissors, Slash, Spline } from "lucide-react";
import { CommandButton, useControls } from "../../../shared/panels/CommandButton";
import type { Polarity } from "../../../tracing/useRidgeMap";
import { isPainting } from "../../commands";
import { BrushSlider, PolygonButtons, TintSlider } from "../../panels/ToolPanels";
import { COMMANDS, type StrandControls } from "../commands";
import { strandAppearance } from "../layers";

const TOOLS = [
  ["trace", Spline],
  ["straight", Slash],
  ["delete", Scissors],
  ["brush", Brush],
  ["eraser", Eraser],
  ["polygon", Pentagon],
] as const;

export function StrandToolsPanel() {
  const { editor, tool, strands } = useControls<StrandControls>();
  const chosen = tool === "trace" && strands.trace.tracer.isStraight ? "straight" : tool;
  return (
    <section className="panel" aria-label="Tools">
      <div className="tools">
        {TOOLS.map(([name, icon]) => (
          <CommandButton key={name} of={COMMANDS[name]} icon={icon} pressed={name === chosen}>
            {COMMANDS[name].label}
          </CommandButton>
        ))}
      </div>
      {editor.corners.length > 0 && <PolygonButtons />}
      {isPainting(tool) && <BrushSlider />}
      {editor.scene.targets.some(({ drawn }) => drawn?.area) && (
        <small>The violet parts are drawn. They get a length, but no width.</small>
      )}
    </section>
  );
}

/** Midrib finds out whether strands are dark or light. A person can overrule that. */
export function PicturePanel(props: { polarity?: Polarity; onChoose(polarity: Polarity): void }) {
  return (
    <section className="panel" aria-label="View">
      <TintSlider of={strandAppearance} />
      <div className="setting">
        The strands are
        <fieldset className="segmented" aria-label="The strands are">
          {(["dark", "light"] as const).map((polarity) => (
            <button
              key={polarity}
              type="button"
              aria-pressed={polarity === props.polarity}
              onClick={() => polarity !== props.polarity && props.onChoose(polarity)}
            >
              {polarity}
            </button>
          ))}
        </fieldset>
      </div>
    </section>
  );
}

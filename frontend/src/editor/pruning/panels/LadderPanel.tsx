import { Minus, Plus } from "lucide-react";
import { CommandButton, useControls } from "../../shared/panels/CommandButton";
import { COMMANDS, type PruneControls } from "../commands";
import { METHODS } from "../methods";
import { isFixedByEdits, type Method, parameterOf } from "../model/steps";

export function LadderPanel() {
  const { editor } = useControls<PruneControls>();
  const { state, geometry } = editor.target;
  const { ladders } = geometry.axis.stored;
  const methods = (Object.keys(METHODS) as Method[]).filter((m) => m in ladders);
  const last = ladders[state.method].rungs.length - 1;
  const isEdited = state.method === "autoske" && state.added.length + state.removed.length > 0;
  const isFixed = isFixedByEdits(geometry.axis, state);
  const parameter = METHODS[state.method].describeRung(parameterOf(geometry.axis, state));
  return (
    <section
      className={editor.setup.structure === "shape" ? "panel" : "panel collapsible"}
      aria-label="Ladder"
    >
      <h2 className="collapsible">
        Level of detail{" "}
        <span className="muted">
          {isFixed ? "fixed by your edits" : `${parameter}${isEdited ? " before edits" : ""}`}
        </span>
      </h2>
      <div className="segmented methods collapsible" hidden={editor.setup.structure !== "shape"}>
        {methods.map((method) => (
          <CommandButton
            key={method}
            of={COMMANDS[method]}
            className=""
            pressed={method === state.method}
          >
            {COMMANDS[method].label}
          </CommandButton>
        ))}
      </div>
      {editor.setup.structure === "shape" && (
        <small className="explanation collapsible">{METHODS[state.method].explanation}</small>
      )}{" "}
      <div className="row ladder">
        <CommandButton
          of={COMMANDS.simpler}
          icon={Minus}
          disabled={isFixed || state.rung === last}
        />
        <input
          type="range"
          aria-label="Level of detail"
          aria-valuetext={parameter}
          disabled={isFixed}
          min={0}
          max={last}
          value={last - state.rung}
          onChange={(event) => editor.slideTo(last - event.target.valueAsNumber)}
          onPointerUp={() => editor.endSlide()}
          onKeyUp={() => editor.endSlide()}
        />
        <CommandButton of={COMMANDS.richer} icon={Plus} disabled={isFixed || state.rung === 0} />
      </div>
    </section>
  );
}

/** The canvas with its controls, for the task in hand. */

import { type PointerEvent, useEffect, useMemo, useState } from "react";
import { Viewport } from "./canvas/viewport";
import type { Controls, Sheet } from "./commands";
import type { Flow, Work } from "./flow";
import { handleKey } from "./keyboard";
import { Actions } from "./panels/Actions";
import { Canvas } from "./panels/Canvas";
import { ControlsContext } from "./panels/CommandButton";
import { Hint } from "./panels/Hint";
import { LadderPanel } from "./panels/LadderPanel";
import { MeasuresPanel } from "./panels/MeasuresPanel";
import { Targets, Toolbar } from "./panels/Toolbar";
import { ViewPanel } from "./panels/ViewPanel";
import type { ToolName } from "./tools/tools";

interface Props {
  flow: Flow;
  work: Work;
  openSheet(sheet: Sheet): void;
}

export function Workbench({ flow, work, openSheet }: Props) {
  const { editor } = work;
  const viewSetting = work.task.item.is_photograph ? "photographView" : "shapeView";
  const [viewport] = useState(() => new Viewport());
  const [tool, setTool] = useState<ToolName>("select");
  const [isExpanded, setIsExpanded] = useState(false);
  const controls = useMemo((): Controls => {
    function chooseTool(name: ToolName) {
      editor.cancel();
      setTool(name);
    }
    return { editor, viewport, flow, viewSetting, tool, chooseTool, openSheet };
  }, [editor, viewport, flow, viewSetting, tool, openSheet]);

  useEffect(() => {
    const listening = new AbortController();
    const early = { signal: listening.signal, capture: true };
    for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
      window.addEventListener(type, () => flow.noteInput(), early);
    }
    window.addEventListener("blur", () => work.stopwatch.pause(), listening);
    window.addEventListener("keydown", (event) => handleKey(event, controls), listening);
    return () => listening.abort();
  }, [flow, work, controls]);

  return (
    <ControlsContext value={controls}>
      <main className="workbench" data-expanded={isExpanded} onPointerUp={releaseFocus}>
        <section className="stage" aria-label="Skeleton">
          <Canvas taskId={work.task.id} />
          <Toolbar />
          <Targets />
          <Hint work={work} />
        </section>
        <aside className="panels" aria-label="Controls">
          <MeasuresPanel isExpanded={isExpanded} onExpand={setIsExpanded} />
          <LadderPanel />
          <ViewPanel viewSetting={viewSetting} />
        </aside>
        <Actions isCorrection={work.task.state === "submitted"} />
      </main>
    </ControlsContext>
  );
}

/** A control that was clicked must not keep Enter and the arrows for itself. */
function releaseFocus({ currentTarget }: PointerEvent): void {
  setTimeout(() => {
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && currentTarget.contains(focused)) focused.blur();
  });
}

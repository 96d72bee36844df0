/** The frame of both editors: it listens to the keyboard, and hands the controls down. */

import { type ReactNode, useEffect, useMemo, useState } from "react";
import { handleKey } from "../../ui/input/keyboard";
import { Viewport } from "./canvas/viewport";
import type { AnyControls, Command, Controls, Editable, Sheet } from "./controls";
import type { Flow, Work } from "./flow/taskFlow";
import { ControlsContext } from "./panels/CommandButton";

export interface BenchProps<Model> {
  flow: Flow;
  work: Work;
  editor: Model;
  openSheet(sheet: Sheet): void;
}

/** Each item opens with `firstTool` in hand, unless the one before was left with `lastingTool`. */
export function useCommonControls<Model extends Editable, ToolName extends string>(
  { editor, flow, work, openSheet }: BenchProps<Model>,
  firstTool: ToolName,
  lastingTool?: ToolName,
): Controls<Model, ToolName> {
  const [viewport] = useState(() => new Viewport());
  const taskId = work.task.id;
  const [chosen, setChosen] = useState<{ name: ToolName | "move"; taskId: number }>();
  const tool =
    chosen && (chosen.taskId === taskId || chosen.name === lastingTool) ? chosen.name : firstTool;
  return useMemo(() => {
    function chooseTool(name: ToolName | "move") {
      editor.cancel();
      setChosen({ name, taskId });
    }
    return { editor, viewport, flow, tool, chooseTool, openSheet };
  }, [editor, viewport, flow, tool, taskId, openSheet]);
}

interface Props<Own> {
  controls: Own;
  commands: Record<string, Command<Own>>;
  work: Work;
  isExpanded?: boolean;
  children: ReactNode;
}

export function Bench<Own extends AnyControls>(props: Props<Own>) {
  const { controls, commands, work } = props;
  useEffect(() => {
    const listening = new AbortController();
    const early = { signal: listening.signal, capture: true };
    for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
      window.addEventListener(type, () => controls.flow.noteInput(), early);
    }
    window.addEventListener("blur", () => work.stopwatch.pause(), listening);
    window.addEventListener("keydown", (event) => handleKey(event, commands, controls), listening);
    return () => listening.abort();
  }, [work, commands, controls]);

  return (
    <ControlsContext value={controls}>
      <main className="workbench" data-expanded={props.isExpanded}>
        {props.children}
      </main>
    </ControlsContext>
  );
}

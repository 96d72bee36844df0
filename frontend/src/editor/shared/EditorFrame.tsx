/**
 * The frame of a canvas editor. It listens to the keyboard, and gives its children the controls.
 */

import { type ReactNode, useEffect, useMemo, useState } from "react";
import { handleKey } from "../../ui/input/keyboard";
import { Viewport } from "./canvas/viewport";
import type { AnyControls, Command, Controls, EditorModel } from "./controls";
import type { Work } from "./flow/work";
import { ControlsContext } from "./panels/CommandButton";
import type { EditorProps } from "./taskKind";

const viewports = new WeakMap<Work, Viewport>();

/** Each item opens with `firstTool` chosen, unless the item before was left with `stickyTool`. */
export function useCommonControls<Model extends EditorModel, ToolName extends string>(
  { editor, flow, work, openDialog }: EditorProps<Model>,
  firstTool: ToolName,
  stickyTool?: ToolName,
): Controls<Model, ToolName> {
  const [viewport] = useState(() => {
    const earlier = work.task.structure !== "shape" && work.follows && viewports.get(work.follows);
    return earlier ? earlier.continued() : new Viewport();
  });
  viewports.set(work, viewport);
  const item = work.task.item.name; // a fix replaces the task
  const [chosen, setChosen] = useState<{ name: ToolName | "move"; item: string }>();
  const tool =
    chosen && (chosen.item === item || chosen.name === stickyTool) ? chosen.name : firstTool;
  return useMemo(() => {
    function chooseTool(name: ToolName | "move") {
      editor.cancel();
      setChosen({ name, item });
    }
    return { editor, viewport, flow, tool, chooseTool, openDialog };
  }, [editor, viewport, flow, tool, item, openDialog]);
}

interface Props<C> {
  controls: C;
  commands: Record<string, Command<C>>;

  isExpanded?: boolean;
  /** If so, it takes no input. */
  isBusy?: boolean;
  children: ReactNode;
}

export function EditorFrame<C extends AnyControls>(props: Props<C>) {
  const { controls, commands } = props;
  const isBusy = props.isBusy || controls.flow.isHandingOver;
  useEffect(() => {
    if (isBusy) return;
    const aborter = new AbortController();

    window.addEventListener("keydown", (event) => handleKey(event, commands, controls), aborter);
    return () => aborter.abort();
  }, [commands, controls, isBusy]);

  return (
    <ControlsContext value={controls}>
      <main className="editor-frame" data-expanded={props.isExpanded} inert={isBusy}>
        {props.children}
      </main>
    </ControlsContext>
  );
}

/** The canvas with its controls, for a prune task. */

import { MousePointer2, Shuffle, Sprout, SquareDashed } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { pictureUrl } from "../../features/tasks/requests";
import { useObserved } from "../../ui/hooks/useObserved";
import { useTheme } from "../../ui/theme";
import { NETWORK_COMMANDS } from "../network/commands";
import { NetworkPanel } from "../network/NetworkPanel";
import { appearance } from "../shared/canvas/appearance";
import { PALETTES, SKELETON_COLOURS } from "../shared/canvas/palette";
import type { Command } from "../shared/controls";
import { EditorFrame, useCommonControls } from "../shared/EditorFrame";
import { Canvas, usePicture } from "../shared/panels/Canvas";
import { CommandButton, useControls } from "../shared/panels/CommandButton";
import { Toolbar } from "../shared/panels/Toolbar";
import type { EditorProps } from "../shared/taskKind";
import { layersOf } from "./canvas/layers";
import { COMMANDS, type PruneControls } from "./commands";
import type { SkeletonEditor } from "./model/skeletonEditor";
import { LadderPanel } from "./panels/LadderPanel";
import { MeasuresPanel } from "./panels/MeasuresPanel";
import { PruningActions } from "./panels/PruningActions";
import { PruningHint } from "./panels/PruningHint";
import { TargetSwitcher } from "./panels/TargetSwitcher";
import { ViewPanel } from "./panels/ViewPanel";
import { TOOLS, type ToolName } from "./tools";

const PAUSE_MS = 100; // between the last edit and measuring a large target

export function PruningEditor(props: EditorProps<SkeletonEditor>) {
  const { kind, work } = props;
  const isShape = work.task.structure === "shape";
  // The cast is safe, because the editor is a NetworkEditor whenever it has the network's commands.
  const commands = (isShape ? COMMANDS : NETWORK_COMMANDS) as Record<
    string,
    Command<PruneControls>
  >;
  const Measures = isShape ? MeasuresPanel : NetworkPanel;
  const viewSetting = work.task.item.is_photograph ? "photographView" : "shapeView";
  const [isExpanded, setIsExpanded] = useState(false);
  // The box tool stays chosen from item to item, because some people prune every item with it.
  const common = useCommonControls<SkeletonEditor, ToolName>(props, "select", "box");
  const controls = useMemo(
    (): PruneControls => ({ ...common, viewSetting }),
    [common, viewSetting],
  );

  useEffect(() => {
    let timer = 0;
    props.editor.onMeasurePending = () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => props.editor.measurePending(), PAUSE_MS);
    };
    return () => clearTimeout(timer);
  }, [props.editor]);

  return (
    <EditorFrame controls={controls} commands={commands} isExpanded={isExpanded}>
      <section className="stage" aria-label="Skeleton">
        <PruneCanvas taskId={work.task.id} />
        <PruneToolbar />
        <TargetSwitcher />
        <PruningHint kind={kind} work={work} />
      </section>
      <aside className="panels" aria-label="Controls">
        <Measures isExpanded={isExpanded} onExpand={setIsExpanded} />
        <LadderPanel />
        <ViewPanel viewSetting={viewSetting} isShape={isShape} />
      </aside>
      <PruningActions kind={kind} task={work.task} />
    </EditorFrame>
  );
}

function PruneToolbar() {
  const { editor, tool } = useControls<PruneControls>();
  const { structure } = editor.setup;
  return (
    <Toolbar history={editor.target}>
      <CommandButton of={COMMANDS.select} icon={MousePointer2} pressed={tool === "select"} />
      {structure === "shape" ? (
        <CommandButton of={COMMANDS.box} icon={SquareDashed} pressed={tool === "box"} />
      ) : (
        <CommandButton
          of={NETWORK_COMMANDS.crossing}
          icon={Shuffle}
          pressed={tool === "crossing"}
        />
      )}
      {structure === "tree" && (
        <CommandButton of={NETWORK_COMMANDS.root} icon={Sprout} pressed={tool === "root"} />
      )}
    </Toolbar>
  );
}

function PruneCanvas({ taskId }: { taskId: number }) {
  const { editor, viewSetting, tool } = useControls<PruneControls>();
  const { value: settings } = useObserved(appearance);
  const theme = useTheme();
  const view = settings[viewSetting];
  const picture = usePicture(view === "shape" ? undefined : pictureUrl(taskId));
  const layers = useMemo(() => {
    const colour = SKELETON_COLOURS[settings.colour][theme];
    return layersOf(editor, { ...settings, view, colour, picture, palette: PALETTES[theme] });
  }, [editor, settings, view, theme, picture]);
  const { geometry, skeleton } = editor.target;
  return (
    <Canvas
      layers={layers}
      tool={TOOLS[tool]}
      box={geometry.box}
      cursor={editor.hover ? "pick" : tool}
      label={`The shape, and its skeleton of ${skeleton.tips.length} endpoints`}
    />
  );
}

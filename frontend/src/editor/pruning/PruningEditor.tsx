/** The canvas with its controls, for a prune task. */

import { MousePointer2, Shuffle, Sprout, SquareDashed, Wrench } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useObserved } from "../../ui/hooks/useObserved";
import { useTheme } from "../../ui/theme";
import { crosshairOf, FIX_COMMANDS, FIX_TOOL_COMMANDS, OPEN_FIX_TOOLS } from "../fixing/commands";
import { FixHint, FixProposalCard, FixToolbar, hasFixHint } from "../fixing/FixPanels";
import { withFixes } from "../fixing/fixLayer";
import type { FixTool } from "../fixing/model/strokes";
import { FIX_TOOLS, isFixTool } from "../fixing/tools";
import { type KeptView, useFixer, useRidgesForBridge } from "../fixing/useFixer";
import { BackToTracing } from "../network/BackToTracing";
import { NETWORK_COMMANDS } from "../network/commands";
import { NetworkPanel } from "../network/NetworkPanel";
import { appearance } from "../shared/canvas/appearance";
import { PALETTES, SKELETON_COLOURS } from "../shared/canvas/palette";
import type { Picture } from "../shared/canvas/pen";
import { type AdjustedPicture, useAdjustedPicture } from "../shared/contrast/useAdjustedPicture";
import type { Command } from "../shared/controls";
import { releaseWithShift } from "../shared/crosshair";
import { EditorFrame, useCommonControls } from "../shared/EditorFrame";
import { CanvasSurface } from "../shared/panels/Canvas";
import { CommandButton, useControls } from "../shared/panels/CommandButton";
import { Toolbar } from "../shared/panels/Toolbar";
import type { PointerTarget, Tool } from "../shared/pointer";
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
  const Measures = isShape ? MeasuresPanel : NetworkPanel;
  const isPhotograph = work.task.item.is_photograph;
  const viewSetting = isPhotograph ? "photographView" : "shapeView";
  const [isExpanded, setIsExpanded] = useState(false);
  // The box tool stays chosen from item to item, because some people prune every item with it.
  const common = useCommonControls<SkeletonEditor, ToolName | FixTool>(props, "select", "box");
  const { fixer, view } = useFixer(props);
  const showsPicture = useObserved(appearance).value[viewSetting] !== "shape";
  const source = showsPicture ? { taskId: view.pictureTaskId } : undefined;
  const adjusted = useAdjustedPicture(props.datasetId, source);
  const controls = useMemo((): PruneControls => {
    const tool = isFixTool(common.tool) && !fixer.isOffered ? "select" : common.tool;
    return { ...common, tool, viewSetting, fixer, history: fixer };
  }, [common, viewSetting, fixer]);
  const ridges = useRidgesForBridge(fixer, work.task, isFixTool(controls.tool));
  const commands = useMemo(() => commandsFor(controls, isShape), [controls, isShape]);
  useEffect(() => releaseWithShift(crosshairOf(controls)), [controls]);

  useEffect(() => {
    let timer = 0;
    props.editor.onMeasurePending = () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => props.editor.measurePending(), PAUSE_MS);
    };
    return () => clearTimeout(timer);
  }, [props.editor]);

  return (
    <EditorFrame
      controls={controls}
      commands={commands}
      isExpanded={isExpanded}
      isBusy={fixer.sending !== undefined}
    >
      <section
        className="stage"
        aria-label="Skeleton"
        onPointerDown={() => fixer.crosshair && fixer.set({ crosshair: undefined })}
      >
        <PruneCanvas boxes={view.boxes} picture={adjusted.picture} />
        <PruneToolbar photograph={isPhotograph && showsPicture ? adjusted : undefined} />
        <FixToolbar />
        <TargetSwitcher />
        {fixer.fixes?.proposal && <FixProposalCard sketch={fixer.fixes.proposal} />}
        {hasFixHint(controls) ? (
          <FixHint ridges={ridges} />
        ) : (
          <PruningHint kind={kind} work={work} />
        )}
      </section>
      <aside className="panels" aria-label="Controls">
        <Measures isExpanded={isExpanded} onExpand={setIsExpanded} />
        {work.task.outline_task_id && <BackToTracing />}
        <LadderPanel />
        <ViewPanel viewSetting={viewSetting} isShape={isShape} />
      </aside>
      <PruningActions kind={kind} task={work.task} />
    </EditorFrame>
  );
}

/** The first command that has a key gets it. */
function commandsFor({ fixer, tool }: PruneControls, isShape: boolean) {
  // The cast is safe, because the editor is a NetworkEditor whenever it has the network's commands.
  return {
    ...(isFixTool(tool) && FIX_TOOL_COMMANDS),
    ...(fixer.isOffered && FIX_COMMANDS),
    ...(isShape ? COMMANDS : NETWORK_COMMANDS),
  } as Record<string, Command<PruneControls>>;
}

function PruneToolbar({ photograph }: { photograph?: AdjustedPicture }) {
  const { editor, tool, fixer } = useControls<PruneControls>();
  const { structure } = editor.setup;
  return (
    <Toolbar history={fixer} photograph={photograph}>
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
      {fixer.isOffered && (
        <CommandButton of={OPEN_FIX_TOOLS} icon={Wrench} pressed={isFixTool(tool)} />
      )}
    </Toolbar>
  );
}

function PruneCanvas({ boxes, picture }: { boxes: KeptView["boxes"]; picture?: Picture }) {
  const { editor, fixer, viewport, viewSetting, tool } = useControls<PruneControls>();
  const { value: settings } = useObserved(appearance);
  const theme = useTheme();
  const view = settings[viewSetting];
  // New layers paint the photograph again, so only a tool that draws on them makes new ones.
  const fixTool = isFixTool(tool) ? tool : undefined;
  const layers = useMemo(() => {
    const colour = SKELETON_COLOURS[settings.colour][theme];
    const palette = PALETTES[theme];
    const pruning = layersOf(editor, { ...settings, view, colour, picture, palette });
    return withFixes(pruning, fixer, palette, fixTool);
  }, [editor, fixer, fixTool, settings, view, theme, picture]);
  const { skeleton } = editor.target;
  const [model, handler]: [typeof editor | typeof fixer, Tool<PointerTarget>] = isFixTool(tool)
    ? [fixer, FIX_TOOLS[tool]]
    : [editor, TOOLS[tool]];
  return (
    <CanvasSurface
      editor={model}
      viewport={viewport}
      layers={layers}
      tool={handler}
      box={boxes[editor.active]}
      cursor={editor.hover ? "pick" : tool}
      label={`The shape, and its skeleton of ${skeleton.tips.length} endpoints`}
    />
  );
}

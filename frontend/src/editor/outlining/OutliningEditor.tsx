/** The canvas with its controls, for an outline task. */

import { CircleOff } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useObserved } from "../../ui/hooks/useObserved";
import type { Picture } from "../shared/canvas/pen";
import { useAdjustedPicture } from "../shared/contrast/useAdjustedPicture";
import { releaseWithShift } from "../shared/crosshair";
import { EditorFrame, useCommonControls } from "../shared/EditorFrame";
import type { Work } from "../shared/flow/work";
import { Canvas } from "../shared/panels/Canvas";
import { CommandButton, useControls } from "../shared/panels/CommandButton";
import { TaskActions } from "../shared/panels/TaskActions";
import { Toolbar } from "../shared/panels/Toolbar";
import type { EditorProps } from "../shared/taskKind";
import { Assistant } from "./assistant";
import { COMMANDS, type OutlineControls, outlineAppearance } from "./commands";
import { layersOf } from "./layers";
import type { Outliner } from "./model/outliner";
import { NoTargetDialog } from "./panels/NoTargetDialog";
import { OutlineHint } from "./panels/OutlineHint";
import { ProposalsPanel, SentBackPanel, TargetsPanel } from "./panels/TargetPanels";
import { OutlineViewPanel, ToolsPanel } from "./panels/ToolPanels";
import { useAssistance, workersFor } from "./requests";
import { type ToolName, toolsWith } from "./tools";

export function OutliningEditor(props: EditorProps<Outliner>) {
  const { kind, flow, editor, work } = props;
  const { id } = work.task;
  // A question about one photograph must not stay open for the next.
  const [askedAbout, setAskedAbout] = useState<Work>();
  const assistance = useAssistance(id).data;
  const photograph = useAdjustedPicture(props.datasetId, { taskId: id });
  const canClick = assistance?.can_click ?? false;
  const common = useCommonControls<Outliner, ToolName>(props, "adjust");
  const assistant = useMemo(() => new Assistant(editor, workersFor(id)), [editor, id]);
  const tools = useMemo(() => toolsWith(assistant), [assistant]);
  const controls = useMemo(
    (): OutlineControls => ({
      ...common,
      canClick,
      handler: tools[common.tool],
      askNoTarget: () => setAskedAbout(work),
    }),
    [common, canClick, tools, work],
  );
  useEffect(() => releaseWithShift(controls), [controls]);
  const proposals = assistance?.proposals;
  useEffect(() => editor.propose(proposals ?? []), [editor, proposals]);
  function submitNoTarget() {
    setAskedAbout(undefined);
    editor.clear();
    flow.submitUnchecked();
  }

  return (
    <EditorFrame controls={controls} commands={COMMANDS}>
      <section
        className="stage"
        aria-label="Photograph"
        onPointerDown={() => editor.set({ crosshair: undefined })}
      >
        <OutlineCanvas
          picture={photograph.picture}
          assistant={assistant}
          canPreview={assistance?.can_preview ?? false}
        />
        <Toolbar history={editor} photograph={photograph} />
        <OutlineHint kind={kind} work={work} />
      </section>
      <aside className="panels outlining" aria-label="Controls">
        <SentBackPanel reasons={work.task.outlining?.reasons ?? []} />
        <ToolsPanel />
        <TargetsPanel />
        <ProposalsPanel taskId={id} assistance={assistance} />
        <OutlineViewPanel />
      </aside>
      <TaskActions kind={kind} task={work.task}>
        <CommandButton of={COMMANDS.noTarget} icon={CircleOff} className="button major">
          No target<span className="wide-only"> here</span>
        </CommandButton>
      </TaskActions>
      {askedAbout === work && (
        <NoTargetDialog onConfirm={submitNoTarget} onClose={() => setAskedAbout(undefined)} />
      )}
    </EditorFrame>
  );
}

interface CanvasProps {
  picture?: Picture;
  assistant: Assistant;
  canPreview: boolean;
}

function OutlineCanvas({ picture, assistant, canPreview }: CanvasProps) {
  const { editor, tool, handler } = useControls<OutlineControls>();
  const { tint, showsSkeleton } = useObserved(outlineAppearance).value;
  const [previews, setPreviews] = useState(0);
  const { scene } = editor;

  useEffect(() => assistant.subscribe(() => setPreviews((count) => count + 1)), [assistant]);
  useEffect(() => {
    if (showsSkeleton && canPreview && scene.targets.length) assistant.preview();
  }, [assistant, scene, showsSkeleton, canPreview]);

  const layers = useMemo(() => {
    const skeletons = showsSkeleton && previews ? assistant.skeletons : undefined;
    return layersOf(editor, {
      picture,
      tool,
      tint,
      skeletonOf: (region) => skeletons?.get(region),
    });
  }, [editor, assistant, picture, tool, tint, showsSkeleton, previews]);
  const box = useMemo(() => {
    const { width, height } = editor.size;
    return { left: -0.5, top: -0.5, right: width - 0.5, bottom: height - 0.5 };
  }, [editor]);

  const cursor = editor.pendingClicks
    ? "busy"
    : tool === "adjust" || tool === "move"
      ? tool
      : "box";
  const label = `The photograph, with ${scene.targets.length} targets outlined`;
  return <Canvas layers={layers} tool={handler} box={box} cursor={cursor} label={label} />;
}

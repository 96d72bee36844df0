/** The canvas with its controls, for outlining objects. */

import { useEffect, useMemo, useState } from "react";
import { useObserved } from "../../ui/hooks/useObserved";
import type { Picture } from "../shared/canvas/pen";
import { useAdjustedPicture } from "../shared/contrast/useAdjustedPicture";
import { releaseWithShift } from "../shared/crosshair";
import { EditorFrame, useCommonControls } from "../shared/EditorFrame";
import { Canvas } from "../shared/panels/Canvas";
import { useControls } from "../shared/panels/CommandButton";
import { Toolbar } from "../shared/panels/Toolbar";
import type { EditorProps } from "../shared/taskKind";
import { Assistant } from "./assistant";
import { COMMANDS, type ObjectControls, outlineAppearance } from "./commands";
import { layersOf } from "./layers";
import type { Outliner } from "./model/outliner";
import { boxOf } from "./model/region";
import { OutlineActions, useNoTarget } from "./panels/OutlineActions";
import { OutlineHint } from "./panels/OutlineHint";
import { ProposalsPanel, SentBackPanel, TargetsPanel } from "./panels/TargetPanels";
import { OutlineViewPanel, ToolsPanel } from "./panels/ToolPanels";
import { useAssistance, useNewerProposals, workersFor } from "./requests";
import { type ToolName, toolsWith } from "./tools";

export function OutliningEditor(props: EditorProps<Outliner>) {
  const { kind, editor, work } = props;
  const { id } = work.task;
  const { askNoTarget, dialog } = useNoTarget(props);
  const assistance = useAssistance(id).data;
  // Proposals of objects are only offered, so newer ones change nothing on an untouched picture.
  useNewerProposals(id, work.status === "untouched" ? assistance?.newer?.id : undefined);
  const photograph = useAdjustedPicture(props.datasetId, { taskId: id });
  const canClick = assistance?.can_click ?? false;
  const common = useCommonControls<Outliner, ToolName>(props, "adjust");
  const assistant = useMemo(() => new Assistant(editor, workersFor(id)), [editor, id]);
  const tools = useMemo(() => toolsWith(assistant), [assistant]);
  const controls = useMemo(
    (): ObjectControls => ({
      ...common,
      canClick,
      handler: tools[common.tool],
      askNoTarget,
    }),
    [common, canClick, tools, askNoTarget],
  );
  useEffect(() => releaseWithShift(controls), [controls]);
  const { proposals, proposals_id: proposalsId } = assistance ?? {};
  useEffect(
    () => editor.propose(proposals ?? [], proposalsId ?? undefined),
    [editor, proposals, proposalsId],
  );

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
        <TargetsPanel
          addTarget={COMMANDS.addTarget}
          explanation="Each object that you outline becomes a target."
        />
        <ProposalsPanel taskId={id} assistance={assistance} />
        <OutlineViewPanel />
      </aside>
      <OutlineActions kind={kind} task={work.task} />
      {dialog}
    </EditorFrame>
  );
}

interface CanvasProps {
  picture?: Picture;
  assistant: Assistant;
  canPreview: boolean;
}

function OutlineCanvas({ picture, assistant, canPreview }: CanvasProps) {
  const { editor, tool, handler } = useControls<ObjectControls>();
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
  const box = useMemo(() => boxOf(editor.size), [editor]);

  const cursor = editor.pendingClicks
    ? "busy"
    : tool === "adjust" || tool === "move"
      ? tool
      : "box";
  const label = `The photograph, with ${scene.targets.length} targets outlined`;
  return <Canvas layers={layers} tool={handler} box={box} cursor={cursor} label={label} />;
}

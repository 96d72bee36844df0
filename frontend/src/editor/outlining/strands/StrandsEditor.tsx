/** The canvas with its controls, for outlining a network or a tree. */

import { EyeOff } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useAction } from "../../../ui/ActionButton";
import { useObserved } from "../../../ui/hooks/useObserved";
import type { Picture } from "../../shared/canvas/pen";
import { type AdjustedPicture, useAdjustedPicture } from "../../shared/contrast/useAdjustedPicture";
import { releaseCrosshair } from "../../shared/crosshair";
import { EditorFrame, useCommonControls } from "../../shared/EditorFrame";
import { Canvas } from "../../shared/panels/Canvas";
import { CommandButton, useControls } from "../../shared/panels/CommandButton";
import { Toolbar } from "../../shared/panels/Toolbar";
import type { EditorProps } from "../../shared/taskKind";
import type { Polarity } from "../../tracing/useRidgeMap";
import type { Outliner } from "../model/outliner";
import { boxOf } from "../model/region";
import { OutlineActions, useNoTarget } from "../panels/OutlineActions";
import { SentBackPanel, TargetsPanel } from "../panels/TargetPanels";
import { handInRegion, useNewerProposals } from "../requests";
import { COMMANDS, type StrandControls } from "./commands";
import { layersOf, strandAppearance } from "./layers";
import { NOT_TAKEN, strandsOf } from "./model/strands";
import { FinishedPanel } from "./panels/FinishedPanel";
import { ProposalPanel } from "./panels/ProposalPanel";
import { StrandHint } from "./panels/StrandHint";
import { PicturePanel, StrandToolsPanel } from "./panels/StrandToolsPanel";
import { type StrandTool, strandTools } from "./tools";
import { type Sources, useSources } from "./useSources";

export { prepareRidgeMap } from "../../tracing/useRidgeMap";

export default function StrandsEditor(props: EditorProps<Outliner>) {
  const { kind, editor, work } = props;
  const { id, state } = work.task;
  const strands = strandsOf(editor);
  const [chosen, choose] = useState<{ id: number; polarity: Polarity }>();
  const polarity = chosen?.id === id ? chosen.polarity : "auto";
  const sources = useSources(id, strands, polarity);
  const { askNoTarget, dialog } = useNoTarget(props);
  const { mutate: act } = useAction();
  const photograph = useAdjustedPicture(props.datasetId, { taskId: id });
  const common = useCommonControls<Outliner, StrandTool>(props, "trace");
  const tools = useMemo(() => strandTools(strands), [strands]);
  const canHandIn = sources.assistance?.trains_model && state !== "submitted";
  const isHandedIn = Boolean(sources.assistance?.region.length);
  const controls = useMemo((): StrandControls => {
    function handIn() {
      const region = strands.finishedRegion();
      // The model would learn that the strands of an untaken proposal are none.
      if (region.boxes.length && strands.offers.visible) common.editor.warn(NOT_TAKEN);
      else if (region.boxes.length || isHandedIn) act(() => handInRegion(id, region));
      else common.chooseTool("finish");
    }
    return {
      ...common,
      strands,
      handler: tools[common.tool],
      history: strands.trace,
      askNoTarget,
      handIn: canHandIn ? handIn : undefined,
    };
  }, [common, strands, tools, askNoTarget, canHandIn, isHandedIn, act, id]);
  useEffect(() => listenToShift(controls), [controls]);
  useEffect(() => {
    if (common.tool !== "trace" && common.tool !== "move") strands.trace.end();
  }, [common.tool, strands]);

  return (
    <EditorFrame controls={controls} commands={COMMANDS}>
      <section
        className="stage"
        aria-label="Photograph"
        onPointerDown={() => editor.set({ crosshair: undefined })}
      >
        <StrandsCanvas picture={photograph.picture} />
        <StrandsToolbar photograph={photograph} />
        <StrandHint kind={kind} work={work} ridges={sources.ridges} />
      </section>
      <aside className="panels outlining strands" aria-label="Controls">
        <SentBackPanel reasons={work.task.outlining?.reasons ?? []} />
        <StrandToolsPanel />
        <ProposalPanel {...sources} />
        {canHandIn && <FinishedPanel assistance={sources.assistance} />}
        <TargetsPanel
          addTarget={COMMANDS.addTarget}
          explanation="All strands go to one target. Choose New only for a second plant or the like."
        />
        <PicturePanel
          polarity={polarity === "auto" ? sources.ridges.polarity : polarity}
          onChoose={(polarity) => choose({ id, polarity })}
        />
      </aside>
      <StrandActions {...props} {...sources} />
      {dialog}
    </EditorFrame>
  );
}

/** Shift draws straight while it is down. A drag by the keys ends when it is let go. */
function listenToShift(controls: StrandControls): () => void {
  const hold = (isHeld: boolean) => controls.strands.trace.setStraight({ isHeld });
  function follow({ key, type }: KeyboardEvent) {
    if (key !== "Shift") return;
    if (type === "keyup") releaseCrosshair(controls);
    hold(type === "keydown");
  }
  const aborter = new AbortController();
  window.addEventListener("keydown", follow, aborter);
  window.addEventListener("keyup", follow, aborter);
  window.addEventListener("blur", () => hold(false), aborter);
  return () => aborter.abort();
}

function StrandsCanvas({ picture }: { picture?: Picture }) {
  const { editor, strands, tool, handler } = useControls<StrandControls>();
  const { tint } = useObserved(strandAppearance).value;
  const layers = useMemo(
    () => layersOf({ outliner: editor, strands, picture, tool, tint }),
    [editor, strands, picture, tool, tint],
  );
  const box = useMemo(() => boxOf(editor.size), [editor]);
  const working = tool === "delete" ? "pick" : "box";
  const cursor = strands.trace.tracer.isBusy ? "busy" : tool === "move" ? tool : working;
  const label = `The photograph, with ${editor.scene.targets.length ? "its" : "no"} strands traced`;
  return <Canvas layers={layers} tool={handler} box={box} cursor={cursor} label={label} />;
}

function StrandsToolbar({ photograph }: { photograph: AdjustedPicture }) {
  const { editor, strands } = useControls<StrandControls>();
  const history = { canUndo: editor.canUndo || strands.trace.isOpen, canRedo: editor.canRedo };
  return (
    <Toolbar history={history} photograph={photograph}>
      <CommandButton of={COMMANDS.hide} icon={EyeOff} pressed={strands.isOutlineHidden} />
    </Toolbar>
  );
}

function StrandActions({ kind, work, assistance }: EditorProps<Outliner> & Sources) {
  const { trace, offers } = useControls<StrandControls>().strands;
  // The server records which model's proposal an answer began from.
  const newer = assistance?.newer?.id;
  useNewerProposals(work.task.id, offers.taken?.id === newer ? newer : undefined);
  const submitLabel = trace.isOpen ? (
    <>
      End<span className="wide-only"> the strand</span>
    </>
  ) : undefined;
  return <OutlineActions kind={kind} task={work.task} submitLabel={submitLabel} />;
}

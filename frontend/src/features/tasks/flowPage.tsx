/** What the grid's page and the editor's page share: tying a flow to the app, and its pauses. */

import { Lock } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { isAccessSuspended } from "../../api/errors";
import { refreshAll } from "../../api/queryClient";
import type { DialogName } from "../../editor/shared/controls";
import type { EditorFlow } from "../../editor/shared/flow/editorFlow";
import type { Flow } from "../../editor/shared/flow/flow";
import type { Work } from "../../editor/shared/flow/work";
import { HelpDialog } from "../../editor/shared/panels/HelpDialog";
import { canFlag, type TaskKindDefinition } from "../../editor/shared/taskKind";
import { useSignedIn } from "../../saving/SignedIn";
import { useObserved } from "../../ui/hooks/useObserved";
import { useInputGuard } from "../../ui/input/inputGuard";
import { useKeys } from "../../ui/input/useKeys";
import { Failure, Notice, Waiting } from "../../ui/Loaded";
import { toasts } from "../../ui/Toasts";
import { EarlierAnswersDialog } from "./EarlierAnswersDialog";
import { NothingLeft } from "./NothingLeft";
import { setWorkload, useWorkload } from "./queries";

/** Makes the page's flow, and renders the page again whenever the flow changes. */
export function useFlow<Own extends Flow>(datasetId: number, create: () => Own): Own {
  const [flow] = useState(() => {
    const flow = create();
    flow.onWorkload = (workload) => setWorkload(datasetId, workload);
    flow.onTaskDropped = (reason) => toasts.show(reason);
    flow.onLastShownLost = (reason) => toasts.show(reason, { stays: true });
    flow.onAccessRestored = refreshAll;
    return flow;
  });
  // The counts are read again whenever the person comes back to this tab.
  const workloadError = useWorkload(datasetId, { live: false }).error;
  useEffect(() => {
    if (isAccessSuspended(workloadError)) flow.checkAccess();
  }, [workloadError, flow]);
  useActivity(useObserved(flow), flow.phase === "working" && !flow.suspension);
  return flow;
}

/** Guards input whenever `subject`, which is what the person works on, changes. */
export function useDialog(subject: unknown) {
  const [dialog, setDialog] = useState<DialogName>();
  useInputGuard(subject);
  // A question about one item must not be answered for another.
  useEffect(() => {
    if (subject) setDialog((open) => (open === "flag" ? undefined : open));
  }, [subject]);
  // While there is work on screen, its own commands handle these keys.
  useKeys(subject ? {} : { e: () => setDialog("earlier"), "?": () => setDialog("help") });
  return [dialog, setDialog] as const;
}

/** Counts input as time at work, which also keeps the leases, whichever editor is open. */
function useActivity(flow: Flow, isWorking: boolean): void {
  useEffect(() => {
    if (!isWorking) return;
    const aborter = new AbortController();
    const capturing = { signal: aborter.signal, capture: true };
    for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
      window.addEventListener(type, () => flow.recordInput(), capturing);
    }
    window.addEventListener("blur", () => flow.pause(), aborter);
    return () => aborter.abort();
  }, [flow, isWorking]);
}

interface DialogProps {
  datasetId: number;
  dialog?: DialogName;
  kind: TaskKindDefinition;
  flow: EditorFlow;
  /** What a flag would be about. */
  work?: Work;
  onClose(): void;
}

export function FlowDialog({ dialog, kind, flow, work, ...shared }: DialogProps) {
  if (dialog === "help") return <HelpDialog kind={kind} canFix={work?.task.can_fix} {...shared} />;
  if (dialog === "earlier") return <EarlierAnswersDialog {...shared} />;
  if (dialog !== "flag" || !work || !kind.FlagDialog || !canFlag(kind, work.task)) return null;
  return <kind.FlagDialog flow={flow} work={work} editor={work.editor} {...shared} />;
}

/** What a page shows while it has no work on screen. */
export function NoWork(props: { datasetId: number; flow: Flow; onEarlier(): void }) {
  const { flow } = props;
  if (flow.suspension) return <AccessSuspended reason={flow.suspension} />;
  if (flow.phase === "failed") return <Failure error={flow.error} onRetry={() => flow.load()} />;
  return flow.phase === "empty" ? <NothingLeft {...props} /> : <LoadingTask error={flow.error} />;
}

function AccessSuspended({ reason }: { reason: string }) {
  return (
    <Notice icon={Lock} title="You cannot work here just now">
      <p role="alert">{reason}</p>
      <p>Your work is kept. If you get access again, this page continues where you left off.</p>
      <Link href="/" className="button">
        Go to your datasets
      </Link>
    </Notice>
  );
}

function useWhyWaiting(error?: Error): string | undefined {
  const isBlocked = useObserved(useSignedIn().outbox).saveState === "device-only";
  const waiting = "Waiting for the server. Your work is safe on this device.";
  return isBlocked || error ? waiting : undefined;
}

function LoadingTask({ error }: { error?: Error }) {
  return <Waiting text={useWhyWaiting(error)} />;
}

/** Lies over the picture, which stays on screen between two steps of the work on it. */
export function HandingOver({ error }: { error?: Error }) {
  return (
    <p className="handing-over" role="status">
      {useWhyWaiting(error) ?? "One moment…"}
    </p>
  );
}

/** The page on which a person works through tasks. Each task's kind supplies its editor. */

import { Lock } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, useLocation, useSearchParams } from "wouter";
import { isAccessSuspended } from "../../api/errors";
import { refreshAll } from "../../api/queryClient";
import type { DialogName } from "../../editor/shared/controls";
import { EditorBar } from "../../editor/shared/EditorBar";
import { TaskFlow } from "../../editor/shared/flow/taskFlow";
import type { Work } from "../../editor/shared/flow/work";
import { HelpDialog } from "../../editor/shared/panels/HelpDialog";
import { canFlag } from "../../editor/shared/taskKind";
import { lastShownIn, useSignedIn } from "../../saving/SignedIn";
import { CrashNotice, ErrorBoundary } from "../../ui/ErrorBoundary";
import { useObserved } from "../../ui/hooks/useObserved";
import { useInputGuard } from "../../ui/input/inputGuard";
import { useKeys } from "../../ui/input/useKeys";
import { Failure, Notice, Waiting } from "../../ui/Loaded";
import { toasts } from "../../ui/Toasts";
import { useDataset } from "../datasets/requests";
import { EarlierAnswersDialog } from "./EarlierAnswersDialog";
import { GuidelinesFirst } from "./GuidelinesFirst";
import { kindOf } from "./kinds/taskKinds";
import { NothingLeft } from "./NothingLeft";
import { setWorkload, useWorkload } from "./queries";
import { taskSourceOf } from "./requests";

interface Props {
  datasetId: number;
  /** The id of an earlier answer to correct, or of a review task. */
  taskId?: number;
}

/** No task is leased while a newcomer reads the guidelines. */
export function EditorPage(props: Props) {
  const { data: dataset, isFetched } = useDataset(props.datasetId, { live: false });
  // This is not `isPending`, because a failed read is pending again as soon as the bar retries it.
  if (!isFetched) return <Waiting />;
  return dataset?.has_unread_guidelines ? (
    <GuidelinesFirst dataset={dataset} />
  ) : (
    <TaskPage {...props} />
  );
}

function TaskPage({ datasetId, taskId }: Props) {
  const { account, outbox } = useSignedIn();
  const [, navigate] = useLocation();
  const from = useSearchParams()[0].get("from");
  const [dialog, setDialog] = useState<DialogName>();
  const [flow] = useState(() => {
    async function onCorrected() {
      if (taskId && from) await outbox.delivered(taskId).then(refreshAll);
      const page = `/datasets/${datasetId}/${from ? "review" : "prune"}`;
      navigate(Number(from) ? `/items/${Number(from)}` : page, { replace: true });
    }
    const correcting = taskId ? { taskId, onCorrected } : undefined;
    const flow = new TaskFlow(taskSourceOf(datasetId), outbox, kindOf, correcting);
    flow.onWorkload = (workload) => setWorkload(datasetId, workload);
    flow.onTaskDropped = (reason) => toasts.show(reason);
    flow.onLastShownLost = (reason) => toasts.show(reason, { stays: true });
    flow.onAccessRestored = refreshAll;
    if (!taskId) flow.lastShown = lastShownIn(datasetId, account);
    return flow;
  });
  const { phase, work, answered, error, suspension, unopenable } = useObserved(flow);
  useEffect(() => flow.open(), [flow]);
  // The counts are read again whenever the person comes back to this tab.
  const workloadError = useWorkload(datasetId, { live: false }).error;
  useEffect(() => {
    if (isAccessSuspended(workloadError)) flow.checkAccess();
  }, [workloadError, flow]);
  useInputGuard(work);
  useActivity(flow, suspension ? undefined : work);
  // A question about one item must not be answered for another.
  useEffect(() => {
    if (work) setDialog((open) => (open === "flag" ? undefined : open));
  }, [work]);
  // While an editor is open, its own commands handle these keys.
  useKeys(work ? {} : { e: () => setDialog("earlier"), "?": () => setDialog("help") });

  const close = () => setDialog(undefined);
  const task = (phase === "feedback" ? answered : work)?.task;
  const kind = kindOf(task);
  function brokenTask(cause: unknown) {
    const canSkip = !taskId && kindOf(work?.task ?? unopenable).canSkip;
    const skip = () => (work ? flow.skip() : flow.skipUnopenable());
    return (
      <main className="centred">
        <CrashNotice error={cause}>
          {canSkip && (
            <button type="button" className="button" onClick={skip}>
              Skip this item
            </button>
          )}
        </CrashNotice>
      </main>
    );
  }

  return (
    <div className="editor">
      <EditorBar
        datasetId={datasetId}
        kind={kind}
        task={task}
        status={work?.status}
        openDialog={setDialog}
      />
      {work && !suspension ? (
        <ErrorBoundary resetKey={work} fallback={brokenTask}>
          <kind.Editor
            kind={kind}
            flow={flow}
            work={work}
            editor={work.editor}
            openDialog={setDialog}
          />
        </ErrorBoundary>
      ) : suspension ? (
        <main className="centred">
          <AccessSuspended reason={suspension} />
        </main>
      ) : phase === "failed" && unopenable ? (
        brokenTask(error)
      ) : (
        <main className="centred">
          {phase === "loading" && <LoadingTask error={error} />}
          {phase === "feedback" && answered && kind.Feedback && (
            <kind.Feedback work={answered} onNext={() => flow.load()} />
          )}
          {phase === "failed" && <Failure error={error} onRetry={() => flow.load()} />}
          {phase === "empty" && (
            <NothingLeft datasetId={datasetId} flow={flow} onEarlier={() => setDialog("earlier")} />
          )}
        </main>
      )}
      {dialog === "help" && <HelpDialog datasetId={datasetId} kind={kind} onClose={close} />}
      {dialog === "earlier" && <EarlierAnswersDialog datasetId={datasetId} onClose={close} />}
      {dialog === "flag" && work && kind.FlagDialog && canFlag(kind, work.task) && (
        <kind.FlagDialog
          datasetId={datasetId}
          flow={flow}
          work={work}
          editor={work.editor}
          onClose={close}
        />
      )}
    </div>
  );
}

/** Counts input as time at work, which also keeps the lease, whichever editor is open. */
function useActivity(flow: TaskFlow, work: Work | undefined): void {
  useEffect(() => {
    if (!work) return;
    const aborter = new AbortController();
    const capturing = { signal: aborter.signal, capture: true };
    for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
      window.addEventListener(type, () => flow.recordInput(), capturing);
    }
    window.addEventListener("blur", () => work.stopwatch.pause(), aborter);
    return () => aborter.abort();
  }, [flow, work]);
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

function LoadingTask({ error }: { error?: Error }) {
  const isBlocked = useObserved(useSignedIn().outbox).saveState === "device-only";
  const waiting = "Waiting for the server. Your work is safe on this device.";
  return <Waiting text={isBlocked || error ? waiting : undefined} />;
}

/** The page that shows one task at a time. Each task's kind supplies its editor. */

import { type ReactNode, useEffect, useLayoutEffect } from "react";
import { useLocation, useSearchParams } from "wouter";
import { refreshAll } from "../../api/queryClient";
import { EditorBar } from "../../editor/shared/EditorBar";
import { TaskFlow } from "../../editor/shared/flow/taskFlow";
import { lastShownIn, useSignedIn } from "../../saving/SignedIn";
import { CrashNotice, ErrorBoundary } from "../../ui/ErrorBoundary";
import { originIn } from "../review/links";
import { FlowDialog, HandingOver, NoWork, useDialog, useFlow } from "./flowPage";
import { prune } from "./kinds/prune";
import { kindOf } from "./kinds/taskKinds";
import { taskSourceOf } from "./requests";

interface Props {
  datasetId: number;
  /** The id of an earlier answer to correct, or of a review task. */
  taskId?: number;
  /** They go into the bar. */
  controls: ReactNode;
  /** Called when a task comes that a grid could show. */
  onPruneTask?(): void;
}

export function TaskPage({ datasetId, taskId, controls, onPruneTask }: Props) {
  const { account, outbox } = useSignedIn();
  const [, navigate] = useLocation();
  const origin = originIn(useSearchParams()[0], datasetId);
  const flow = useFlow(datasetId, () => {
    async function onCorrected() {
      if (taskId && origin) await outbox.delivered(taskId).then(refreshAll);
      navigate(origin ?? `/datasets/${datasetId}/prune`, { replace: true });
    }
    const correcting = taskId ? { taskId, onCorrected } : undefined;
    const flow = new TaskFlow(taskSourceOf(datasetId), outbox, kindOf, correcting);
    if (!taskId) flow.lastShown = lastShownIn(datasetId, account);
    return flow;
  });
  useEffect(() => flow.open(), [flow]);
  const { phase, work, answered, error, suspension, unopenable } = flow;
  const [dialog, setDialog] = useDialog(work);
  const onScreen = work ?? flow.handedOver;
  const task = (phase === "feedback" ? answered : onScreen)?.task;
  const kind = kindOf(task);
  useLayoutEffect(() => {
    if (work?.rules === prune) onPruneTask?.();
  });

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
    <div className="editor" data-view="editor">
      <EditorBar
        datasetId={datasetId}
        kind={kind}
        title={task?.item.name}
        status={work?.status}
        openDialog={setDialog}
      >
        {controls}
      </EditorBar>
      {flow.isHandingOver && <HandingOver error={error} />}
      {onScreen && !suspension ? (
        <ErrorBoundary resetKey={onScreen} fallback={brokenTask}>
          <kind.Editor
            datasetId={datasetId}
            kind={kind}
            flow={flow}
            work={onScreen}
            editor={onScreen.editor}
            openDialog={setDialog}
          />
        </ErrorBoundary>
      ) : phase === "failed" && unopenable && !suspension ? (
        brokenTask(error)
      ) : (
        <main className="centred">
          {phase === "feedback" && answered && kind.Feedback && !suspension ? (
            <kind.Feedback work={answered} onNext={() => flow.load()} />
          ) : (
            <NoWork datasetId={datasetId} flow={flow} onEarlier={() => setDialog("earlier")} />
          )}
        </main>
      )}
      <FlowDialog
        datasetId={datasetId}
        dialog={dialog}
        kind={kind}
        flow={flow}
        work={work}
        onClose={() => setDialog(undefined)}
      />
    </div>
  );
}

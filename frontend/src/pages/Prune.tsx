/** The editor's page. */

import {
  ArrowLeft,
  Check,
  CircleHelp,
  CloudCheck,
  CloudOff,
  History,
  LoaderCircle,
} from "lucide-react";
import { useEffect, useState } from "react";
import { Link, useLocation, useSearchParams } from "wouter";
import { refreshAll, setWorkload, useDataset, useWorkload } from "../api/queries";
import type { TaskView } from "../api/schema";
import { taskSourceOf } from "../api/tasks";
import type { Sheet } from "../editor/controls";
import { Flow } from "../editor/flow";
import { Outliner } from "../editor/outlining/model/outliner";
import { OutlineBench } from "../editor/outlining/OutlineBench";
import { EarlierSheet, FlagSheet, HelpSheet, NoTargetSheet } from "../editor/panels/Sheets";
import { Workbench } from "../editor/Workbench";
import { useSignedIn } from "../saving/SignedIn";
import { Failure, Waiting } from "../ui/Loaded";
import { ThemeButton } from "../ui/Page";
import { useSettling } from "../ui/settling";
import { toasts } from "../ui/Toasts";
import { useKeys } from "../ui/useKeys";
import { useObserved } from "../ui/useObserved";
import { Feedback } from "./Feedback";
import { FirstReading } from "./FirstReading";
import { NothingLeft } from "./NothingLeft";

interface Props {
  datasetId: number;
  /** An earlier answer to correct, or a review task. */
  taskId?: number;
}

/** No task is leased while a newcomer reads the guidelines. */
export function Prune(props: Props) {
  const { data: dataset, isPending } = useDataset(props.datasetId, { live: false });
  if (isPending) return <Waiting />;
  return dataset?.has_unread_guidelines ? <FirstReading dataset={dataset} /> : <Tasks {...props} />;
}

function Tasks({ datasetId, taskId }: Props) {
  const { outbox } = useSignedIn();
  const [, navigate] = useLocation();
  const from = useSearchParams()[0].get("from");
  const [sheet, setSheet] = useState<Sheet>();
  const [flow] = useState(() => {
    async function onCorrected() {
      if (from) await outbox.delivered().then(refreshAll);
      const page = `/datasets/${datasetId}/${from ? "review" : "prune"}`;
      navigate(Number(from) ? `/items/${Number(from)}` : page, { replace: true });
    }
    const correcting = taskId ? { taskId, onCorrected } : undefined;
    const flow = new Flow(taskSourceOf(datasetId), outbox, correcting);
    flow.onWorkload = (workload) => setWorkload(datasetId, workload);
    flow.onPassedOver = (reason) => toasts.show(reason);
    return flow;
  });
  const { phase, work, answered, error } = useObserved(flow);
  useEffect(() => flow.open(), [flow]);
  useSettling(work);
  // The editors have these keys too, among their own.
  useKeys(work ? {} : { e: () => setSheet("earlier"), "?": () => setSheet("help") });

  const close = () => setSheet(undefined);
  function flag(reason: string) {
    close();
    flow.flag(reason);
    toasts.show("Flagged. Thank you.");
  }
  function closeEmpty() {
    close();
    if (work?.editor instanceof Outliner) work.editor.clear();
    flow.submitAsItIs();
  }
  const kind = work?.task.kind === "outline" ? "outline" : "prune";

  return (
    <div className="editor">
      <EditorBar
        datasetId={datasetId}
        task={(phase === "feedback" ? answered : work)?.task}
        openSheet={setSheet}
      />
      {work?.editor instanceof Outliner ? (
        <OutlineBench flow={flow} work={work} editor={work.editor} openSheet={setSheet} />
      ) : work ? (
        <Workbench flow={flow} work={work} editor={work.editor} openSheet={setSheet} />
      ) : (
        <main className="centred">
          {phase === "loading" && <LoadingTask error={error} />}
          {phase === "feedback" && answered && (
            <Feedback work={answered} onNext={() => flow.load()} />
          )}
          {phase === "failed" && <Failure error={error} onRetry={() => flow.load()} />}
          {phase === "empty" && <NothingLeft datasetId={datasetId} flow={flow} />}
        </main>
      )}
      {sheet === "help" && <HelpSheet datasetId={datasetId} kind={kind} onClose={close} />}
      {sheet === "earlier" && <EarlierSheet datasetId={datasetId} onClose={close} />}
      {sheet === "flag" && !taskId && work?.task.kind !== "training" && (
        <FlagSheet datasetId={datasetId} kind={kind} onFlag={flag} onClose={close} />
      )}
      {sheet === "no-target" && <NoTargetSheet onConfirm={closeEmpty} onClose={close} />}
    </div>
  );
}

function LoadingTask({ error }: { error?: Error }) {
  const { trouble } = useObserved(useSignedIn().outbox);
  const waiting = "Waiting for the server. Your work is safe on this device.";
  return <Waiting text={trouble || error ? waiting : undefined} />;
}

interface BarProps {
  datasetId: number;
  task?: TaskView;
  openSheet(sheet: Sheet): void;
}

function EditorBar({ datasetId, task, openSheet }: BarProps) {
  const itemName = task?.item.name;
  const datasetName = useDataset(datasetId, { live: false }).data?.name;
  const workload = useWorkload(datasetId, { live: false }).data;
  return (
    <header className="bar">
      <title>{`${itemName ?? "Prune"} · Midrib`}</title>
      <Link
        href={`/datasets/${datasetId}`}
        className="icon-button"
        aria-label="Back to the dataset"
      >
        <ArrowLeft aria-hidden />
      </Link>
      <span className="muted wide-only clipped">{datasetName}</span>
      <h1 className="clipped">{itemName ?? "Prune"}</h1>
      <span className="spacer" />
      <SaveState />
      {task?.kind === "review" ? (
        <span className="count">Editing the decision</span>
      ) : task?.kind === "training" ? (
        <span className="count">
          Training
          {workload?.training &&
            `: ${workload.training.answered} of ${workload.training.size} done`}
        </span>
      ) : (
        workload && (
          <span className="count">
            {workload.done} done · {workload.remaining} left
          </span>
        )
      )}
      <button
        type="button"
        className="icon-button"
        aria-label="Earlier answers"
        onClick={() => openSheet("earlier")}
      >
        <History aria-hidden />
        <span className="tooltip" aria-hidden>
          Earlier answers <kbd>E</kbd>
        </span>
      </button>
      <ThemeButton className="wide-only" />
      <button
        type="button"
        className="icon-button"
        aria-label="Help"
        onClick={() => openSheet("help")}
      >
        <CircleHelp aria-hidden />
        <span className="tooltip" aria-hidden>
          Help and guidelines <kbd>?</kbd>
        </span>
      </button>
    </header>
  );
}

const SAVE_STATES = {
  saved: { Icon: CloudCheck, text: "Saved", isWarning: false },
  "draft-waits": { Icon: Check, text: "Saved on this device", isWarning: false },
  sending: { Icon: LoaderCircle, text: "Saving", isWarning: false },
  "device-only": { Icon: CloudOff, text: "Saved on this device only", isWarning: true },
  unsaved: { Icon: CloudOff, text: "Not saved: keep this page open", isWarning: true },
};

function SaveState() {
  const { Icon, text, isWarning } = SAVE_STATES[useObserved(useSignedIn().outbox).saveState];
  return (
    <span className="save-state" data-warning={isWarning} title={text}>
      <Icon aria-hidden /> <span className="label">{text}</span>
    </span>
  );
}

/** The editor's page. */

import { ArrowLeft, Check, CircleHelp, CloudOff, History, LoaderCircle } from "lucide-react";
import { useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { useDataset, useWorkload } from "../api/queries";
import { deskOf } from "../api/tasks";
import type { Sheet } from "../editor/controls";
import { Flow } from "../editor/flow";
import { Outliner } from "../editor/outlining/model/outliner";
import { OutlineBench } from "../editor/outlining/OutlineBench";
import { EarlierSheet, FlagSheet, HelpSheet, NoTargetSheet } from "../editor/panels/Sheets";
import { Workbench } from "../editor/Workbench";
import { useSignedIn } from "../saving/SignedIn";
import { Failure, Waiting } from "../ui/Loaded";
import { ThemeButton } from "../ui/Page";
import { toasts } from "../ui/Toasts";
import { useObserved } from "../ui/useObserved";
import { NothingLeft } from "./NothingLeft";

/** With `taskId`, it opens that earlier answer for correction. */
export function Prune({ datasetId, taskId }: { datasetId: number; taskId?: number }) {
  const { outbox } = useSignedIn();
  const [, navigate] = useLocation();
  const [sheet, setSheet] = useState<Sheet>();
  const [flow] = useState(() => {
    const onCorrected = () => navigate(`/datasets/${datasetId}/prune`, { replace: true });
    const flow = new Flow(deskOf(datasetId), outbox, taskId ? { taskId, onCorrected } : undefined);
    flow.onPassedOver = (reason) => toasts.show(reason);
    return flow;
  });
  const { phase, work, error } = useObserved(flow);
  useEffect(() => flow.open(), [flow]);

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
  const kind = work?.task.kind ?? "prune";

  return (
    <div className="editor">
      <EditorBar datasetId={datasetId} itemName={work?.task.item.name} openSheet={setSheet} />
      {work?.editor instanceof Outliner ? (
        <OutlineBench flow={flow} work={work} editor={work.editor} openSheet={setSheet} />
      ) : work ? (
        <Workbench flow={flow} work={work} editor={work.editor} openSheet={setSheet} />
      ) : (
        <main className="centred">
          {phase === "loading" && <LoadingTask error={error} />}
          {phase === "failed" && <Failure error={error} onRetry={() => flow.load()} />}
          {phase === "empty" && <NothingLeft datasetId={datasetId} flow={flow} />}
        </main>
      )}
      {sheet === "help" && <HelpSheet datasetId={datasetId} kind={kind} onClose={close} />}
      {sheet === "earlier" && <EarlierSheet datasetId={datasetId} onClose={close} />}
      {sheet === "flag" && !taskId && (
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
  itemName?: string;
  openSheet(sheet: Sheet): void;
}

function EditorBar({ datasetId, itemName, openSheet }: BarProps) {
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
      {workload && (
        <span className="count">
          {workload.done} done · {workload.remaining} left
        </span>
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
          Help <kbd>?</kbd>
        </span>
      </button>
    </header>
  );
}

function SaveState() {
  const { isEmpty, trouble } = useObserved(useSignedIn().outbox);
  const isStuck = !isEmpty && trouble !== undefined;
  const Icon = isEmpty ? Check : isStuck ? CloudOff : LoaderCircle;
  const text = isEmpty ? "Saved" : isStuck ? "Saved on this device only" : "Saving";
  return (
    <span className="save-state" data-warning={isStuck} title={text}>
      <Icon aria-hidden /> <span className="label">{text}</span>
    </span>
  );
}

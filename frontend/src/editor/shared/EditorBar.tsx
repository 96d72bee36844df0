/**
 * The bar above the editor. It shows the item's name, the status of the work, and whether it is
 * saved.
 */

import {
  ArrowLeft,
  Check,
  CircleHelp,
  CloudCheck,
  CloudOff,
  History,
  LoaderCircle,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useDataset } from "../../features/datasets/requests";
import { useWorkload } from "../../features/tasks/queries";
import { useSignedIn } from "../../saving/SignedIn";
import type { WorkStatus } from "../../saving/workStatus";
import { useObserved } from "../../ui/hooks/useObserved";
import { ThemeButton } from "../../ui/Page";
import type { DialogName } from "./controls";
import type { TaskKindDefinition } from "./taskKind";
import "./workStatus.css";

interface BarProps {
  datasetId: number;
  kind: TaskKindDefinition;
  /** The name of what is on screen. */
  title?: string;
  status?: WorkStatus;
  openDialog(dialog: DialogName): void;
  /** The page's own controls. */
  children?: ReactNode;
}

export function EditorBar({ datasetId, kind, title, status, openDialog, children }: BarProps) {
  const badge = status && kind.words.statuses[status].badge;
  const datasetName = useDataset(datasetId, { live: false }).data?.name;
  const workload = useWorkload(datasetId, { live: false }).data;
  return (
    <header className="bar">
      <title>{`${title ?? "Prune"} · Midrib`}</title>
      <Link
        href={`/datasets/${datasetId}`}
        className="icon-button"
        aria-label="Back to the dataset"
      >
        <ArrowLeft aria-hidden />
      </Link>
      <span className="muted wide-only clipped">{datasetName}</span>
      <div className="item-title">
        <h1 className="clipped">{title ?? "Prune"}</h1>
        {badge && (
          <span className="badge work-status" data-status={status}>
            {badge}
          </span>
        )}
      </div>
      <span className="spacer" />
      <SaveState />
      <kind.words.Progress workload={workload} />
      {children}
      <button
        type="button"
        className="icon-button"
        aria-label="Earlier answers"
        onClick={() => openDialog("earlier")}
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
        onClick={() => openDialog("help")}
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

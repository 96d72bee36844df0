/** Lists the latest actions on many items, each with its progress and an Undo button. */

import { Undo2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { refreshAll } from "../../api/queryClient";
import type { CurationView } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { formatDate, plural } from "../../ui/format";
import { Pager } from "../../ui/Pager";
import { CURATIONS_PER_PAGE, isRunning, undoCuration, useCurations } from "./requests";

export function CurationHistory({ datasetId }: { datasetId: number }) {
  const [offset, setOffset] = useState(0);
  const latest = useCurations(datasetId, 0).data?.[0];
  const earlier = useCurations(datasetId, offset).data?.slice(1) ?? [];
  const isBusy = [latest, ...earlier].some((curation) => curation && isRunning(curation));
  const wasBusy = useRef(false);
  useEffect(() => {
    if (wasBusy.current && !isBusy) refreshAll();
    wasBusy.current = isBusy;
  }, [isBusy]);

  if (!latest) return null;
  const entry = (shown: CurationView) => (
    <Entry key={shown.id} datasetId={datasetId} curation={shown} />
  );
  return (
    <section className="card curations" aria-label="Latest actions">
      <ul className="entries" aria-live="polite">
        {entry(latest)}
      </ul>
      {earlier.length > 0 && (
        <details>
          <summary>Earlier actions</summary>
          <ul className="entries">{earlier.slice(0, CURATIONS_PER_PAGE).map(entry)}</ul>
          <Pager
            offset={offset}
            size={CURATIONS_PER_PAGE}
            hasMore={earlier.length > CURATIONS_PER_PAGE}
            onChange={setOffset}
          />
        </details>
      )}
    </section>
  );
}

function Entry({ datasetId, curation }: { datasetId: number; curation: CurationView }) {
  const { id, action, state, failure, progress, changed, kept, notes, warnings, created_at } =
    curation;

  const remarks = notes.filter((note) => !warnings.includes(note));
  const outcomes = {
    running: "under way",
    undoing: "being undone",
    undone: kept ? `undone, except for later changes to ${plural(kept, "item")}` : "undone",
    failed: changed ? `stopped after ${plural(changed, "item")}` : "nothing changed",
    done: plural(changed, "item") + (action.kind === "delete" ? "" : " changed"),
  };
  const isUndoable = action.kind !== "delete" && changed > 0 && !isRunning(curation);
  return (
    <li>
      <div className="spacer">
        <strong>{describe(action)}:</strong> {outcomes[state]}.
        {action.kind === "deal" && state === "done" && ` ${remarks.join(" ")}`}
        <small>{formatDate(created_at, { withTime: true })}</small>
        {isRunning(curation) && (
          <progress aria-label="Progress of the action" value={progress || undefined} />
        )}
        {failure && <p className="error">{failure}</p>}
        {state === "done" &&
          warnings.map((warning) => (
            <p key={warning} className="warning">
              {warning}
            </p>
          ))}
        {action.kind === "sheet" && remarks.length > 0 && state !== "undone" && (
          <details className="errors" open={remarks.length <= 5}>
            <summary>Rows that were left out</summary>
            {remarks.map((note) => (
              <p key={note}>{note}</p>
            ))}
          </details>
        )}
      </div>
      {isUndoable && (
        <ActionButton className="button small" act={() => undoCuration(datasetId, id)}>
          <Undo2 aria-hidden /> Undo
        </ActionButton>
      )}
    </li>
  );
}

function describe(action: CurationView["action"]): string {
  switch (action.kind) {
    case "label":
      if (action.label === null) return "Original labels restored";
      return action.label ? `Labelled “${action.label}”` : "Labels removed";
    case "split":
      return action.split ? `Put in ${action.split}` : "Split removed";
    case "deal":
      return `Split ${action.train}/${action.val}/${action.test} with seed ${action.seed}`;
    case "sheet":
      return `Applied ${action.file}`;
    case "first":
      return action.is_first ? "Put first" : "Put back in line";
    case "give":
      return `Given to ${action.usernames?.join(", ") || "everyone"}`;
    case "aside":
      return action.is_set_aside ? "Set aside" : "Brought back";
    case "delete":
      return "Deleted";
  }
}

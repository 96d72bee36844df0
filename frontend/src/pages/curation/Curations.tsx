/** The latest actions on many items, each with its progress and its Undo. */

import { Undo2 } from "lucide-react";
import { useEffect, useRef } from "react";
import { isUnderWay, undoCuration, useCurations } from "../../api/curation";
import { refreshAll } from "../../api/queries";
import type { CurationView } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { formatDate, plural } from "../../ui/format";

export function Curations({ datasetId }: { datasetId: number }) {
  const [latest, ...earlier] = useCurations(datasetId).data ?? [];
  const isBusy = [latest, ...earlier].some((own) => own && isUnderWay(own));
  const wasBusy = useRef(false);
  useEffect(() => {
    if (wasBusy.current && !isBusy) refreshAll();
    wasBusy.current = isBusy;
  }, [isBusy]);

  if (!latest) return null;
  const entry = (own: CurationView) => <Entry key={own.id} datasetId={datasetId} curation={own} />;
  return (
    <section className="card curations" aria-label="Latest actions">
      <ul className="entries" aria-live="polite">
        {entry(latest)}
      </ul>
      {earlier.length > 0 && (
        <details>
          <summary>{plural(earlier.length, "earlier action")}</summary>
          <ul className="entries">{earlier.map(entry)}</ul>
        </details>
      )}
    </section>
  );
}

function Entry({ datasetId, curation }: { datasetId: number; curation: CurationView }) {
  const { id, action, state, failure, progress, changed, notes, created_at } = curation;
  const outcomes = {
    running: "under way",
    undoing: "being undone",
    undone: "undone",
    failed: changed ? `stopped after ${plural(changed, "item")}` : "nothing changed",
    done: plural(changed, "item") + (action.kind === "delete" ? "" : " changed"),
  };
  const isUndoable = action.kind !== "delete" && changed > 0 && !isUnderWay(curation);
  return (
    <li>
      <div className="spacer">
        <strong>{describe(action)}:</strong> {outcomes[state]}.
        {action.kind === "deal" && state === "done" && ` ${notes.join(" ")}`}
        <small>{formatDate(created_at, { withTime: true })}</small>
        {isUnderWay(curation) && (
          <progress aria-label="Progress of the action" value={progress || undefined} />
        )}
        {failure && <p className="error">{failure}</p>}
        {action.kind === "sheet" && notes.length > 0 && state !== "undone" && (
          <details className="refusals" open={notes.length <= 5}>
            <summary>Rows that were left out</summary>
            {notes.map((note) => (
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
      if (action.label === null) return "Own labels brought back";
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

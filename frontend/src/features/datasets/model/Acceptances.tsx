/** Reports on the times that the rest was accepted, and offers to undo them. */

import { Undo2 } from "lucide-react";
import { useEffect, useState } from "react";
import { queryClient } from "../../../api/queryClient";
import type { BulkAcceptanceView, DatasetView } from "../../../api/schema";
import { useAction } from "../../../ui/ActionButton";
import { ConfirmDialog } from "../../../ui/dialogs/ConfirmDialog";
import { formatDate } from "../../../ui/format";
import { undoAcceptance, useAcceptances } from "./requests";
import { describeAcceptance, listLeft } from "./wording";

interface Props {
  dataset: DatasetView;
  onShow(filter: string): void;
}

export function Acceptances({ dataset, onShow }: Props) {
  const acceptances = useAcceptances(dataset.id).data ?? [];
  // An earlier one matters only while some of its items are still as it made them.
  const shown = acceptances.filter(
    ({ can_undo, progress }, index) => index === 0 || can_undo || progress !== null,
  );
  return shown.map((acceptance) => (
    <Acceptance key={acceptance.id} {...{ dataset, acceptance, onShow }} />
  ));
}

function Acceptance({ dataset, acceptance, onShow }: Props & { acceptance: BulkAcceptanceView }) {
  const [isAsking, setIsAsking] = useState(false);
  const { mutate } = useAction();
  const { id, state, progress, unchecked, can_undo, created_at } = acceptance;
  // The dataset's counts are polled slowly, and would contradict this report for a while.
  useEffect(() => {
    for (const name of ["dataset", "workload"])
      queryClient.invalidateQueries({ queryKey: [name, dataset.id] });
  }, [dataset.id, state, acceptance.unfinished]);
  const left = state.startsWith("undo") ? [] : listLeft(acceptance.left);
  return (
    <div className="stack tight divided">
      <div className="row wrap">
        <div className="spacer">
          <p className={state === "failed" ? "error" : undefined} role="status">
            {describeAcceptance(acceptance)}
          </p>
          <small>
            {formatDate(created_at, { withTime: true })}
            {left.length > 0 && `. It left ${left.join("; ")}.`}
          </small>
        </div>
        {unchecked > 0 && (
          <button type="button" className="button small" onClick={() => onShow("Unchecked")}>
            Show them
          </button>
        )}
        {dataset.role === "manager" && can_undo && (
          <button type="button" className="button small" onClick={() => setIsAsking(true)}>
            <Undo2 aria-hidden /> Undo
          </button>
        )}
      </div>
      {progress !== null && <progress aria-label="Done" value={progress || undefined} />}
      {isAsking && (
        <ConfirmDialog
          title="Undo the accepting?"
          action="Undo"
          onConfirm={() => mutate(() => undoAcceptance(dataset.id, id))}
          onClose={() => setIsAsking(false)}
        >
          <p>
            The pictures will await an outline again, with the model's proposals. Those that someone
            has checked or changed since stay as they are, and so do releases.
          </p>
        </ConfirmDialog>
      )}
    </div>
  );
}

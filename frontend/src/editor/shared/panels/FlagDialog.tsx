import { useState } from "react";
import { RANGES } from "../../../api/ranges";
import { useDataset } from "../../../features/datasets/requests";
import { Dialog } from "../../../ui/dialogs/Dialog";
import type { Flagging } from "../taskKind";

interface Props {
  datasetId: number;
  flagging: Flagging;
  onFlag(reason: string): void;
  onClose(): void;
}

export function FlagDialog({ datasetId, flagging, onFlag, onClose }: Props) {
  const [reason, setReason] = useState("");
  const dataset = useDataset(datasetId, { live: false }).data;
  return (
    <Dialog title={flagging.question} onClose={onClose}>
      <p className="muted">{flagging.consequence(dataset)} You go on to the next item.</p>
      <div className="choices">
        {flagging.reasons.map((common) => (
          <button key={common} type="button" className="button" onClick={() => onFlag(common)}>
            {common}
          </button>
        ))}
      </div>
      <form className="row" action={() => onFlag(reason)}>
        <input
          aria-label="Another reason"
          placeholder="Another reason"
          {...RANGES.Flag.reason}
          value={reason}
          onChange={(event) => setReason(event.target.value.replace(/\p{Cc}/gu, " "))}
        />
        <button type="submit" className="button primary" disabled={!reason.trim()}>
          Flag
        </button>
      </form>
    </Dialog>
  );
}

import { useState } from "react";
import { RANGES } from "../../../api/ranges";

interface Props {
  reasons: string[];
  onFlag(reason: string): void;
}

/** A button for each common reason to flag, and a field for any other. */
export function FlagReasons({ reasons, onFlag }: Props) {
  const [reason, setReason] = useState("");
  return (
    <>
      <div className="choices">
        {reasons.map((common) => (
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
    </>
  );
}

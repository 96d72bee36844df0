/** Tells a manager that a dataset has drawn items, and offers to read them again. */

import { useState } from "react";
import { plural } from "../../../ui/format";
import { RereadingDialog } from "./RereadingDialog";
import { useRereadingStatus } from "./requests";

export function RereadingNotice({ datasetId }: { datasetId: number }) {
  const status = useRereadingStatus(datasetId);
  const [isOpen, setIsOpen] = useState(false);
  if (!status?.drawn) return null;
  if (status.waiting) {
    return (
      <p className="warning" role="status">
        Reading {plural(status.waiting, "tracing")} again…
      </p>
    );
  }
  return (
    <>
      <div className="warning row wrap">
        <p className="spacer">
          An earlier version drew the tracing of {plural(status.drawn, "item")} into pixels, so
          roots, labels and lengths may differ from the file's.
        </p>
        <button type="button" className="button small" onClick={() => setIsOpen(true)}>
          Read again…
        </button>
      </div>
      {isOpen && <RereadingDialog datasetId={datasetId} onClose={() => setIsOpen(false)} />}
    </>
  );
}

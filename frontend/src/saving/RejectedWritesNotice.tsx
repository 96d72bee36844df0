/** Tells the person of work that the server has refused, and lets them retry or discard it. */

import "./blockedWrites.css";
import { useState } from "react";
import { ConfirmDialog } from "../ui/dialogs/ConfirmDialog";
import { useObserved } from "../ui/hooks/useObserved";
import type { Outbox } from "./outbox";

export function RejectedWritesNotice({ outbox }: { outbox: Outbox }) {
  const queues = useObserved(outbox).blockedBy("rejected");
  const [isAsking, setIsAsking] = useState(false);
  if (!queues.length) return null;
  const names = new Intl.ListFormat("en").format(queues.map(({ writes }) => writes[0].itemName));
  const each = (choice: "retry" | "discard") => () => {
    for (const queue of queues) queue[choice]();
  };
  return (
    <aside className="rejected-work floating stack tight" aria-label="Refused work">
      <p role="alert">
        The server refused your work on <strong>{names}</strong>.{" "}
        {[...new Set(queues.map(({ blockage }) => blockage.reason))].join(" ")}
      </p>
      <p className="muted">
        It is kept on this device until you discard it.
        {queues.every(({ blockage }) => blockage.isAccessSuspended) &&
          " It will be sent as soon as you have access again."}
      </p>
      <div className="row end">
        <button type="button" className="button small" onClick={() => setIsAsking(true)}>
          Discard it
        </button>
        <button type="button" className="button small primary" onClick={each("retry")}>
          Send it again
        </button>
      </div>
      {isAsking && (
        <ConfirmDialog
          title="Discard this work?"
          action="Discard"
          onConfirm={each("discard")}
          onClose={() => setIsAsking(false)}
        >
          <p>The server has no copy of it, so it cannot be brought back.</p>
        </ConfirmDialog>
      )}
    </aside>
  );
}

/** What the outbox cannot settle without the person. */

import "./holdups.css";
import { useState } from "react";
import type { VersionedAnswer } from "../api/schema";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { plural } from "../ui/format";
import { useObserved } from "../ui/useObserved";
import type { Outbox } from "./outbox";
import { standingOf } from "./standing";

function sizeOf(answer: VersionedAnswer | null): string {
  return answer?.outlines
    ? plural(answer.outlines.length, "target")
    : plural(answer?.targets?.reduce((sum, { tips }) => sum + tips.length, 0) ?? 0, "endpoint");
}

export function ConflictDialog({ outbox }: { outbox: Outbox }) {
  const [lane] = useObserved(outbox).heldUp("conflict");
  if (!lane) return null;
  const [{ itemName, write, key }, { theirs }] = [lane.writes[0], lane.holdup];
  const isSubmitted = theirs.state === "submitted";
  return (
    <Dialog key={key} title={isSubmitted ? "Submitted in another tab" : "Changed in another tab"}>
      <p>
        In another tab or on another device, you {isSubmitted ? "submitted" : "left a draft of"}{" "}
        <strong>{itemName}</strong> with {sizeOf(isSubmitted ? theirs.standing : theirs.saved)}
        {standingOf(theirs) === "correction" && ", and began to correct it"}. The one here has{" "}
        {sizeOf("answer" in write ? write.answer : null)}.
      </p>
      <div className="row end wrap">
        <button type="button" className="button" onClick={() => lane.discard()}>
          {isSubmitted ? "Keep the submitted one" : "Use the other one"}
        </button>
        <button type="button" className="button primary" onClick={() => lane.keepMine()}>
          {isSubmitted ? "Submit this one instead" : "Keep this one"}
        </button>
      </div>
    </Dialog>
  );
}

export function Refusals({ outbox }: { outbox: Outbox }) {
  const lanes = useObserved(outbox).heldUp("refused");
  const [isAsking, setIsAsking] = useState(false);
  if (!lanes.length) return null;
  const names = new Intl.ListFormat("en").format(lanes.map(({ writes }) => writes[0].itemName));
  const each = (choice: "retry" | "discard") => () => {
    for (const lane of lanes) lane[choice]();
  };
  return (
    <aside className="refused-work floating stack tight" aria-label="Refused work">
      <p role="alert">
        The server refused your work on <strong>{names}</strong>.{" "}
        {[...new Set(lanes.map(({ holdup }) => holdup.reason))].join(" ")}
      </p>
      <p className="muted">It is kept on this device until you discard it.</p>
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
          <p>The server has no copy of it.</p>
        </ConfirmDialog>
      )}
    </aside>
  );
}

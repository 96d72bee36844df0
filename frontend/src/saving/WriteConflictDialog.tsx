/** What the outbox cannot settle without the person. */

import "./blockedWrites.css";
import { Flag } from "lucide-react";
import { useState } from "react";
import type { VersionedAnswer } from "../api/schema";
import { MarkupOnlyHere } from "../editor/network/MarkupOnlyHere";
import { AnswerPicture } from "../features/tasks/AnswerPicture";
import { ConfirmDialog } from "../ui/dialogs/ConfirmDialog";
import { Dialog } from "../ui/dialogs/Dialog";
import { plural } from "../ui/format";
import { useObserved } from "../ui/hooks/useObserved";
import type { Outbox } from "./outbox";
import { statusOf } from "./workStatus";

function sizeOf(answer: VersionedAnswer | null): string {
  return answer?.outlines
    ? plural(answer.outlines.length, "target")
    : plural(answer?.targets?.reduce((sum, { tips }) => sum + tips.length, 0) ?? 0, "endpoint");
}

/** By the state that the other tab has left the task in. */
const CONFLICTS = {
  submitted: {
    title: "Submitted in another tab",
    theirs: "Submitted",
    keepTheirs: "Keep the submitted one",
    keepMine: "Submit this one instead",
  },
  flagged: {
    title: "Flagged in another tab",
    theirs: "Flagged",
    keepTheirs: "Keep the flag",
    keepMine: "Submit this one instead",
  },
  drafted: {
    title: "Changed in another tab",
    theirs: "The other one",
    keepTheirs: "Use the other one",
    keepMine: "Keep this one",
  },
};

export function WriteConflictDialog({ outbox }: { outbox: Outbox }) {
  const [queue] = useObserved(outbox).blockedBy("conflict");
  if (!queue) return null;
  const [{ itemName, write, key }, { theirs: task }] = [queue.writes[0], queue.blockage];
  const [isSubmitted, isFlagged] = [task.state === "submitted", task.state === "flagged"];
  const words = CONFLICTS[isSubmitted ? "submitted" : isFlagged ? "flagged" : "drafted"];
  const mine = "answer" in write ? write.answer : null;
  const theirs = isFlagged ? null : isSubmitted ? task.standing : task.saved;
  const name = <strong>{itemName}</strong>;
  return (
    <Dialog key={key} title={words.title} wide>
      {isFlagged ? (
        <p>
          In another tab or on another device, you flagged {name}.{" "}
          {task.lost
            ? `${task.lost} If you submit the one here, it is kept but does not count.`
            : "Submitting the one here takes the flag back."}
        </p>
      ) : (
        <p>
          In another tab or on another device, you {isSubmitted ? "submitted" : "left a draft of"}{" "}
          {name} with {sizeOf(theirs)}
          {statusOf(task) === "correction" && ", and began to correct it"}. The one here has{" "}
          {sizeOf(mine)}.
        </p>
      )}
      <div className="conflict">
        <figure>
          {isFlagged ? (
            <span className="sketch blank">
              <Flag aria-hidden />
            </span>
          ) : (
            <AnswerPicture task={task} answer={theirs} other={mine} label={words.theirs} />
          )}
          <figcaption>
            {words.theirs}
            <MarkupOnlyHere task={task} answer={theirs} other={mine} />
          </figcaption>
        </figure>
        <figure>
          <AnswerPicture task={task} answer={mine} other={theirs} label="This one" />
          <figcaption>
            This one
            <MarkupOnlyHere task={task} answer={mine} other={theirs} />
          </figcaption>
        </figure>
        <button type="button" className="button" onClick={() => queue.discard()}>
          {words.keepTheirs}
        </button>
        <button type="button" className="button primary" onClick={() => queue.keepMine()}>
          {words.keepMine}
        </button>
      </div>
      {theirs && (
        <small>
          Thick lines{task.structure !== "shape" && " and dots"} mark where they differ.
        </small>
      )}
    </Dialog>
  );
}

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
        {queues.every(({ blockage }) => blockage.isShutOut) &&
          " It is sent as soon as you are back in."}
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
          <p>The server has no copy of it.</p>
        </ConfirmDialog>
      )}
    </aside>
  );
}

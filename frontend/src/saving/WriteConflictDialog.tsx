/** Asks the person to choose when another tab or device has changed the same task. */

import "./blockedWrites.css";
import { Flag } from "lucide-react";
import { AnswerPicture } from "../features/tasks/AnswerPicture";
import { kindOf } from "../features/tasks/kinds/taskKinds";
import { Dialog } from "../ui/dialogs/Dialog";
import { useObserved } from "../ui/hooks/useObserved";
import type { Outbox } from "./outbox";
import { statusOf } from "./workStatus";

/** The dialog's words, by the state in which the other tab left the task. */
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
  const { Caption, summary, legend } = kindOf(task).answerDisplay;
  const name = <strong>{itemName}</strong>;
  return (
    <Dialog key={key} title={words.title} wide>
      {isFlagged ? (
        <p>
          In another tab or on another device, you flagged {name}.{" "}
          {task.lost
            ? `${task.lost} If you submit your work in this tab, it is saved but does not count.`
            : "If you submit your work in this tab, the flag is withdrawn."}
        </p>
      ) : (
        <p>
          In another tab or on another device, you {isSubmitted ? "submitted" : "left a draft of"}{" "}
          {name} with {summary(theirs)}
          {statusOf(task) === "correction" && ", and began to correct it"}. Your work in this tab
          has {summary(mine)}. Choose which to keep.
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
            {Caption && <Caption task={task} answer={theirs} other={mine} />}
          </figcaption>
        </figure>
        <figure>
          <AnswerPicture task={task} answer={mine} other={theirs} label="This one" />
          <figcaption>
            This one
            {Caption && <Caption task={task} answer={mine} other={theirs} />}
          </figcaption>
        </figure>
        <button type="button" className="button" onClick={() => queue.discard()}>
          {words.keepTheirs}
        </button>
        <button type="button" className="button primary" onClick={() => queue.keepMine()}>
          {words.keepMine}
        </button>
      </div>
      {theirs && <small>{legend(task)}</small>}
    </Dialog>
  );
}

/** The words for a task that a volunteer answers and may correct later. Most kinds use these. */

import type { TaskWords } from "./taskKind";

export const ANSWER_WORDS: TaskWords = {
  buttons: ({ state }) =>
    state === "submitted"
      ? { submit: "Correct", leave: "Discard" }
      : { submit: "Submit", leave: "Skip" },
  statuses: {
    untouched: {},
    draft: { badge: "Draft" },
    answer: {
      badge: "Your answer",
      hint: "This is the answer that you submitted. To replace it, change it and choose Correct.",
    },
    correction: {
      badge: "Not counted yet",
      hint: "This is not what you submitted. Your earlier answer counts until you choose Correct.",
    },
  },
  Progress: ({ workload }) =>
    workload && (
      <span className="count">
        <span>{workload.items_done} done</span>
        <span className="separator"> · </span>
        <span>{workload.remaining} left</span>
      </span>
    ),
};

/** The warning for a task whose answer can no longer count. `reason` is the server's sentence. */
export const lostWarning = (reason: string) =>
  `${reason} If you submit, your answer is saved but does not count.`;

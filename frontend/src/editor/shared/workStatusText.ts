/** What both editors say of whether the work on screen counts. */

import type { WorkStatus } from "../../saving/workStatus";

export const STATUS_TEXT: Record<WorkStatus, { badge?: string; hint?: string }> = {
  untouched: {},
  draft: { badge: "Draft" },
  answer: {
    badge: "Your answer",
    hint: "This is the answer that you submitted. Change it and choose Correct to replace it.",
  },
  correction: {
    badge: "Not counted yet",
    hint: "This is not what you submitted. That answer counts until you choose Correct.",
  },
  decision: { badge: "The decision" },
  revision: {
    badge: "Not decided yet",
    hint: "This is not the decision. The decision stands until you choose Decide.",
  },
};

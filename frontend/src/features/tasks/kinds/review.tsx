/** A manager edits an item's skeletons. The answer becomes the item's decision. */

import type { SkeletonEditor } from "../../../editor/pruning/model/skeletonEditor";
import { ANSWER_WORDS } from "../../../editor/shared/answerWords";
import type { TaskKindDefinition } from "../../../editor/shared/taskKind";
import { prune } from "./prune";

export const review: TaskKindDefinition<SkeletonEditor> = {
  ...prune,
  FlagDialog: undefined,
  words: {
    buttons: () => ({ submit: "Decide", leave: "Discard" }),
    statuses: {
      ...ANSWER_WORDS.statuses,
      answer: { badge: "The decision" },
      correction: {
        badge: "Not decided yet",
        hint: "This differs from the decision. The decision stays as it is until you choose Decide.",
      },
    },
    Progress: () => <span className="count wide-only">Review</span>,
  },
};

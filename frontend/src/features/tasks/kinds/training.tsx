/** A newcomer practises on an item that has a trusted answer, and then sees how the two compare. */

import type { SkeletonEditor } from "../../../editor/pruning/model/skeletonEditor";
import { ANSWER_WORDS } from "../../../editor/shared/answerWords";
import type { TaskKindDefinition } from "../../../editor/shared/taskKind";
import { PracticeFeedback } from "../PracticeFeedback";
import { prune } from "./prune";

export const training: TaskKindDefinition<SkeletonEditor> = {
  ...prune,
  canSkip: false,
  FlagDialog: undefined,
  Feedback: PracticeFeedback,
  words: {
    ...ANSWER_WORDS,
    Progress: ({ workload }) => (
      <span className="count">
        Training
        {workload?.training && `: ${workload.training.answered} of ${workload.training.size} done`}
      </span>
    ),
  },
};

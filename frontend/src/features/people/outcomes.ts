/** The texts for each way in which someone's participation can end. */

import type { GivenCode } from "../../api/schema";

export const OUTCOME_TITLES: Record<GivenCode["outcome"], string> = {
  finished: "You have finished",
  nothing_left: "There was nothing left to do",
  failed_training: "You have not passed the training yet",
  excluded: "A manager has taken you off this work",
  timed_out: "Someone else took your place while you were away",
  no_consent: "You have not agreed",
};

export const EARLY_OUTCOMES = {
  nothing_left: "Code if nothing is left",
  failed_training: "Code if they fail the training",
  excluded: "Code if you exclude or remove them",
  timed_out: "Code if they time out",
  no_consent: "Code if they do not agree",
} satisfies Record<Exclude<GivenCode["outcome"], "finished">, string>;

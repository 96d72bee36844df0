/** An objection is what a person says of a target in place of giving its skeleton. */

import type { TargetAnswerInput, TargetFlagOutput } from "../../../api/schema";

/** "Unusable" is a vote. A flag is none, and asks a manager to look. */
export type Objection = { unusable: true } | { flag: TargetFlagOutput };

export function objectionIn(answer?: TargetAnswerInput): Objection | undefined {
  if (answer?.flag) return { flag: { point: null, ...answer.flag } };
  return answer?.unusable ? { unusable: true } : undefined;
}

export const isUnusable = (objection?: Objection) => Boolean(objection && "unusable" in objection);

export const flagIn = (objection?: Objection) =>
  objection && "flag" in objection ? objection.flag : undefined;

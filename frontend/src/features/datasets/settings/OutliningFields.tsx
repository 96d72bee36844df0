/** The settings that only a dataset of photographs has. */

import type { DatasetChange } from "../../../api/schema";
import { Checkbox, Select } from "../../../ui/Form";
import { LEARN } from "../model/wording";

const SCORES: Record<string, string> = {
  "": "Never: a person outlines or corrects every photograph",
  "0.99": "When a model is 99% sure",
  "0.95": "When it is 95% sure",
  "0.9": "When it is 90% sure",
  "0.8": "When it is 80% sure",
};

export const OUTLINING_FIELDS = {
  accept_score: {
    label: "Skip outlining where a model is sure",
    help: "Its proposals then become the outlines, and people still prune the skeletons. The dataset's own model must also have scored that well on three finished pictures.",
    options: SCORES,
  },
  trains_model: LEARN,
  outliner_prunes: { label: "Whoever outlines a photograph goes straight on to prune it" },
};

/** Someone who traces alone always goes straight on, so they are not asked. */
export function OutliningFields({ tracesAlone }: { tracesAlone: boolean }) {
  return (
    <>
      <Select name="accept_score" {...OUTLINING_FIELDS.accept_score} />
      {!tracesAlone && <Checkbox name="outliner_prunes" {...OUTLINING_FIELDS.outliner_prunes} />}
    </>
  );
}

export function outliningSettings(fields: Record<string, string>, tracesAlone: boolean) {
  return {
    accept_score: fields.accept_score ? Number(fields.accept_score) : null,
    outliner_prunes: tracesAlone || "outliner_prunes" in fields,
  } satisfies DatasetChange;
}

/** For a dataset of photographs: how the model is getting on, and how far to trust it. */

import { useMutation } from "@tanstack/react-query";
import { api, bodyOf, inDataset } from "../../../api/client";
import { refreshAll } from "../../../api/queries";
import type { DatasetChange } from "../../../api/schema";
import { useProposalProgress } from "../../../editor/outlining/requests";
import { Checkbox, Select } from "../../../ui/Form";
import { plural } from "../../../ui/format";

const SCORES: Record<string, string> = {
  "": "Never: a person checks every photograph",
  "0.99": "When the model is 99% sure",
  "0.95": "When it is 95% sure",
  "0.9": "When it is 90% sure",
  "0.8": "When it is 80% sure",
};

export const OUTLINING_FIELDS = {
  accept_score: { label: "Accept the model's outlines automatically", options: SCORES },
  outliner_prunes: { label: "Whoever outlines a photograph goes straight on to prune it" },
};

export function OutliningFields() {
  return (
    <>
      <Select name="accept_score" {...OUTLINING_FIELDS.accept_score} />
      <Checkbox name="outliner_prunes" {...OUTLINING_FIELDS.outliner_prunes} />
    </>
  );
}

export function outliningSettings(fields: Record<string, string>) {
  return {
    accept_score: fields.accept_score ? Number(fields.accept_score) : null,
    outliner_prunes: "outliner_prunes" in fields,
  } satisfies DatasetChange;
}

export function ProposalStatus({ datasetId }: { datasetId: number }) {
  const progress = useProposalProgress(datasetId).data;
  const retry = useMutation({
    mutationFn: () =>
      bodyOf(api.POST("/api/v1/datasets/{dataset_id}/proposals", inDataset(datasetId))),
    onSuccess: refreshAll,
  });
  if (!progress) return null;
  const { waiting, failed, failure, has_worker } = progress;
  return (
    <>
      {waiting > 0 && has_worker && (
        <p className="muted">
          The model has yet to propose outlines for {plural(waiting, "photograph")}.
        </p>
      )}
      {waiting > 0 && !has_worker && (
        <p className="warning">
          No model worker is running, so people outline by hand. To have a model propose outlines
          and outline an object from a click, run <code>pip install '.[models]'</code> in Midrib's
          folder, and start the server or <code>midrib worker</code> again.
        </p>
      )}
      {failed > 0 && (
        <div className="error row">
          <p className="spacer">
            The model could not propose outlines for {plural(failed, "photograph")}. {failure}
          </p>
          <button type="button" className="button small" onClick={() => retry.mutate()}>
            Retry
          </button>
        </div>
      )}
    </>
  );
}

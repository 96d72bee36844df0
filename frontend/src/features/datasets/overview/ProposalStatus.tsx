/** Shows how far the general model, which knows everyday objects, is with its proposals. */

import { useMutation } from "@tanstack/react-query";
import { api, bodyOf, inDataset } from "../../../api/client";
import { refreshAll } from "../../../api/queryClient";
import type { DatasetView } from "../../../api/schema";
import { useProposalProgress } from "../../../editor/outlining/requests";
import { plural } from "../../../ui/format";

export function ProposalStatus({ dataset }: { dataset: DatasetView }) {
  const { id: datasetId, structure, trains_model } = dataset;
  const progress = useProposalProgress(datasetId).data;
  const retry = useMutation({
    mutationFn: () =>
      bodyOf(api.POST("/api/v1/datasets/{dataset_id}/proposals", inDataset(datasetId))),
    onSuccess: refreshAll,
  });
  if (!progress) return null;
  const { failed, failure, has_worker } = progress;
  // It proposes no networks. If the dataset learns, the card of its own model says what is going on.
  const waiting = structure === "shape" && !trains_model ? progress.waiting : 0;
  return (
    <>
      {waiting > 0 && has_worker && (
        <p className="muted">
          The general model has yet to propose outlines for {plural(waiting, "photograph")}.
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
            No outlines could be proposed for {plural(failed, "photograph")}. {failure}
          </p>
          <button type="button" className="button small" onClick={() => retry.mutate()}>
            Retry
          </button>
        </div>
      )}
    </>
  );
}

/** Shows how far the model is with proposing outlines for a dataset's photographs. */

import { useMutation } from "@tanstack/react-query";
import { api, bodyOf, inDataset } from "../../../api/client";
import { refreshAll } from "../../../api/queryClient";
import { useProposalProgress } from "../../../editor/outlining/requests";
import { plural } from "../../../ui/format";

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

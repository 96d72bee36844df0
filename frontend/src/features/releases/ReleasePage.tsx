import { useMutation } from "@tanstack/react-query";
import { Play, Upload } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { refreshAll } from "../../api/queryClient";
import type { ReleaseView } from "../../api/schema";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { toasts } from "../../ui/Toasts";
import { useDataset } from "../datasets/requests";
import type { ChosenFile } from "../imports/chosenFiles";
import { usePageDrop } from "../imports/usePageDrop";
import { MetadataWarning } from "./MetadataWarning";
import { ReleaseCard } from "./ReleaseCard";
import { ReleaseSummary } from "./ReleasesTab";
import { useRelease } from "./requests";
import { BaselineDialog } from "./results/BaselineDialog";
import { PredictionsDialog, splitsToScore } from "./results/PredictionsDialog";
import { Results } from "./results/Results";
import { sendPredictions, useEvaluations } from "./results/requests";
import { WithdrawalButtons } from "./WithdrawalButtons";

export function ReleasePage({ id }: { id: number }) {
  return <Loaded query={useRelease(id)}>{(release) => <LoadedPage release={release} />}</Loaded>;
}

function LoadedPage({ release }: { release: ReleaseView }) {
  /** Set while the dialog for predictions is open. */
  const [predictions, setPredictions] = useState<ChosenFile[]>();
  const [isChoosing, setIsChoosing] = useState(false);
  const dataset = useDataset(release.dataset_id, { live: false }).data;
  const parent = dataset && { href: `/datasets/${dataset.id}/releases`, name: dataset.name };
  const isManager = dataset?.role === "manager";
  const sending = useMutation({
    mutationFn: (files: ChosenFile[]) => sendPredictions(release.id, files, {}, () => {}),
    onSuccess: () => refreshAll(),
    onError: (error) => toasts.show(error.message),
  });
  usePageDrop((files) => {
    // If the release has splits, the person must first say which split the predictions are for.
    const asks = predictions || (release.state === "ready" && splitsToScore(release).length > 1);
    if (asks) setPredictions(files);
    else sending.mutate(files);
  });
  const action = release.state === "ready" && (
    <>
      {isManager && (
        <button type="button" className="button" onClick={() => setIsChoosing(true)}>
          <Play aria-hidden /> Train a baseline
        </button>
      )}
      <button type="button" className="button primary" onClick={() => setPredictions([])}>
        <Upload aria-hidden /> Score predictions
      </button>
    </>
  );
  return (
    <Page title={`Release ${release.name}`} parent={parent} actions={action}>
      {!release.card && <ReleaseSummary release={release} />}
      {release.state === "withdrawn" && (
        <p className="warning">This release is withdrawn. {release.withdrawal}</p>
      )}
      <MetadataWarning release={release} />
      {Boolean(release.picture_metadata?.files) && (
        <div className="row wrap">
          <Link href={`/datasets/${release.dataset_id}/releases`} className="button small">
            Go to Releases to make a new one
          </Link>
          <WithdrawalButtons release={release} />
        </div>
      )}
      {sending.isPending && <progress aria-label="Sending the predictions" />}
      <Loaded query={useEvaluations(release.id)}>
        {(all) =>
          all.length ? (
            <Results releaseId={release.id} all={all} isManager={isManager} />
          ) : (
            release.state === "ready" && (
              <p className="muted">
                No skeleton detector has been scored on this release yet. To see how well one does,
                drop its predictions on this page{isManager && ", or train a baseline"}.
              </p>
            )
          )
        }
      </Loaded>
      {release.card && <ReleaseCard release={release} card={release.card} />}
      {isChoosing && <BaselineDialog release={release} onClose={() => setIsChoosing(false)} />}
      {predictions && (
        <PredictionsDialog
          release={release}
          files={predictions}
          onChoose={setPredictions}
          onClose={() => setPredictions(undefined)}
        />
      )}
    </Page>
  );
}

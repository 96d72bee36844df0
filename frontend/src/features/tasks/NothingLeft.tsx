/** Says why there is no task just now, and opens one as soon as it becomes free. */

import { CircleCheck, Hourglass, Info } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { api, bodyOf, inDataset } from "../../api/client";
import { useAccountQuery } from "../../api/session";
import type { Flow } from "../../editor/shared/flow/flow";
import { ActionButton } from "../../ui/ActionButton";
import { plural } from "../../ui/format";
import { useLastKnown } from "../../ui/hooks/useLastKnown";
import { Failure, Notice, Waiting } from "../../ui/Loaded";
import { OBSTACLES } from "../datasets/choiceLabels";
import { getsHiddenGold } from "../datasets/overview/MyWork";
import { useDataset } from "../datasets/requests";
import { CompletionCode } from "../people/CompletionCode";
import { OUTCOME_TITLES } from "../people/outcomes";
import { describePractice } from "./PracticeFeedback";
import { useWorkload } from "./queries";

const PAUSE_MS = 300;

interface Props {
  datasetId: number;
  flow: Flow;
  onEarlier(): void;
}

export function NothingLeft({ datasetId, flow, onEarlier }: Props) {
  const dataset = useDataset(datasetId, { live: false }).data;
  const showsOutcomes = dataset?.shows_outcomes && !getsHiddenGold(dataset);
  const isParticipant = Boolean(useAccountQuery().data?.participant);
  const [shownAt] = useState(Date.now);
  const { data, dataUpdatedAt, error, refetch } = useWorkload(datasetId);
  const workload = dataUpdatedAt >= shownAt ? data : undefined;
  // Each new attempt clears the error, and would bring the spinner back.
  const lastError = useLastKnown<Error | undefined>(error ?? undefined);
  const request = inDataset(datasetId);
  // While an answer is being scored there is no task, and asking for one at once would not end.
  const hasEnded = Boolean(workload?.completion) || workload?.outcome === "timed_out";
  const isFree =
    workload &&
    !hasEnded &&
    !workload.obstacle &&
    (workload.remaining || workload.training?.state === "due");
  useEffect(() => {
    if (!isFree) return;
    const timer = setTimeout(() => flow.load(), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [isFree, flow]);
  if (!workload && lastError) return <Failure error={lastError} onRetry={refetch} />;
  if (!workload || isFree) return <Waiting />;

  const {
    items_done: done,
    held_by_others: leasedByOthers,
    preparing,
    skipped,
    obstacle,
    training,
    outcome,
    completion,
  } = workload;
  if (hasEnded && outcome && outcome !== "failed_training") {
    return (
      <Notice icon={outcome === "finished" ? CircleCheck : Info} title={OUTCOME_TITLES[outcome]}>
        <p>{done > 0 && `You have done ${plural(done, "item")}. `}Thank you.</p>
        <CompletionCode of={completion} />
      </Notice>
    );
  }
  const isWaiting = leasedByOthers > 0 || preparing > 0;
  const mayRetry = obstacle === "untrained" && training?.can_try_again;
  const title = isWaiting ? "Nothing is free just now" : "Nothing is left for you here";
  return (
    <Notice
      icon={obstacle ? Info : isWaiting ? Hourglass : CircleCheck}
      title={obstacle ? OBSTACLES[obstacle].title : title}
    >
      {done > 0 && <p>You have done {plural(done, "item")}. Thank you.</p>}
      {obstacle === "untrained" && training && <p>{describePractice(training)}</p>}
      {obstacle && !mayRetry && <p>{OBSTACLES[obstacle].text}</p>}
      {!obstacle && leasedByOthers > 0 && (
        <p>
          Other people are working on {plural(leasedByOthers, "item")}. If one becomes free, it
          opens here by itself.
        </p>
      )}
      {!obstacle && preparing > 0 && (
        <p>The server is still preparing {plural(preparing, "item")}.</p>
      )}
      {!obstacle && skipped > 0 && isParticipant && (
        <p>To finish, answer the items that you skipped, or flag any whose shape is wrong.</p>
      )}
      {completion && mayRetry && <p>You can try again, or stop here with this code.</p>}
      <CompletionCode of={completion} />
      <div className="row wrap">
        {mayRetry && (
          <ActionButton
            act={() => bodyOf(api.POST("/api/v1/datasets/{dataset_id}/training", request))}
          >
            Try again with other items
          </ActionButton>
        )}
        {!obstacle && skipped > 0 && (
          <ActionButton
            act={() => bodyOf(api.DELETE("/api/v1/datasets/{dataset_id}/skips", request))}
          >
            Try the {skipped} that you skipped
          </ActionButton>
        )}
        {done > 0 && (
          <button type="button" className="button" onClick={onEarlier}>
            {showsOutcomes ? "See what became of your answers" : "Earlier answers"}{" "}
            <kbd aria-hidden>E</kbd>
          </button>
        )}
        <Link href={`/datasets/${datasetId}`} className="button primary">
          Back to the dataset
        </Link>
      </div>
    </Notice>
  );
}

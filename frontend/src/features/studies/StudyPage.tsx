/** A participant's page: one shape at a time, with six skeletons to pick from. */

import { useMutation, useQuery } from "@tanstack/react-query";
import {
  ArrowLeft,
  ChevronLeft,
  ChevronRight,
  CircleCheck,
  Info,
  SlidersHorizontal,
} from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { BASE_PATH } from "../../api/client";
import { hasStatus, isTemporary } from "../../api/errors";
import { queryClient } from "../../api/queryClient";
import type { Sheet } from "../../api/schema";
import { useSignedIn } from "../../saving/SignedIn";
import { plural } from "../../ui/format";
import { useLastKnown } from "../../ui/hooks/useLastKnown";
import { useObserved } from "../../ui/hooks/useObserved";
import { useInputGuard } from "../../ui/input/inputGuard";
import { useKeys } from "../../ui/input/useKeys";
import { Loaded, Notice, Waiting } from "../../ui/Loaded";
import { toasts } from "../../ui/Toasts";
import { useDataset } from "../datasets/requests";
import { OUTCOME_TITLES } from "../people/outcomes";
import { GuidelinesFirst } from "../tasks/GuidelinesFirst";
import { Candidates, ViewDialog } from "./Candidates";
import { questionQuery, savePick, studyPictureUrl, useRoundProgress, useSheet } from "./requests";
import { RoundPicks } from "./roundPicks";
import { StudyCode } from "./StudyCode";

export function StudyPage({ datasetId }: { datasetId: number }) {
  const { data: dataset, isPending } = useDataset(datasetId, { live: false });
  if (isPending) return <Waiting />;
  if (dataset?.has_unread_guidelines) return <GuidelinesFirst dataset={dataset} />;
  return <CurrentRound datasetId={datasetId} />;
}

/** The page's title for each error code with which the server refuses to open the round. */
const CLOSED: Record<string, string> = {
  paused: "The study is paused",
  excluded: OUTCOME_TITLES.excluded,
  full: OUTCOME_TITLES.timed_out,
};

const whyClosed = (error: unknown) => hasStatus(error, 409) && CLOSED[error.code ?? ""];

function CurrentRound({ datasetId }: { datasetId: number }) {
  const query = useSheet(datasetId);
  // The error is cleared during each new attempt, and a code must not flicker meanwhile.
  const error = useLastKnown(query.error ?? undefined);
  const closed = !query.data && whyClosed(error);
  if (closed) {
    return (
      <div className="editor">
        <main className="centred">
          <Notice icon={Info} title={closed}>
            <StudyCode key={closed} datasetId={datasetId} />
            <p>If that changes, this page will continue by itself.</p>
            <Link href={`/datasets/${datasetId}`} className="button">
              Back to the study
            </Link>
          </Notice>
        </main>
      </div>
    );
  }
  return (
    <Loaded query={query}>
      {(sheet) => <Round key={query.dataUpdatedAt} datasetId={datasetId} sheet={sheet} />}
    </Loaded>
  );
}

const reopenSheet = (id: number) => queryClient.resetQueries({ queryKey: ["sheet", id] });

/** More work opens only after a click, because a completion code may be on screen. */
function EndOfRound({ datasetId, sheet }: { datasetId: number; sheet: Sheet }) {
  const { number = sheet.round, shapes_left = 0 } = useRoundProgress(datasetId).data ?? {};
  const [hasShapes, isOver] = [sheet.lines.length > 0, number > sheet.round];
  return (
    <Notice
      icon={CircleCheck}
      title={hasShapes ? "This round is done" : "Nothing to pick just now"}
    >
      {hasShapes && <p>Thank you.{!isOver && " You can change a pick until the round ends."}</p>}
      <StudyCode datasetId={datasetId} />
      <div className="stack" aria-live="polite">
        {(isOver || shapes_left > 0) && (
          <>
            <p>
              {isOver
                ? `Round ${number} has begun.`
                : `The study has ${plural(shapes_left, "new shape")} for you.`}
            </p>
            <button type="button" className="button primary" onClick={() => reopenSheet(datasetId)}>
              {isOver ? `Take part in round ${number}` : "Go on"}
            </button>
          </>
        )}
      </div>
    </Notice>
  );
}

function Round({ datasetId, sheet }: { datasetId: number; sheet: Sheet }) {
  const { round, context, lines } = sheet;
  const { account } = useSignedIn();
  // An earlier server at this address may have used the same account id, so the key has its date.
  const owner = `midrib${BASE_PATH}:picks1:${account.id}@${account.created_at}:${datasetId}`;
  const answers = useObserved(useState(() => new RoundPicks(sheet, localStorage, owner))[0]);
  const { index, picked, done } = answers;
  const [isViewOpen, setIsViewOpen] = useState(false);
  const target = lines[index]?.target_id;
  const following = lines[index + 1]?.target_id;
  useInputGuard(target);

  const submit = useMutation({
    mutationFn: (endpoints: number) => savePick(datasetId, target, { round, endpoints }),
    retry: (_, error) => isTemporary(error),
    retryDelay: 1500,
    onSuccess: () => answers.markSent(),
    onError(error) {
      if (!whyClosed(error)) toasts.show(error.message);
      if (hasStatus(error, 409) || hasStatus(error, 404)) reopenSheet(datasetId);
    },
  });
  const canSubmit = target !== undefined && picked !== null && !submit.isPending;
  useKeys(canSubmit ? { Enter: () => submit.mutate(picked) } : {});

  useEffect(() => {
    if (following === undefined) return;
    queryClient.prefetchQuery(questionQuery(datasetId, following));
    if (context !== "shape") new Image().src = studyPictureUrl(datasetId, following);
  }, [datasetId, following, context]);

  return (
    <div className="editor study">
      <title>{`Round ${round} · Midrib`}</title>
      <header className="bar">
        <Link
          href={`/datasets/${datasetId}`}
          className="icon-button"
          aria-label="Back to the study"
        >
          <ArrowLeft aria-hidden />
        </Link>
        <button
          type="button"
          className="icon-button"
          aria-label="View settings"
          onClick={() => setIsViewOpen(true)}
        >
          <SlidersHorizontal aria-hidden />
        </button>
        <h1>Round {round}</h1>
        <span className="spacer" />
        <span className="count" role="status">
          {done} done · {lines.length - done} left
        </span>
      </header>
      {sheet.completion && target !== undefined && (
        <p className="has-code">
          You have a completion code already. <Link href={`/datasets/${datasetId}`}>See it</Link>
        </p>
      )}
      {target === undefined ? (
        <main className="centred">
          <EndOfRound datasetId={datasetId} sheet={sheet} />
        </main>
      ) : (
        <main>
          <p className={submit.failureCount ? "warning" : "muted"}>
            {submit.isPending && submit.failureCount
              ? "Waiting for the server. Keep this page open."
              : answers.isUnsent()
                ? "Chosen. It counts once you submit."
                : "Which skeleton represents this shape best?"}
          </p>
          <OneTarget
            key={target}
            {...{ datasetId, target, context, picked }}
            onPick={(endpoints) => submit.isPending || answers.choose(endpoints)}
          />
        </main>
      )}
      <footer>
        <button
          type="button"
          className="button"
          disabled={!index || submit.isPending}
          onClick={() => answers.goTo(index - 1)}
        >
          <ChevronLeft aria-hidden /> Previous
        </button>
        {target !== undefined && (
          <button
            type="button"
            className="button primary"
            disabled={!canSubmit}
            onClick={() => picked !== null && submit.mutate(picked)}
          >
            Submit <ChevronRight aria-hidden />
          </button>
        )}
      </footer>
      {isViewOpen && <ViewDialog onClose={() => setIsViewOpen(false)} />}
    </div>
  );
}

interface TargetProps {
  datasetId: number;
  target: number;
  context: Sheet["context"];
  picked: number | null;
  onPick(endpoints: number): void;
}

function OneTarget({ datasetId, target, ...choice }: TargetProps) {
  return (
    <Loaded query={useQuery(questionQuery(datasetId, target))}>
      {(question) => (
        <Candidates question={question} picture={studyPictureUrl(datasetId, target)} {...choice} />
      )}
    </Loaded>
  );
}

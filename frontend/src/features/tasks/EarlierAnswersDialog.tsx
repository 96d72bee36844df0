/** A person's own answers: to correct one, or to see what became of it. */

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { useAnsweredTasks, useDataset } from "../../api/queries";
import type { AnsweredTask, TargetOutcome } from "../../api/schema";
import { choiceKey } from "../../editor/pruning/model/markup";
import {
  DifferenceLegend,
  SkeletonDifference,
} from "../../editor/pruning/pictures/SkeletonDifference";
import { Dialog } from "../../ui/dialogs/Dialog";
import { plural } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { Pager } from "../../ui/Pager";
import { RULES } from "../datasets/choiceLabels";
import { AnswerPicture } from "./AnswerPicture";
import { readTask, seeOutcome } from "./requests";

const PAGE_SIZE = 10;

export function EarlierAnswersDialog({
  datasetId,
  onClose,
}: {
  datasetId: number;
  onClose(): void;
}) {
  const [offset, setOffset] = useState(0);
  const [shown, setShown] = useState<AnsweredTask>();
  const isManager = useDataset(datasetId, { live: false }).data?.role === "manager";
  const query = useAnsweredTasks(datasetId, offset, PAGE_SIZE + 1);
  function closeOutcome() {
    setShown(undefined);
    query.refetch();
  }
  return (
    <>
      <Dialog title="Your earlier answers" onClose={onClose}>
        <Loaded query={query}>
          {(tasks) => (
            <>
              <p className="muted">
                {tasks.length
                  ? "Open one to correct it."
                  : "You have no answer here that can be corrected."}
                {!isManager &&
                  tasks.some(({ has_outcome }) => has_outcome) &&
                  " Once you have seen its result, it can no longer be corrected."}
              </p>
              <div className="choices">
                {tasks.slice(0, PAGE_SIZE).map((task, index) => (
                  <div key={task.id} className="row earlier-answer">
                    {task.has_seen_outcome ? (
                      <button type="button" className="button" disabled>
                        <Thumbnail of={task} />
                        <span className="clipped">{task.item.name}</span>
                      </button>
                    ) : (
                      <Link
                        ref={index ? undefined : focusLink}
                        className="button"
                        href={`/datasets/${datasetId}/prune/${task.id}`}
                        onClick={onClose}
                      >
                        <Thumbnail of={task} />
                        <span className="clipped">{task.item.name}</span>{" "}
                        {task.kind === "outline" && <span className="badge">outline</span>}
                        {task.has_draft && (
                          <span className="badge work-status" data-status="correction">
                            Correction begun
                          </span>
                        )}
                      </Link>
                    )}
                    {task.has_outcome && (
                      <button
                        type="button"
                        className="button"
                        aria-label={`Result of ${task.item.name}`}
                        onClick={() => setShown(task)}
                      >
                        Result
                      </button>
                    )}
                  </div>
                ))}
              </div>
              <Pager
                offset={offset}
                size={PAGE_SIZE}
                hasMore={tasks.length > PAGE_SIZE}
                onChange={setOffset}
              />
            </>
          )}
        </Loaded>
      </Dialog>
      {shown && <OutcomeDialog answered={shown} onClose={closeOutcome} />}
    </>
  );
}

function Thumbnail({ of: { id, version } }: { of: AnsweredTask }) {
  const queryFn = () => readTask(id);
  const { data: task } = useQuery({
    queryKey: ["task", id, version],
    queryFn,
    staleTime: "static",
  });
  if (!task) return <span className="sketch blank" />;
  return <AnswerPicture task={task} answer={task.standing} />;
}

function focusLink(link: HTMLAnchorElement | null): void {
  link?.focus();
}

function OutcomeDialog({ answered, onClose }: { answered: AnsweredTask; onClose(): void }) {
  const queryFn = () => seeOutcome(answered.id);
  const query = useQuery({ queryKey: ["outcome", answered.id], queryFn, gcTime: 0 });
  return (
    <Dialog title={`What became of ${answered.item.name}`} onClose={onClose}>
      <Loaded query={query}>
        {({ task, outcome }) => {
          const mine = task.standing?.targets ?? [];
          const final = outcome.targets as TargetOutcome[];
          const isOwn = final.every(
            (choice, index) => choiceKey(choice) === choiceKey(mine[index]),
          );
          return (
            <div className="stack outcome">
              <SkeletonDifference
                task={task}
                mine={mine}
                other={final}
                label="Your skeleton and the final one"
              />
              {!isOwn && <DifferenceLegend extra="Yours only" missing="Final only" />}
              <p>
                <strong>
                  {isOwn
                    ? "Your skeleton is the final one."
                    : "The final skeleton differs from yours."}
                </strong>{" "}
                {[...new Set(final.map(describe))].join(" ")}
              </p>
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

function describe({ rule, votes }: TargetOutcome): string {
  if (rule === "review") return "A reviewer chose it.";
  return votes === 1 ? "One vote decided it." : `It had ${plural(votes, "vote")}. ${RULES[rule]}`;
}

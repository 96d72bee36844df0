/** Lists a person's earlier answers, so that they can correct one or see its result. */

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import type { AnsweredTask } from "../../api/schema";
import { Dialog } from "../../ui/dialogs/Dialog";
import { Loaded } from "../../ui/Loaded";
import { Pager } from "../../ui/Pager";
import { useDataset } from "../datasets/requests";
import { AnswerPicture } from "./AnswerPicture";
import { kindOf } from "./kinds/taskKinds";
import { OutcomeDialog } from "./OutcomeDialog";
import { useAnsweredTasks } from "./queries";
import { readTask } from "./requests";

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
                  ? "Open an answer to correct it."
                  : "You have no answer here that can be corrected."}
                {!isManager &&
                  tasks.some(({ has_outcome }) => has_outcome) &&
                  " Once you have looked at an item's result, you can no longer correct your answer to it."}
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
                        {kindOf(task).words.listBadge && (
                          <span className="badge">{kindOf(task).words.listBadge}</span>
                        )}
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

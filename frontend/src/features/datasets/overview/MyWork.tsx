import { Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { DatasetView, Workload } from "../../../api/schema";
import { Figures } from "../../../ui/Figures";
import { formatCount, formatSeconds, formatShare, plural } from "../../../ui/format";
import { CompletionCode } from "../../people/CompletionCode";
import { EarlierCodes } from "../../people/EarlierCodes";
import { OUTCOME_TITLES } from "../../people/outcomes";
import { useMyFigures } from "../../people/requests";
import { useWorkload } from "../../tasks/queries";
import { OBSTACLES } from "../choiceLabels";

/** The signed-in person's figures and their button to start. The children are more buttons. */
export function MyWork(props: { dataset: DatasetView; isLive: boolean; children?: ReactNode }) {
  const { id, progress } = props.dataset;
  const workload = useWorkload(id, { live: props.isLive }).data;
  const figures = useMyFigures(id).data;
  const isPractising = workload?.training?.state === "due";
  const isDone = workload && (workload.obstacle || !(workload.remaining || workload.preparing));
  const outlining = props.dataset.structure === "shape" ? "outlining" : "tracing";
  const work = isPractising ? "training" : progress.outlining ? outlining : "pruning";
  const note = workload && workloadNote(workload);
  return (
    <>
      <Figures
        of={{
          "You have done": workload ? formatCount(workload.items_done) : "–",
          "Left for you": workload ? formatCount(workload.remaining) : "–",
          "Your time per item": formatSeconds(figures?.median_active_ms ?? null),
          "Agreement with the GT": getsHiddenGold(props.dataset)
            ? null
            : formatShare(figures?.agreement ?? null),
        }}
      />
      {!getsHiddenGold(props.dataset) && (
        <small>
          GT is the ground truth: the final skeleton that is chosen from everyone's answers.
        </small>
      )}
      {note && <p className="muted">{note}</p>}
      <CompletionCode of={workload?.completion} />
      <EarlierCodes datasetId={id} />
      <div className="row">
        <Link href={`/datasets/${id}/prune`} className={isDone ? "button" : "button primary"}>
          <Scissors aria-hidden />{" "}
          {isDone ? "Open the editor" : `${workload?.done ? "Go on" : "Start"} ${work}`}
        </Link>
        {props.children}
      </div>
    </>
  );
}

/** The server hides the vote counts from such a person, or they could tell which tasks are gold. */
export function getsHiddenGold({ role, gold_share }: DatasetView): boolean {
  return role === "annotator" && Boolean(gold_share);
}

function workloadNote(workload: Workload): string {
  const {
    obstacle,
    training,
    held_by_others: leasedByOthers,
    skipped,
    outcome,
    completion,
  } = workload;
  if (outcome && (completion || outcome === "timed_out")) return `${OUTCOME_TITLES[outcome]}.`;
  if (obstacle) return `${OBSTACLES[obstacle].title}.`;
  if (training?.state === "due")
    return `You start with a training round of ${plural(training.size, "item")}.`;
  const notes = [
    leasedByOthers && `Other people are working on ${leasedByOthers} more.`,
    skipped && `You skipped ${skipped}.`,
  ];
  return notes.filter(Boolean).join(" ");
}

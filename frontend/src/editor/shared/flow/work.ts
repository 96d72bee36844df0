/** A person's work on one task: the editor's model, tied to the queue that saves it. */

import type { TaskView, VersionedAnswer } from "../../../api/schema";
import { otherFieldsOf, screenKey } from "../../../saving/answerKeys";
import type { Outbox } from "../../../saving/outbox";
import { statusOf, type WorkStatus } from "../../../saving/workStatus";
import type { WriteQueue } from "../../../saving/writeQueue";
import { Stopwatch } from "../stopwatch";
import type { TaskRules } from "../taskKind";

/** What the flow needs from an editor's model. */
export interface AnswerModel {
  /** The flow sets this. The model calls it whenever its answer has changed. */
  onEdit(): void;
  answer(): VersionedAnswer;
  /** The answer, with whatever else a reload needs, such as the steps to undo. */
  draft(): VersionedAnswer;
  /** Returns false if something must happen first. The model then does it, or says what it is. */
  prepareToSubmit(): boolean;
}

export interface Work {
  task: TaskView;
  rules: TaskRules;
  editor: AnswerModel;
  stopwatch: Stopwatch;
  queue: WriteQueue;
  status: WorkStatus;
  /** The key of what the editor was opened with, or has last saved. */
  screenKey: string;
  /** Why an answer could no longer count. */
  lost?: string;
  /** The work on the same picture that was on screen just before. The view carries on from it. */
  follows?: Work;
  /** The task whose picture is shown, if an earlier task has loaded it. */
  pictureTaskId?: number;
}

/** Opens the editor on what `queue` holds, since this device may have a newer draft. */
export function openWork(task: TaskView, rules: TaskRules, queue: WriteQueue): Work {
  const savedWork = queue.state;
  const { saved, state } = savedWork;
  const work: Work = {
    task: { ...task, state },
    rules,
    editor: rules.createModel(task, saved),
    stopwatch: new Stopwatch(saved?.active_ms ?? 0),
    queue,
    status: statusOf(savedWork),
    screenKey: screenKey(saved),
    lost: task.lost ?? undefined,
  };
  work.editor.onEdit = () => {
    const answer = completeAnswer(work, work.editor.draft());
    work.screenKey = screenKey(answer);
    queue.add(task, { kind: "draft", answer });
  };
  return work;
}

/** Opens the task that a fixed shape has put in the place of another. The clock runs on. */
export function replaceWork(old: Work, task: TaskView, outbox: Outbox): Work {
  old.queue.dropDrafts();
  const work = openWork(task, old.rules, outbox.openQueue(task));
  work.stopwatch = old.stopwatch;
  return work;
}

/** Adds the time at work, and keeps any saved field that the editor does not set, even to null. */
export function completeAnswer(
  { queue, stopwatch }: Work,
  edited: VersionedAnswer,
): VersionedAnswer {
  return { ...otherFieldsOf(queue.state.saved), ...edited, active_ms: stopwatch.activeMs };
}

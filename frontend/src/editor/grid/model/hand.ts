/** The tasks that a person holds in the grid, and the order in which their targets come. */

import type { TaskResult, TaskView } from "../../../api/schema";
import { screenKey } from "../../../saving/answerKeys";
import type { Outbox } from "../../../saving/outbox";
import { errorIn } from "../../../saving/submissionBatcher";
import { isClosed, statusOf } from "../../../saving/workStatus";
import { sameTips } from "../../pruning/geometry/axis";
import { lossOf } from "../../shared/flow/lostTask";
import { completeAnswer, openWork, replaceWork, type Work } from "../../shared/flow/work";
import type { TaskRules } from "../../shared/taskKind";
import { type GridWork, type HeldTask, Tile } from "./tile";

export const needsEditor = ({ target }: Tile) => target.target.needs_editor;
const labelOf = ({ target }: Tile) => target.target.label;

export class Hand {
  /** The tasks that are not finished. */
  tasks: HeldTask[] = [];
  private tiles: Tile[] = [];
  /** The saved answer that each task was last compared with. */
  private readonly followed = new WeakMap<Work, unknown>();

  constructor(
    private readonly outbox: Outbox,
    private readonly rules: TaskRules,
    private readonly datasetId: number,
  ) {}

  /** The tiles that are yet to be confirmed, in their order. */
  get waiting(): Tile[] {
    return this.tiles.filter((tile) => tile.isWaiting);
  }

  get ids(): number[] {
    return this.tasks.map(({ work }) => work.task.id);
  }

  open(task: TaskView): HeldTask {
    return { work: inGrid(openWork(task, this.rules, this.outbox.openQueue(task))) };
  }

  /**
   * Puts a batch's tiles after all earlier ones, so that no task waits for ever. Among them one
   * label comes together, beginning with the label that the earlier ones end with.
   */
  add(batch: HeldTask[]): void {
    const tasks = batch.filter(({ work }) => !this.ids.includes(work.task.id));
    const tiles = tasks.flatMap((task) =>
      task.work.editor.targets.map((_, at) => new Tile(task, at)),
    );
    const labels = [...new Set([...this.waiting.slice(-1), ...tiles].map(labelOf))];
    const rank = (tile: Tile) => 2 * labels.indexOf(labelOf(tile)) + Number(needsEditor(tile));
    this.tasks = [...this.tasks, ...tasks];
    this.tiles = [...this.tiles, ...tiles.sort((a, b) => rank(a) - rank(b))];
    // The targets that a draft had left to do may have got their votes meanwhile.
    for (const task of tasks) if (isConfirmed(task)) this.submit(task);
  }

  /**
   * Confirms tiles. Each of their tasks is submitted if it is then complete, and saved if not. A
   * correction waits for its changed tiles among the `later` ones.
   */
  confirm(tiles: Tile[], later: Tile[]): void {
    for (const { target, task, index } of tiles) {
      if (task.work.editor.seen.has(index)) target.confirmedIn = "editor";
      else target.confirmedIn ??= "grid";
    }
    for (const task of new Set(tiles.map((tile) => tile.task))) {
      const { editor, queue, task: view } = task.work;
      if (view.state === "submitted") {
        const waits = later.some((tile) => tile.task === task && !tile.target.confirmedIn);
        if (statusOf(queue.state) === "correction" && !waits) this.submit(task);
      } else if (isConfirmed(task)) {
        this.submit(task);
      } else {
        // The editor would open this draft on a target that is still to do.
        editor.active = editor.targets.findIndex((t) => t.isAsked && !t.confirmedIn);
        editor.onEdit();
      }
    }
  }

  /** Sends the task's skip or flag. */
  leave(task: HeldTask): void {
    const { leaving, work } = task;
    if (!leaving) return;
    this.drop(task, leaving.kind === "skip" ? "You have skipped it." : "You have flagged it.");
    work.queue.add(work.task, leaving);
  }

  drop(task: HeldTask, reason: string): void {
    task.gone = reason;
    this.remove(task);
  }

  /**
   * Drops the tasks that are lost, and returns all that the results are about. As in the editor, a
   * person may finish a lost task that they are working on.
   */
  recordRenewals(results: TaskResult[], isOnScreen: (task: HeldTask) => boolean): HeldTask[] {
    return results.flatMap((result) => {
      // It may have been submitted, or replaced after a fix, since the request was sent.
      const task = this.tasks.find(({ work }) => work.task.id === result.task_id);
      if (!task) return [];
      const loss = lossOf(errorIn(result));
      task.work.lost = loss?.reason;
      const mayStay = task.work.status !== "untouched" && isOnScreen(task);
      if (loss && (loss.leaves || !mayStay)) this.drop(task, loss.reason);
      return task;
    });
  }

  /** A target stays confirmed if the fix has changed neither its axis nor its skeleton. */
  replace(task: HeldTask, view: TaskView): void {
    const old = task.work.editor;
    task.work = inGrid(replaceWork(task.work, view, this.outbox));
    const { editor } = task.work;
    editor.targets.forEach((target, index) => {
      const before = old.targets[index];
      const [was, is] = [before, target].map((each) => JSON.stringify(each.target.axis));
      if (was !== is || !sameTips(before.skeleton.tips, target.skeleton.tips)) return;
      target.confirmedIn = before.confirmedIn;
      if (old.seen.has(index)) editor.seen.add(index);
    });
    editor.showTarget(old.active);
    if (editor.targets.some(({ confirmedIn }) => confirmedIn)) editor.onEdit();
  }

  /**
   * Keeps a task in step with its queue, which a reply or a resolved conflict may change. Returns
   * whether it has got a new editor, or is gone.
   */
  follow(task: HeldTask): boolean {
    const { work } = task;
    const savedWork = work.queue.state;
    work.status = statusOf(savedWork);
    if (isClosed(savedWork) && !isClosed(work.task)) {
      this.drop(task, `It has already been ${savedWork.state}.`);
      return true;
    }
    if (this.followed.get(work) === savedWork.saved) return false;
    this.followed.set(work, savedWork.saved);
    if (screenKey(savedWork.saved) === work.screenKey) return false;
    task.work = inGrid(openWork(work.task, work.rules, work.queue));
    return true;
  }

  private submit(task: HeldTask): void {
    const { work } = task;
    const { targets, seen } = work.editor;
    const isFromEditor = targets.every(
      (target, index) => target.abstains || seen.has(index) || target.confirmedIn === "editor",
    );
    const made_in = isFromEditor ? "editor" : "grid";
    const answer = completeAnswer(work, { ...work.editor.answer(), made_in });
    [work.task.state, work.screenKey] = ["submitted", screenKey(answer)];
    this.remove(task);
    work.queue.add(work.task, { kind: "submission", answer, batchOf: this.datasetId });
  }

  private remove(task: HeldTask): void {
    this.tasks = this.tasks.filter((other) => other !== task);
    this.tiles = this.tiles.filter((tile) => tile.task !== task);
  }
}

const isConfirmed = ({ work }: HeldTask) =>
  work.editor.targets.every(({ isAsked, confirmedIn }) => !isAsked || confirmedIn);

/** The editor has shown nothing yet, though a new one counts the target that it opens on as seen. */
function inGrid(work: Work): GridWork {
  const { editor } = work as GridWork;
  editor.isInGrid = true;
  editor.seen.clear();
  return work as GridWork;
}

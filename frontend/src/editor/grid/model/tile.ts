/** A tile is one target of a task that the person holds. */

import { Observable } from "../../../observable";
import { isClosed, type Write } from "../../../saving/workStatus";
import { sorted, type Tips, without } from "../../pruning/geometry/axis";
import type { Skeleton } from "../../pruning/geometry/skeleton";
import { type Edit, growEdit, pruneEdit } from "../../pruning/model/edits";
import { type Ghost, ghostsOf } from "../../pruning/model/ghosts";
import { branchesAcross, nearestLine, nearestNode, pickAt } from "../../pruning/model/picking";
import type { SkeletonEditor } from "../../pruning/model/skeletonEditor";
import { tipsOf } from "../../pruning/model/steps";
import type { TargetHistory } from "../../pruning/model/targetHistory";
import type { Work } from "../../shared/flow/work";
import { distance, type ShapePoint } from "../../shared/points";

/** A tile counts as seen after this long on screen. It is just under the input guard's time. */
export const SEEN_MS = 400;

/** Any more would be too narrow to point at, and too rich for a tile. */
const MOST_LEVELS = 30;

export type GridWork = Work & { editor: SkeletonEditor };

export interface HeldTask {
  work: GridWork;
  /** A skip or a flag of the whole item. It is sent with its screen, and can be undone till then. */
  leaving?: Extract<Write, { kind: "skip" | "flag" }>;
  /** Why the task is no longer the person's to answer. */
  gone?: string;
}

export class Tile extends Observable {
  /** What a click, or Space, would do. */
  pointed?: Edit;
  private showing?: { target: TargetHistory; isSeen: boolean };
  /** The tips that each click has removed, the latest first. */
  private removals: { target: TargetHistory; tips: Tips; at?: ShapePoint }[] = [];
  private cached?: { skeleton: Skeleton; ghosts: Ghost[] };

  constructor(
    readonly task: HeldTask,
    readonly index: number,
  ) {
    super();
  }

  /** It changes if another tab's work is taken over, or the shape is fixed. */
  get target(): TargetHistory {
    return this.task.work.editor.targets[this.index];
  }

  get isWaiting(): boolean {
    const { isAsked, confirmedIn } = this.target;
    return isAsked && !confirmedIn && !this.task.gone && !isClosed(this.task.work.task);
  }

  get state(): "gone" | "loading" | "shown" | "seen" {
    if (this.task.gone) return "gone";
    if (this.showing?.target !== this.target) return "loading";
    return this.showing.isSeen ? "seen" : "shown";
  }

  get isEditable(): boolean {
    return !this.task.leaving && (this.state === "shown" || this.state === "seen");
  }

  /** As in the editor, a flag cannot replace the answer to an item's only target. */
  get canBeFlagged(): boolean {
    const { state, targets } = this.task.work.task;
    return this.isEditable && (state !== "submitted" || targets.length > 1);
  }

  /** The task's ghosts, and every branch that has been removed, so that it can come back. */
  get ghosts(): Ghost[] {
    const { skeleton, target } = this.target;
    if (this.cached?.skeleton !== skeleton) {
      const tips = new Set([...this.removed.flat(), ...target.suggested, ...target.ghosts]);
      this.cached = { skeleton, ghosts: ghostsOf(skeleton, [...tips]) };
    }
    return this.cached.ghosts;
  }

  /** The endpoints and the ghosts' tips, clockwise. Toggling one does not change the order. */
  get ends(): number[] {
    const { skeleton, geometry } = this.target;
    const tips = sorted([...skeleton.tips, ...this.ghosts.map(({ tip }) => tip)]);
    return tips.sort((a, b) => geometry.bearing(a) - geometry.bearing(b));
  }

  /** The simplest rungs of the ladder, from few branches to many. */
  get levels(): number[] {
    const { geometry, state } = this.target;
    const { rungs } = geometry.axis.stored.ladders[state.method];
    return [...rungs.keys()].reverse().slice(0, MOST_LEVELS);
  }

  /** What a move to that rung would change. As in the editor, edits by hand stay. */
  editTo(rung: number): Edit {
    const { skeleton, state } = this.target;
    const tips = tipsOf(skeleton.axis, { ...state, rung });
    return { add: without(tips, skeleton.tips), remove: without(skeleton.tips, tips) };
  }

  /** The view calls this once all of the tile is drawn. It returns the function that hides it. */
  show(): () => void {
    const showing = { target: this.target, isSeen: false };
    this.showing = showing;
    const timer = setTimeout(() => {
      showing.isSeen = true;
      this.notify();
    }, SEEN_MS);
    this.notify();
    return () => {
      clearTimeout(timer);
      if (this.showing === showing) this.showing = this.pointed = undefined;
    };
  }

  /** The edit that removes an endpoint's branch, or adds a ghost. */
  toggleOf(tip: number): Edit {
    const { skeleton } = this.target;
    const branch = skeleton.branches.find(({ ends }) => ends.includes(tip));
    return branch ? pruneEdit(skeleton, [branch]) : growEdit(tip);
  }

  /**
   * What a click at `point` would do. `reach` is how far it may miss, in the picture's pixels. A
   * pointer that previews its clicks can also grow a branch that is no ghost, as in the editor.
   */
  editAt(point: ShapePoint, reach: number, { hasPreview = false } = {}): Edit | undefined {
    const { geometry, skeleton } = this.target;
    // A short branch is little more than the dot at its end.
    const end = nearestNode(geometry, this.ends, point, reach / 3);
    if (end !== undefined) return this.toggleOf(end);
    // Another line may now lie nearer, but the same click must bring the branch back.
    const [last] = this.removals;
    const isAgain = last?.at && last.target === this.target && distance(last.at, point) < reach / 4;
    if (isAgain && without(last.tips, skeleton.tips).length) return { add: last.tips, remove: [] };
    const offers = this.offers();
    // Each offer goes in as a ghost with a negative number, which no real tip has.
    const ghosts = offers.map(({ segments }, at) => ({ tip: -1 - at, segments }));
    const pick =
      (hasPreview && pickAt(geometry, skeleton, point, reach / 2, ghosts)) ||
      nearestLine(geometry, skeleton, point, reach, ghosts)[0];
    if (pick && "branch" in pick) return pruneEdit(skeleton, [pick.branch]);
    if (!pick || !("tip" in pick)) return undefined;
    return pick.tip < 0 ? { add: offers[-1 - pick.tip].tips, remove: [] } : growEdit(pick.tip);
  }

  /** The edit that removes every branch that a stroke crosses. */
  editAlong(stroke: ShapePoint[]): Edit {
    const { geometry, skeleton } = this.target;
    const crossed = stroke
      .slice(1)
      .flatMap((to, at) => branchesAcross(geometry, skeleton, stroke[at], to));
    return pruneEdit(skeleton, [...new Set(crossed)]);
  }

  point(edit?: Edit): void {
    if (JSON.stringify(edit) === JSON.stringify(this.pointed)) return;
    this.pointed = edit;
    this.notify();
  }

  /** `at` is where it was clicked. One that cannot be made stays pointed at, for the hint. */
  apply(edit: Edit, at?: ShapePoint): void {
    if (!edit.add.length && !edit.remove.length) {
      this.point(edit);
      return;
    }
    const { target } = this;
    const tips = without(target.skeleton.tips, without(target.skeleton.tips, edit.remove));
    if (tips.length) this.removals.unshift({ target, tips, at });
    this.editor().apply(edit);
  }

  /** The task's editor, turned to this target without counting it as seen there. */
  editor(): SkeletonEditor {
    const { editor } = this.task.work;
    editor.active = this.index;
    return editor;
  }

  /** Tells the view that the target or its task has changed. */
  refresh(): void {
    this.pointed = undefined;
    this.notify();
  }

  redraw(): void {
    this.notify();
  }

  private get removed(): Tips[] {
    return this.removals.filter(({ target }) => target === this.target).map(({ tips }) => tips);
  }

  /** What a click on dashed segments adds. The trunk of a removed fork brings all of it back. */
  private offers(): { tips: Tips; segments: number[] }[] {
    const { ghosts } = this;
    const singles = ghosts.map(({ tip }) => [tip]);
    return [...this.removed, ...singles].flatMap((tips) => {
      const paths = ghosts.filter(({ tip }) => tips.includes(tip)).map(({ segments }) => segments);
      if (paths.length < tips.length) return [];
      return { tips, segments: paths[0].filter((at) => paths.every((path) => path.includes(at))) };
    });
  }
}

/** The pruning editor's model: what the person points at or has selected, and their edits. */

import type { Strand } from "../../network/model/strands";
import { type Box, boxAround, contains, type ShapePoint } from "../../shared/points";
import { sameTips, type Tips, without } from "../geometry/axis";
import type { Branch } from "../geometry/skeleton";
import { UNMEASURED } from "../geometry/targetGeometry";
import {
  cutEdit,
  type Edit,
  growEdit,
  keepBoxedEdit,
  type Obstacle,
  pruneEdit,
  tipsAfter,
} from "./edits";
import { nextInCycle } from "./nextInCycle";
import { isUnusable, type Objection } from "./objection";
import { isVisible, type Pick } from "./picking";
import { atRung, type Method, nextRung, withEdit } from "./steps";
import { TaskTargets } from "./taskTargets";

/** What the pending edit would do. */
export interface Preview {
  edit: Edit;
  tips: Tips;
  kept: Uint8Array;
  error: number;
  changes: boolean;
}

/** A drag that has not ended. */
export type Gesture = { stroke: ShapePoint[]; cut: Branch[] } | { box: Box };

const EVERYWHERE: Box = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

export class SkeletonEditor extends TaskTargets {
  selection: Branch[] = [];
  boxes: Box[] = [];
  hover?: Pick;
  gesture?: Gesture;
  preview?: Preview;
  /** Why the last edit could not be made, or not all of it. */
  obstacle?: Obstacle;
  /** Set once the person has been told that what they marked is not pruned yet. */
  isWarned = false;
  /** Called whenever the answer has changed. */
  onEdit = (): void => {};
  /**
   * On a large axis, measures and strands are put off so that an edit is drawn first. Whoever sets
   * this callback must call `measurePending` a little later.
   */
  onMeasurePending?: () => void;
  private sliding = false;

  /** The endpoint, or the tip that a branch could grow to, that is pointed at. */
  get pointedTip(): number | undefined {
    return this.hover && "tip" in this.hover ? this.hover.tip : undefined;
  }

  /** The strands of the branch under the pointer, or else of the selected branches. */
  get pointedStrands(): Strand[] {
    const branches = this.hover && "branch" in this.hover ? [this.hover.branch] : this.selection;
    const strands = branches.flatMap(
      ({ segments }) => this.target.network.strandAt(segments[0]) ?? [],
    );
    return [...new Set(strands)];
  }

  /**
   * Whether something is selected or boxed. The preview then shows pruning, wherever the pointer
   * is.
   */
  get isMarking(): boolean {
    return this.selection.length + this.boxes.length > 0;
  }

  /**
   * Returns false if it first has to show another target, or to warn that marked branches are not
   * pruned yet.
   */
  prepareToSubmit(): boolean {
    if (this.isMarking && this.preview?.changes && !this.isWarned) {
      this.isWarned = true;
      this.notify();
    } else if (this.unseenTarget !== undefined) {
      this.showTarget(this.unseenTarget);
    } else {
      return true;
    }
    return false;
  }

  measurePending(): void {
    const { preview, target } = this;
    target.measurePending();
    if (preview) this.preview = { ...preview, error: target.measure(preview.tips).error };
    this.notify();
  }

  showTarget(index: number): void {
    this.target.measurePending();
    this.active = index % this.targets.length;
    this.seen.add(this.active);
    this.cancel();
  }

  point(pick: Pick | undefined): void {
    if (pickKey(pick) === pickKey(this.hover)) return;
    this.hover = pick;
    this.refresh();
  }

  select(branch: Branch, { toggle = false } = {}): void {
    const others = this.selection.filter((selected) => selected !== branch);
    const wasSelected = others.length < this.selection.length;
    this.selection = !toggle ? [branch] : wasSelected ? others : [...others, branch];
    this.boxes = [];
    this.hover = this.obstacle = undefined;
    this.refresh();
  }

  /** Move the selection round the shape, clockwise (1) or back: end branches, then inner ones. */
  selectNext(direction: -1 | 1, { extend = false, visibleBox = EVERYWHERE } = {}): void {
    const { skeleton } = this.target;
    const isInner = (branch: Branch) => Math.min(...branch.ends) >= skeleton.axis.tipCount;
    const position = (branch: Branch) =>
      Number(isInner(branch)) + this.target.geometry.bearing(Math.min(...branch.ends));
    const isInView = (node: number) => contains(visibleBox, skeleton.axis.nodes[node]);
    const branches = skeleton.branches.filter(
      (b) => isVisible(skeleton, b) && b.ends.some(isInView),
    );
    const next = nextInCycle(branches, position, this.selection.at(-1), direction);
    if (next) this.select(next, { toggle: extend });
  }

  /** Steps in the same way through the tips that a branch could grow to, the ghosts first. */
  pointAtNextTip(direction: -1 | 1): void {
    const { axis, tips } = this.target.skeleton;
    const position = (tip: number) =>
      Number(!this.target.target.ghosts.includes(tip)) + this.target.geometry.bearing(tip);
    this.pointAtNext(without(axis.preferred, tips), direction, position);
  }

  /**
   * Steps in the same way through the endpoints. With `addBoxes`, both the present endpoint and the
   * next are boxed.
   */
  pointAtNextEndpoint(direction: -1 | 1, { addBoxes = false } = {}): void {
    if (addBoxes) this.boxPointedTip();
    this.pointAtNext(this.target.skeleton.tips, direction);
    if (addBoxes) this.boxPointedTip();
  }

  /**
   * Boxes the endpoint that is pointed at. With `toggle`, one that is boxed already loses its
   * boxes.
   */
  boxPointedTip({ toggle = false } = {}): void {
    if (this.pointedTip === undefined) return;
    const place = this.target.geometry.axis.nodes[this.pointedTip];
    const others = this.boxes.filter((box) => !contains(box, place));
    if (others.length === this.boxes.length) this.boxes = [...others, boxAround([place])];
    else if (toggle) this.boxes = others;
    this.obstacle = undefined;
    this.refresh();
  }

  /** Removes the latest box that `matches`. Returns false if there is none. */
  unbox(matches: (box: Box) => boolean): boolean {
    const index = this.boxes.findLastIndex(matches);
    if (index < 0) return false;
    this.boxes = this.boxes.toSpliced(index, 1);
    this.obstacle = undefined;
    this.refresh();
    return true;
  }

  drag(gesture: Gesture): void {
    this.gesture = gesture;
    this.hover = this.obstacle = undefined;
    this.refresh();
  }

  /** A stroke cuts at once. Boxes add up until they are applied. */
  endDrag(): void {
    const { gesture } = this;
    if (gesture && "box" in gesture) {
      [this.boxes, this.selection, this.gesture] = [[...this.boxes, gesture.box], [], undefined];
      this.refresh();
    } else if (gesture) {
      this.applyPreview();
    }
  }

  abortDrag(): void {
    this.gesture = undefined;
    this.refresh();
  }

  cancel(): void {
    this.forgetPending();
    this.refresh();
  }

  /** Removes exactly what the preview shows as removed. A preview of an addition is dropped. */
  prune(): void {
    if (this.hover && !("branch" in this.hover) && !this.isMarking) this.point(undefined);
    this.applyPreview();
  }

  grow(tip: number): void {
    if (!this.target.skeleton.tips.includes(tip)) this.apply(growEdit(tip));
  }

  /** Objects to the target on screen. With no objection, it takes an earlier one back. */
  object(objection?: Objection): void {
    this.revisit(this.target.index, objection);
  }

  toggleUnusable(): void {
    this.object(isUnusable(this.target.objection) ? undefined : { unusable: true });
  }

  stepLadder(direction: -1 | 1): void {
    const { skeleton, state } = this.target;
    const step = nextRung(skeleton.axis, state, skeleton.tips, direction);
    if (step) this.change(() => this.target.add(step));
  }

  /** Until `endSlide`, further calls replace this step. */
  slideTo(rung: number): void {
    const { skeleton, state } = this.target;
    const [step, amend] = [atRung(skeleton.axis, state, rung), this.sliding];
    this.change(() => (amend ? this.target.amend(step) : this.target.add(step)));
    this.sliding = true;
  }

  endSlide(): void {
    this.sliding = false;
  }

  chooseMethod(method: Method): void {
    const { state, geometry } = this.target;
    const ladder = geometry.axis.stored.ladders[method];
    if (!ladder || method === state.method) return;
    this.change(() => this.target.add({ ...state, method, rung: ladder.best }));
  }

  revisit(index: number, objection?: Objection): void {
    if (index !== this.target.index || objection !== this.target.objection)
      this.change(() => this.target.revisit(index, objection));
  }

  undo(): void {
    if (this.target.canUndo) this.change(() => this.target.undo());
  }

  redo(): void {
    if (this.target.canRedo) this.change(() => this.target.redo());
  }

  private pointAtNext(
    tips: Tips,
    direction: -1 | 1,
    position = this.target.geometry.bearing,
  ): void {
    const tip = nextInCycle(tips, position, this.pointedTip, direction);
    this.selection = [];
    this.point(tip === undefined ? undefined : { tip });
  }

  private applyPreview(): void {
    if (this.preview) this.apply(this.preview.edit);
    else this.abortDrag();
  }

  apply(edit: Edit): void {
    const { skeleton, state } = this.target;
    if (edit.add.length || edit.remove.length || edit.markup) {
      this.change(() => this.target.add(withEdit(skeleton.axis, state, edit)), edit.obstacle);
    } else {
      // If there are too few boxes, they stay, so that the person can add another.
      if (edit.obstacle !== "too-few-boxed") this.forgetPending();
      this.obstacle = edit.obstacle;
      this.refresh();
    }
  }

  private change(action: () => void, obstacle?: Obstacle): void {
    action();
    this.forgetPending();
    this.obstacle = obstacle;
    this.refresh();
    this.onEdit();
  }

  protected forgetPending(): void {
    [this.selection, this.boxes, this.sliding, this.isWarned] = [[], [], false, false];
    this.hover = this.gesture = this.obstacle = undefined;
  }

  protected pendingEdit(): Edit | undefined {
    const { gesture, hover, target } = this;
    const boxes = gesture && "box" in gesture ? [...this.boxes, gesture.box] : this.boxes;
    if (gesture && "cut" in gesture) return this.removalEdit(gesture.cut);
    if (boxes.length) return keepBoxedEdit(target.skeleton, boxes);
    if (hover && "tip" in hover && !this.isMarking) return growEdit(hover.tip);
    const branches =
      hover && "branch" in hover ? [...new Set([...this.selection, hover.branch])] : this.selection;
    return branches.length ? this.removalEdit(branches) : undefined;
  }

  private removalEdit(branches: Branch[]): Edit {
    const { skeleton, state } = this.target;
    const isShape = this.setup.structure === "shape";
    return isShape ? pruneEdit(skeleton, branches) : cutEdit(skeleton, state.markup, branches);
  }

  protected refresh(): void {
    const edit = this.pendingEdit();
    const { skeleton, geometry, state } = this.target;
    if (edit) {
      const tips = tipsAfter(skeleton, edit);
      const changes = !sameTips(tips, skeleton.tips) || edit.markup !== undefined;
      const { error } = !changes
        ? state
        : this.target.isLarge
          ? UNMEASURED
          : this.target.measure(tips);
      const { cuts, roots } = edit.markup ?? state.markup;
      const kept = geometry.axis.keptSegments(tips, cuts, roots);
      this.preview = { edit, tips, changes, error, kept };
    } else {
      this.preview = undefined;
    }
    this.notify();
    if (this.target.isLarge) (this.onMeasurePending ?? (() => this.measurePending()))();
  }
}

function pickKey(pick: Pick | undefined): Branch | string | undefined {
  return pick && ("branch" in pick ? pick.branch : JSON.stringify(pick));
}

/** The outlining editor's model: the scenes so far, and the gesture that is in progress. */

import type { OutlineAnswerInput, Proposal, VersionedAnswer } from "../../../api/schema";
import { Observable } from "../../../observable";
import type { Crosshair } from "../../shared/crosshair";
import { restoreState, type SavedAnswer, withState } from "../../shared/editorState";
import type { Box, ShapePoint } from "../../shared/points";
import { isDuplicate, targetFrom } from "./clicks";
import { grown } from "./morphology";
import { type PackedScenes, packScenes, unpackScenes } from "./packedScenes";
import { type Handle, type Polygon, polygonOf, polygonThrough, regionOf } from "./polygon";
import { fill, Region, type Size } from "./region";
import { fromRle } from "./rle";
import {
  answerOf,
  edited,
  isCorrection,
  newTarget,
  type Scene,
  sceneOf,
  type Target,
  targetOf,
  withoutTarget,
  withTarget,
} from "./scene";

const MAX_SCENES = 200;
export const BRUSHES = [1, 3, 5, 7, 11, 17, 25, 41, 65, 101, 161];
export const HANDLE_COUNTS = [8, 12, 18, 26, 40, 60, 90, 140, 200];

export interface ProposedRegion {
  index: number;
  label: string;
  score: number;
  region: Region;
}

/** A drag that has not ended: the target as it would be, a box, or only where it has come to. */
export type Gesture = { target: Target; last: ShapePoint } | { box: Box } | { last: ShapePoint };

interface Step {
  /** Consecutive changes with the same group, such as a label's letters, are one step to undo. */
  undoGroup?: string;
  /** How many corrections it counts as, if that does not follow from what has changed. */
  corrections?: number;
}

interface SavedState extends PackedScenes {
  proposalsId?: string;
}

export class Outliner extends Observable {
  gesture?: Gesture;
  cursor?: ShapePoint;
  crosshair?: Crosshair;
  handle?: Handle;
  brush = BRUSHES[3];
  handleCount = HANDLE_COUNTS[4];
  /** Clicks that the model has yet to answer. */
  pendingClicks = 0;
  warning?: string;
  /** Called whenever the answer has changed. */
  onEdit = (): void => {};
  /** Returns true if something must happen before a submission, and then does it or says so. */
  holdsSubmission = (): boolean => false;
  /** Whether it opened with no outline, draft or earlier answer. */
  readonly openedBlank: boolean;
  private proposals: ProposedRegion[] = [];
  /** Names the list in which the scenes' `proposal` and `dropped` are positions. */
  private proposalsId?: string;
  private duplicates = new WeakMap<Region, number[]>();
  private pointed?: number;
  private scenes: Scene[];
  private position = 0;
  private undoGroup?: string;
  private readonly polygons = new WeakMap<Region, Polygon>();

  constructor(
    readonly size: Size,
    initialOutlines: OutlineAnswerInput[],
    saved?: SavedAnswer | null,
    /** Whether it outlines a network or a tree, whose widths are measured. */
    readonly hasStrands = false,
  ) {
    super();
    this.openedBlank = !saved && !initialOutlines.length;
    this.scenes = [sceneOf({ ...saved, outlines: saved?.outlines ?? initialOutlines })];
    restoreState(saved, (state: SavedState) => {
      [this.scenes, this.position] = unpackScenes(state, this.scene, size);
      this.proposalsId = state.proposalsId;
      // An editor that counted no corrections had no tool that reads widths from the picture.
      if (hasStrands && state.present.corrections === undefined)
        this.changeAllTargets((target) => ({ ...target, drawn: target.region }));
    });
  }

  get scene(): Scene {
    return this.scenes[this.position];
  }

  get active(): Target | undefined {
    const { gesture, scene } = this;
    if (gesture && "target" in gesture) return gesture.target;
    return targetOf(scene, scene.active);
  }

  get corners(): readonly ShapePoint[] {
    return this.scene.corners;
  }

  get polygon(): Polygon {
    const region = this.active?.region;
    if (!region) return [];
    if (!this.polygons.has(region)) this.polygons.set(region, polygonOf(region, this.handleCount));
    return this.polygons.get(region) as Polygon;
  }

  /** The proposals that are not dropped, and whose objects have no target yet. */
  get openProposals(): ProposedRegion[] {
    const { targets, dropped } = this.scene;
    const outlined = targets.flatMap((t) => [t.proposal, ...this.proposalsOf(t.region)]);
    const used = new Set([...dropped, ...outlined]);
    return this.proposals.filter(({ index }) => !used.has(index));
  }

  /** The proposal that Accept and Drop act on. */
  get currentProposal(): ProposedRegion | undefined {
    return this.openProposals.find(({ index }) => index === this.pointed) ?? this.openProposals[0];
  }

  get canUndo(): boolean {
    return this.position > 0;
  }

  get canRedo(): boolean {
    return this.position < this.scenes.length - 1;
  }

  answer(): VersionedAnswer {
    return answerOf(this.scene);
  }

  /** The answer, and what else a reload needs. */
  draft(): VersionedAnswer {
    const { scenes, position, proposalsId } = this;
    const state: SavedState = { ...packScenes(scenes, position), proposalsId };
    return withState(this.answer(), state);
  }

  /** Returns false if it first has to close a polygon, or to say why it cannot submit. */
  prepareToSubmit(): boolean {
    if (this.corners.length) this.closePolygon();
    else if (this.holdsSubmission()) return false;
    else if (this.pendingClicks) this.warn("The model is still working on your last click.");
    else if (!this.scene.targets.length) this.warn("Outline a target, or choose No target here.");
    else return true;
    return false;
  }

  /** Changes what is shown, without changing the answer. */
  set(changes: Partial<Outliner>): void {
    Object.assign(this, changes);
    this.notify();
  }

  warn(warning: string): void {
    this.set({ warning });
  }

  /** A list with another `id` replaces the earlier one, whose positions then mean nothing. */
  propose(proposals: Proposal[], id?: string): void {
    if (id && this.proposalsId && id !== this.proposalsId) {
      this.scenes = this.scenes.map((scene) => ({ ...scene, dropped: [] }));
      this.changeAllTargets((target) => ({ ...target, proposal: undefined }));
    }
    this.proposalsId = id ?? this.proposalsId;
    this.proposals = proposals.map(({ label, score, shape }, index) => {
      return { index, label, score, region: fromRle(shape) };
    });
    this.duplicates = new WeakMap();
    this.notify();
  }

  pointAt(proposal: ProposedRegion): void {
    this.pointed = proposal.index;
    this.notify();
  }

  accept(proposal = this.currentProposal): void {
    if (proposal) this.put(targetFrom(proposal));
  }

  drop(proposal = this.currentProposal): void {
    if (proposal) this.commit({ ...this.scene, dropped: [...this.scene.dropped, proposal.index] });
  }

  /** Chooses the target that the tools work on. With no key, they start a new target. */
  activate(key?: number): void {
    this.scenes[this.position] = { ...this.scene, active: key };
    this.cancel();
  }

  put(target: Target, undoGroup?: string): void {
    this.commit(withTarget(this.scene, target), { undoGroup });
  }

  /** Replaces the scene that it opened with. That is no edit, so it leaves no draft. */
  startFrom(scene: Scene): void {
    this.scenes = [scene];
    this.notify();
  }

  remove(key: number): void {
    this.commit(withoutTarget(this.scene, key));
  }

  clear(): void {
    const { targets, corners, dropped, corrections } = this.scene;
    if (targets.length || corners.length)
      this.commit({ targets: [], corners: [], dropped, corrections });
  }

  /**
   * Returns the active target with a region that was edited by hand. With `polygon`, its handles
   * stay where they are.
   */
  reshaped(region: Region, polygon?: Polygon): Target {
    if (polygon) this.polygons.set(region, polygon);
    const target = this.active ?? newTarget(this.blank());
    // It is compared with the scene, so that pixels which a drag only passed over do not count.
    const before = targetOf(this.scene, target.key) ?? newTarget(this.blank(), { key: target.key });
    if (!this.hasStrands) return edited(before, region);
    // An edge that was rubbed out is drawn as much as one that was painted.
    const trimmed = grown(before.region.minus(region), 1);
    return edited(before, region, region.minus(before.region).plus(trimmed));
  }

  /** Changes the handles without changing any pixel. */
  setHandles(polygon: Polygon, handle?: Handle): void {
    if (this.active) this.polygons.set(this.active.region, polygon);
    this.set({ handle });
  }

  setCorners(corners: readonly ShapePoint[]): void {
    this.commit({ ...this.scene, corners });
  }

  /**
   * Makes a new target, or adds to the active network. With `cuts`, it takes the polygon out of the
   * active target.
   */
  closePolygon({ cuts = false } = {}): void {
    const region = fill(this.size, [this.corners], (winding) => winding !== 0);
    const polygon = polygonThrough(this.corners);
    const scene = { ...this.scene, corners: [] };
    if (!region.area) {
      this.warn("A polygon needs at least three corners, and must enclose part of the photograph.");
    } else if (cuts && this.active) {
      this.commit(withTarget(scene, this.reshaped(this.active.region.minus(region))));
    } else if (this.hasStrands) {
      this.commit(withTarget(scene, this.reshaped(this.active?.region.plus(region) ?? region)));
    } else {
      // A polygon that crosses itself gets new handles in place of its corners.
      if (regionOf(this.size, polygon).area === region.area) this.polygons.set(region, polygon);
      this.commit(withTarget(scene, newTarget(region)));
    }
  }

  blank(): Region {
    return new Region(this.size);
  }

  point(cursor?: ShapePoint): void {
    this.set({ cursor });
  }

  abortDrag(): void {
    this.set({ gesture: undefined });
  }

  cancel(): void {
    this.set({ gesture: undefined, handle: undefined, warning: undefined });
  }

  /** Makes `scene` the next step. */
  commit(scene: Scene, { undoGroup, corrections }: Step = {}): void {
    const kept = this.position + (undoGroup && undoGroup === this.undoGroup ? 0 : 1);
    const before = this.scenes[kept - 1];
    const total = before.corrections + (corrections ?? Number(isCorrection(before, scene)));
    const next = { ...scene, corrections: total };
    this.scenes = [...this.scenes.slice(0, kept), next].slice(-MAX_SCENES);
    this.moveTo(this.scenes.length - 1);
    this.undoGroup = undoGroup;
  }

  undo(): void {
    if (this.canUndo) this.moveTo(this.position - 1);
  }

  redo(): void {
    if (this.canRedo) this.moveTo(this.position + 1);
  }

  /**
   * The proposals that show the same object as `region`. They are found by overlap, because an
   * outline that was sent back names no proposal.
   */
  private proposalsOf(region: Region): number[] {
    if (!this.duplicates.has(region)) {
      const same = this.proposals.filter((proposal) => isDuplicate(proposal.region, region));
      this.duplicates.set(
        region,
        same.map(({ index }) => index),
      );
    }
    return this.duplicates.get(region) as number[];
  }

  private changeAllTargets(change: (target: Target) => Target): void {
    this.scenes = this.scenes.map((scene) => ({ ...scene, targets: scene.targets.map(change) }));
  }

  private moveTo(position: number): void {
    [this.position, this.undoGroup] = [position, undefined];
    this.cancel();
    this.onEdit();
  }
}

/**
 * The model of the tools that fix a shape. It sends each stroke to the server, whose reply replaces
 * the task on screen, and with it this model.
 */

import { hasStatus, isTemporary } from "../../../api/errors";
import type { FixStrokeOutput, NewFix, TargetFixes, TaskView } from "../../../api/schema";
import { Observable } from "../../../observable";
import type { SkeletonEditor } from "../../pruning/model/skeletonEditor";
import type { Crosshair } from "../../shared/crosshair";
import { completeAnswer, type Work } from "../../shared/flow/work";
import type { PointerInfo } from "../../shared/pointer";
import type { ShapePoint } from "../../shared/points";
import type { Course } from "../../tracing/model/course";
import type { RidgeMap } from "../../tracing/model/ridgeMap";
import { Tracer } from "../../tracing/model/tracer";
import {
  type FixChange,
  type FixState,
  NO_FIX_STEPS,
  redoingFix,
  undoingFix,
  withLastStroke,
  withStroke,
} from "./fixSteps";
import { bridgeAlong, linkAlong, shapeOf } from "./ridgeBridge";
import { bridgeRadius, type FixTool, strokeOf, withRadius } from "./strokes";

const MAX_STROKES = 30;
const OFFLINE = "The fix could not be sent. Check your connection.";
const NO_GAP = "The shape has no gap along that path.";

export interface FixSender {
  /** Resolves once the drafts that are on their way have arrived, or cannot be sent. */
  flush(): Promise<void>;
  send(taskId: number, fix: NewFix): Promise<TaskView>;
  show(task: TaskView, replacedId: number): void;
}

export class Fixer extends Observable {
  /** A drag that has not ended. */
  gesture?: { tool: FixTool; points: ShapePoint[]; radius?: number } | { traces: PointerInfo };
  /** It is the bridge while the photograph's ridge map is at hand. */
  tracer?: Tracer;
  /** Whether the tracer draws straight without Shift. */
  staysStraight = false;
  cursor?: ShapePoint;
  crosshair?: Crosshair;
  /** The change that is on its way. The editor takes no input meanwhile, or the reply would lose it. */
  sending?: FixChange;
  /** Why the last change was not made. `retry` is set if the same request may yet succeed. */
  failure?: { reason: string; retry?: () => void };

  constructor(
    readonly editor: SkeletonEditor,
    private readonly work: Work,
    private readonly sender: FixSender,
  ) {
    super();
  }

  /** Passes the editor's changes on to this model's views. Returns the function that stops it. */
  follow(): () => void {
    let shown = this.editor.target.skeleton;
    return this.editor.subscribe(() => {
      if (shown !== this.editor.target.skeleton) {
        this.failure = undefined;
        this.tracer?.end();
      }
      shown = this.editor.target.skeleton;
      this.notify();
    });
  }

  get isOffered(): boolean {
    return this.work.task.can_fix;
  }

  /** A manager's fix never becomes a proposal, so nothing else tells them what it costs. */
  get isInReview(): boolean {
    return this.work.task.kind === "review";
  }

  get size(): { width: number; height: number } {
    return this.work.task.item;
  }

  /** The person's strokes on the target on screen. */
  get fixes(): TargetFixes | undefined {
    return this.work.task.fixes.find(({ target_id }) => target_id === this.editor.target.target.id);
  }

  get canUndo(): boolean {
    return this.editor.target.canUndo || this.undoing !== undefined;
  }

  get canRedo(): boolean {
    return this.editor.target.canRedo || this.redoing !== undefined;
  }

  get isTracing(): boolean {
    return Boolean(this.editor.target.geometry.axis.stored.tracing);
  }

  /** The last bridge, if it has a drawn width. On a tracing, it has that of the lines that it joins. */
  get lastBridge(): FixStrokeOutput | undefined {
    const last = this.fixes?.strokes.at(-1);
    const isDrawn = last?.tool === "bridge" && (last.radii?.includes(null) ?? true);
    return isDrawn && !this.isTracing ? last : undefined;
  }

  useMap(map: RidgeMap | undefined): void {
    if (this.tracer) this.abortDrag();
    this.tracer?.useMap(undefined);
    this.tracer = map && this.tracerOn(map);
    this.notify();
  }

  set(changes: Partial<Fixer>): void {
    Object.assign(this, changes);
    this.notify();
  }

  point(cursor: ShapePoint | undefined): void {
    if (!cursor) this.tracer?.leave();
    this.set({ cursor });
  }

  aimBridge({ point, reach, isShifted }: PointerInfo): void {
    this.tracer?.setStraight(this.staysStraight || isShifted);
    this.tracer?.aim(point, reach);
  }

  /** With a tracer, a bridge is also made by a click on each end. */
  clickBridge({ point, reach, isShifted }: PointerInfo): void {
    this.failure = undefined;
    this.tracer?.setStraight(this.staysStraight || isShifted);
    this.tracer?.click(point, reach);
  }

  toggleStraight(): void {
    this.staysStraight = !this.staysStraight;
    this.tracer?.setStraight(this.staysStraight);
    this.notify();
  }

  /** `reach` is how far the click may have missed. */
  click(tool: FixTool, point: ShapePoint, reach: number): void {
    this.add(strokeOf(tool, [point], reach));
  }

  dragKnife(start: ShapePoint, point: ShapePoint): void {
    const { gesture } = this;
    const points = [...(gesture && "points" in gesture ? gesture.points : [start]), point];
    this.set({ gesture: { tool: "knife", points }, failure: undefined });
  }

  dragBridge(start: ShapePoint, at: PointerInfo): void {
    const { point } = at;
    if (this.tracer) {
      if (!this.gesture) {
        this.tracer.end();
        this.clickBridge({ ...at, point: start });
      }
      this.gesture = { traces: at };
      this.aimBridge(at);
      return;
    }
    const radius = bridgeRadius(this.editor.target.geometry, start, point);
    this.set({ gesture: { tool: "bridge", points: [start, point], radius }, failure: undefined });
  }

  endDrag(): void {
    const { gesture } = this;
    this.set({ gesture: undefined });
    if (gesture && "traces" in gesture) this.clickBridge(gesture.traces);
    else if (gesture) this.add(strokeOf(gesture.tool, gesture.points, gesture.radius));
  }

  /** It also forgets a bridge's first click. */
  abortDrag(): void {
    this.tracer?.end();
    this.set({ gesture: undefined });
  }

  /** Makes the last bridge again, wider (1) or narrower (-1). */
  resizeBridge(direction: -1 | 1): void {
    const bridge = this.lastBridge;
    if (!bridge) return;
    const step = Math.max(bridge.radius / 4, 0.5);
    const resized = withRadius(bridge, bridge.radius + direction * step);
    if (resized.radius !== bridge.radius) this.send(withLastStroke(this.state, resized));
  }

  undo(): void {
    const { undoing } = this;
    if (undoing) this.send(undoing);
    else this.editor.undo();
  }

  redo(): void {
    const { redoing } = this;
    if (redoing) this.send(redoing);
    else this.editor.redo();
  }

  private get undoing(): FixChange | undefined {
    return this.isOffered ? undoingFix(this.state) : undefined;
  }

  private get redoing(): FixChange | undefined {
    return this.isOffered ? redoingFix(this.state) : undefined;
  }

  private get state(): FixState {
    const { fixSteps, active, target } = this.editor;
    const { strokes = [], applied = 0 } = this.fixes ?? {};
    return { strokes, applied, steps: fixSteps?.[active] ?? NO_FIX_STEPS, trail: target.trail };
  }

  private tracerOn(map: RidgeMap): Tracer {
    const traced = () => shapeOf(this.size, this.editor.target.geometry);
    const bridgeOf = (course: Course) =>
      this.isTracing ? linkAlong(course) : bridgeAlong(course, traced());
    const tracer: Tracer = new Tracer(this.size, {
      traced,
      keep: ({ course }) => {
        const bridge = bridgeOf(course);
        tracer.end();
        if (bridge) this.add(bridge);
        else this.set({ failure: { reason: NO_GAP } });
      },
    });
    tracer.useMap(map);
    tracer.subscribe(() => this.notify());
    return tracer;
  }

  private add(stroke: FixStrokeOutput): void {
    const { state } = this;
    if (state.strokes.length < MAX_STROKES) this.send(withStroke(state, stroke));
    else this.set({ failure: { reason: `A shape takes at most ${MAX_STROKES} fixes.` } });
  }

  private async send(change: FixChange): Promise<void> {
    if (this.sending) return;
    const { editor, work, sender } = this;
    const { strokes, restores, steps, trail } = change;
    this.set({ sending: change, failure: undefined });
    try {
      await sender.flush();
      const state = editor.draft({
        trails: editor.targets.map((target) => (target === editor.target ? trail : target.trail)),
        fixSteps: { ...editor.fixSteps, [editor.active]: steps },
      });
      const draft = { ...completeAnswer(work, state), version: work.queue.state.version };
      const fix = { target_id: editor.target.target.id, strokes, restores, draft };
      sender.show(await sender.send(work.task.id, fix), work.task.id);
    } catch (error) {
      const retry = isTemporary(error) ? () => this.send(change) : undefined;
      const isOffline = hasStatus(error, 0);
      this.failure = { reason: isOffline ? OFFLINE : (error as Error).message, retry };
    }
    this.set({ sending: undefined });
  }
}

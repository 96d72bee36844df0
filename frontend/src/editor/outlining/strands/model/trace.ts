/** Ties the live path to an outline: what it keeps goes to the active target, as one step. */

import { distance, type ShapePoint } from "../../../shared/points";
import { pixelsOfCourse, type Stretch } from "../../../tracing/model/stretch";
import { Tracer } from "../../../tracing/model/tracer";
import type { Outliner } from "../../model/outliner";
import { edited, newTarget, type Scene } from "../../model/scene";

export class Trace {
  readonly tracer: Tracer;
  private straight = { isChosen: false, isHeld: false };
  private isEnding = false;
  /** The ends of the stretch that led to a scene. */
  private readonly ends = new WeakMap<Scene, [start: ShapePoint, end: ShapePoint]>();

  constructor(private readonly outliner: Outliner) {
    this.tracer = new Tracer(outliner.size, {
      traced: () => outliner.active?.region ?? outliner.blank(),
      keep: (stretch) => this.keep(stretch),
    });
    this.tracer.subscribe(() => {
      if (this.isEnding) this.end();
      outliner.set({});
    });
    let wasPointing = false;
    outliner.subscribe(() => {
      const hasLeft = wasPointing && !outliner.cursor;
      wasPointing = outliner.cursor !== undefined;
      if (hasLeft) this.tracer.leave();
    });
  }

  /** Whether a strand has been begun, and goes on with the next click. */
  get isOpen(): boolean {
    return this.tracer.anchor !== undefined || this.tracer.isBusy;
  }

  /** Straight is chosen with its button, and holding Shift does the other of the two. */
  setStraight(changes: Partial<Trace["straight"]>): void {
    const { isChosen, isHeld } = Object.assign(this.straight, changes);
    this.tracer.setStraight(isChosen !== isHeld);
  }

  toggleStraight(): void {
    this.setStraight({ isChosen: !this.straight.isChosen });
  }

  /** Ends the strand, once the clicks that still wait for their path have been kept. */
  end(): void {
    this.isEnding = this.tracer.isBusy;
    if (!this.isEnding) this.tracer.end();
  }

  /** In an open strand it goes back click by click, so that the person can go on from there. */
  undo(): void {
    const { outliner, tracer } = this;
    const [{ anchor }, wasOpen] = [tracer, this.isOpen];
    const [start, end] = tracer.isBusy ? [] : (this.ends.get(outliner.scene) ?? []);
    tracer.end();
    if (!wasOpen) outliner.undo();
    else if (anchor && start && end && distance(anchor, end) < 2) {
      outliner.undo();
      tracer.startAt(start);
    }
  }

  redo(): void {
    const { outliner, tracer, isOpen } = this;
    if (!outliner.canRedo) return;
    tracer.end();
    outliner.redo();
    const end = this.ends.get(outliner.scene)?.[1];
    if (isOpen && end) tracer.startAt(end);
  }

  private keep({ course, added, drawn }: Stretch): void {
    const { outliner } = this;
    const before = outliner.active ?? newTarget(outliner.blank());
    if (!added.area) return;
    const target = edited(before, before.region.plus(added), drawn);
    // Where it runs along a proposal, it must stay whole if that proposal goes.
    const followed = pixelsOfCourse(outliner.size, course).within(target.region);
    outliner.put({ ...target, handmade: target.handmade?.plus(followed) });
    this.ends.set(outliner.scene, [course.points[0], course.points[course.points.length - 1]]);
  }
}

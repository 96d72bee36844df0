/** Every state that one target has been in, with undo and redo as a trail through them. */

import type { TargetAnswerInput, TargetAnswerOutput, TaskTarget } from "../../api/schema";
import { sameTips } from "./axis";
import { Geometry, type Measures } from "./geometry";
import { Skeleton } from "./skeleton";
import { parameterOf, rungNear, type Step, stepFor, tipsOf } from "./steps";

const MAX_STATES = 200;
/** In all states together, which keeps the answer for a large axis to about a megabyte. */
const MAX_EDITED_TIPS = 200_000;
const MAX_TRAIL = 1000;

export type State = Step & Measures;

export interface Trail {
  visited: number[];
  position: number;
}

export class TargetHistory {
  readonly geometry: Geometry;
  readonly states: State[];
  skeleton: Skeleton;
  /** Indices into `states`, in the order that they were visited. */
  private visited: number[];
  private position: number;

  constructor(
    readonly target: TaskTarget,
    saved?: TargetAnswerInput,
  ) {
    this.geometry = new Geometry(target.axis);
    const { axis } = this.geometry;
    const tips = saved?.tips ?? target.suggested;
    this.states = (saved?.history ?? [])
      .filter(({ method }) => method in target.axis.ladders)
      .map(({ method, parameter, added = [], removed = [], ...measures }) => {
        const { reconstruction_error: error = null, simplicity = null } = measures;
        const step = { method, rung: rungNear(axis, method, parameter), added, removed };
        const isMeasured = error !== null && simplicity !== null;
        return isMeasured ? { ...step, error, simplicity } : this.measured(step);
      });
    this.position = saved?.step ?? this.states.length - 1;
    // A script's answer may have no history, or one that does not lead to it.
    const reached = this.states[this.position];
    if (!reached || !sameTips(tipsOf(axis, reached), tips)) {
      this.position = this.states.push(this.measured(stepFor(axis, tips))) - 1;
    }
    this.visited = this.states.map((_, index) => index);
    this.skeleton = new Skeleton(axis, tips);
    this.geometry.measure(tips); // fills the caches, so that the first edit is as quick as any
  }

  get index(): number {
    return this.visited[this.position];
  }

  get state(): State {
    return this.states[this.index];
  }

  get canUndo(): boolean {
    return this.position > 0;
  }

  get canRedo(): boolean {
    return this.position < this.visited.length - 1;
  }

  get trail(): Trail {
    return { visited: this.visited, position: this.position };
  }

  /** Takes up an earlier `trail`, if it leads through these states to the present one. */
  follow({ visited, position }: Trail): void {
    if (visited[position] !== this.index || !visited.every((index) => this.states[index])) return;
    [this.visited, this.position] = [visited, position];
  }

  add(step: Step): void {
    this.states.push(this.measured(step));
    this.revisit(this.states.length - 1);
    while (this.isTooLong) this.forget(1);
  }

  /** Change the newest state, so that a whole drag of the slider is one step to undo. */
  amend(step: Step): void {
    this.states[this.index] = this.measured(step);
    this.moveTo(this.position);
  }

  revisit(index: number): void {
    this.visited = [...this.visited.slice(0, this.position + 1), index].slice(-MAX_TRAIL);
    this.moveTo(this.visited.length - 1);
  }

  undo(): void {
    if (this.canUndo) this.moveTo(this.position - 1);
  }

  redo(): void {
    if (this.canRedo) this.moveTo(this.position + 1);
  }

  answer(): TargetAnswerOutput {
    const history = this.states.map((state) => ({
      method: state.method,
      parameter: parameterOf(this.geometry.axis, state),
      added: [...state.added],
      removed: [...state.removed],
      reconstruction_error: state.error,
      simplicity: state.simplicity,
    }));
    const { method, parameter } = history[this.index];
    const tips = [...this.skeleton.tips];
    return { id: this.target.id, tips, method, parameter, history, step: this.index };
  }

  private get isTooLong(): boolean {
    const { states } = this;
    const tips = states.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);
    return states.length > MAX_STATES || (tips > MAX_EDITED_TIPS && states.length > 3);
  }

  private measured(step: Step): State {
    return { ...step, ...this.geometry.measure(tipsOf(this.geometry.axis, step)) };
  }

  private moveTo(position: number): void {
    this.position = position;
    this.skeleton = new Skeleton(this.geometry.axis, tipsOf(this.geometry.axis, this.state));
  }

  private forget(index: number): void {
    this.states.splice(index, 1);
    this.visited = this.visited.filter((i) => i !== index).map((i) => (i > index ? i - 1 : i));
    this.position = this.visited.length - 1;
  }
}

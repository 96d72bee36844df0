/**
 * Every state that one target has been in. Undo and redo follow the order in which they were
 * visited.
 */

import type { EveryField } from "../../../api/fields";
import type {
  StepOutput,
  TargetAnswerInput,
  TargetAnswerOutput,
  TaskTarget,
} from "../../../api/schema";
import { Network } from "../../network/model/network";
import type { Tips } from "../geometry/axis";
import { Skeleton } from "../geometry/skeleton";
import { type Measures, TargetGeometry, UNMEASURED } from "../geometry/targetGeometry";
import { type Ghost, ghostsOf } from "./ghosts";
import { choiceKey, compactMarkup, fullMarkup, type Markup, toggleAgainst } from "./markup";
import { type Objection, objectionIn } from "./objection";
import type { DatasetSetup } from "./setup";
import { parameterOf, rungNear, type Step, stepFor, tipsOf } from "./steps";

const MAX_STATES = 200;
/**
 * The most ids in all states together. It keeps the answer for a large axis to about a megabyte.
 */
const MAX_IDS = 200_000;
const MAX_TRAIL = 1000;
const LARGE = 1000; // segments

export type MadeIn = "grid" | "editor";

export type State = Step & Measures;

export interface UndoTrail {
  visited: number[];
  position: number;
  /** By position. A trail with no objection leaves this out. */
  objections?: Record<number, Objection>;
}

interface Visit {
  /** An index into the states. */
  index: number;
  objection?: Objection;
}

export class TargetHistory {
  readonly geometry: TargetGeometry;
  readonly states: State[];
  skeleton: Skeleton;
  /** Whether the task asks for a vote on it, or the person has begun one. */
  readonly isAsked: boolean;
  /** Where the person confirmed it, if they did so before the rest of its task. An edit ends it. */
  confirmedIn?: MadeIn;
  private visits: Visit[];
  private position: number;
  /** A history names most sets of ids only where they differ from these. */
  readonly suggestedMarkup: Markup;
  private readonly stepRecords = new WeakMap<State, StepOutput>();
  private cachedNetwork?: Network;
  private cachedGhosts?: Ghost[];

  constructor(
    readonly target: TaskTarget,
    private readonly setup: DatasetSetup,
    saved?: TargetAnswerInput,
  ) {
    this.geometry = new TargetGeometry(target.axis, target.drawn);
    const { axis } = this.geometry;
    // A script may leave out the tips of a target to which it gives no skeleton.
    const hasSkeleton = saved && axis.hasEnough(saved.tips ?? []);
    const given = hasSkeleton
      ? { ...saved, tips: saved.tips ?? [] }
      : { tips: target.suggested, ...target.markup };
    this.isAsked = target.is_asked || (saved !== undefined && !saved.abstains);
    this.suggestedMarkup = fullMarkup(target.markup);
    // A manager may have taken a label off the list since. A tracing's own may never have fitted.
    const listed = (fields: Partial<Markup>): Markup => {
      const labels = Object.entries(fields.labels ?? {}).filter(
        ([name]) => setup.labels.includes(name) || Object.hasOwn(this.suggestedMarkup.labels, name),
      );
      return { ...fullMarkup(fields), labels: Object.fromEntries(labels) };
    };
    this.states = (saved?.history ?? [])
      .filter(({ method }) => method in axis.stored.ladders)
      .map(({ method, parameter, added = [], removed = [], ...rest }) => {
        const { reconstruction_error: error = null, simplicity = null } = rest;
        const markup = toggleAgainst(listed(rest), this.suggestedMarkup);
        const step = { method, rung: rungNear(axis, method, parameter), added, removed, markup };
        const isMeasured = error !== null && simplicity !== null;
        return isMeasured ? { ...step, error, simplicity } : this.measured(step);
      });
    this.position = saved?.step ?? this.states.length - 1;
    // A script's answer may have no history, or one that does not lead to it.
    const reached = this.states[this.position];
    const step = stepFor(axis, given.tips, listed(given));
    const keyAt = ({ tips, markup }: Skeleton) => choiceKey({ tips, ...markup });
    this.skeleton = new Skeleton(axis, given.tips, step.markup);
    if (!reached || keyAt(this.skeletonAt(reached)) !== keyAt(this.skeleton)) {
      this.position = this.states.push(this.measured(step)) - 1;
    }
    this.visits = this.states.map((_, index) => ({ index }));
    const objection = objectionIn(saved);
    if (objection) this.visits.splice(++this.position, 0, { index: this.position - 1, objection });
    // These fill the caches, so that the first edit is as quick as any.
    this.measure(given.tips);
    this.measurePending();
    if (setup.structure !== "shape") this.geometry.coverAt(0, 0);
  }

  get index(): number {
    return this.visits[this.position].index;
  }

  get objection(): Objection | undefined {
    return this.visits[this.position].objection;
  }

  /** A target that was not asked for gets no vote, unless the person edits it. */
  get abstains(): boolean {
    return !this.isAsked && !this.canUndo;
  }

  get ghosts(): Ghost[] {
    this.cachedGhosts ??= ghostsOf(this.skeleton, this.target.ghosts);
    return this.cachedGhosts;
  }

  get state(): State {
    return this.states[this.index];
  }

  get network(): Network {
    this.cachedNetwork ??= this.networkOf(this.skeleton);
    return this.cachedNetwork;
  }

  networkOf(skeleton: Skeleton): Network {
    const { structure, aspect } = this.setup;
    return new Network(this.geometry, skeleton, structure === "tree", aspect);
  }

  /**
   * Whether the measures and strands take longer than a frame, and so wait for `measurePending`.
   */
  get isLarge(): boolean {
    return this.geometry.axis.segmentCount > LARGE;
  }

  /** Whether its strands have yet to be worked out for the present skeleton. */
  get isStale(): boolean {
    return this.isLarge && !this.cachedNetwork;
  }

  /**
   * Measures the present state. A state that was left at once is measured only if it is visited
   * again.
   */
  measurePending(): void {
    const { setup, state, skeleton } = this;
    if (setup.structure !== "shape" || setup.unit !== "px") void this.network;
    if (setup.structure === "shape" && Number.isNaN(state.error)) {
      this.states[this.index] = { ...state, ...this.measure(skeleton.tips) };
    }
  }

  get canUndo(): boolean {
    return this.position > 0;
  }

  get canRedo(): boolean {
    return this.position < this.visits.length - 1;
  }

  get trail(): UndoTrail {
    const { visits, position } = this;
    const objections = visits.flatMap(({ objection }, at) => (objection ? [[at, objection]] : []));
    return {
      visited: visits.map(({ index }) => index),
      position,
      objections: objections.length ? Object.fromEntries(objections) : undefined,
    };
  }

  /** Restores a saved trail, if it leads through these states to the present one. */
  restoreTrail({ visited, position, objections = {} }: UndoTrail): void {
    if (visited[position] !== this.index || !visited.every((index) => this.states[index])) return;
    if (Boolean(objections[position]) !== Boolean(this.objection)) return;
    const known: typeof objections = { ...objections, [position]: this.objection as Objection };
    this.visits = visited.map((index, at) => ({ index, objection: known[at] }));
    this.position = position;
  }

  measure(tips: Tips): Measures {
    return this.setup.structure === "shape" ? this.geometry.measure(tips) : UNMEASURED;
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

  /** An objection is a step to undo like any other. The next edit of the skeleton ends it. */
  revisit(index: number, objection?: Objection): void {
    const earlier = this.visits.slice(0, this.position + 1);
    this.visits = [...earlier, { index, objection }].slice(-MAX_TRAIL);
    this.moveTo(this.visits.length - 1);
  }

  undo(): void {
    if (this.canUndo) this.moveTo(this.position - 1);
  }

  redo(): void {
    if (this.canRedo) this.moveTo(this.position + 1);
  }

  answer(): TargetAnswerOutput {
    const history = this.states.map((state) => this.recordOf(state));
    const { method, parameter } = history[this.index];
    const fields: EveryField<Omit<TargetAnswerOutput, keyof Markup>> = {
      id: this.target.id,
      tips: [...this.skeleton.tips],
      method,
      parameter,
      history,
      step: this.index,
      unusable: undefined,
      flag: undefined,
      abstains: this.abstains || undefined,
    };
    return { ...fields, ...this.objection, ...compactMarkup(this.skeleton.markup) };
  }

  private recordOf(state: State): StepOutput {
    const known = this.stepRecords.get(state);
    if (known) return known;
    const fields: EveryField<Omit<StepOutput, keyof Markup>> = {
      method: state.method,
      parameter: parameterOf(this.geometry.axis, state),
      added: [...state.added],
      removed: [...state.removed],
      reconstruction_error: Number.isNaN(state.error) ? null : state.error,
      simplicity: Number.isNaN(state.simplicity) ? null : state.simplicity,
    };
    const record = {
      ...fields,
      ...compactMarkup(toggleAgainst(state.markup, this.suggestedMarkup)),
    };
    this.stepRecords.set(state, record);
    return record;
  }

  private get isTooLong(): boolean {
    const { length } = this.states;
    const ids = this.states.reduce((sum, state) => sum + countIds(this.recordOf(state)), 0);
    return length > MAX_STATES || (ids > MAX_IDS && length > 3);
  }

  private measured(step: Step): State {
    return {
      ...step,
      ...(this.isLarge ? UNMEASURED : this.measure(tipsOf(this.geometry.axis, step))),
    };
  }

  private skeletonAt(step: Step): Skeleton {
    return new Skeleton(this.geometry.axis, tipsOf(this.geometry.axis, step), step.markup);
  }

  private moveTo(position: number): void {
    [this.position, this.confirmedIn] = [position, undefined];
    const [before, after] = [this.skeleton, this.skeletonAt(this.state)];
    const topologyKey = ({ tips, markup }: Skeleton) => choiceKey({ tips, ...markup, labels: {} });
    if (this.cachedNetwork && topologyKey(before) !== topologyKey(after))
      this.cachedNetwork = undefined;
    [this.skeleton, this.cachedGhosts] = [after, undefined];
  }

  private forget(index: number): void {
    this.states.splice(index, 1);
    this.visits = this.visits
      .filter((visit) => visit.index !== index)
      .map((visit) => (visit.index > index ? { ...visit, index: visit.index - 1 } : visit));
    this.position = this.visits.length - 1;
  }
}

/** How many ids lie in all the lists of a step, whichever fields those are. */
function countIds(value: unknown): number {
  if (Array.isArray(value)) return value.length * (Array.isArray(value[0]) ? value[0].length : 1);
  if (!value || typeof value !== "object") return 0;
  return Object.values(value).reduce((sum: number, field) => sum + countIds(field), 0);
}

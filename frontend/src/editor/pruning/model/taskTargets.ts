/** A task's targets: which is on screen, which have been seen, and the answer that they make. */

import type { TargetAnswerOutput, TaskTarget } from "../../../api/schema";
import { Observable } from "../../../observable";
import type { FixSteps } from "../../fixing/model/fixSteps";
import { restoreState, type SavedAnswer, withState } from "../../shared/editorState";
import { SHAPE_SETUP } from "./setup";
import { type MadeIn, TargetHistory, type UndoTrail } from "./targetHistory";

interface EditorState {
  active: number;
  trails: UndoTrail[];
  /** By the target's position. */
  fixSteps?: Record<number, FixSteps>;
  /** By the target's id. */
  confirmed?: Record<number, MadeIn | undefined>;
}

export class TaskTargets extends Observable {
  readonly targets: TargetHistory[];
  active: number;
  /** The targets that have been on screen. */
  readonly seen = new Set<number>();
  /** A grid gives each target its own turn, so the editor does not lead through the others. */
  isInGrid = false;
  fixSteps: EditorState["fixSteps"];

  constructor(
    targets: TaskTarget[],
    saved?: SavedAnswer | null,
    readonly setup = SHAPE_SETUP,
  ) {
    super();
    const savedFor = (id: number) => saved?.targets?.find((answer) => answer.id === id);
    this.targets = targets.map((target) => new TargetHistory(target, setup, savedFor(target.id)));
    const firstAsked = this.targets.findIndex(({ isAsked }) => isAsked);
    this.active = Math.max(firstAsked, 0);
    restoreState(saved, ({ active, trails, confirmed, fixSteps }: EditorState) => {
      this.fixSteps = fixSteps;
      for (const [index, target] of this.targets.entries()) {
        target.restoreTrail(trails[index]);
        target.confirmedIn = confirmed?.[target.target.id];
      }
      if (this.targets[active]) this.active = active;
    });
    this.seen.add(this.active);
  }

  get target(): TargetHistory {
    return this.targets[this.active];
  }

  /** A target that has not been looked at, and so must not be submitted yet. */
  get unseenTarget(): number | undefined {
    if (this.isInGrid) return undefined;
    return this.unseenTargets.find((index) => !this.targets[index].confirmedIn);
  }

  private get unseenTargets(): number[] {
    return [...this.targets.keys()].filter(
      (at) => !this.seen.has(at) && !this.targets[at].abstains,
    );
  }

  /** It counts as made in a grid if any target was confirmed there and never seen here. */
  answer(): { targets: TargetAnswerOutput[]; made_in?: MadeIn } {
    const targets = this.targets.map((target) => target.answer());
    const isFromGrid = this.unseenTargets.some((at) => this.targets[at].confirmedIn === "grid");
    return isFromGrid ? { targets, made_in: "grid" } : { targets };
  }

  /** The answer, and what else a reload needs. */
  draft(changes?: Partial<EditorState>): SavedAnswer {
    const state: EditorState = { active: this.active, trails: this.targets.map((t) => t.trail) };
    const confirmed = this.targets.filter(({ confirmedIn }) => confirmedIn);
    if (confirmed.length)
      state.confirmed = Object.fromEntries(confirmed.map((t) => [t.target.id, t.confirmedIn]));
    return withState(this.answer(), { ...state, fixSteps: this.fixSteps, ...changes });
  }
}

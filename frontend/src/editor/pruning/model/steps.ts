/** A state of the editor: a rung's tips, plus those added by hand, less those removed by hand. */

import type { StepOutput } from "../../../api/schema";
import { type Axis, sameTips, sorted, type Tips, without } from "../geometry/axis";
import type { Edit } from "./edits";
import { type Markup, NO_MARKUP } from "./markup";

export type Method = StepOutput["method"];

export interface Step {
  method: Method;
  rung: number;
  added: Tips;
  removed: Tips;
  markup: Markup;
}

export function rungTips(axis: Axis, method: Method, rung: number): Tips {
  const { pool, rungs } = axis.stored.ladders[method];
  return sorted(pool.slice(rungs[rung][1], rungs[rung][2]));
}

export function parameterOf(axis: Axis, { method, rung }: Step): number {
  return axis.stored.ladders[method].rungs[rung][0];
}

export function tipsOf(axis: Axis, step: Step): Tips {
  const tips = [...without(rungTips(axis, step.method, step.rung), step.removed), ...step.added];
  if (axis.hasEnough(tips)) return sorted(tips);
  return axis.topUp(tips, [...without(axis.preferred, step.removed), ...axis.preferred]);
}

export function withEdit(axis: Axis, step: Step, edit: Edit): Step {
  const rung = rungTips(axis, step.method, step.rung);
  // Tips that only topped the rung up are made explicit, or the edit could swap them for others.
  const toppedUp = without(tipsOf(axis, step), [...rung, ...step.added]);
  const added = sorted([...without([...step.added, ...toppedUp], edit.remove), ...edit.add]);
  const removed = without(sorted([...step.removed, ...edit.remove]), added);
  return { ...step, added, removed, markup: edit.markup ?? step.markup };
}

/**
 * Whether the edits have decided every tip, so that all rungs and methods give the same skeleton.
 */
export function isFixedByEdits(axis: Axis, { added, removed }: Step): boolean {
  return added.length + removed.length === axis.tipCount;
}

/** A root that the rung lacks is added to it, or the tree would grow from another place. */
export function atRung(axis: Axis, step: Step, rung: number): Step {
  const roots = step.markup.roots.filter((root) => root < axis.tipCount);
  const lacking = without(roots, [...rungTips(axis, step.method, rung), ...step.removed]);
  return { ...step, rung, added: sorted([...step.added, ...lacking]) };
}

/** The nearest rung, richer (-1) or simpler (1), that gives other `tips` than the step does. */
export function nextRung(axis: Axis, step: Step, tips: Tips, direction: -1 | 1): Step | undefined {
  const count = axis.stored.ladders[step.method].rungs.length;
  for (let rung = step.rung + direction; rung >= 0 && rung < count; rung += direction) {
    const next = atRung(axis, step, rung);
    if (!sameTips(tipsOf(axis, next), tips)) return next;
  }
  return undefined;
}

/**
 * Expresses any skeleton as a step, starting from the AutoSke rung that is nearest to it in size.
 */
export function stepFor(axis: Axis, tips: Tips, markup = NO_MARKUP): Step {
  const rung = rungNear(axis, "autoske", tips.length);
  const nearestTips = rungTips(axis, "autoske", rung);
  return {
    method: "autoske",
    rung,
    added: without(tips, nearestTips),
    removed: without(nearestTips, tips),
    markup,
  };
}

export function rungNear(axis: Axis, method: Method, parameter: number): number {
  const gaps = axis.stored.ladders[method].rungs.map(([value]) => Math.abs(value - parameter));
  return gaps.reduce((best, gap, rung) => (gap < gaps[best] ? rung : best), 0);
}

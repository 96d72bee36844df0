/** What a click asks the model, and what its mask then does to the target. */

import type { Prompt } from "../../../api/schema";
import { type Box, contains, type ShapePoint } from "../../model/points";
import type { Region } from "./region";
import { newTarget, type Target } from "./scene";

const MOST_POINTS = 32;

export type Click = { point: ShapePoint; isInside: boolean } | { box: Box };

export interface Plan {
  prompt: Prompt;
  outcome(found: Region): Target;
}

/** Undefined for a click that says what to leave out when there is nothing to leave it out of. */
export function planOf(click: Click, active?: Target): Plan | undefined {
  if ("box" in click) return afresh({ inside: [], outside: [], box: sidesOf(click.box) });
  const { point, isInside } = click;
  const added: [number, number][] = [[point.x, point.y]];
  const side = isInside ? "inside" : "outside";
  if (active?.prompt) {
    const prompt = { ...active.prompt };
    prompt[side] = [...prompt[side], ...added].slice(-MOST_POINTS);
    return { prompt, outcome: (region) => ({ ...active, region, prompt }) };
  }
  if (!active || (isInside && !isNear(active.region, point))) {
    return isInside ? afresh({ inside: added, outside: [], box: null }) : undefined;
  }
  // The rest of it may be someone's careful work, so a click only adds, or only takes away.
  const { region } = active;
  return {
    prompt: { [side]: added, box: sidesOf(isInside ? widened(region.box, point) : region.box) },
    outcome: (found) => ({
      ...active,
      region: isInside ? region.plus(found) : region.within(found),
    }),
  };
}

/** Whether a click there corrects the region, or else starts another. */
export function isNear({ box }: Region, point: ShapePoint): boolean {
  return contains(box, point, Math.max(box.right - box.left, box.bottom - box.top) / 20);
}

function afresh(prompt: Required<Prompt>): Plan {
  return { prompt, outcome: (region) => newTarget(region, { prompt }) };
}

function widened({ left, top, right, bottom }: Box, { x, y }: ShapePoint): Box {
  const [min, max] = [Math.min, Math.max];
  return { left: min(left, x), top: min(top, y), right: max(right, x), bottom: max(bottom, y) };
}

function sidesOf({ left, top, right, bottom }: Box): [number, number, number, number] {
  return [left, top, right, bottom];
}

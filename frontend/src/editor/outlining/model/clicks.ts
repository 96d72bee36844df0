/** Turns a click into a prompt for the model, and applies the model's mask to the target. */

import type { Prompt } from "../../../api/schema";
import type { Box, ShapePoint } from "../../shared/points";
import type { ProposedRegion } from "./outliner";
import { partAt } from "./parts";
import type { Region } from "./region";
import { newTarget, type Target } from "./scene";

const MAX_POINTS = 32;
/** A head or a leg is at most about this share of its animal. */
const LARGEST_PART = 1 / 5;
/** In pixels. The model's masks of two objects that touch often leave a small gap. */
const GAP = 3;

export type Click = { point: ShapePoint; isInside: boolean } | { box: Box };

export type Segment = (prompt: Prompt) => Promise<Region>;

/**
 * Returns a new target, or the active one with the click's correction. It returns the active one
 * unchanged if the click changes nothing, and undefined for an Exclude click when there is no
 * active target.
 */
export async function targetAfter(
  click: Click,
  { active, openProposals }: { active?: Target; openProposals: ProposedRegion[] },
  segment: Segment,
): Promise<Target | undefined> {
  async function segmentNew(given: Prompt): Promise<Target> {
    const prompt = { inside: [], outside: [], box: null, ...given };
    return newTarget(await segment(prompt), { prompt });
  }

  if ("box" in click) return segmentNew({ box: sidesOf(click.box) });
  const { point, isInside } = click;
  if (isInside && !active?.region.has(point)) {
    const isAnother = ({ region }: ProposedRegion) =>
      active && !isSameObject(active.region, region);
    const proposal = smallestAt(openProposals, point);
    if (proposal && isAnother(proposal)) return targetFrom(proposal);
    const alone = await segmentNew({ inside: [[point.x, point.y]] });
    if (!active || !belongsTo(active, alone.region)) return alone;
  }
  return active && corrected(active, point, isInside, segment);
}

export function targetFrom({ region, label, index }: ProposedRegion): Target {
  return newTarget(region, { label, proposal: index });
}

/** Picks the smallest region at the point, so that a region inside another can be chosen. */
export function smallestAt<T extends { region: Region }>(
  all: readonly T[],
  point: ShapePoint,
): T | undefined {
  const hit = all.filter(({ region }) => region.has(point));
  return hit.sort((a, b) => a.region.area - b.region.area)[0];
}

/**
 * Two regions show the same object if they share over half of each. A small object inside a large
 * one is not a duplicate.
 */
export function isDuplicate(first: Region, second: Region): boolean {
  const half = Math.max(first.area, second.area) / 2;
  return Math.min(first.area, second.area) > half && first.within(second).area > half;
}

function isSameObject(target: Region, other: Region): boolean {
  return target.within(other).area > target.area / 2;
}

/** Whether what the model found at a click is a missing part, and not another object. */
function belongsTo({ region, prompt }: Target, found: Region): boolean {
  const isSmall = found.minus(region).area < LARGEST_PART * region.area;
  const touches = found.touches(region, GAP);
  // A target that is still being built from clicks may so far be a small part of its object, such
  // as a shirt without the legs.
  return prompt ? isSmall || touches : (isSmall && touches) || isSameObject(region, found);
}

async function corrected(active: Target, point: ShapePoint, isInside: boolean, segment: Segment) {
  const added: [number, number][] = [[point.x, point.y]];
  const side = isInside ? "inside" : "outside";
  if (active.prompt) {
    const prompt = { ...active.prompt };
    prompt[side] = [...prompt[side], ...added].slice(-MAX_POINTS);
    return { ...active, region: await segment(prompt), prompt };
  }
  // The rest of the target may be someone's careful work, so only the part at the click changes.
  const { region, handmade } = active;
  const box = sidesOf(isInside ? widened(region.box, point) : region.box);
  const found = await segment({ [side]: added, box });
  const differing = isInside ? found.minus(region) : region.minus(found);
  const changed = handmade && !handmade.has(point) ? differing.minus(handmade) : differing;
  const part = partAt(changed, region.minus(changed), point);
  return part.area ? { ...active, region: region.differenceFrom(part) } : active;
}

function widened({ left, top, right, bottom }: Box, { x, y }: ShapePoint): Box {
  const [min, max] = [Math.min, Math.max];
  return { left: min(left, x), top: min(top, y), right: max(right, x), bottom: max(bottom, y) };
}

function sidesOf({ left, top, right, bottom }: Box): [number, number, number, number] {
  return [left, top, right, bottom];
}

/** One state of an outline task. Undo keeps a list of them. */

import type { EveryField } from "../../../api/fields";
import type { OutlineAnswerInput, Prompt, VersionedAnswer } from "../../../api/schema";
import type { SavedAnswer } from "../../shared/editorState";
import type { Box, ShapePoint } from "../../shared/points";
import type { Region } from "./region";
import { fromRle, toRle } from "./rle";

export interface Target {
  /** The key stays the same through every edit. */
  key: number;
  label: string;
  region: Region;
  proposal?: number;
  /** The clicks that made it, for as long as nothing else has changed it. */
  prompt?: Required<Prompt>;
  /** The pixels that a person has added or taken away by hand. A click elsewhere leaves them. */
  handmade?: Region;
  /** The pixels of a network whose width a person drew, and the picture did not give. */
  drawn?: Region;
  /** The proposed network that it builds on. Only the ridge filter's has a sensitivity. */
  taken?: { id: string; sensitivity?: number };
}

export interface Scene {
  targets: readonly Target[];
  dropped: readonly number[];
  /** The corners of a polygon that is being drawn. */
  corners: readonly ShapePoint[];
  /** The key of the target that the tools work on. With none, they start a new one. */
  active?: number;
  /** How many edits have led to this scene. Taking a proposal is none. */
  corrections: number;
  isFromFilter?: boolean;
  /** The boxes in which every strand is traced. */
  finished?: readonly Box[];
}

let lastKey = 0;

export function newTarget(region: Region, more: Partial<Target> = {}): Target {
  return { key: ++lastKey, label: "", region, ...more };
}

export function sceneOf(answer: SavedAnswer): Scene {
  const targets = (answer.outlines ?? []).map(({ shape, label = "", proposal, drawn }) =>
    newTarget(fromRle(shape), {
      label,
      proposal: proposal ?? undefined,
      drawn: drawn ? fromRle(drawn) : undefined,
    }),
  );
  return {
    targets,
    dropped: answer.dropped_proposals ?? [],
    corners: [],
    active: targets[0]?.key,
    corrections: answer.corrections ?? 0,
    isFromFilter: answer.from_filter || undefined,
  };
}

export function answerOf({ targets, dropped, corrections, isFromFilter }: Scene): VersionedAnswer {
  const outlines = targets.map(
    ({ region, label, proposal, drawn }): EveryField<OutlineAnswerInput> => ({
      shape: toRle(region),
      label,
      proposal,
      drawn: drawn?.area ? toRle(drawn) : undefined,
    }),
  );
  return { outlines, dropped_proposals: [...dropped], corrections, from_filter: isFromFilter };
}

/**
 * The target with a region that a person has given it. Of the region's pixels, those in `drawn`
 * have a width that the picture did not give.
 */
export function edited(target: Target, region: Region, drawn?: Region): Target {
  const changed = target.region.differenceFrom(region);
  return {
    ...target,
    region,
    handmade: target.handmade?.plus(changed) ?? changed,
    drawn: (drawn && target.drawn ? target.drawn.plus(drawn) : (drawn ?? target.drawn))?.within(
      region,
    ),
    prompt: undefined,
  };
}

/** Whether a person has changed a shape or turned down a proposal. To accept one corrects nothing. */
export function isCorrection(before: Scene, after: Scene): boolean {
  const isChanged = ({ key, region, proposal }: Target) => {
    const earlier = targetOf(before, key)?.region;
    if (!earlier) return proposal === undefined;
    return earlier !== region && earlier.differenceFrom(region).area > 0;
  };
  return (
    after.targets.length < before.targets.length ||
    after.dropped.length > before.dropped.length ||
    after.targets.some(isChanged)
  );
}

export function targetOf({ targets }: Scene, key?: number): Target | undefined {
  return targets.find((target) => target.key === key);
}

/** Adds or replaces the target, and makes it active. A target with no pixels is removed. */
export function withTarget(scene: Scene, target: Target): Scene {
  if (!target.region.area) return withoutTarget(scene, target.key);
  const index = scene.targets.findIndex(({ key }) => key === target.key);
  const targets = index < 0 ? [...scene.targets, target] : scene.targets.with(index, target);
  return { ...scene, targets, active: target.key };
}

export function withoutTarget(scene: Scene, gone: number): Scene {
  const targets = scene.targets.filter(({ key }) => key !== gone);
  const active = scene.active === gone ? targets.at(-1)?.key : scene.active;
  return {
    ...scene,
    targets,
    active,
    isFromFilter: targets.length ? scene.isFromFilter : undefined,
  };
}

/** One state of an outline task. Undo keeps a list of them. */

import type { EveryField } from "../../../api/fields";
import type { OutlineAnswerInput, Prompt, VersionedAnswer } from "../../../api/schema";
import type { ShapePoint } from "../../shared/points";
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
}

export interface Scene {
  targets: readonly Target[];
  dropped: readonly number[];
  /** The corners of a polygon that is being drawn. */
  corners: readonly ShapePoint[];
  /** The key of the target that the tools work on. With none, they start a new one. */
  active?: number;
}

let lastKey = 0;

export function newTarget(region: Region, more: Partial<Target> = {}): Target {
  return { key: ++lastKey, label: "", region, ...more };
}

export function sceneOf(outlines: OutlineAnswerInput[], dropped: number[] = []): Scene {
  const targets = outlines.map(({ shape, label = "", proposal }) =>
    newTarget(fromRle(shape), { label, proposal: proposal ?? undefined }),
  );
  return { targets, dropped, corners: [], active: targets[0]?.key };
}

export function answerOf({ targets, dropped }: Scene): VersionedAnswer {
  const outlines = targets.map(
    ({ region, label, proposal }): EveryField<OutlineAnswerInput> => ({
      shape: toRle(region),
      label,
      proposal,
    }),
  );
  return { outlines, dropped_proposals: [...dropped] };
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
  return { ...scene, targets, active: scene.active === gone ? targets.at(-1)?.key : scene.active };
}

/** Packs the scenes of Undo and Redo into a draft's `editor_state`, and unpacks them. */

import type { Rle } from "../../../api/schema";
import type { ShapePoint } from "../../shared/points";
import type { Size } from "./region";
import { fromRle, toRle } from "./rle";
import { newTarget, type Scene, type Target, targetOf } from "./scene";

/** In characters. A browser sends at most 64 KiB from a page that is being closed. */
const MAX_LENGTH = { undo: 40_000, redo: 10_000 };
/** The nearest step may be this long, so that a large outline also has a step to undo. */
const MAX_FIRST_STEP_LENGTH = 300_000;

/**
 * A packed scene leaves out what it shares with its neighbour, which is the scene one step nearer
 * to the answer.
 */
interface PackedScene {
  /**
   * A target without a `shape` has that of the neighbour's target with the same key. The same holds
   * for `handmade` if it is "same". A target that was never edited by hand has no `handmade`.
   */
  targets: (Omit<Target, "region" | "handmade"> & { shape?: Rle; handmade?: Rle | "same" })[];
  dropped: readonly number[];
  active?: number;
  sharedCorners: number;
  corners: readonly ShapePoint[];
}

export interface PackedScenes {
  /** The present scene takes its shapes from the answer. */
  present: PackedScene;
  /** The nearest step comes first. */
  undo: PackedScene[];
  redo: PackedScene[];
}

export function packScenes(scenes: readonly Scene[], position: number): PackedScenes {
  const present = scenes[position];
  const answered = present.targets.map((target) => ({ ...target, handmade: undefined }));
  return {
    present: pack(present, { ...present, targets: answered, corners: [] }),
    undo: packSteps(present, scenes.slice(0, position).reverse(), MAX_LENGTH.undo),
    redo: packSteps(present, scenes.slice(position + 1), MAX_LENGTH.redo),
  };
}

/** Throws if the scenes were packed with another answer. */
export function unpackScenes(packed: PackedScenes, answer: Scene, size: Size): [Scene[], number] {
  if (packed.present.targets.length !== answer.targets.length) throw new Error("Other targets.");
  // Keys last only as long as a page, so each is given a new one.
  const keys = new Map(packed.present.targets.map(({ key }, i) => [key, answer.targets[i].key]));

  function unpack(packedScene: PackedScene, neighbour: Scene): Scene {
    const targets = packedScene.targets.map(({ key, shape, handmade: marks, ...rest }) => {
      const beside = targetOf(neighbour, keys.get(key));
      const region = shape ? fromRle(shape) : beside?.region;
      const handmade = marks === "same" ? beside?.handmade : marks && fromRle(marks);
      if (region?.size.width !== size.width) throw new Error("A shape is missing.");
      const target = { ...newTarget(region), ...rest, handmade };
      keys.set(key, keys.get(key) ?? target.key);
      return { ...target, key: keys.get(key) as number };
    });
    const corners = [
      ...neighbour.corners.slice(0, packedScene.sharedCorners),
      ...packedScene.corners,
    ];
    return {
      targets,
      corners,
      dropped: [...packedScene.dropped],
      active: keys.get(packedScene.active ?? -1),
    };
  }

  const { targets, corners, active } = unpack(packed.present, answer);
  const restored = answer.targets.map((target, i) => {
    const { prompt, handmade } = targets[i];
    return { ...target, prompt, handmade };
  });
  const present: Scene = { ...answer, targets: restored, corners, active };
  const unpackSteps = (all: PackedScene[]) =>
    all.reduce(
      (scenes, packedScene, i) => scenes.concat(unpack(packedScene, scenes[i])),
      [present],
    );
  return [
    [...unpackSteps(packed.undo).reverse(), ...unpackSteps(packed.redo).slice(1)],
    packed.undo.length,
  ];
}

function packSteps(present: Scene, scenes: readonly Scene[], maxLength: number): PackedScene[] {
  const packed: PackedScene[] = [];
  let length = 0;
  for (const [index, scene] of scenes.entries()) {
    const packedScene = pack(scene, scenes[index - 1] ?? present);
    length += JSON.stringify(packedScene).length;
    if (length > (index ? maxLength : MAX_FIRST_STEP_LENGTH)) break;
    packed.push(packedScene);
  }
  return packed;
}

function pack({ targets, dropped, active, corners }: Scene, neighbour: Scene): PackedScene {
  const sharedCorners = corners.findLastIndex((corner, i) => corner === neighbour.corners[i]) + 1;
  return {
    targets: targets.map(({ region, handmade, ...rest }) => {
      const beside = targetOf(neighbour, rest.key);
      return {
        ...rest,
        shape: region === beside?.region ? undefined : toRle(region),
        handmade: handmade && (handmade === beside?.handmade ? "same" : toRle(handmade)),
      };
    }),
    dropped,
    active,
    sharedCorners,
    corners: corners.slice(sharedCorners),
  };
}

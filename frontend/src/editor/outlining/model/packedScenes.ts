/** Packs the scenes of Undo and Redo into a draft's `editor_state`, and unpacks them. */

import type { Rle } from "../../../api/schema";
import type { Region, Size } from "./region";
import { fromRle, toRle } from "./rle";
import { newTarget, type Scene, type Target, targetOf } from "./scene";

/** In characters. A browser sends at most 64 KiB from a page that is being closed. */
const MAX_LENGTH = { undo: 40_000, redo: 10_000 };
/** The nearest step may be this long, so that a large outline also has a step to undo. */
const MAX_FIRST_STEP_LENGTH = 300_000;
/** The server takes a state of at most a million characters. */
const MAX_PRESENT_LENGTH = 350_000;

/**
 * A region, or how it differs from the neighbour's if that is less. One stroke on a large network
 * then packs small.
 */
type PackedRegion = Rle & { isChange?: true };

/**
 * A packed scene leaves out what it shares with its neighbour, which is the scene one step nearer
 * to the answer.
 */
interface PackedScene extends Omit<Scene, "targets" | "corrections"> {
  /**
   * A target without a `shape` has that of the neighbour's target with the same key. The same holds
   * for `handmade` and `drawn` if they are "same".
   */
  targets: (Omit<Target, "region" | "handmade" | "drawn"> & {
    shape?: PackedRegion;
    handmade?: PackedRegion | "same";
    drawn?: PackedRegion | "same";
  })[];
  corrections?: number;
  sharedCorners: number;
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
  const packed = pack(present, asAnswered(present));
  if (JSON.stringify(packed).length > MAX_PRESENT_LENGTH) {
    // The whole outline then counts as the person's own, as one that was sent back does.
    const targets = present.targets.map((target) => ({
      ...target,
      handmade: undefined,
      taken: undefined,
    }));
    const plain = pack({ ...present, targets }, asAnswered(present));
    return { present: plain, undo: [], redo: [] };
  }
  return {
    present: packed,
    undo: packSteps(present, scenes.slice(0, position).reverse(), MAX_LENGTH.undo),
    redo: packSteps(present, scenes.slice(position + 1), MAX_LENGTH.redo),
  };
}

/** The neighbour of the present scene. What a person traced from nothing is all handmade. */
function asAnswered(scene: Scene): Scene {
  const targets = scene.targets.map((target) => ({ ...target, handmade: target.region }));
  return { ...scene, targets, corners: [] };
}

/** Throws if the scenes were packed with another answer. */
export function unpackScenes(packed: PackedScenes, answer: Scene, size: Size): [Scene[], number] {
  if (packed.present.targets.length !== answer.targets.length) throw new Error("Other targets.");
  // Keys last only as long as a page, so each is given a new one.
  const keys = new Map(packed.present.targets.map(({ key }, i) => [key, answer.targets[i].key]));

  function unpack({ sharedCorners, ...packedScene }: PackedScene, neighbour: Scene): Scene {
    const targets = packedScene.targets.map(({ key, shape = "same" as const, ...rest }) => {
      const beside = targetOf(neighbour, keys.get(key));
      const region = unpackRegion(shape, beside?.region);
      const handmade = unpackRegion(rest.handmade, beside?.handmade);
      const drawn = unpackRegion(rest.drawn, beside?.drawn);
      if (region?.size.width !== size.width) throw new Error("A shape is missing.");
      const target = { ...newTarget(region), ...rest, handmade, drawn };
      keys.set(key, keys.get(key) ?? target.key);
      return { ...target, key: keys.get(key) as number };
    });
    return {
      ...packedScene,
      targets,
      corners: [...neighbour.corners.slice(0, sharedCorners), ...packedScene.corners],
      corrections: packedScene.corrections ?? 0,
      dropped: [...packedScene.dropped],
      active: keys.get(packedScene.active ?? -1),
    };
  }

  const { targets, corners, active, finished } = unpack(packed.present, asAnswered(answer));
  const restored = answer.targets.map((target, i) => {
    const { prompt, handmade, taken } = targets[i];
    return { ...target, prompt, handmade, taken };
  });
  const present: Scene = { ...answer, targets: restored, corners, active, finished };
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

function pack({ targets, corners, ...plain }: Scene, neighbour: Scene): PackedScene {
  const sharedCorners = corners.findLastIndex((corner, i) => corner === neighbour.corners[i]) + 1;
  const unlessSame = (region?: Region, beside?: Region) =>
    region && (region === beside ? "same" : packRegion(region, beside));
  return {
    ...plain,
    targets: targets.map(({ region, handmade, drawn, ...rest }) => {
      const beside = targetOf(neighbour, rest.key);
      return {
        ...rest,
        shape: region === beside?.region ? undefined : packRegion(region, beside?.region),
        handmade: unlessSame(handmade, beside?.handmade),
        drawn: unlessSame(drawn, beside?.drawn),
      };
    }),
    sharedCorners,
    corners: corners.slice(sharedCorners),
  };
}

// Every edit packs all the steps again.
const lastPacked = new WeakMap<Region, { beside?: Region; packed: PackedRegion }>();

function packRegion(region: Region, beside?: Region): PackedRegion {
  const known = lastPacked.get(region);
  if (known && known.beside === beside) return known.packed;
  const change = beside?.differenceFrom(region);
  const packed: PackedRegion =
    change && runsOf(change) < runsOf(region)
      ? { ...toRle(change), isChange: true }
      : toRle(region);
  lastPacked.set(region, { beside, packed });
  return packed;
}

function unpackRegion(packed?: PackedRegion | "same", beside?: Region): Region | undefined {
  if (packed === "same") return beside;
  return packed?.isChange ? beside?.differenceFrom(fromRle(packed)) : packed && fromRle(packed);
}

const runsOf = ({ columns }: Region) => columns.reduce((sum, rows) => sum + rows.length / 2, 0);

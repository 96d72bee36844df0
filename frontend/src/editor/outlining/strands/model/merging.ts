/** Puts a proposed network into a scene, so that what the person has done outlasts it. */

import type { Box, ShapePoint } from "../../../shared/points";
import { fill, Region, type Size } from "../../model/region";
import { newTarget, type Scene, type Target } from "../../model/scene";

/** A proposal of the whole picture. An upload's may have several parts, such as plants. */
export interface Offer {
  id: string;
  source: "ridges" | "dataset" | "upload";
  /** A model that has learned from drawn widths proposes drawn widths. */
  parts: Pick<Target, "region" | "label" | "drawn">[];
  sensitivity?: number;
}

/**
 * The offer replaces whatever an earlier one gave. It changes no pixel that the person has traced or
 * deleted, and none in a finished region.
 */
export function withOffer(scene: Scene, offer: Offer, size: Size): Scene {
  const { id, sensitivity, parts, source } = offer;
  const finished = regionOfBoxes(size, scene.finished ?? []);
  const targets = scene.targets.map((target) => ownPart(target, finished));
  const settled = targets.reduce((all, { handmade }) => all.plus(handmade), finished);
  const merged: Target[] = [...targets];
  parts.forEach(({ region, label, drawn }, index) => {
    const home = parts.length > 1 ? mostOverlapped(scene, region) : mainTarget(scene);
    const target = merged[home] ?? newTarget(new Region(size), { label });
    const drawnAdded = drawn?.within(region).minus(settled);
    merged[home < 0 ? merged.length : home] = {
      ...target,
      region: target.region.plus(region.minus(settled)),
      drawn: drawnAdded ? drawnAdded.plus(target.drawn ?? drawnAdded) : target.drawn,
      proposal: source === "ridges" ? undefined : index,
      taken: { id, sensitivity },
    };
  });
  const kept = merged.filter(({ region }) => region.area);
  const active = kept.find(({ key }) => key === scene.active) ?? kept[0];
  return {
    ...scene,
    targets: kept,
    active: active?.key,
    isFromFilter: (source === "ridges" && kept.length > 0) || undefined,
  };
}

/** What stays of a target when its proposal goes. If it builds on none, all of it is handmade. */
function ownPart(target: Target, finished: Region): Target & { handmade: Region } {
  const { region, taken, handmade = new Region(region.size) } = target;
  if (!taken) return { ...target, handmade: handmade.plus(region) };
  const kept = region.within(handmade.plus(finished));
  return { ...target, region: kept, handmade, drawn: target.drawn?.within(kept) };
}

/** The position of the target that an offer of one part goes to, or -1 for a new one. */
function mainTarget({ targets, active }: Scene): number {
  const taken = targets.findIndex((target) => target.taken);
  return taken < 0 ? targets.findIndex(({ key }) => key === active) : taken;
}

function mostOverlapped({ targets }: Scene, part: Region): number {
  const overlaps = targets.map(({ region }) => region.within(part).area);
  return overlaps.indexOf(Math.max(1, ...overlaps));
}

function regionOfBoxes(size: Size, boxes: readonly Box[]): Region {
  const rings = boxes.map(({ left, top, right, bottom }) => [
    { x: left, y: top },
    { x: right, y: top },
    { x: right, y: bottom },
    { x: left, y: bottom },
  ]);
  return fill(size, rings as ShapePoint[][], (winding) => winding !== 0);
}

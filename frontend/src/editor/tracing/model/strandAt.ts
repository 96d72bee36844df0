/** Finds the strand or the stray fragment under a click, in any mask of thin structures. */

import type { Region } from "../../outlining/model/region";
import { minBy } from "../../shared/minBy";
import { type Box, boxAround, distance, type ShapePoint } from "../../shared/points";
import { Patch } from "./patch";
import {
  flood,
  NEIGHBOURS,
  nearestIn,
  PixelSet,
  pixelsWithin,
  pointsBetween,
  squareAround,
} from "./pixels";

/** A loose piece is a fragment if it fits into this share of the picture's longer side. */
const FRAGMENT_SHARE = 1 / 16;
/** In pixels. A line that sticks out of its strand by no more is a bump on the strand's edge. */
const BUMP = 2;
const FIRST_REACH = 48;
/** The part of a strand that lies beyond so many pixels takes a further click. */
const MAX_PATCH_AREA = 8_000_000;

/**
 * The pixels to remove: a small loose piece as a whole, or else a strand from junction to junction
 * or tip. The strands that it met stay whole.
 */
export function strandAt(region: Region, point: ShapePoint, reach: number): Region | undefined {
  const pixel = nearestIn(region, point, Math.max(reach, 1));
  if (!pixel) return undefined;
  const fragment = fragmentAt(region, pixel);
  if (fragment) return fragment.toRegion();

  // Only a patch is thinned. It grows until the strand's junctions lie well inside it.
  let box = clipped(squareAround(pixel, FIRST_REACH), region);
  for (let growth = 2 * FIRST_REACH; ; growth *= 2) {
    const patch = new Patch(region, box);
    const line = lineThrough(patch, nearestLinePixel(patch, pixel));
    const depth = line.reduce((most, each) => Math.max(most, patch.depths[each]), 0);
    const spanned = boxAround(line.map((each) => patch.pointOf(each)));
    const needed = grownTo(box, spanned, 5 * depth + 12, growth, region);
    if (areaOf(needed) === areaOf(box) || areaOf(needed) > MAX_PATCH_AREA) {
      return pixelsOf(patch, line, region).toRegion();
    }
    box = needed;
  }
}

function fragmentAt(region: Region, pixel: ShapePoint): PixelSet | undefined {
  const longest = FRAGMENT_SHARE * Math.max(region.size.width, region.size.height);
  const box = boxAround([pixel]);
  let isLarge = false;
  const piece = flood(region.size, [pixel], NEIGHBOURS, (next) => {
    if (isLarge || !region.has(next)) return false;
    [box.left, box.right] = [Math.min(box.left, next.x), Math.max(box.right, next.x)];
    [box.top, box.bottom] = [Math.min(box.top, next.y), Math.max(box.bottom, next.y)];
    isLarge = Math.max(box.right - box.left, box.bottom - box.top) > longest;
    return true;
  });
  return isLarge ? undefined : piece;
}

/** Moves each side outwards by `growth`, if `inner` comes within `margin` of it. */
function grownTo(box: Box, inner: Box, margin: number, growth: number, region: Region): Box {
  const by = (gap: number) => (gap < margin ? growth : 0);
  const grown = {
    left: box.left - by(inner.left - box.left),
    top: box.top - by(inner.top - box.top),
    right: box.right + by(box.right - inner.right),
    bottom: box.bottom + by(box.bottom - inner.bottom),
  };
  return clipped(grown, region);
}

function clipped({ left, top, right, bottom }: Box, { size }: Region): Box {
  return {
    left: Math.max(left, 0),
    top: Math.max(top, 0),
    right: Math.min(right, size.width - 1),
    bottom: Math.min(bottom, size.height - 1),
  };
}

function areaOf({ left, top, right, bottom }: Box): number {
  return (right - left + 1) * (bottom - top + 1);
}

/** It is the nearest by way of the mask, and is neither a junction nor on a bump if one is near. */
function nearestLinePixel(patch: Patch, { x, y }: ShapePoint): number {
  const reached = new Set([patch.indexOf(x, y)]);
  let nearest: number | undefined;
  for (const pixel of reached) {
    if (patch.lines[pixel]) {
      if (armsAt(patch, pixel).length <= 2 && !isOnBump(patch, pixel)) return pixel;
      nearest ??= pixel;
    }
    for (const step of patch.steps) if (patch.depths[pixel + step]) reached.add(pixel + step);
  }
  return nearest as number;
}

/** Goes from `from` through `next` for as long as `onward` gives one way on. */
function walk(from: number, next: number, onward: (pixel: number) => number[], most = Infinity) {
  const line = [from, next];
  while (line.length < most && line.at(-1) !== from) {
    const ways = onward(line[line.length - 1]).filter((pixel) => pixel !== line.at(-2));
    if (ways.length !== 1) break;
    line.push(ways[0]);
  }
  return line;
}

function isBump(patch: Patch, junction: number, next: number): boolean {
  const longest = patch.depths[junction] + BUMP;
  const line = walk(junction, next, (pixel) => patch.linked(pixel), Math.floor(longest) + 2);
  const tip = line[line.length - 1];
  const length = distance(patch.pointOf(junction), patch.pointOf(tip)) + patch.depths[tip] - 1;
  return patch.linked(tip).length === 1 && length < longest;
}

function isOnBump(patch: Patch, pixel: number): boolean {
  return patch.linked(pixel).some((next) => {
    const line = walk(pixel, next, (each) => patch.linked(each), 2 * FIRST_REACH);
    const [before, end] = line.slice(-2);
    return patch.linked(end).length > 2 && isBump(patch, end, before);
  });
}

/** The first pixel of each line that leaves this one, bumps aside. */
function armsAt(patch: Patch, pixel: number): number[] {
  const linked = patch.linked(pixel);
  return linked.length > 2 ? linked.filter((next) => !isBump(patch, pixel, next)) : linked;
}

/** From junction to junction or tip, both included. */
function lineThrough(patch: Patch, pixel: number): number[] {
  const onward = (each: number) => armsAt(patch, each);
  const [back = [pixel], forth = [pixel]] = onward(pixel).map((next) => walk(pixel, next, onward));
  return back.length > 1 && back.at(-1) === pixel ? back : [...back.reverse(), ...forth.slice(1)];
}

/** The mask's pixels that belong to the line, less those that the strands at its ends need. */
function pixelsOf(patch: Patch, line: number[], region: Region): PixelSet {
  const onLine = new Set(line);
  const kept = new PixelSet(region.size);
  const near = new Set<number>();
  for (const end of [line[0], line[line.length - 1]]) {
    const others = armsAt(patch, end).filter((next) => !onLine.has(next));
    if (!others.length) continue;
    const length = Math.ceil(2 * patch.depths[end]) + 3;
    const arms = others.map((next) => walk(end, next, (each) => armsAt(patch, each), length));
    for (const pixel of arms.flat()) near.add(pixel);
    for (const [centre, radius] of discsOfJunction(patch, arms)) {
      for (const pixel of pixelsWithin(centre, radius)) kept.add(pixel);
    }
  }
  const nearest = ownedBy(patch, new Set([...onLine, ...near]));
  const isRemoved = (pixel: ShapePoint) =>
    nearest.has(patch.indexOf(pixel.x, pixel.y)) && !kept.has(pixel) && region.has(pixel);
  const seeds = line.map((pixel) => patch.pointOf(pixel));
  // A link so short that its junctions cover it is cut all the same, or the click would do nothing.
  if (!seeds.some(isRemoved)) return crossSection(patch, line, region);
  return flood(region.size, seeds.filter(isRemoved), NEIGHBOURS, isRemoved);
}

function crossSection(patch: Patch, line: number[], region: Region): PixelSet {
  const waist = minBy(line, (pixel) => patch.depths[pixel]) as number;
  const disc = [...pixelsWithin(patch.pointOf(waist), patch.depths[waist])];
  return new PixelSet(
    region.size,
    disc.filter((pixel) => region.has(pixel)),
  );
}

/**
 * The discs that make up a junction's other arms. At a junction the mask is deeper than its strands
 * are, and their line bends towards the third. Either would leave a stub.
 */
function discsOfJunction(patch: Patch, arms: number[][]): [ShapePoint, number][] {
  const depthAt = (pixel: number) => patch.depths[pixel];
  const radii = arms.map((arm) => {
    const outer = arm.slice(arm.length >> 1).map(depthAt);
    return outer.reduce((sum, depth) => sum + depth, 0) / outer.length;
  });
  const ends = arms.map((arm) => patch.pointOf(arm[arm.length - 1]));
  const chord = pointsBetween(ends[0], ends[ends.length - 1]);
  const radiusAt = (at: number) => radii[0] + ((radii[1] - radii[0]) * at) / (chord.length - 1);
  const runsThrough =
    arms.length === 2 &&
    chord.every(({ x, y }, at) => {
      const depth = depthAt(patch.indexOf(Math.round(x), Math.round(y)));
      return depth > 0 && depth >= radiusAt(at) - 1;
    });
  const inside = (depth: number) => depth - 0.25; // a depth reaches the first pixel outside
  if (runsThrough) return chord.map((centre, at) => [centre, inside(radiusAt(at))]);
  return arms.flatMap((arm, index) =>
    arm.map((pixel): [ShapePoint, number] => [patch.pointOf(pixel), inside(radii[index])]),
  );
}

/** The mask's pixels to which these line pixels, and their bumps, are nearer than any others. */
function ownedBy(patch: Patch, line: Set<number>): Set<number> {
  for (const pixel of [...line]) {
    const arms = armsAt(patch, pixel);
    for (const next of patch.linked(pixel).filter((each) => !arms.includes(each))) {
      for (const each of walk(pixel, next, (from) => patch.linked(from))) line.add(each);
    }
  }
  const isTaken = patch.lines.slice();
  const [owned, waiting] = [new Set(line), [] as number[]];
  for (let at = isTaken.indexOf(1); at >= 0; at = isTaken.indexOf(1, at + 1)) waiting.push(at);
  for (const pixel of waiting) {
    for (const step of patch.steps) {
      const next = pixel + step;
      if (isTaken[next] || !patch.depths[next]) continue;
      isTaken[next] = 1;
      waiting.push(next);
      if (owned.has(pixel)) owned.add(next);
    }
  }
  return owned;
}

/** The readings of a junction. A reading says whether its strands join, cross, touch or end. */

import { type Axis, sorted, without } from "../../pruning/geometry/axis";
import type { Skeleton } from "../../pruning/geometry/skeleton";
import {
  type Markup,
  pairKey,
  pairOf,
  type SegmentPair,
  sortedPairs,
} from "../../pruning/model/markup";
import { minBy } from "../../shared/minBy";
import { type DirectedSegment, pointsAlong, routeOf } from "./crossingRoutes";
import { continuationCost, type Heading, headingBetween, pairsOf } from "./halfEdges";

const MAX_SHARED_RUN_COST = 0.5; // below this cost, two junctions form one crossing
const SHARED_RUN_RADII = 30;
const MAX_ARMS = 6;

export type ReadingName = "joined" | "crossing" | "touching" | "ending" | "together" | "custom";

interface Reading {
  name: ReadingName;
  crossings: SegmentPair[];
  cuts: number[];
}

/** An arm runs from a junction to the next junction, or to an endpoint. */
interface Arm {
  start: number;
  end: number;
  steps: DirectedSegment[];
  length: number;
  /** The sum of its ends' radii. */
  discs: number;
  headings: Heading[];
}

export interface Junction {
  /** The first segment of each arm. */
  arms: number[];
  name: ReadingName;
  /** The markup as it would be with the junction's next reading. */
  next: Markup;
}

export function junctionAt({ axis, tips, markup }: Skeleton, node: number): Junction {
  // The cuts are ignored here, because a cut is one of the readings and must not hide the junction.
  const kept = axis.keptSegments(tips);
  const known: Record<number, Arm[]> = {};
  const armsAt = (from: number) => {
    known[from] ??= armsFrom(axis, kept, from);
    return known[from];
  };
  const { arms, runs } = armsAndSharedRuns(node, armsAt);
  const nodes = new Set([node, ...runs.map((run) => run.end)]);
  const inner = runs.flatMap((run) => run.steps.map(([segment]) => segment));
  const isHere = (pair: SegmentPair) =>
    routeOf(axis, pair)?.nodes.some((routeNode) => nodes.has(routeNode));
  const now = {
    crossings: markup.crossings.filter(isHere),
    cuts: markup.cuts.filter((cut) => inner.includes(cut)),
  };
  const canCut = runs.length === 1 && inner.every((segment) => axis.fixed[segment]);
  const readings: Reading[] = [
    { name: "joined", crossings: [], cuts: [] },
    ...crossingsOf(arms),
    ...(canCut ? [{ name: "touching" as const, crossings: [], cuts: sorted(inner) }] : []),
    ...endingsOf(axis, armsAt(node)),
  ];
  const keyOf = (reading: typeof now) => `${reading.crossings.map(pairKey)} ${reading.cuts}`;
  const at = readings.findIndex((reading) => keyOf(reading) === keyOf(now));
  const next = readings[(at + 1) % readings.length];
  return {
    arms: arms.map((arm) => arm.steps[0][0]),
    name: readings[at]?.name ?? "custom",
    next: {
      ...markup,
      crossings: sortedPairs([...markup.crossings.filter((p) => !isHere(p)), ...next.crossings]),
      cuts: sorted([...without(markup.cuts, inner), ...next.cuts]),
    },
  };
}

/**
 * The junction's arms. A shallow crossing is two junctions, and the shared run between them is not
 * an arm.
 */
function armsAndSharedRuns(
  node: number,
  armsAt: (node: number) => Arm[],
): { arms: Arm[]; runs: Arm[] } {
  let [arms, runs] = [armsAt(node), [] as Arm[]];
  const across = (run: Arm) => [
    ...arms.filter((arm) => arm !== run),
    ...armsAt(run.end).filter((arm) => arm.steps[0][0] !== run.steps[run.steps.length - 1][0]),
  ];
  const isRun = (arm: Arm) =>
    across(arm).length > arms.length &&
    across(arm).length <= MAX_ARMS &&
    ![node, ...runs.map((run) => run.end)].includes(arm.end);
  const fit = (run: Arm) => Math.min(...pairings(across(run)).map(worstOf));
  for (;;) {
    const near = arms.filter(
      (arm) => isRun(arm) && arm.length <= (arms.length < 4 ? arm.discs + 2 : 2),
    );
    const far = arms.filter(
      (arm) =>
        arms.length === 3 &&
        isRun(arm) &&
        arm.length <= (SHARED_RUN_RADII * arm.discs) / 2 &&
        fit(arm) < MAX_SHARED_RUN_COST,
    );
    const run = minBy(near, (arm) => arm.length) ?? minBy(far, fit);
    if (!run) return { arms, runs };
    [arms, runs] = [across(run), [...runs, run]];
  }
}

const worstOf = (pairs: [Arm, Arm][]) =>
  Math.max(...pairs.map((pair) => continuationCost(...pair)));

/**
 * Matches each pair of arms with the best pair of the other arms. A match in which no strand passes
 * from one junction to the other is left out.
 */
function pairings(arms: Arm[]): [Arm, Arm][][] {
  const pairs = pairsOf(arms).filter(([a, b]) => a.steps[0][0] !== b.steps[0][0]);
  const isOneNode = arms.every((arm) => arm.start === arms[0].start);
  return pairs.flatMap((pair) => {
    const others = pairs.filter((candidate) => !candidate.some((arm) => pair.includes(arm)));
    const other = minBy(others, (candidate) => continuationCost(...candidate));
    const passes = other && (isOneNode || [pair, other].some(([a, b]) => a.start !== b.start));
    return passes ? [[pair, other]] : [];
  });
}

function crossingsOf(arms: Arm[]): Reading[] {
  const best = pairings(arms).sort((a, b) => worstOf(a) - worstOf(b));
  const all = best.map((pairs) => sortedPairs(pairs.map(firstSegments)));
  const distinct = [...new Map(all.map((pairs) => [`${pairs}`, pairs])).values()];
  return distinct.slice(0, 3).map((crossings) => ({ name: "crossing", crossings, cuts: [] }));
}

/**
 * The readings of three arms: two form a strand, and the third either ends there or runs with that
 * strand to its tip.
 */
function endingsOf(axis: Axis, arms: Arm[]): Reading[] {
  if (arms.length !== 3) return [];
  const pairs = pairsOf(arms).filter(([a, b]) => a.steps[0][0] !== b.steps[0][0]);
  const [first, second] = pairs.sort((a, b) => continuationCost(...a) - continuationCost(...b));
  const withCrossingToggled = pairs.slice(0, 2).map(firstSegments);
  const readings = withCrossingToggled.map(
    (pair): Reading => ({ name: "ending", crossings: [pair], cuts: [] }),
  );
  const common = first.find((arm) => second.includes(arm));
  if (common && common.end < axis.tipCount) {
    const last = common.steps[common.steps.length - 1][0];
    const joining = arms
      .filter((arm) => arm !== common)
      .map((arm) => pairOf(arm.steps[0][0], last));
    readings.push({ name: "together", crossings: sortedPairs(joining), cuts: [] });
  }
  return readings;
}

function firstSegments([a, b]: [Arm, Arm]): SegmentPair {
  return pairOf(a.steps[0][0], b.steps[0][0]);
}

function armsFrom(axis: Axis, kept: Uint8Array, start: number): Arm[] {
  const { ends } = axis.stored;
  const linksAt = (node: number) => axis.incident[node].filter(({ segment }) => kept[segment]);
  return linksAt(start).map((first) => {
    const steps: DirectedSegment[] = [];
    let [link, end] = [first, start];
    for (;;) {
      steps.push([link.segment, ends[link.segment].indexOf(end)]);
      end = link.node;
      const onward = linksAt(end).filter(({ segment }) => segment !== link.segment);
      if (onward.length !== 1 || end === start) break;
      link = onward[0];
    }
    const points = pointsAlong(axis, steps);
    const [length, radius] = [points.length - 1, axis.radius(points[0])];
    // The heading is taken beyond the junction, because near it a shallow crossing looks steeper.
    const [from, to] = [Math.min(2 * radius, length / 3), Math.min(8 * radius + 12, length)].map(
      (distance) => points[Math.floor(distance)],
    );
    const headings = [headingBetween(axis, from, to, axis.radius(points[length >> 1]))];
    return { start, end, steps, length, discs: radius + axis.radius(points[length]), headings };
  });
}

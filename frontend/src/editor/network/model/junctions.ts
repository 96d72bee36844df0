/** A junction's arms, and the ways in which strands could pass it without joining. */

import { type Axis, sorted } from "../../pruning/geometry/axis";
import type { Skeleton } from "../../pruning/geometry/skeleton";
import { type Markup, pairOf, type SegmentPair, sortedPairs } from "../../pruning/model/markup";
import { minBy } from "../../shared/minBy";
import { type DirectedSegment, pointsAlong, routeOf } from "./crossingRoutes";
import { continuationCost, type Heading, headingBetween, pairOfFirst, pairsOf } from "./halfEdges";

const MAX_SHARED_RUN_COST = 0.5; // below this cost, two junctions form one crossing
const SHARED_RUN_RADII = 30;
export const MAX_ARMS = 6;
const MAX_CROSSING_ARMS = 8; // more than that is a soma or a seed

const DIRECTIONS = [
  "top",
  "upper right",
  "right",
  "lower right",
  "bottom",
  "lower left",
  "left",
  "upper left",
];

const [DOWN, UP] = [
  ["higher", "lower"],
  ["lower", "higher"],
];
/** For each direction, the places of two arms in clockwise order. */
const CLOCKWISE = [["left", "right"], DOWN, DOWN, DOWN, ["right", "left"], UP, UP, UP];

/** What a markup says of one junction. */
export interface Reading extends Pick<Markup, "crossings" | "cuts" | "continuations" | "breaks"> {
  /** Left out where only the whole network tells what the markup amounts to. */
  words?: string;
  /** Whether two strands run on together to one endpoint. */
  sharesTip?: boolean;
}

export const JOINED: Reading = {
  crossings: [],
  cuts: [],
  continuations: [],
  breaks: [],
};

export const TOUCH = "The strands only touch here";
export const endingWords = (direction?: string) =>
  `The strand from the ${direction} ends here, without joining`;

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
  axis: Axis;
  node: number;
  /** The arms of the whole place, which in a shallow crossing is more than one node. */
  arms: Arm[];
  nodeArms: Arm[];
  isOnLoop: boolean;
  /** The readings in which strands cross, only touch, or end on each other. */
  separations: Reading[];
  /** The part of a markup that lies here. */
  readingIn(markup: Markup): Reading;
}

/** Those of the `suggestedCuts` that start at the node are part of what is said of it. */
export function junctionAt(
  skeleton: Skeleton,
  node: number,
  suggestedCuts: readonly number[] = [],
): Junction {
  const { axis, tips, markup } = skeleton;
  // The cuts are ignored here, because a cut is one of the readings and must not hide the junction.
  const kept = markup.cuts.length ? axis.keptSegments(tips, [], markup.roots) : skeleton.kept;
  const known: Record<number, Arm[]> = {};
  const armsAt = (from: number) => {
    known[from] ??= armsFrom(axis, kept, from);
    return known[from];
  };
  const [{ arms, runs }, nodeArms] = [armsAndSharedRuns(node, armsAt), armsAt(node)];
  const nodes = new Set([node, ...runs.map((run) => run.end)]);
  const inner = runs.flatMap(segmentsOfArm);
  const cutArms = nodeArms.map(segmentsOfArm).filter(([first]) => suggestedCuts.includes(first));
  const cuttable = [...inner, ...cutArms.flat().filter((each) => suggestedCuts.includes(each))];
  const isUsable = (segment: number) => skeleton.kept[segment] || cuttable.includes(segment);
  const passesHere = (pair: SegmentPair) =>
    pair.every(isUsable) && routeOf(axis, pair)?.nodes.some((each) => nodes.has(each));
  // A strand that ends along an end branch leaves a crossing within it, which no other place has.
  const tails = nodeArms.filter(({ end }) => end < axis.tipCount).map(segmentsOfArm);
  const isInTail = ([a, b]: SegmentPair) => tails.some((t) => t.includes(a) && t.includes(b));
  const meetsHere = (pair: SegmentPair) =>
    pair.every((segment) => isUsable(segment) && axis.stored.ends[segment].includes(node));
  const canCut = runs.length === 1 && inner.every((segment) => axis.fixed[segment]);
  const touching = { ...JOINED, words: TOUCH, cuts: sorted(inner) };
  const separations = [
    ...crossingsOf(arms),
    ...(canCut ? [touching] : []),
    ...endingsOf(axis, nodeArms),
  ];
  return {
    axis,
    node,
    arms,
    nodeArms,
    isOnLoop: arms.some(({ steps }) => axis.fixed[steps[0][0]]),
    // Round a tiny loop, the shortest route between two arms may miss this place.
    separations: separations.filter(({ crossings }) => crossings.every(passesHere)),
    readingIn: ({ crossings, cuts, continuations, breaks }) => ({
      crossings: crossings.filter((pair) => passesHere(pair) || isInTail(pair)),
      cuts: cuts.filter((cut) => cuttable.includes(cut)),
      continuations: continuations.filter(meetsHere),
      breaks: breaks.filter((each) => each === node),
    }),
  };
}

const segmentsOfArm = ({ steps }: Arm) => steps.map(([segment]) => segment);

/**
 * Names each arm, by its first segment, after the side of the picture that it leaves for. Two arms
 * that leave for the same side are told apart by their places, and more by numbers.
 */
export function directionsOf(arms: Arm[]): Map<number, string> {
  const count = DIRECTIONS.length;
  const bearings = arms.map(({ steps, headings: [{ x, y }] }) => {
    const turn = ((Math.atan2(x, -y) / (2 * Math.PI)) * count + count + 0.5) % count;
    return { segment: steps[0][0], turn, name: DIRECTIONS[Math.floor(turn)] };
  });
  bearings.sort((a, b) => a.turn - b.turn);
  return new Map(
    bearings.map((bearing) => {
      const alike = bearings.filter(({ name }) => name === bearing.name);
      const [{ segment, name, turn }, at] = [bearing, alike.indexOf(bearing)];
      const place = alike.length === 2 ? CLOCKWISE[Math.floor(turn)][at] : at + 1;
      return [segment, alike.length > 1 ? `${name} (${place})` : name];
    }),
  );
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
  while (arms.length < MAX_ARMS) {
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
    if (!run) break;
    [arms, runs] = [across(run), [...runs, run]];
  }
  return { arms, runs };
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
  if (arms.length > MAX_CROSSING_ARMS) return [];
  const directions = directionsOf(arms);
  const best = pairings(arms).sort((a, b) => worstOf(a) - worstOf(b));
  const all = best.map((pairs) => sortedPairs(pairs.map(pairOfFirst)));
  const distinct = [...new Map(all.map((pairs) => [`${pairs}`, pairs])).values()];
  return distinct.slice(0, 3).map((crossings) => {
    const runs = crossings.map(([a, b]) => `${directions.get(a)} to ${directions.get(b)}`);
    return { ...JOINED, words: `The strands cross here: ${runs.join(", and ")}`, crossings };
  });
}

/**
 * The readings of three arms: two form a strand, and the third either ends there or runs with that
 * strand to its tip.
 */
function endingsOf(axis: Axis, arms: Arm[]): Reading[] {
  if (arms.length !== 3) return [];
  const pairs = pairsOf(arms).filter(([a, b]) => a.steps[0][0] !== b.steps[0][0]);
  const [first, second] = pairs.sort((a, b) => continuationCost(...a) - continuationCost(...b));
  if (!second) return [];
  const directions = directionsOf(arms);
  const readings = [first, second].map((pair): Reading => {
    const ending = arms.find((arm) => !pair.includes(arm)) as Arm;
    const words = endingWords(directions.get(ending.steps[0][0]));
    return { ...JOINED, words, crossings: [pairOfFirst(pair)] };
  });
  const common = first.find((arm) => second.includes(arm));
  if (common && common.end < axis.tipCount) {
    const last = common.steps[common.steps.length - 1][0];
    const joining = arms
      .filter((arm) => arm !== common)
      .map((arm) => pairOf(arm.steps[0][0], last));
    const words = "Two strands run together from here to the same endpoint";
    readings.push({ ...JOINED, words, crossings: sortedPairs(joining), sharesTip: true });
  }
  return readings;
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

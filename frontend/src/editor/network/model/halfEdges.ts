/**
 * A half-edge is a branch with a direction. This module also says how well two of them continue
 * each other.
 */

import type { Axis } from "../../pruning/geometry/axis";
import { pairOf, type SegmentPair } from "../../pruning/model/markup";
import { type DirectedSegment, pointsAlong } from "./crossingRoutes";

const [HEADING_RADII, HEADING_PIXELS, HEADING_JUNCTIONS] = [4, 8, 3];
const WIDTH_WEIGHT = 0.8;

export interface Heading {
  x: number;
  y: number;
  radius: number;
}

export class HalfEdge {
  reverse: HalfEdge = this;
  /** All the half-edges that start where this one ends. Its `reverse` is one of them. */
  outgoingAtEnd: HalfEdge[] = [];
  isReversed = false;
  private cachedHeadings?: Heading[];

  constructor(
    readonly axis: Axis,
    readonly branch: number,
    readonly start: number,
    readonly end: number,
    readonly steps: DirectedSegment[],
    /** The segments that it does not share with another strand. */
    readonly ownSegments: number[],
    readonly length: number,
  ) {}

  get successors(): HalfEdge[] {
    return this.outgoingAtEnd.filter((halfEdge) => halfEdge !== this.reverse);
  }

  get points(): number[] {
    return pointsAlong(this.axis, this.steps);
  }

  /**
   * Its direction and radius. If it forks soon, it has a heading for each half-edge beyond the
   * fork.
   */
  get headings(): Heading[] {
    if (!this.cachedHeadings) {
      const origin = this.pointAt(0);
      this.cachedHeadings = [];
      this.collectHeadings(
        origin,
        reachAt(this.axis, origin),
        HEADING_JUNCTIONS,
        this.cachedHeadings,
      );
    }
    return this.cachedHeadings;
  }

  pointAt(distance: number): number {
    const { offsets } = this.axis.stored;
    let [at, left] = [0, distance];
    while (left > this.axis.steps(this.steps[at][0])) left -= this.axis.steps(this.steps[at++][0]);
    const [segment, side] = this.steps[at];
    return side ? offsets[segment + 1] - 1 - left : offsets[segment] + left;
  }

  private collectHeadings(
    origin: number,
    reach: number,
    junctions: number,
    headings: Heading[],
  ): void {
    if (2 * this.length < reach && junctions && this.outgoingAtEnd.length > 1) {
      for (const halfEdge of this.successors)
        halfEdge.collectHeadings(origin, reach - this.length, junctions - 1, headings);
      return;
    }
    headings.push(headingAlong([this], origin, Math.min(reach, this.length)));
  }
}

/** The heading from the end of a strand, looking back along the strand. */
export function headingAtEnd(run: HalfEdge[]): Heading {
  const { axis, reverse } = run[run.length - 1];
  const reach = reachAt(axis, reverse.pointAt(0));
  const halfEdges = run
    .slice(-reach)
    .map((halfEdge) => halfEdge.reverse)
    .reverse();
  const length = halfEdges.reduce((sum, halfEdge) => sum + halfEdge.length, 0);
  return headingAlong(halfEdges, reverse.pointAt(0), Math.min(reach, length));
}

function reachAt(axis: Axis, point: number): number {
  return Math.floor(HEADING_RADII * axis.radius(point)) + HEADING_PIXELS;
}

function headingAlong(halfEdges: HalfEdge[], origin: number, distance: number): Heading {
  const { axis } = halfEdges[0];
  const pointAt = (steps: number) => {
    let [at, left] = [0, steps];
    while (left > halfEdges[at].length) left -= halfEdges[at++].length;
    return halfEdges[at].pointAt(left);
  };
  const radius = (part: number) => axis.radius(pointAt((distance * part) >> 2));
  return headingBetween(axis, origin, pointAt(distance), (radius(2) + radius(3) + radius(4)) / 3);
}

export function headingBetween(
  { stored }: Axis,
  from: number,
  to: number,
  radius: number,
): Heading {
  const [x, y] = [stored.x[to] - stored.x[from], stored.y[to] - stored.y[from]];
  const norm = Math.sqrt(x * x + y * y) || 1;
  return { x: x / norm, y: y / norm, radius };
}

/**
 * The cost of joining two half-edges that leave the same place. It is 0 if they form a straight
 * line of even width, and 1 at a right angle.
 */
export function continuationCost(
  one: { headings: Heading[] },
  other: { headings: Heading[] },
): number {
  let least = Infinity;
  for (const a of one.headings) {
    for (const b of other.headings) {
      const unequal = (WIDTH_WEIGHT * Math.abs(a.radius - b.radius)) / (a.radius + b.radius + 1);
      least = Math.min(least, 1 + a.x * b.x + a.y * b.y + unequal);
    }
  }
  return least;
}

/** The first segments of two half-edges or arms, as the markup names them. */
export function pairOfFirst([one, other]: { steps: DirectedSegment[] }[]): SegmentPair {
  return pairOf(one.steps[0][0], other.steps[0][0]);
}

export function pairsOf<T>(values: readonly T[]): [T, T][] {
  return values.flatMap((one, at) => values.slice(at + 1).map((other): [T, T] => [one, other]));
}

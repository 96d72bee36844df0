/** Branches with a direction, and how well two of them continue each other. */

import type { Axis } from "../../pruning/geometry/axis";
import { pointsAlong, type Step } from "./crossingRoutes";

const [SIGHT_RADII, SIGHT_PIXELS, SIGHT_JUNCTIONS] = [4, 8, 3];
const WIDTH_WEIGHT = 0.8;

export interface Sight {
  x: number;
  y: number;
  radius: number;
}

export class Way {
  back: Way = this;
  /** All that start where it ends, its own `back` among them. */
  beyond: Way[] = [];
  isReversed = false;
  private seen?: Sight[];

  constructor(
    readonly axis: Axis,
    readonly branch: number,
    readonly start: number,
    readonly end: number,
    readonly steps: Step[],
    /** The segments that it does not borrow from another strand. */
    readonly own: number[],
    readonly length: number,
  ) {}

  get onward(): Way[] {
    return this.beyond.filter((way) => way !== this.back);
  }

  get points(): number[] {
    return pointsAlong(this.axis, this.steps);
  }

  /** Its direction and radius. One that soon forks has those of each way that it leads to. */
  get sights(): Sight[] {
    if (!this.seen) {
      const origin = this.pointAt(0);
      this.seen = [];
      this.look(origin, reachAt(this.axis, origin), SIGHT_JUNCTIONS, this.seen);
    }
    return this.seen;
  }

  pointAt(distance: number): number {
    const { offsets } = this.axis.stored;
    let [at, left] = [0, distance];
    while (left > this.axis.steps(this.steps[at][0])) left -= this.axis.steps(this.steps[at++][0]);
    const [segment, side] = this.steps[at];
    return side ? offsets[segment + 1] - 1 - left : offsets[segment] + left;
  }

  private look(origin: number, reach: number, junctions: number, sights: Sight[]): void {
    if (2 * this.length < reach && junctions && this.beyond.length > 1) {
      for (const way of this.onward) way.look(origin, reach - this.length, junctions - 1, sights);
      return;
    }
    sights.push(sightAlong([this], origin, Math.min(reach, this.length)));
  }
}

/** From the end of a strand, along the strand itself. */
export function sightBack(run: Way[]): Sight {
  const { axis, back } = run[run.length - 1];
  const reach = reachAt(axis, back.pointAt(0));
  const ways = run
    .slice(-reach)
    .map((way) => way.back)
    .reverse();
  const length = ways.reduce((sum, way) => sum + way.length, 0);
  return sightAlong(ways, back.pointAt(0), Math.min(reach, length));
}

function reachAt(axis: Axis, point: number): number {
  return Math.floor(SIGHT_RADII * axis.radius(point)) + SIGHT_PIXELS;
}

function sightAlong(ways: Way[], origin: number, distance: number): Sight {
  const { axis } = ways[0];
  const pointAt = (steps: number) => {
    let [at, left] = [0, steps];
    while (left > ways[at].length) left -= ways[at++].length;
    return ways[at].pointAt(left);
  };
  const radius = (part: number) => axis.radius(pointAt((distance * part) >> 2));
  return sightFrom(axis, origin, pointAt(distance), (radius(2) + radius(3) + radius(4)) / 3);
}

export function sightFrom({ stored }: Axis, from: number, to: number, radius: number): Sight {
  const [x, y] = [stored.x[to] - stored.x[from], stored.y[to] - stored.y[from]];
  const norm = Math.sqrt(x * x + y * y) || 1;
  return { x: x / norm, y: y / norm, radius };
}

/** Of joining two ways that lead apart: 0 if straight and equally wide, 1 at a right angle. */
export function strain(one: { sights: Sight[] }, other: { sights: Sight[] }): number {
  let least = Infinity;
  for (const a of one.sights) {
    for (const b of other.sights) {
      const unequal = (WIDTH_WEIGHT * Math.abs(a.radius - b.radius)) / (a.radius + b.radius + 1);
      least = Math.min(least, 1 + a.x * b.x + a.y * b.y + unequal);
    }
  }
  return least;
}

/** The first of those that cost least. */
export function cheapest<T>(values: Iterable<T>, cost: (value: T) => number): T | undefined {
  let [best, least] = [undefined as T | undefined, Infinity];
  for (const value of values) {
    const own = cost(value);
    if (own < least) [best, least] = [value, own];
  }
  return best;
}

export function pairsOf<T>(values: readonly T[]): [T, T][] {
  return values.flatMap((one, at) => values.slice(at + 1).map((other): [T, T] => [one, other]));
}

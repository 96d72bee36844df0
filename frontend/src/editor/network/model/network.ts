/** A skeleton seen as strands. Each thing is worked out when it is first asked for. */

import type { Link } from "../../pruning/geometry/axis";
import type { Skeleton } from "../../pruning/geometry/skeleton";
import type { TargetGeometry } from "../../pruning/geometry/targetGeometry";
import { pointsAlong } from "./crossingRoutes";
import { Graph } from "./graph";
import type { Way } from "./halfEdges";
import { type Gauge, gauge } from "./lengthAndWidth";
import { type Loops, loopsOf } from "./loops";
import {
  componentOf,
  type Descent,
  descentFrom,
  networkStrand,
  rootAmong,
  type Strand,
  treeStrands,
} from "./strands";

const BUMP_RADII = 1.5;

export class Network {
  readonly graph: Graph;
  /** The branch that has each segment as its own, or else one that borrows it. */
  private readonly wayOf: Way[];
  private readonly uses: Uint8Array;
  private readonly strands = new Map<number, Strand>();
  private readonly gauges = new Map<Strand, Gauge>();
  private readonly descents: Descent[] = [];
  private found?: Loops;

  constructor(
    private readonly geometry: TargetGeometry,
    private readonly skeleton: Skeleton,
    private readonly isTree: boolean,
  ) {
    const { axis, kept, markup } = skeleton;
    this.graph = new Graph(axis, kept, markup.crossings);
    [this.wayOf, this.uses] = [new Array(axis.segmentCount), new Uint8Array(axis.segmentCount)];
    for (const way of this.graph.branches) {
      for (const [segment] of way.steps) if (!this.uses[segment]++) this.wayOf[segment] = way;
      for (const segment of way.own) this.wayOf[segment] = way;
    }
  }

  get loops(): Loops {
    this.found ??= loopsOf(this.graph);
    return this.found;
  }

  strandAt(segment: number): Strand | undefined {
    return this.wayOf[segment] && this.strandThrough(this.wayOf[segment]);
  }

  strandThrough(way: Way): Strand {
    if (!this.strands.has(way.branch)) {
      for (const strand of this.isTree ? this.treeOf(way) : [networkStrand(way)]) {
        if (this.strands.has(strand.ways[0].branch)) continue;
        for (const { branch } of strand.ways) this.strands.set(branch, strand);
      }
    }
    return this.strands.get(way.branch) as Strand;
  }

  /** Of its branch alone. */
  gaugeAt(segment: number): Gauge {
    return this.measure([this.wayOf[segment]]);
  }

  gaugeOf(strand: Strand): Gauge {
    if (!this.gauges.has(strand)) this.gauges.set(strand, this.measure(strand.ways));
    return this.gauges.get(strand) as Gauge;
  }

  private measure(ways: Way[]): Gauge {
    const { axis, kept } = this.skeleton;
    const steps = ways.flatMap((way) => way.steps);
    // A branch that was pruned or cut leaves its mouth in the shape. A mere bump has none.
    const hasMouth = ({ segment }: Link) => {
      const { offsets } = axis.stored;
      const radius = Math.max(axis.radius(offsets[segment]), axis.radius(offsets[segment + 1] - 1));
      return (
        kept[segment] || axis.fixed[segment] || axis.steps(segment) > BUMP_RADII * (radius + 1)
      );
    };
    const isJunction = (node: number) => axis.around[node].filter(hasMouth).length > 2;
    const unclear = [isJunction(axis.stored.ends[steps[0][0]][steps[0][1]])];
    for (const [segment, side] of steps) {
      for (let step = axis.steps(segment); step > 0; step--) unclear.push(this.uses[segment] > 1);
      unclear[unclear.length - 1] ||= isJunction(axis.stored.ends[segment][1 - side]);
    }
    return gauge(this.geometry, pointsAlong(axis, steps), unclear);
  }

  private treeOf(way: Way): Strand[] {
    const { graph, skeleton, descents } = this;
    let descent = descents.find(
      ({ root, arrivals }) => root === way.start || arrivals.has(way.start),
    );
    if (!descent) {
      const root = rootAmong(graph, componentOf(graph, way.start), skeleton.markup.roots);
      descent = descentFrom(graph, root);
      descents.push(descent);
    }
    return treeStrands(graph, descent, this.loops.closing.length ? undefined : way);
  }
}

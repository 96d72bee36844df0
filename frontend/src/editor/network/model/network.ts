/** A skeleton seen as strands. Strands, loops and sizes are computed when first asked for. */

import type { Link } from "../../pruning/geometry/axis";
import type { Skeleton } from "../../pruning/geometry/skeleton";
import type { TargetGeometry } from "../../pruning/geometry/targetGeometry";
import { pointsAlong } from "./crossingRoutes";
import { Graph } from "./graph";
import type { HalfEdge } from "./halfEdges";
import { lengthAndWidth, type Size } from "./lengthAndWidth";
import { type Loops, loopsOf } from "./loops";
import {
  componentOf,
  networkStrand,
  rootAmong,
  type ShortestPaths,
  type Strand,
  shortestPathsFrom,
  treeStrands,
} from "./strands";
import { tracedSize } from "./tracedSize";

const BUMP_RADII = 1.5;

export class Network {
  readonly graph: Graph;
  /** For each segment, the branch that owns it, or else a branch that shares it. */
  private readonly halfEdgeOf: HalfEdge[];
  private readonly uses: Uint8Array;
  private readonly strands = new Map<number, Strand>();
  private readonly sizes = new Map<Strand, Size>();
  private readonly shortestPaths: ShortestPaths[] = [];
  private cachedLoops?: Loops;

  constructor(
    private readonly geometry: TargetGeometry,
    private readonly skeleton: Skeleton,
    private readonly isTree: boolean,
  ) {
    const { axis, kept, markup } = skeleton;
    this.graph = new Graph(axis, kept, markup.crossings);
    [this.halfEdgeOf, this.uses] = [
      new Array(axis.segmentCount),
      new Uint8Array(axis.segmentCount),
    ];
    for (const halfEdge of this.graph.branches) {
      for (const [segment] of halfEdge.steps)
        if (!this.uses[segment]++) this.halfEdgeOf[segment] = halfEdge;
      for (const segment of halfEdge.ownSegments) this.halfEdgeOf[segment] = halfEdge;
    }
  }

  get loops(): Loops {
    this.cachedLoops ??= loopsOf(this.graph);
    return this.cachedLoops;
  }

  strandAt(segment: number): Strand | undefined {
    return this.halfEdgeOf[segment] && this.strandThrough(this.halfEdgeOf[segment]);
  }

  strandThrough(halfEdge: HalfEdge): Strand {
    if (!this.strands.has(halfEdge.branch)) {
      for (const strand of this.isTree ? this.treeOf(halfEdge) : [networkStrand(halfEdge)]) {
        if (this.strands.has(strand.halfEdges[0].branch)) continue;
        for (const { branch } of strand.halfEdges) this.strands.set(branch, strand);
      }
    }
    return this.strands.get(halfEdge.branch) as Strand;
  }

  /** The size of the segment's branch, without the rest of its strand. */
  branchSizeAt(segment: number): Size {
    return this.measure([this.halfEdgeOf[segment]]);
  }

  sizeOf(strand: Strand): Size {
    if (!this.sizes.has(strand)) this.sizes.set(strand, this.measure(strand.halfEdges));
    return this.sizes.get(strand) as Size;
  }

  private measure(halfEdges: HalfEdge[]): Size {
    const { axis, kept } = this.skeleton;
    const steps = halfEdges.flatMap((halfEdge) => halfEdge.steps);
    if (axis.stored.tracing) return tracedSize(axis.stored.tracing, steps);
    // The shape is still wider where a branch was pruned or cut, unless that was a mere bump.
    const widensShape = ({ segment }: Link) => {
      const { offsets } = axis.stored;
      const radius = Math.max(axis.radius(offsets[segment]), axis.radius(offsets[segment + 1] - 1));
      return (
        kept[segment] || axis.fixed[segment] || axis.steps(segment) > BUMP_RADII * (radius + 1)
      );
    };
    const isJunction = (node: number) => axis.incident[node].filter(widensShape).length > 2;
    const unclear = [isJunction(axis.stored.ends[steps[0][0]][steps[0][1]])];
    for (const [segment, side] of steps) {
      for (let step = axis.steps(segment); step > 0; step--) unclear.push(this.uses[segment] > 1);
      unclear[unclear.length - 1] ||= isJunction(axis.stored.ends[segment][1 - side]);
    }
    return lengthAndWidth(this.geometry, pointsAlong(axis, steps), unclear);
  }

  private treeOf(halfEdge: HalfEdge): Strand[] {
    const { graph, skeleton, shortestPaths } = this;
    let paths = shortestPaths.find(
      ({ root, arrivals }) => root === halfEdge.start || arrivals.has(halfEdge.start),
    );
    if (!paths) {
      const root = rootAmong(graph, componentOf(graph, halfEdge.start), skeleton.markup.roots);
      paths = shortestPathsFrom(graph, root);
      shortestPaths.push(paths);
    }
    return treeStrands(graph, paths, this.loops.closing.length ? undefined : halfEdge);
  }
}

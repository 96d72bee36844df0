/** A skeleton seen as strands. Strands, loops and sizes are computed when first asked for. */

import type { Link } from "../../pruning/geometry/axis";
import { Skeleton } from "../../pruning/geometry/skeleton";
import type { TargetGeometry } from "../../pruning/geometry/targetGeometry";
import type { Markup } from "../../pruning/model/markup";
import { pointsAlong } from "./crossingRoutes";
import { Graph } from "./graph";
import type { HalfEdge } from "./halfEdges";
import { lengthAndWidth, type Size } from "./lengthAndWidth";
import { type Loops, loopsOf } from "./loops";
import { looseAmong, type Part, partsOf } from "./looseParts";
import {
  likeliestRoot,
  networkStrand,
  partnerOf,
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
  private readonly shortestPaths = new Map<Part, ShortestPaths>();
  private cachedLoops?: Loops;
  private cachedParts?: { all: Part[]; loose: Part[]; byNode: Part[] };

  constructor(
    private readonly geometry: TargetGeometry,
    readonly skeleton: Skeleton,
    readonly isTree: boolean,
    /** A pixel's height over its width. Sizes are in pixel widths. */
    private readonly aspect: number,
  ) {
    const { axis, kept, markup } = skeleton;
    this.graph = new Graph(axis, kept, markup);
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

  /** The network that the same tips would make with another markup. */
  withMarkup(markup: Markup): Network {
    const { axis, tips } = this.skeleton;
    return new Network(this.geometry, new Skeleton(axis, tips, markup), this.isTree, this.aspect);
  }

  get loops(): Loops {
    this.cachedLoops ??= loopsOf(this.graph);
    return this.cachedLoops;
  }

  get parts(): Part[] {
    return this.findParts().all;
  }

  get looseParts(): Part[] {
    return this.isTree ? this.findParts().loose : [];
  }

  /** How many parts have no root that was set: the loose ones, and those whose root is a guess. */
  get rootlessCount(): number {
    return this.parts.filter(({ root }) => root === undefined).length;
  }

  /** How many loops and loose parts keep it from being the tree that it should be. */
  get faultCount(): number {
    return this.isTree ? this.loops.closing.length + this.looseParts.length : 0;
  }

  /** The part that holds an endpoint, a junction, a root or a break of the graph. */
  partAt(node: number): Part | undefined {
    return this.findParts().byNode[node];
  }

  isLoose({ halfEdges }: Strand): boolean {
    return this.looseParts.includes(this.partAt(halfEdges[0].start) as Part);
  }

  /** The node from which a part grows: the one that was set, or else the likeliest. */
  rootOf(part: Part): number {
    return part.root ?? this.shortestPaths.get(part)?.root ?? likeliestRoot(this.graph, part.nodes);
  }

  isRoot(node: number): boolean {
    return this.isTree && this.partAt(node)?.root === node;
  }

  /** The pairs of half-edges that leave a node and are one strand, the one towards the root first. */
  pairsAt(node: number): [HalfEdge, HalfEdge][] {
    const arms = this.graph.outgoing[node] ?? [];
    return arms.flatMap((arm, index): [HalfEdge, HalfEdge][] => {
      if (!this.isTree) {
        const partner = partnerOf(this.graph, arm);
        return partner && arms.indexOf(partner) > index ? [[arm, partner]] : [];
      }
      const { halfEdges } = this.strandThrough(arm);
      const at = halfEdges.indexOf(arm);
      return at > 0 ? [[halfEdges[at - 1].reverse, arm]] : [];
    });
  }

  parentOf({ fork }: Strand): Strand | undefined {
    return fork && this.strandThrough(fork);
  }

  strandAt(segment: number): Strand | undefined {
    return this.halfEdgeOf[segment] && this.strandThrough(this.halfEdgeOf[segment]);
  }

  strandThrough(halfEdge: HalfEdge): Strand {
    if (!this.strands.has(halfEdge.branch)) {
      for (const strand of this.isTree
        ? this.treeOf(halfEdge)
        : [networkStrand(this.graph, halfEdge)]) {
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
    if (axis.stored.tracing)
      return tracedSize(axis.stored.tracing, steps, this.aspect, this.geometry.isDrawn);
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
    return lengthAndWidth(this.geometry, pointsAlong(axis, steps), unclear, this.aspect);
  }

  private findParts(): NonNullable<Network["cachedParts"]> {
    if (!this.cachedParts) {
      const [all, byNode] = [partsOf(this.graph), new Array<Part>(this.graph.outgoing.length)];
      for (const part of all) for (const node of part.nodes) byNode[node] = part;
      this.cachedParts = { all, loose: looseAmong(this.graph, all), byNode };
    }
    return this.cachedParts;
  }

  private treeOf(halfEdge: HalfEdge): Strand[] {
    const [{ graph, shortestPaths }, part] = [this, this.partAt(halfEdge.start) as Part];
    const paths = shortestPaths.get(part) ?? shortestPathsFrom(graph, this.rootOf(part));
    shortestPaths.set(part, paths);
    return treeStrands(graph, paths, this.loops.closing.length ? undefined : halfEdge);
  }
}

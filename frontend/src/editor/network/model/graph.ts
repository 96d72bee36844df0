/** A skeleton as a graph, in which strands that cross do not share a node. */

import type { Axis } from "../../pruning/geometry/axis";
import { type Markup, pairKey, type SegmentPair } from "../../pruning/model/markup";
import { type DirectedSegment, keptRoute } from "./crossingRoutes";
import { HalfEdge, pairOfFirst } from "./halfEdges";

/**
 * One end of an edge, numbered 2 * edge + side. The edges after the axis's segments are copies of
 * segments that two strands share.
 */
type End = number;

/** The graph's nodes are those of the axis, followed by those that crossings add. */
export class Graph {
  readonly branches: HalfEdge[] = [];
  /** The half-edges that leave each endpoint, junction, root and break. */
  readonly outgoing: (HalfEdge[] | undefined)[];
  readonly breaks: Set<number>;
  private readonly continuations: Set<number>;
  private readonly axisNodes: number[] = [];
  private readonly shared: number[] = [];
  /** The node at each end, or -1 if the edge is not there. */
  private readonly nodes: number[] = [];

  constructor(
    readonly axis: Axis,
    kept: Uint8Array,
    readonly markup: Markup,
  ) {
    this.breaks = new Set(markup.breaks);
    this.continuations = new Set(markup.continuations.map(pairKey));
    for (const [segment, [first, last]] of axis.stored.ends.entries()) {
      this.nodes.push(kept[segment] ? first : -1, kept[segment] ? last : -1);
    }
    const [passed, doubled] = this.separateCrossings(kept, markup.crossings);
    if (passed.size || doubled.length)
      this.duplicateSharedEnds(doubled, this.dropAbandoned(passed));
    this.outgoing = new Array(axis.nodes.length + this.axisNodes.length);
    this.joinBranches();
  }

  /** The node of the axis on which a node of this graph lies. */
  axisNodeOf(node: number): number {
    return this.axisNodes[node - this.axis.nodes.length] ?? node;
  }

  /** Whether the markup says that two half-edges which leave a node are one strand. */
  isContinuation(one: HalfEdge, other: HalfEdge): boolean {
    return this.continuations.has(pairKey(pairOfFirst([one, other])));
  }

  private separateCrossings(
    kept: Uint8Array,
    crossings: readonly SegmentPair[],
  ): [Set<number>, [DirectedSegment, number][]] {
    const [claimed, passed, doubled] = [
      new Set<End>(),
      new Set<number>(),
      [] as [DirectedSegment, number][],
    ];
    const claim = (step: DirectedSegment, at: number) => {
      const end = 2 * step[0] + step[1];
      if (claimed.has(end)) doubled.push([step, at]);
      else this.nodes[end] = at;
      claimed.add(end);
    };
    for (const pair of crossings) {
      const route = keptRoute(this.axis, kept, pair);
      if (!route) continue;
      const first = this.newNode(...route.first);
      let node = first;
      for (const step of route.shared) {
        passed.add(step[0]);
        node = this.share(step, node, this.newNode(step[0], 1 - step[1]));
      }
      claim(route.first, first);
      claim(route.last, node);
    }
    for (const end of claimed) passed.delete(end >> 1);
    return [passed, doubled];
  }

  /** Where two strands start or end on the same segment, this gives each its own copy of it. */
  private duplicateSharedEnds(doubled: [DirectedSegment, number][], links: End[][]): void {
    for (const [step, at] of doubled) {
      const far = this.nodes[2 * step[0] + 1 - step[1]];
      this.share(step, at, links[far].length === 1 ? this.newNode(step[0], 1 - step[1]) : far);
    }
  }

  private newNode(segment: number, side: number): number {
    return this.axis.nodes.length + this.axisNodes.push(this.axis.stored.ends[segment][side]) - 1;
  }

  private share([segment, side]: DirectedSegment, start: number, end: number): number {
    this.shared.push(segment);
    this.nodes.push(side ? end : start, side ? start : end);
    return end;
  }

  private links(): End[][] {
    const links: End[][] = new Array(this.axis.nodes.length + this.axisNodes.length);
    this.nodes.forEach((node, end) => {
      if (node >= 0 && !links[node]?.push(end)) links[node] = [end];
    });
    return links;
  }

  /**
   * Drops the edges that lead nowhere, now that the strands which used them have their own copies.
   */
  private dropAbandoned(passed: Set<number>): End[][] {
    const links = this.links();
    const nodes = [...passed].flatMap((edge) => [this.nodes[2 * edge], this.nodes[2 * edge + 1]]);
    for (const node of nodes) {
      if (links[node].length !== 1 || !passed.has(links[node][0] >> 1)) continue;
      const end = links[node].pop() as End;
      const far = this.nodes[end ^ 1];
      links[far] = links[far].filter((link) => link !== (end ^ 1));
      this.nodes[end] = this.nodes[end ^ 1] = -1;
      nodes.push(far);
    }
    return links;
  }

  private joinBranches(): void {
    const [links, seen] = [this.links(), new Uint8Array(this.nodes.length / 2)];
    const stops = new Set([...this.markup.roots, ...this.markup.breaks]);
    const isPassed = (node: number) => links[node].length === 2 && !stops.has(node);
    // A ring has no endpoint or junction to start from, so the second pass starts anywhere.
    for (const rings of [false, true]) {
      links.forEach((ends, start) => {
        if (isPassed(start) !== rings) return;
        for (let end of ends) {
          const run: End[] = [];
          while (!seen[end >> 1]) {
            seen[end >> 1] = 1;
            run.push(end);
            const node = this.nodes[end ^ 1];
            const onward = links[node];
            if (isPassed(node)) end = onward[Number(onward[0] >> 1 === end >> 1)];
          }
          if (run.length) this.addBranch(start, this.nodes[run[run.length - 1] ^ 1], run);
        }
      });
    }
  }

  private addBranch(start: number, end: number, run: End[]): void {
    const { axis, branches, outgoing } = this;
    const steps = run.map(
      (edgeEnd): DirectedSegment => [
        this.shared[(edgeEnd >> 1) - axis.segmentCount] ?? edgeEnd >> 1,
        edgeEnd & 1,
      ],
    );
    const ownSegments = run.map((each) => each >> 1).filter((edge) => edge < axis.segmentCount);
    const length = steps.reduce((sum, [segment]) => sum + axis.steps(segment), 0);
    const backwards = steps
      .map(([segment, side]): DirectedSegment => [segment, 1 - side])
      .reverse();
    const forward = new HalfEdge(axis, branches.length, start, end, steps, ownSegments, length);
    const reverse = new HalfEdge(axis, branches.length, end, start, backwards, ownSegments, length);
    [forward.reverse, reverse.reverse, reverse.isReversed] = [reverse, forward, true];
    for (const halfEdge of [forward, reverse]) {
      halfEdge.reverse.outgoingAtEnd = outgoing[halfEdge.start] ??= [];
      halfEdge.reverse.outgoingAtEnd.push(halfEdge);
    }
    branches.push(forward);
  }
}

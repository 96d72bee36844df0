/** A choice of tips, seen as the branches that a person clicks. */

import { type Markup, markupOnSkeleton, NO_MARKUP } from "../model/markup";
import type { Axis, Link, Tips } from "./axis";

export interface Branch {
  segments: number[];
  /** The nodes at its two ends. For a loop, they are the same node. */
  ends: [number, number];
  /** The length, in steps from pixel to pixel. */
  length: number;
}

export class Skeleton {
  readonly kept: Uint8Array;
  readonly markup: Markup;
  readonly junctions: number[] = [];
  private readonly degrees: Uint16Array;
  private traced?: { branches: Branch[]; branchOf: (Branch | undefined)[] };

  constructor(
    readonly axis: Axis,
    readonly tips: Tips,
    markup = NO_MARKUP,
  ) {
    const [kept, degrees] = [
      axis.keptSegments(tips, markup.cuts, markup.roots),
      new Uint16Array(axis.nodes.length),
    ];
    const { ends } = axis.stored;
    for (let segment = 0; segment < kept.length; segment++) {
      degrees[ends[segment][0]] += kept[segment];
      degrees[ends[segment][1]] += kept[segment];
    }
    for (let node = 0; node < degrees.length; node++)
      if (degrees[node] > 2) this.junctions.push(node);
    [this.kept, this.degrees, this.markup] = [
      kept,
      degrees,
      markupOnSkeleton(markup, kept, degrees),
    ];
  }

  /** The branches are traced when first asked for, because drawing an edit does not need them. */
  get branches(): Branch[] {
    return this.trace().branches;
  }

  /** For each kept segment, its branch. */
  get branchOf(): (Branch | undefined)[] {
    return this.trace().branchOf;
  }

  /** All the nodes that it passes. */
  get nodes(): number[] {
    return [...this.degrees.keys()].filter((node) => this.degrees[node] > 0);
  }

  /** The junctions, including those that a cut has undone, and the breaks. */
  get editableJunctions(): number[] {
    const { axis, kept, markup } = this;
    const linksAt = (node: number) =>
      axis.incident[node].filter(({ segment: s }) => kept[s] || axis.fixed[s]);
    const undone = markup.cuts.flatMap((cut) => axis.stored.ends[cut]);
    const former = undone.filter((node) => linksAt(node).length > 2);
    return [...new Set([...this.junctions, ...former, ...markup.breaks])];
  }

  private trace(): NonNullable<Skeleton["traced"]> {
    if (this.traced) return this.traced;
    const { axis, kept, degrees } = this;
    const [branches, branchOf] = [[] as Branch[], new Array<Branch | undefined>(axis.segmentCount)];
    const isNew = ({ segment }: Link) => kept[segment] && !branchOf[segment];
    const stops = new Set([...this.markup.roots, ...this.markup.breaks]);
    const isPassed = (node: number) => degrees[node] === 2 && !stops.has(node);
    function follow(start: number, first: Link): Branch {
      const branch: Branch = { segments: [], ends: [start, start], length: 0 };
      for (let link: Link | undefined = first; link; ) {
        branch.segments.push(link.segment);
        branch.ends[1] = link.node;
        branch.length += axis.steps(link.segment);
        branchOf[link.segment] = branch;
        link = isPassed(link.node) ? axis.incident[link.node].find(isNew) : undefined;
      }
      return branch;
    }
    // A ring has no endpoint or junction to start from, so the second pass starts anywhere.
    for (const rings of [false, true]) {
      for (let node = 0; node < degrees.length; node++) {
        if (rings !== isPassed(node)) continue;
        for (const link of axis.incident[node]) if (isNew(link)) branches.push(follow(node, link));
      }
    }
    this.traced = { branches, branchOf };
    return this.traced;
  }
}

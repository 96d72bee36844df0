/** A choice of tips, seen as the branches that a person clicks. */

import type { Axis, Link, Tips } from "./axis";
import { inUse, type Markup, NO_MARKUP } from "./markup";

export interface Branch {
  segments: number[];
  /** Its two nodes, the same for a loop. */
  ends: [number, number];
  /** In steps from pixel to pixel. */
  length: number;
}

export class Skeleton {
  readonly kept: Uint8Array;
  readonly markup: Markup;
  readonly branches: Branch[] = [];
  readonly junctions: number[] = [];
  /** For each kept segment, its branch. */
  readonly branchOf: (Branch | undefined)[];

  constructor(
    readonly axis: Axis,
    readonly tips: Tips,
    markup = NO_MARKUP,
  ) {
    this.kept = axis.keptSegments(tips, markup.cuts);
    this.markup = inUse(markup, tips, this.kept);
    this.branchOf = new Array(axis.segmentCount);
    const degrees = new Uint8Array(axis.nodes.length);
    axis.stored.ends.forEach(([first, last], segment) => {
      degrees[first] += this.kept[segment];
      degrees[last] += this.kept[segment];
    });
    // A ring has no endpoint or junction to start from, so the second pass starts anywhere.
    for (const rings of [false, true]) {
      for (let node = 0; node < degrees.length; node++) {
        if (rings !== (degrees[node] === 2)) continue;
        if (degrees[node] > 2) this.junctions.push(node);
        for (const link of axis.around[node])
          if (this.isNew(link)) this.follow(node, link, degrees);
      }
    }
  }

  /** The junctions, with those that a cut has undone. */
  get places(): number[] {
    const { axis, kept, markup } = this;
    const linksAt = (node: number) =>
      axis.around[node].filter(({ segment: s }) => kept[s] || axis.fixed[s]);
    const undone = markup.cuts.flatMap((cut) => axis.stored.ends[cut]);
    return [...new Set([...this.junctions, ...undone.filter((node) => linksAt(node).length > 2)])];
  }

  private readonly isNew = ({ segment }: Link) => this.kept[segment] && !this.branchOf[segment];

  private follow(start: number, first: Link, degrees: Uint8Array): void {
    const branch: Branch = { segments: [], ends: [start, start], length: 0 };
    let link: Link | undefined = first;
    while (link) {
      branch.segments.push(link.segment);
      branch.ends[1] = link.node;
      branch.length += this.axis.steps(link.segment);
      this.branchOf[link.segment] = branch;
      link = degrees[link.node] === 2 ? this.axis.around[link.node].find(this.isNew) : undefined;
    }
    this.branches.push(branch);
  }
}

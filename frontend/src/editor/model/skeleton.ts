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
    const isKept = ({ segment }: Link) => this.kept[segment];
    const links = axis.around.map((all) => (all.every(isKept) ? all : all.filter(isKept)));
    // A ring has no endpoint or junction to start from, so the second pass starts anywhere.
    for (const rings of [false, true]) {
      links.forEach((own, node) => {
        if (rings !== (own.length === 2)) return;
        if (own.length > 2) this.junctions.push(node);
        for (const link of own) if (!this.branchOf[link.segment]) this.follow(node, link, links);
      });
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

  private follow(start: number, first: Link, links: Link[][]): void {
    const branch: Branch = { segments: [], ends: [start, start], length: 0 };
    let link: Link | undefined = first;
    while (link) {
      branch.segments.push(link.segment);
      branch.ends[1] = link.node;
      branch.length += this.axis.steps(link.segment);
      this.branchOf[link.segment] = branch;
      const onward: Link[] = links[link.node];
      link = onward.length === 2 ? onward.find((next) => !this.branchOf[next.segment]) : undefined;
    }
    this.branches.push(branch);
  }
}

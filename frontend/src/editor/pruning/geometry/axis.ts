/** A target's axis as a graph. The nodes below `tipCount` are its tips. */

import type { StoredAxis } from "../../../api/schema";
import type { ShapePoint } from "../../shared/points";

export type Tips = readonly number[];

export interface Link {
  segment: number;
  node: number;
}

export interface Component {
  tips: Tips;
  /** The fewest of these tips that a skeleton must keep. */
  minTips: number;
}

export class Axis {
  readonly tipCount: number;
  readonly segmentCount: number;
  readonly incident: Link[][] = [];
  readonly nodes: ShapePoint[] = [];
  readonly components: Component[] = [];
  /** Every tip, in order of how long AutoSke keeps it, the longest first. */
  readonly preferred: Tips;
  /** For each segment, whether it is on a loop or between loops, and so kept unless cut. */
  readonly fixed: Uint8Array;
  private readonly degrees: Int32Array;

  constructor(readonly stored: StoredAxis) {
    this.tipCount = stored.tip_count;
    this.segmentCount = stored.ends.length;
    this.preferred = stored.ladders.autoske.pool;
    stored.ends.forEach(([first, last], segment) => {
      this.link(first, stored.offsets[segment], { segment, node: last });
      this.link(last, stored.offsets[segment + 1] - 1, { segment, node: first });
    });
    this.degrees = Int32Array.from(this.incident, (links) => links.length);
    this.fixed = this.keptSegments([]);
    this.findComponents();
  }

  point(index: number): ShapePoint {
    return { x: this.stored.x[index], y: this.stored.y[index] } as ShapePoint;
  }

  steps(segment: number): number {
    return this.stored.offsets[segment + 1] - this.stored.offsets[segment] - 1;
  }

  radius(point: number): number {
    return Math.sqrt(this.stored.depths[point]);
  }

  /**
   * For each segment, whether it is kept. Loops are kept, and so are the paths that join loops,
   * `tips` and `roots`. The `cuts` are not. A root that is a tip counts only if it is among `tips`.
   */
  keptSegments(tips: Tips, cuts: readonly number[] = [], roots: Tips = []): Uint8Array {
    const kept = new Uint8Array(this.segmentCount).fill(1);
    const degree = this.degrees.slice();
    // Raising a kept tip's degree stops the loop below from stripping its branch.
    for (const tip of tips) degree[tip] += 2;
    for (const root of roots) if (root >= this.tipCount) degree[root] += 2;
    for (let tip = 0; tip < this.tipCount; tip++) {
      let node = tip;
      while (degree[node] === 1) {
        const link = this.incident[node].find(({ segment }) => kept[segment]) as Link;
        kept[link.segment] = 0;
        degree[node] = 0;
        node = link.node;
        degree[node]--;
      }
    }
    for (const cut of cuts) kept[cut] = 0;
    return kept;
  }

  hasEnough(tips: Tips): boolean {
    const kept = tableOf(tips);
    return this.components.every((part) => countIn(kept, part.tips) >= part.minTips);
  }

  /** Add the first tips of `order` wherever a component has too few. */
  topUp(tips: Tips, order: Tips): Tips {
    const [kept, added] = [tableOf(tips), [] as number[]];
    for (const part of this.components) {
      const missing = part.minTips - countIn(kept, part.tips);
      if (missing <= 0) continue;
      const spare = new Set(part.tips.filter((tip) => !kept[tip]));
      added.push(...order.filter((tip) => spare.delete(tip)).slice(0, missing));
    }
    return sorted([...tips, ...added]);
  }

  private link(node: number, point: number, link: Link): void {
    this.nodes[node] = this.point(point);
    this.incident[node] ??= [];
    this.incident[node].push(link);
  }

  private findComponents(): void {
    const seen = new Uint8Array(this.nodes.length);
    for (let tip = 0; tip < this.tipCount; tip++) {
      if (seen[tip]) continue;
      seen[tip] = 1;
      const reached = [tip];
      let hasLoop = false;
      for (const node of reached) {
        for (const link of this.incident[node]) {
          hasLoop ||= this.fixed[link.segment] === 1;
          if (!seen[link.node]) reached.push(link.node);
          seen[link.node] = 1;
        }
      }
      const tips = reached.filter((node) => node < this.tipCount);
      this.components.push({ tips, minTips: hasLoop ? 0 : 2 });
    }
  }
}

/** Ids are small whole numbers, so a table of them is quicker than a set. */
function tableOf(ids: Tips): Uint8Array {
  let most = -1;
  for (const id of ids) if (id > most) most = id;
  const table = new Uint8Array(most + 1);
  for (const id of ids) table[id] = 1;
  return table;
}

const listOf = (ids: Iterable<number>): Tips => (Array.isArray(ids) ? ids : [...ids]);

export function sorted(tips: Iterable<number>): number[] {
  const [table, found] = [tableOf(listOf(tips)), [] as number[]];
  for (let tip = 0; tip < table.length; tip++) if (table[tip]) found.push(tip);
  return found;
}

export function without(tips: Tips, others: Iterable<number>): number[] {
  const dropped = tableOf(listOf(others));
  return tips.filter((tip) => tip >= dropped.length || !dropped[tip]);
}

export function sameTips(a: Tips, b: Tips): boolean {
  return a.length === b.length && a.every((tip, index) => tip === b[index]);
}

function countIn(kept: Uint8Array, tips: Tips): number {
  return tips.reduce((count, tip) => count + (kept[tip] ?? 0), 0);
}

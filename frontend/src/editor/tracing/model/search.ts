/**
 * The cheapest paths from one pixel, by A*. What it has settled holds for every goal, so it goes on
 * from there when the pointer moves.
 */

import type { ShapePoint } from "../../shared/points";
import { Frontier } from "./frontier";
import { NEIGHBOURS, pointAt } from "./pixels";
import type { RidgeMap } from "./ridgeMap";
import { type CostTable, stepCosts } from "./stepCosts";

/** Memory is taken in blocks of 32 × 32 pixels, where the search has been. */
const [SHIFT, SIDE] = [5, 32];
/** At 9 bytes a pixel these are 57 MB, and more than a photograph of 6 megapixels needs. */
const MAX_BLOCKS = 6144;
const STEPS_BETWEEN_CLOCKS = 256;
const SETTLED = 8;

const DX = Int8Array.from(NEIGHBOURS, ([dx]) => dx);
const DY = Int8Array.from(NEIGHBOURS, ([, dy]) => dy);

interface Block {
  costs: Float32Array;
  /** Of the cheapest path so far. */
  totals: Float32Array;
  /** The direction of that path's last step, plus `SETTLED` once no path can be cheaper. */
  marks: Uint8Array;
}

/** A search is "done" if it has reached its goal, or used all its memory. */
export type Progress = "done" | "working" | "loading";

export class Search {
  private readonly frontier = new Frontier();
  private readonly blocks: (Block | undefined)[];
  private readonly width: number;
  private readonly height: number;
  private readonly columns: number;
  private blockCount = 0;
  private goal: ShapePoint;

  /** `start` and all goals are pixels of the picture. */
  constructor(
    private readonly map: RidgeMap,
    private readonly table: CostTable,
    private readonly start: ShapePoint,
  ) {
    [this.width, this.height] = [map.source.width, map.source.height];
    this.columns = Math.ceil(this.width / SIDE);
    this.blocks = new Array(this.columns * Math.ceil(this.height / SIDE)).fill(undefined);
    this.goal = start;
  }

  /** Works until `performance.now()` reaches the deadline, at the latest. */
  advance(goal: ShapePoint, deadline: number): Progress {
    const { frontier, start, width } = this;
    const isNewGoal = goal.x !== this.goal.x || goal.y !== this.goal.y;
    // A pointer that has strayed far must not leave the search with no memory for the real goal.
    if (isNewGoal && this.blockCount >= MAX_BLOCKS && !this.isSettled(goal.x, goal.y)) {
      this.blocks.fill(undefined);
      this.blockCount = frontier.length = 0;
    }
    if (!this.blockCount) {
      if (!this.opens(start.x, start.y)) return "loading";
      this.blockAt(start.x, start.y).totals[placeOf(start.x, start.y)] = 0;
      frontier.push(start.y * width + start.x, 0);
    }
    if (this.isSettled(goal.x, goal.y)) return "done";
    if (isNewGoal) this.headFor(goal);
    for (let steps = 1; frontier.length && this.blockCount < MAX_BLOCKS; steps++) {
      if (steps % STEPS_BETWEEN_CLOCKS === 0 && performance.now() >= deadline) return "working";
      const x = frontier.first % width;
      const y = (frontier.first - x) / width;
      if (!this.opensAround(x, y)) return "loading";
      frontier.dropFirst();
      if (!this.isSettled(x, y)) this.settle(x, y);
      if (x === goal.x && y === goal.y) break;
    }
    return "done";
  }

  isSettled(x: number, y: number): boolean {
    const block = this.blocks[(y >> SHIFT) * this.columns + (x >> SHIFT)];
    return block !== undefined && block.marks[placeOf(x, y)] >= SETTLED;
  }

  /** From the start to a settled pixel. */
  pathTo({ x, y }: ShapePoint): ShapePoint[] {
    const path = [pointAt(x, y)];
    while (x !== this.start.x || y !== this.start.y) {
      const direction = this.blockAt(x, y).marks[placeOf(x, y)] - SETTLED;
      x -= DX[direction];
      y -= DY[direction];
      path.push(pointAt(x, y));
    }
    return path.reverse();
  }

  private settle(x: number, y: number): void {
    const { width, height } = this;
    const block = this.blockAt(x, y);
    const place = placeOf(x, y);
    block.marks[place] += SETTLED;
    for (let direction = 0; direction < 8; direction++) {
      const nextX = x + DX[direction];
      const nextY = y + DY[direction];
      if (nextX < 0 || nextY < 0 || nextX >= width || nextY >= height) continue;
      const { costs, totals, marks } = this.blockAt(nextX, nextY);
      const next = placeOf(nextX, nextY);
      if (marks[next] >= SETTLED) continue;
      const half = direction & 1 ? Math.SQRT1_2 : 0.5;
      const total = block.totals[place] + half * (block.costs[place] + costs[next]);
      if (total >= totals[next]) continue;
      totals[next] = total;
      marks[next] = direction;
      this.frontier.push(nextY * width + nextX, total + this.leastLeft(nextX, nextY));
    }
  }

  private headFor(goal: ShapePoint): void {
    this.goal = goal;
    this.frontier.reorder((pixel) => {
      const x = pixel % this.width;
      const y = (pixel - x) / this.width;
      if (this.isSettled(x, y)) return -1;
      return this.blockAt(x, y).totals[placeOf(x, y)] + this.leastLeft(x, y);
    });
  }

  /** No pixel costs less than 1, so the rest of the way costs at least its length. */
  private leastLeft(x: number, y: number): number {
    const across = Math.abs(x - this.goal.x);
    const down = Math.abs(y - this.goal.y);
    return Math.max(across, down) + (Math.SQRT2 - 1) * Math.min(across, down);
  }

  private blockAt(x: number, y: number): Block {
    return this.blocks[(y >> SHIFT) * this.columns + (x >> SHIFT)] as Block;
  }

  private opensAround(x: number, y: number): boolean {
    const left = Math.max(x - 1, 0);
    const top = Math.max(y - 1, 0);
    const right = Math.min(x + 1, this.width - 1);
    const bottom = Math.min(y + 1, this.height - 1);
    return (
      this.opens(left, top) &&
      this.opens(right, top) &&
      this.opens(left, bottom) &&
      this.opens(right, bottom)
    );
  }

  /** Makes the pixel's block, unless its tiles have yet to arrive. */
  private opens(x: number, y: number): boolean {
    const index = (y >> SHIFT) * this.columns + (x >> SHIFT);
    if (this.blocks[index]) return true;
    const [left, top] = [x & -SIDE, y & -SIDE];
    const box = { left: left - 1, top: top - 1, right: left + SIDE, bottom: top + SIDE };
    if (!this.map.loads(box)) return false;
    this.blockCount++;
    this.blocks[index] = {
      costs: stepCosts(this.map, this.table, pointAt(left, top), SIDE),
      totals: new Float32Array(SIDE * SIDE).fill(Infinity),
      marks: new Uint8Array(SIDE * SIDE),
    };
    return true;
  }
}

function placeOf(x: number, y: number): number {
  return ((y & (SIDE - 1)) << SHIFT) | (x & (SIDE - 1));
}

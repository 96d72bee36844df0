/**
 * What is computed once for each target: its axis, its lines, its contours, and the caches for
 * measuring it.
 */

import {
  type Box,
  boxAround,
  oppositeCorners,
  type Polyline,
  type ShapePoint,
  simplify,
} from "../../shared/points";
import { Axis, type Tips } from "./axis";
import { cornersOf, runsInside } from "./contours";
import { Coverage, type Runs } from "./coverage";
import { type AnyAxis, unpackAxis } from "./packedAxis";
import { Raster } from "./raster";

const LINE_TOLERANCE = 1; // px; just enough to straighten a staircase

export interface Measures {
  error: number;
  simplicity: number;
}

/** RE and SS do not guide the pruning of a network, so its editor does not compute them. */
export const UNMEASURED: Measures = { error: NaN, simplicity: NaN };

export class TargetGeometry {
  readonly axis: Axis;
  /** There is one line for each segment. */
  readonly lines: Polyline[];
  readonly contours: ShapePoint[][];
  readonly contourBoxes: Box[];
  readonly box: Box;
  /** By point. It ends with the last one that is drawn. */
  readonly isDrawn: Uint8Array;
  private cachedMeasurers?: { raster: Raster; coverage: Coverage };
  private shape?: Runs;
  private rows?: Int32Array;
  private last?: { key: string; measures: Measures };

  /** `drawn` has the runs of points whose width a person drew, as a task's target gives them. */
  constructor(given: AnyAxis, drawn: readonly number[][] = []) {
    const stored = unpackAxis(given);
    this.isDrawn = new Uint8Array(drawn.at(-1)?.[1] ?? 0);
    for (const [start, stop] of drawn) this.isDrawn.fill(1, start, stop);
    const axis = new Axis(stored);
    this.axis = axis;
    this.lines = stored.ends.map((_, segment) => {
      const length = axis.steps(segment) + 1;
      const points = Array.from({ length }, (_, i) => axis.point(stored.offsets[segment] + i));
      return { corners: simplify(points, LINE_TOLERANCE), box: boxAround(points) };
    });
    this.contours = stored.outline.map(cornersOf);
    this.contourBoxes = this.contours.map(boxAround);
    this.box = boxAround(this.contourBoxes.flatMap(oppositeCorners));
  }

  /** A node's direction from the middle of the shape, from 0 at the top to just under 1. */
  readonly bearing = (node: number): number => {
    const { box, axis } = this;
    const { x, y } = axis.nodes[node];
    const angle = Math.atan2(x - (box.left + box.right) / 2, (box.top + box.bottom) / 2 - y);
    return (angle / (2 * Math.PI) + 1) % 1;
  };

  /** An edit is measured for its preview and again when it is made, so the last is remembered. */
  measure(tips: Tips, cuts: readonly number[] = []): Measures {
    const key = `${tips} ${cuts}`;
    if (this.last?.key !== key) {
      const [{ axis }, { raster, coverage }] = [this, this.measurers];
      const kept = axis.keptSegments(tips, cuts);
      const isEnd = (node: number) =>
        axis.incident[node].filter((l) => kept[l.segment]).length === 1;
      const newEnds = cuts.flatMap((cut) => axis.stored.ends[cut]).filter(isEnd);
      const pixels = raster.pixels(kept, [...tips, ...newEnds]);
      const error = 1 - coverage.paint(raster.stretches(kept, pixels)) / axis.stored.area;
      this.last = { key, measures: { error, simplicity: raster.simplicity(pixels) } };
    }
    return this.last.measures;
  }

  /** The pixels of the shape that the skeleton fails to reconstruct. */
  uncovered(tips: Tips, cuts: readonly number[] = []): Runs {
    this.measure(tips, cuts);
    return this.measurers.coverage.gaps(this.runs);
  }

  /** How much of the shape lies at a point, blended from the four pixels round it. */
  coverAt(x: number, y: number): number {
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const inRow = (row: number) =>
      Number(this.containsPixel(left, row)) * (left + 1 - x) +
      Number(this.containsPixel(left + 1, row)) * (x - left);
    return inRow(top) * (top + 1 - y) + inRow(top + 1) * (y - top);
  }

  private containsPixel(x: number, y: number): boolean {
    const { runs } = this;
    this.rows ??= firstRunsOf(runs, this.axis.stored.height);
    let [low, high] = [this.rows[y] ?? 0, this.rows[y + 1] ?? 0];
    while (low < high) {
      const run = (low + high) >> 1;
      if (x < runs[3 * run + 1]) high = run;
      else if (x > runs[3 * run + 2]) low = run + 1;
      else return true;
    }
    return false;
  }

  private get runs(): Runs {
    this.shape ??= runsInside(this.contours);
    return this.shape;
  }

  private get measurers() {
    this.cachedMeasurers ??= {
      raster: new Raster(this.axis),
      coverage: new Coverage(this.axis.stored, this.box),
    };
    return this.cachedMeasurers;
  }
}

/** For each row, and one past the last, how many runs lie above it. */
function firstRunsOf(runs: Runs, height: number): Int32Array {
  const rows = new Int32Array(height + 1);
  for (let run = 0; run < runs.length; run += 3) rows[runs[run] + 1]++;
  for (let row = 0; row < height; row++) rows[row + 1] += rows[row];
  return rows;
}

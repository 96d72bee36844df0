/** All that is worked out once for a target: its lines, its outline and the means to measure. */

import type { StoredAxis } from "../../api/schema";
import { Axis, type Tips } from "./axis";
import { Coverage, type Runs } from "./coverage";
import { cornersOf, runsInside } from "./outline";
import { type Box, boxAround, type ShapePoint, simplify } from "./points";
import { Raster } from "./raster";

const LINE_TOLERANCE = 1; // px; just enough to straighten a staircase

export interface Measures {
  error: number;
  simplicity: number;
}

export interface Line {
  corners: ShapePoint[];
  box: Box;
}

export class Geometry {
  readonly axis: Axis;
  /** One for each segment. */
  readonly lines: Line[];
  readonly contours: ShapePoint[][];
  readonly box: Box;
  private readonly raster: Raster;
  private readonly coverage: Coverage;
  private shape?: Runs;
  private last?: { key: string; measures: Measures };

  constructor(stored: StoredAxis) {
    const axis = new Axis(stored);
    this.axis = axis;
    this.lines = stored.ends.map((_, segment) => {
      const length = axis.steps(segment) + 1;
      const points = Array.from({ length }, (_, i) => axis.point(stored.offsets[segment] + i));
      return { corners: simplify(points, LINE_TOLERANCE), box: boxAround(points) };
    });
    this.contours = stored.outline.map(cornersOf);
    this.box = boxAround(this.contours.flat());
    this.raster = new Raster(axis);
    this.coverage = new Coverage(stored, this.box);
  }

  /** An edit is measured for its preview and again when it is made, so the last is remembered. */
  measure(tips: Tips): Measures {
    const key = tips.join();
    if (this.last?.key !== key) {
      const kept = this.axis.keptSegments(tips);
      const pixels = this.raster.pixels(kept, tips);
      const area = this.coverage.paint(this.raster.stretches(kept, pixels));
      const error = 1 - area / this.axis.stored.area;
      this.last = { key, measures: { error, simplicity: this.raster.simplicity(pixels) } };
    }
    return this.last.measures;
  }

  /** The pixels of the shape that the skeleton fails to reconstruct. */
  uncovered(tips: Tips): Runs {
    this.measure(tips);
    this.shape ??= runsInside(this.contours);
    return this.coverage.gaps(this.shape);
  }
}

/** Brush strokes on one target's shape, which have not been sent yet. */

import type { NewMending } from "../../../api/schema";
import type { Tool } from "../../../editor/shared/pointer";
import { type ShapePoint, simplify } from "../../../editor/shared/points";
import { Observable } from "../../../observable";

const MAX_STROKES = 100;
const MAX_POINTS = 1000;

export interface Stroke {
  erases: boolean;
  radius: number;
  points: ShapePoint[];
}

export class MendModel extends Observable {
  strokes: Stroke[] = [];
  gesture?: Stroke;
  /** Where the brush is shown. */
  cursor?: ShapePoint;
  erases = false;

  constructor(public radius: number) {
    super();
  }

  get isFull(): boolean {
    return this.strokes.length >= MAX_STROKES;
  }

  setBrush(brush: { erases?: boolean; radius?: number }): void {
    Object.assign(this, brush);
    this.notify();
  }

  point(cursor: ShapePoint | undefined): void {
    this.cursor = cursor;
    this.notify();
  }

  extend(from: ShapePoint, to: ShapePoint): void {
    if (this.isFull) return;
    const { erases, radius, points } = this.gesture ?? { ...this, points: [from] };
    if (points.length < MAX_POINTS) this.gesture = { erases, radius, points: [...points, to] };
    this.point(to);
  }

  endStroke(): void {
    if (this.gesture) {
      this.strokes = [
        ...this.strokes,
        { ...this.gesture, points: simplify(this.gesture.points, 0.2) },
      ];
    }
    this.abortDrag();
  }

  abortDrag(): void {
    this.gesture = undefined;
    this.notify();
  }

  undo(): void {
    this.strokes = this.strokes.slice(0, -1);
    this.notify();
  }

  mendingOf(target_id: number): NewMending {
    const strokes = this.strokes.map(({ points, ...brush }) => ({
      ...brush,
      points: points.map(({ x, y }): [number, number] => [x, y]),
    }));
    return { target_id, strokes };
  }
}

export const BRUSH: Tool<MendModel> = {
  hover: (model, { point }) => model.point(point),
  click(model, { point }) {
    model.extend(point, point);
    model.endStroke();
  },
  drag: (model, start, { point }) => model.extend(start, point),
  drop: (model) => model.endStroke(),
};

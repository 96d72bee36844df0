/** Which part of the picture the canvas shows, and how large. */

import { Observable } from "../../../observable";
import type { Box, ScreenPoint, ShapePoint } from "../points";

const MAX_SCALE = 64;
// Room for the toolbar and the hint, and for a finger between them and the shape.
const MARGINS = { top: 92, bottom: 60 };
const LOW_WINDOW_MARGINS = { top: 68, bottom: 12 };
const LONG_HINT_HEIGHT = 100; // five lines on a phone
// On a narrower canvas, the list of targets is a row under the toolbar.
const TARGET_ROW = { canvasWidth: 520, top: 128 };

export class Viewport extends Observable {
  width = 0;
  height = 0;
  scale = 1;
  /** Where the picture's origin is on the screen. */
  x = 0;
  y = 0;
  private fittedBox: Box = { left: 0, top: 0, right: 1, bottom: 1 };
  private isFitted = true;
  private listsTargets = false;
  private keepsView = false;

  constructor(private readonly options = { hasControls: true }) {
    super();
  }

  toShape({ x, y }: ScreenPoint): ShapePoint {
    return { x: (x - this.x) / this.scale, y: (y - this.y) / this.scale } as ShapePoint;
  }

  toScreen({ x, y }: ShapePoint): ScreenPoint {
    return { x: this.x + x * this.scale, y: this.y + y * this.scale } as ScreenPoint;
  }

  get visible(): Box {
    const [left, top] = [-this.x / this.scale, -this.y / this.scale];
    const [right, bottom] = [left + this.width / this.scale, top + this.height / this.scale];
    return { left, top, right, bottom };
  }

  resize(width: number, height: number): void {
    [this.width, this.height] = [width, height];
    if (this.isFitted) this.fit();
    else this.notify();
  }

  makeRoomForTargets(listsTargets: boolean): void {
    this.listsTargets = listsTargets;
    if (this.isFitted) this.fit();
  }

  /** A viewport for another editor of the same picture, which opens on exactly this view. */
  continued(): Viewport {
    const { scale, x, y } = this;
    return Object.assign(new Viewport(this.options), {
      scale,
      x,
      y,
      isFitted: false,
      keepsView: true,
    });
  }

  /** Fits what an editor opens on, unless the view is that of the editor before. */
  open(box: Box): void {
    if (this.keepsView) [this.fittedBox, this.keepsView] = [box, false];
    else if (box !== this.fittedBox) this.fit(box);
  }

  fit(fittedBox = this.fittedBox): void {
    [this.fittedBox, this.isFitted] = [fittedBox, true];
    this.scale = this.fittingScale();
    this.x = (this.width - this.scale * (fittedBox.left + fittedBox.right)) / 2;
    this.y =
      (this.margins.top +
        this.height -
        this.margins.bottom -
        this.scale * (fittedBox.top + fittedBox.bottom)) /
      2;
    this.notify();
  }

  pan(dx: number, dy: number): void {
    [this.x, this.y, this.isFitted] = [this.x + dx, this.y + dy, false];
    this.notify();
  }

  zoom(factor: number, about = { x: this.width / 2, y: this.height / 2 } as ScreenPoint): void {
    const scale = Math.min(Math.max(this.scale * factor, this.fittingScale() / 4), MAX_SCALE);
    const change = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.x - about.x) * change, (this.y - about.y) * change);
  }

  /** Pans a point to the middle if it is out of view, as one that the keyboard chose may be. */
  reveal(point: ShapePoint): void {
    const { x, y } = this.toScreen(point);
    if (x > 0 && y > 0 && x < this.width && y < this.height) return;
    this.pan(this.width / 2 - x, this.height / 2 - y);
  }

  /** Shows `reach` pixels to each side of a point, between the toolbar and a long hint. */
  zoomTo({ x, y }: ShapePoint, reach: number): void {
    this.scale = Math.min(Math.min(this.width, this.height) / (2 * reach), MAX_SCALE);
    const middle = (this.margins.top + this.height - LONG_HINT_HEIGHT) / 2;
    this.pan(this.width / 2 - x * this.scale - this.x, middle - y * this.scale - this.y);
  }

  private get margins() {
    if (!this.options.hasControls) return { top: 12, bottom: 12 };
    const margins = this.height < 360 ? LOW_WINDOW_MARGINS : MARGINS;
    const hasRow = this.listsTargets && this.width < TARGET_ROW.canvasWidth;
    return hasRow ? { ...margins, top: TARGET_ROW.top } : margins;
  }

  private fittingScale(): number {
    const { left, top, right, bottom } = this.fittedBox;
    const width = Math.max(this.width - Math.min(96, this.width / 10), 1);
    const height = Math.max(
      this.height - this.margins.top - this.margins.bottom,
      this.height / 3,
      1,
    );
    return Math.min(width / (right - left), height / (bottom - top), MAX_SCALE);
  }
}

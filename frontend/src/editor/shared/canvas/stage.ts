/** Keeps a stack of canvases in step with an editor. It knows nothing of the server. */

import type { Observable } from "../../../observable";
import type { Box } from "../points";
import { Pen } from "./pen";
import type { Viewport } from "./viewport";

export interface Layer {
  /** The layer is drawn again only when one of these inputs, or the view, has changed. */
  inputs(viewport: Viewport): unknown[];
  /** Returns the box that needs drawing again, or undefined if the whole layer does. */
  changed?(earlier: unknown[], inputs: unknown[]): Box | undefined;
  draw(pen: Pen): void;
}

export class Stage {
  private readonly shown: unknown[][] = [];
  private readonly stops: (() => void)[];
  private frame = 0;

  constructor(
    private readonly canvases: HTMLCanvasElement[],
    private readonly layers: Layer[],
    editor: Observable,
    private readonly viewport: Viewport,
  ) {
    this.stops = [editor.subscribe(this.schedule), viewport.subscribe(this.schedule)];
    this.draw();
  }

  close(): void {
    cancelAnimationFrame(this.frame);
    for (const stop of this.stops) stop();
  }

  private readonly schedule = (): void => {
    this.frame ||= requestAnimationFrame(() => this.draw());
  };

  private draw(): void {
    this.frame = 0;
    this.layers.forEach((layer, index) => {
      const view = `${this.viewport.revision()} ${window.devicePixelRatio}`;
      const [inputs, [shownView, ...earlier]] = [
        layer.inputs(this.viewport),
        this.shown[index] ?? [],
      ];
      if (view === shownView && inputs.every((input, at) => input === earlier[at])) return;
      this.shown[index] = [view, ...inputs];
      const part = view === shownView ? layer.changed?.(earlier, inputs) : undefined;
      layer.draw(new Pen(this.canvases[index], this.viewport, part));
    });
  }
}

/** Keeps a stack of canvases in step with an editor. It knows nothing of the server. */

import type { Observable } from "../../observable";
import { Pen } from "./pen";
import type { Viewport } from "./viewport";

export interface Layer {
  /** It is drawn again only when one of these, or the view, has changed. */
  inputs(): unknown[];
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
      const inputs = [...layer.inputs(), this.viewport.revision(), window.devicePixelRatio];
      if (inputs.every((input, at) => input === this.shown[index]?.[at])) return;
      this.shown[index] = inputs;
      layer.draw(new Pen(this.canvases[index], this.viewport));
    });
  }
}

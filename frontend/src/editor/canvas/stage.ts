/** Keeps a stack of canvases in step with an editor. It knows nothing of the server. */

import type { Editor } from "../model/editor";
import { drawBackdrop, drawInteraction, drawSkeleton, type Look } from "./layers";
import { Pen } from "./pen";
import type { Viewport } from "./viewport";

export class Stage {
  private readonly shown: unknown[][] = [[], [], []];
  private readonly stops: (() => void)[];
  private frame = 0;

  constructor(
    private readonly canvases: HTMLCanvasElement[],
    private readonly editor: Editor,
    private readonly viewport: Viewport,
    private readonly look: Look,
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
    const { editor, look } = this;
    this.frame = 0;
    this.layer(0, editor.target, (pen) => drawBackdrop(pen, editor, look));
    this.layer(1, editor.target.skeleton, (pen) => drawSkeleton(pen, editor.target, look));
    const isBlank = !(editor.preview || editor.hover || editor.gesture);
    this.layer(2, isBlank || editor.revision(), (pen) => drawInteraction(pen, editor, look));
  }

  private layer(index: number, subject: unknown, draw: (pen: Pen) => void): void {
    const inputs = [subject, this.viewport.revision(), window.devicePixelRatio];
    if (inputs.every((input, at) => input === this.shown[index][at])) return;
    this.shown[index] = inputs;
    draw(new Pen(this.canvases[index], this.viewport));
  }
}

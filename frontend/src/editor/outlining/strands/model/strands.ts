/** What the editor of networks and trees adds to an outliner. All of it notifies through that. */

import type { RegionBody } from "../../../../api/schema";
import { type Box, contains, type ShapePoint } from "../../../shared/points";
import type { Outliner } from "../../model/outliner";
import { Deletion } from "./deletion";
import { Offers } from "./offers";
import { Trace } from "./trace";

export const NOT_TAKEN =
  "The yellow proposal is not part of your outline yet. Take it, or hide it.";
const NOTHING_TRACED = "Trace a strand, or choose No target here.";
const MAX_FINISHED_BOXES = 64; // as on the server

const attached = new WeakMap<Outliner, Strands>();

/** An outliner has one, however often its editor is drawn anew. */
export function strandsOf(outliner: Outliner): Strands {
  if (!attached.has(outliner)) attached.set(outliner, new Strands(outliner));
  return attached.get(outliner) as Strands;
}

export class Strands {
  readonly trace: Trace;
  readonly offers: Offers;
  readonly deletion: Deletion;
  private hiddenScene?: unknown;

  constructor(private readonly outliner: Outliner) {
    this.trace = new Trace(outliner);
    this.offers = new Offers(outliner);
    this.deletion = new Deletion(outliner, this.offers);
    outliner.holdsSubmission = () => this.holdsSubmission();
  }

  /** The next edit shows the outline again. */
  get isOutlineHidden(): boolean {
    return this.hiddenScene === this.outliner.scene;
  }

  toggleOutline(): void {
    this.hiddenScene = this.isOutlineHidden ? undefined : this.outliner.scene;
    this.outliner.set({});
  }

  /** Enter ends an open strand, and nothing is submitted that differs from what is on screen. */
  private holdsSubmission(): boolean {
    const { outliner, trace, offers } = this;
    if (trace.isOpen) trace.end();
    else if (offers.preview.length) outliner.warn(NOT_TAKEN);
    else if (!outliner.scene.targets.length) outliner.warn(NOTHING_TRACED);
    else return false;
    return true;
  }

  /** Marks the pixels whose centres lie in the box as finished. */
  finish({ left, top, right, bottom }: Box): void {
    const { outliner } = this;
    const { scene, size } = outliner;
    const side = (value: number, most: number) => Math.min(Math.max(value, 0), most) - 0.5;
    const box = {
      left: side(Math.ceil(left), size.width),
      top: side(Math.ceil(top), size.height),
      right: side(Math.floor(right) + 1, size.width),
      bottom: side(Math.floor(bottom) + 1, size.height),
    };
    const finished = [...(scene.finished ?? []), box];
    if (box.right - box.left < 2 || box.bottom - box.top < 2)
      outliner.warn("A box needs both a width and a height, inside the photograph.");
    else if (finished.length > MAX_FINISHED_BOXES)
      outliner.warn(
        `There can be ${MAX_FINISHED_BOXES} boxes. Put one large box in place of many.`,
      );
    else outliner.commit({ ...scene, finished });
  }

  /** The finished region as the server takes it: in whole pixels, with the outline as it is now. */
  finishedRegion(): RegionBody {
    const boxes = (this.outliner.scene.finished ?? []).map(
      ({ left, top, right, bottom }): RegionBody["boxes"][number] => [
        left + 0.5,
        top + 0.5,
        right + 0.5,
        bottom + 0.5,
      ],
    );
    return { boxes, outlines: this.outliner.answer().outlines ?? [] };
  }

  /** Removes the last box that holds the point. */
  unfinish(point: ShapePoint): void {
    const { scene } = this.outliner;
    const index = scene.finished?.findLastIndex((box) => contains(box, point)) ?? -1;
    if (index >= 0)
      this.outliner.commit({ ...scene, finished: scene.finished?.toSpliced(index, 1) });
  }
}

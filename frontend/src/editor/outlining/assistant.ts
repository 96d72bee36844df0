/**
 * Sends clicks and requests for previews to the workers, one at a time, and applies the replies.
 */

import type { Prompt, Rle } from "../../api/schema";
import { Observable } from "../../observable";
import { type Click, isDuplicate, smallestAt, targetAfter } from "./model/clicks";
import type { Outliner } from "./model/outliner";
import type { Region } from "./model/region";
import { fromRle, toRle } from "./model/rle";
import { targetOf } from "./model/scene";

const NO_PART = "The model finds no part to change there. Use the brush or the eraser.";

export interface Workers {
  segment(prompt: Prompt): Promise<Rle>;
  /** Returns the skeleton as SVG path data. */
  skeletonize(shape: Rle): Promise<string>;
}

export class Assistant extends Observable {
  readonly skeletons = new WeakMap<Region, string>();
  private lastClick: Promise<void> = Promise.resolve();
  private isPreviewing = false;

  constructor(
    private readonly outliner: Outliner,
    private readonly workers: Workers,
  ) {
    super();
  }

  /** Each click builds on the answer to the one before. */
  click(click: Click): Promise<void> {
    const { outliner } = this;
    outliner.set({ pendingClicks: outliner.pendingClicks + 1, warning: undefined });
    this.lastClick = this.lastClick
      .then(() => this.segment(click))
      .catch((error) => outliner.warn(error.message))
      .then(() => outliner.set({ pendingClicks: outliner.pendingClicks - 1 }));
    return this.lastClick;
  }

  /** Requests skeletons until every target has one, even if the targets change meanwhile. */
  async preview(): Promise<void> {
    const withoutSkeleton = this.outliner.scene.targets.find(
      ({ region }) => !this.skeletons.has(region),
    );
    if (!withoutSkeleton || this.isPreviewing) return;
    this.isPreviewing = true;
    const skeleton = await this.workers
      .skeletonize(toRle(withoutSkeleton.region))
      .catch((error) => {
        this.outliner.warn(`There is no preview of the skeleton. ${error.message}`);
        return "";
      });
    this.skeletons.set(withoutSkeleton.region, skeleton);
    this.isPreviewing = false;
    this.notify();
    await this.preview();
  }

  private async segment(click: Click): Promise<void> {
    const { outliner } = this;
    const { scene, active } = outliner;
    if ("point" in click && click.isInside && active && !active.region.has(click.point)) {
      const outlined = smallestAt(scene.targets, click.point);
      if (outlined) return outliner.activate(outlined.key);
    }
    const segment = (prompt: Prompt) => this.workers.segment(prompt).then(fromRle);
    const target = await targetAfter(click, outliner, segment);
    if (!target) return outliner.warn("First click on the object, then on what to leave out.");
    // An edit made while waiting must not be lost under the model's mask.
    const isOvertaken = targetOf(scene, target.key) !== targetOf(outliner.scene, target.key);
    const isNew = !targetOf(scene, target.key);
    const twin = isNew && outliner.scene.targets.find((t) => isDuplicate(t.region, target.region));
    if (!target.region.area) outliner.warn("The model found no object there.");
    else if (target === active) outliner.warn(NO_PART);
    else if (twin) outliner.activate(twin.key);
    else if (!isOvertaken) outliner.put(target);
  }
}

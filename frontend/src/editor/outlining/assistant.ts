/** Takes clicks and previews to the workers, one at a time, and brings back what they say. */

import type { Prompt, Rle } from "../../api/schema";
import { Observable } from "../../observable";
import { type Click, planOf } from "./model/clicks";
import type { Outliner } from "./model/outliner";
import type { Region } from "./model/region";
import { fromRle, toRle } from "./model/rle";

export interface Workers {
  segment(prompt: Prompt): Promise<Rle>;
  /** As SVG path data. */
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

  /** Goes on until every target has its skeleton, however they change meanwhile. */
  async preview(): Promise<void> {
    const wanting = this.outliner.scene.targets.find(({ region }) => !this.skeletons.has(region));
    if (!wanting || this.isPreviewing) return;
    this.isPreviewing = true;
    const skeleton = await this.workers.skeletonize(toRle(wanting.region)).catch((error) => {
      this.outliner.warn(`There is no preview of the skeleton. ${error.message}`);
      return "";
    });
    this.skeletons.set(wanting.region, skeleton);
    this.isPreviewing = false;
    this.notify();
    await this.preview();
  }

  private async segment(click: Click): Promise<void> {
    const { outliner } = this;
    const { scene, active } = outliner;
    const plan = planOf(click, active);
    if (!plan) return outliner.warn("First click on the object, then on what to leave out.");
    const target = plan.outcome(fromRle(await this.workers.segment(plan.prompt)));
    // An edit made while waiting must not be lost under the model's mask.
    const isOvertaken =
      scene.targets.find(({ key }) => key === target.key) !==
      outliner.scene.targets.find(({ key }) => key === target.key);
    if (!target.region.area) outliner.warn("The model found nothing there.");
    else if (!isOvertaken) outliner.put(target);
  }
}

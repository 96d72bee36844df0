/** The strands that the Delete tool has marked, and deleting them. */

import { distance, type ShapePoint } from "../../../shared/points";
import { nearestIn } from "../../../tracing/model/pixels";
import { strandAt } from "../../../tracing/model/strandAt";
import { grown } from "../../model/morphology";
import type { Outliner } from "../../model/outliner";
import type { Region } from "../../model/region";
import { edited, type Scene, withTarget } from "../../model/scene";
import type { Offers } from "./offers";

/** In pixels. Another proposal draws a deleted strand a little wider or beside it. */
const MARGIN = 2;

interface Marked {
  region: Region;
  count: number;
  /** The mark holds only for this scene. */
  scene: Scene;
  /** Whether some of it lies in a proposal that has not been taken. */
  isProposed: boolean;
}

export class Deletion {
  private mark?: Marked;

  constructor(
    private readonly outliner: Outliner,
    private readonly offers: Offers,
  ) {}

  get marked(): Region | undefined {
    return this.mark?.scene === this.outliner.scene ? this.mark.region : undefined;
  }

  /** Marks only the strand at the point. */
  aim(point: ShapePoint, reach: number): void {
    const { marked, mark } = this;
    const regions = this.regions();
    const region = regions.find((each) => each.has(point)) ?? regions[0];
    // Finding a strand takes a frame, and the pointer mostly moves along the one that is marked.
    const nearest = marked && mark?.count === 1 && region && nearestIn(region, point, reach);
    if (nearest && marked.has(nearest)) return;
    this.mark = undefined;
    this.add(point, reach);
  }

  /** Also marks each strand that lies under the line. */
  sweep(from: ShapePoint, to: ShapePoint): void {
    const steps = Math.ceil(2 * distance(from, to));
    for (let step = 1; step <= steps; step++) {
      const [x, y] = [to.x - from.x, to.y - from.y].map((side) => (side * step) / steps);
      const point = { x: from.x + x, y: from.y + y } as ShapePoint;
      if (!this.marked?.has(point) && this.regions().some((region) => region.has(point)))
        this.add(point, 1);
    }
  }

  /** To delete from a proposal is to correct it, so that takes it first. */
  deleteMarked(): void {
    const { outliner, marked, mark } = this;
    if (!marked || !mark) return;
    if (mark.isProposed) this.offers.take();
    const around = grown(marked, MARGIN);
    let { scene } = outliner;
    for (const before of scene.targets) {
      const region = before.region.minus(marked);
      if (region.area === before.region.area) continue;
      const target = edited(before, region);
      const handmade = target.handmade?.plus(around.minus(region));
      scene = withTarget(scene, { ...target, handmade });
    }
    outliner.commit(scene, { corrections: mark.count });
  }

  /** The active target comes first, and the proposal last. */
  private regions(): Region[] {
    const { scene, active } = this.outliner;
    const others = scene.targets.filter((target) => target !== active);
    const targets = active ? [active, ...others] : others;
    return [...targets.map(({ region }) => region), ...this.offers.preview];
  }

  private add(point: ShapePoint, reach: number): void {
    const [{ scene }, regions] = [this.outliner, this.regions()];
    const under = regions.filter((region) => region.has(point));
    for (const region of under.length ? under : regions) {
      const strand = strandAt(region, point, reach);
      if (!strand) continue;
      const earlier = this.marked && this.mark;
      this.mark = {
        scene,
        region: earlier?.region.plus(strand) ?? strand,
        count: (earlier?.count ?? 0) + 1,
        isProposed: earlier?.isProposed || regions.indexOf(region) >= scene.targets.length,
      };
      return;
    }
  }
}

/** Which proposal is on offer for a picture of strands, and the ridge filter's sensitivity. */

import type { Outliner } from "../../model/outliner";
import type { Region } from "../../model/region";
import { type Scene, type Target, targetOf } from "../../model/scene";
import { type Offer, withOffer } from "./merging";

export interface RidgeFilter {
  defaultSensitivity: number;
  propose(sensitivity: number): Promise<Region>;
}

const FILTER = "filter";
const NOTHING: Region[] = [];

export class Offers {
  /** Why the filter's proposal could not be loaded. */
  failure?: string;
  private filter?: RidgeFilter;
  private filtered?: Offer;
  /** That of the dataset's model or of an upload. It is null once it is known that there is none. */
  private made?: Offer | null;
  /** The slider's position while its proposal is being worked out. */
  private wanted?: number;
  private previewed?: { scene: Scene; offer: Offer; regions: Region[] };
  private readonly shown = new Map<string, boolean>();

  constructor(private readonly outliner: Outliner) {}

  /** The proposal that the outline builds on. */
  get taken(): Target["taken"] {
    return this.outliner.scene.targets.find(({ taken }) => taken)?.taken;
  }

  /** The proposal of the model or the upload, if the outline builds on it. */
  get basis(): Offer | undefined {
    return this.made && this.made.id === this.taken?.id ? this.made : undefined;
  }

  /** The proposal that could be taken. */
  get open(): Offer | undefined {
    if (this.made) return this.basis ? undefined : this.made;
    return this.made === null && !this.taken ? this.filtered : undefined;
  }

  /** The open proposal, if it is drawn on the picture. */
  get visible(): Offer | undefined {
    const { open } = this;
    return open && this.shown.get(open.id) ? open : undefined;
  }

  /** The pixels that taking the visible proposal would add, for each target. */
  get preview(): Region[] {
    const [{ scene, size }, { visible }] = [this.outliner, this];
    if (!visible) return NOTHING;
    if (this.previewed?.scene !== scene || this.previewed.offer !== visible) {
      const regions = withOffer(scene, visible, size).targets.map(({ key, region }) =>
        region.minus(targetOf(scene, key)?.region ?? this.outliner.blank()),
      );
      this.previewed = { scene, offer: visible, regions: regions.filter(({ area }) => area) };
    }
    return this.previewed.regions;
  }

  /** Whether a proposal has come that the person has neither looked at nor turned down. */
  get isNews(): boolean {
    return Boolean(this.made && this.open && !this.shown.has(this.made.id));
  }

  /** Whether the server has yet to say what it proposes, or the filter to work it out. */
  get isAwaited(): boolean {
    return this.made === undefined || Boolean(this.filter && !this.filtered && !this.failure);
  }

  /** Undefined if the slider would change nothing. */
  get sensitivity(): number | undefined {
    if (!this.filter) return undefined;
    const settled = this.taken?.sensitivity ?? this.open?.sensitivity;
    return settled === undefined ? undefined : (this.wanted ?? settled);
  }

  /** Only the proposal that a blank picture opens with is taken without asking. */
  setMade(offer: Offer | null): void {
    const { outliner } = this;
    const isOpening = this.made === undefined && outliner.openedBlank;
    this.made = offer;
    if (offer && isOpening && !outliner.canUndo && !outliner.canRedo)
      outliner.startFrom(withOffer(outliner.scene, offer, outliner.size));
    if (offer && (this.basis || !outliner.scene.targets.length)) this.showAtFirst(offer);
    outliner.set({});
  }

  async setFilter(filter = this.filter): Promise<void> {
    this.filter = filter;
    if (!filter) return;
    const sensitivity = this.filtered?.sensitivity ?? filter.defaultSensitivity;
    this.filtered = await this.filterAt(filter, sensitivity);
    if (this.filtered && !this.outliner.scene.targets.length) this.showAtFirst(this.filtered);
    this.outliner.set({});
  }

  /** A slider moves faster than a large picture can follow, so only its last position counts. */
  async setSensitivity(sensitivity: number): Promise<void> {
    const { filter, outliner } = this;
    if (!filter) return;
    const isBusy = this.wanted !== undefined;
    this.wanted = sensitivity;
    outliner.set({});
    if (isBusy) return;
    let offer: Offer | undefined;
    do offer = await this.filterAt(filter, this.wanted);
    while (offer && offer.sensitivity !== this.wanted);
    [this.wanted, this.filtered] = [undefined, offer ?? this.filtered];
    if (offer && this.taken?.id === FILTER) this.commit(offer, "sensitivity");
    this.shown.set(FILTER, true);
    outliner.set({});
  }

  show(isShown: boolean): void {
    if (this.open) this.shown.set(this.open.id, isShown);
    this.outliner.cancel();
  }

  take(): void {
    const { open } = this;
    if (!open?.parts.some(({ region }) => region.area)) return;
    this.shown.set(open.id, true); // Undo then shows it again
    this.commit(open);
  }

  private commit(offer: Offer, undoGroup?: string): void {
    const { outliner } = this;
    outliner.commit(withOffer(outliner.scene, offer, outliner.size), { undoGroup, corrections: 0 });
  }

  private showAtFirst({ id }: Offer): void {
    this.shown.set(id, this.shown.get(id) ?? true);
  }

  private async filterAt(filter: RidgeFilter, sensitivity: number): Promise<Offer | undefined> {
    this.failure = undefined;
    try {
      const region = await filter.propose(sensitivity);
      return { id: FILTER, source: "ridges", parts: [{ region, label: "" }], sensitivity };
    } catch (error) {
      this.failure = (error as Error).message;
      return undefined;
    }
  }
}

/**
 * A manager's pass through the decided items, a screen of targets at a time. An item is accepted
 * once all its targets have been on confirmed screens, unless it was left out.
 */

import type {
  AcceptanceResult,
  DecidedItem,
  DecidedItems,
  DecidedTarget,
  ItemView,
  SeenItem,
} from "../../../api/schema";
import { Observable } from "../../../observable";

export type Order = "agreement" | "label";

export interface AcceptingSource {
  /** The items that follow the item `after`, with about that many targets. */
  read(targets: number, after?: number): Promise<DecidedItems>;
  accept(items: SeenItem[]): Promise<AcceptanceResult[]>;
}

export interface Tile {
  item: DecidedItem;
  target: DecidedTarget;
  position: number;
}

/** The tiles of two full screens: the one that is shown, and the next. */
const AHEAD = 48;
/**
 * Photographs mix labels, so labels come together only among the items that were read together.
 * More would make longer runs, but items would wait longer for their last target.
 */
const READ_AT_ONCE: Record<Order, number> = { agreement: AHEAD, label: 2 * AHEAD };

const asSeen = ({ id, version, targets }: DecidedItem): SeenItem => ({
  id,
  version,
  decisions: targets.map(({ decision_id }) => decision_id),
});

export class AcceptingModel extends Observable {
  /** Those that have not been on a confirmed screen. */
  tiles: Tile[] = [];
  readonly leftOut = new Set<number>();
  accepted = 0;
  /** The items that awaited a review when this pass began, less those that have had one. */
  remaining = 0;
  flagged = 0;
  refused: (AcceptanceResult & { name: string })[] = [];
  /** Confirmed items whose request failed. */
  unsent?: { items: DecidedItem[]; error: Error };
  sending = 0;
  readError?: Error;
  hasMore = true;
  private isReading = false;
  private last?: number;
  private readonly known = new Set<number>();
  private readonly source: AcceptingSource;
  private readonly order: Order;

  constructor(source: AcceptingSource, order: Order) {
    super();
    [this.source, this.order] = [source, order];
  }

  /** It is undefined until it is whole, so that no tile arrives just before the key press. */
  screen(capacity: number): Tile[] | undefined {
    return this.tiles.length >= capacity || !this.hasMore
      ? this.tiles.slice(0, capacity)
      : undefined;
  }

  /** The items that confirming these tiles would accept, and those that have more to show. */
  outcomeOf(screen: Tile[]): { complete: DecidedItem[]; continuing: DecidedItem[] } {
    const later = new Set(this.tiles.filter((t) => !screen.includes(t)).map(({ item }) => item));
    const items = [...new Set(screen.map(({ item }) => item))];
    const kept = items.filter(({ id }) => !this.leftOut.has(id));
    return {
      complete: kept.filter((item) => !later.has(item)),
      continuing: kept.filter((item) => later.has(item)),
    };
  }

  toggle({ item }: Tile): void {
    if (!this.leftOut.delete(item.id)) this.leftOut.add(item.id);
    this.notify();
  }

  confirm(screen: Tile[]): Promise<unknown> {
    if (!screen.every((tile) => this.tiles.includes(tile))) return Promise.resolve();
    const { complete } = this.outcomeOf(screen);
    this.tiles = this.tiles.filter((t) => !(screen.includes(t) || this.leftOut.has(t.item.id)));
    return Promise.all([this.send(complete), this.read()]);
  }

  /** Takes an item out of the grid if it is no longer as its tiles show it. */
  notice(now: ItemView): void {
    const shown = this.tiles.find(({ item }) => item.id === now.id)?.item;
    const isSame = (target: DecidedTarget, at: number) =>
      target.decision_id === now.targets[at]?.decision?.id;
    if (!shown || (shown.version === now.version && shown.targets.every(isSame))) return;
    this.tiles = this.tiles.filter(({ item }) => item !== shown);
    if (now.is_reviewed || now.state !== "final") this.remaining--;
    this.notify();
    this.read();
  }

  async read(): Promise<void> {
    if (this.isReading) return;
    [this.isReading, this.readError] = [true, undefined];
    try {
      while (this.hasMore && this.tiles.length < AHEAD) {
        this.notify();
        this.add(await this.source.read(READ_AT_ONCE[this.order], this.last));
      }
    } catch (error) {
      this.readError = error as Error;
    }
    this.isReading = false;
    this.notify();
  }

  async sendAgain(): Promise<void> {
    const items = this.unsent?.items ?? [];
    this.unsent = undefined;
    // A request takes a limited number of items, and many screens may have failed.
    for (let start = 0; start < items.length; start += AHEAD) {
      await this.send(items.slice(start, start + AHEAD));
    }
  }

  dismissRefusals(): void {
    this.refused = [];
    this.notify();
  }

  private add({ items, count, flagged }: DecidedItems): void {
    if (this.last === undefined) this.remaining = count;
    [this.flagged, this.hasMore] = [flagged, items.length > 0];
    this.last = items.at(-1)?.id ?? this.last;
    const fresh = items.filter(({ id }) => !this.known.has(id));
    for (const { id } of fresh) this.known.add(id);
    const tiles = fresh.flatMap((item) =>
      item.targets
        .map((target, position) => ({ item, target, position }))
        .sort((a, b) => (a.target.agreement ?? 1) - (b.target.agreement ?? 1)),
    );
    if (this.order === "label") tiles.sort((a, b) => a.target.label.localeCompare(b.target.label));
    this.tiles = [...this.tiles, ...tiles];
  }

  private async send(items: DecidedItem[]): Promise<void> {
    if (!items.length) return this.notify();
    this.sending++;
    this.notify();
    try {
      const results = await this.source.accept(items.map(asSeen));
      results.forEach((result, at) => {
        if (result.status === "accepted") this.accepted++;
        else this.refused = [...this.refused, { ...result, name: items[at].name }];
        if (result.status !== "changed") this.remaining--;
      });
    } catch (error) {
      this.unsent = { items: [...(this.unsent?.items ?? []), ...items], error: error as Error };
    }
    this.sending--;
    this.notify();
  }
}

/** A grid's page without a browser, for tests. It draws the tiles as the real view does. */

import { batchingSenderOf, type FakeServer, fakeRulesOf } from "../../../saving/fakes";
import { Outbox } from "../../../saving/outbox";
import { whileOpen } from "../../../saving/simulating";
import type { TargetHistory } from "../../pruning/model/targetHistory";
import { GridFlow } from "./gridFlow";
import type { Tile } from "./tile";

export class FakePage {
  readonly outbox: Outbox;
  readonly flow: GridFlow;
  readonly told: string[] = [];
  isClosed = false;
  hasPicture = (_tile: Tile) => true;
  private readonly drawn = new Map<TargetHistory, () => void>();

  constructor(server: FakeServer, storage: Storage, capacity: number) {
    const source = whileOpen(this, server);
    this.outbox = new Outbox(batchingSenderOf(source), whileOpen(this, storage), "mine:");
    this.outbox.sendNow();
    this.flow = new GridFlow(source, this.outbox, fakeRulesOf(server.task(1)));
    this.flow.onTaskDropped = this.flow.onLastShownLost = (reason) => this.told.push(reason);
    this.flow.subscribe(() => this.draw());
    this.flow.resize(capacity);
  }

  get tiles(): Tile[] {
    return this.flow.screen.tiles;
  }

  draw(): void {
    const { phase, opened } = this.flow;
    const tiles = phase === "working" && !opened ? this.tiles : [];
    for (const [target, hide] of this.drawn) {
      if (tiles.some((tile) => tile.target === target)) continue;
      hide();
      this.drawn.delete(target);
    }
    for (const tile of tiles) {
      if (!this.drawn.has(tile.target) && this.hasPicture(tile))
        this.drawn.set(tile.target, tile.show());
    }
  }

  /** Clicks one of a tile's ends. */
  toggle(tile: Tile, end = 0): void {
    this.flow.screen.edit(tile, tile.toggleOf(tile.ends[end]));
  }
}

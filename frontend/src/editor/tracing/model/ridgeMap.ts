/** How much each pixel of a photograph looks like a strand's centre, and how wide it is there. */

import { Observable } from "../../../observable";
import type { Size } from "../../outlining/model/region";
import type { Box } from "../../shared/points";

/** Under this strength the picture shows no strand. The clearest has 255. */
export const FAINTEST = 30;
/** A tile takes half a megabyte. Those that were used longest ago make room. */
const MAX_TILES = 128;

export interface RidgeSource extends Size {
  tileSize: number;
  /** The median over the picture's strands. */
  typicalRadius: number;
  /** A byte of strength for each pixel, row by row, and then a byte of radius. */
  tile(column: number, row: number): Promise<Uint8Array>;
  /** For each pixel, the lowest sensitivity from 1 to 100 at which it is proposed, or 0. */
  proposal(): Promise<Uint8Array>;
}

/** It tells its listeners when a tile has arrived or failed. */
export class RidgeMap extends Observable {
  /** Why a tile could not be loaded. No more are asked for until `retry`. */
  failure?: Error;
  private readonly columns: number;
  private readonly tiles: (Uint8Array | undefined)[] = [];
  /** The tiles that are here or on their way, the last used last. */
  private readonly wanted = new Set<number>();

  constructor(readonly source: RidgeSource) {
    super();
    this.columns = Math.ceil(source.width / source.tileSize);
  }

  /** Whether the box can be read. If not, its tiles are fetched. */
  loads({ left, top, right, bottom }: Box): boolean {
    const { width, height, tileSize } = this.source;
    const tileAt = (value: number, side: number) =>
      Math.floor(Math.min(Math.max(Math.round(value), 0), side - 1) / tileSize);
    let isLoaded = true;
    for (let row = tileAt(top, height); row <= tileAt(bottom, height); row++) {
      for (let column = tileAt(left, width); column <= tileAt(right, width); column++) {
        this.want(column, row);
        isLoaded &&= this.tiles[row * this.columns + column] !== undefined;
      }
    }
    return isLoaded;
  }

  /** It is 0 outside the picture. The coordinates are whole. */
  strength(x: number, y: number): number {
    return this.byte(x, y, 0);
  }

  /** Half the strand's width, or 0 where the picture gives none. */
  radius(x: number, y: number): number {
    return (this.byte(x, y, 1) / 32) ** 2;
  }

  retry(): void {
    this.failure = undefined;
    this.notify();
  }

  private byte(x: number, y: number, plane: 0 | 1): number {
    const { width, height, tileSize } = this.source;
    if (x < 0 || y < 0 || x >= width || y >= height) return 0;
    const column = Math.floor(x / tileSize);
    const row = Math.floor(y / tileSize);
    const tile = this.tiles[row * this.columns + column];
    if (!tile) return 0;
    const tileWidth = Math.min(tileSize, width - column * tileSize);
    const index = (y - row * tileSize) * tileWidth + x - column * tileSize;
    return tile[plane * (tile.length >> 1) + index];
  }

  private want(column: number, row: number): void {
    const index = row * this.columns + column;
    if (!this.wanted.delete(index)) {
      if (this.failure) return;
      this.fetch(column, row, index);
    }
    this.wanted.add(index);
    if (this.wanted.size <= MAX_TILES) return;
    const [oldest] = this.wanted;
    this.wanted.delete(oldest);
    this.tiles[oldest] = undefined;
  }

  private async fetch(column: number, row: number, index: number): Promise<void> {
    try {
      const tile = await this.source.tile(column, row);
      if (this.wanted.has(index)) this.tiles[index] = tile;
    } catch (error) {
      this.wanted.delete(index);
      this.failure = error as Error;
    }
    this.notify();
  }
}

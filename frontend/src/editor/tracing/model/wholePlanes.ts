/** Serves a ridge map that is in memory, as the tests and the scripted tracer have it. */

import type { Size } from "../../outlining/model/region";
import type { RidgeSource } from "./ridgeMap";

export interface Planes extends Size {
  strength: Uint8Array;
  radius: Uint8Array;
  proposal: Uint8Array;
  typicalRadius: number;
}

export function sourceOf(planes: Planes, tileSize: number): RidgeSource {
  const { width, height, typicalRadius } = planes;
  async function tile(column: number, row: number): Promise<Uint8Array> {
    const [left, top] = [column * tileSize, row * tileSize];
    const [wide, high] = [Math.min(tileSize, width - left), Math.min(tileSize, height - top)];
    const bytes = new Uint8Array(2 * wide * high);
    [planes.strength, planes.radius].forEach((plane, index) => {
      for (let y = 0; y < high; y++) {
        const start = (top + y) * width + left;
        bytes.set(plane.subarray(start, start + wide), (index * high + y) * wide);
      }
    });
    return bytes;
  }
  return { width, height, tileSize, typicalRadius, tile, proposal: async () => planes.proposal };
}

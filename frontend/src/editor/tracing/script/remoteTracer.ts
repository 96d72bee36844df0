/**
 * Lets `benchmarks/clicks.py` work the Trace tool under Node. Each line of its input is a call, as
 * `[name, ...arguments]`, and each line of its output is the reply. No page imports this.
 */

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import type { Rle } from "../../../api/schema";
import type { Region } from "../../outlining/model/region";
import { fromRle, toRle } from "../../outlining/model/rle";
import { pointAt } from "../model/pixels";
import { RidgeMap } from "../model/ridgeMap";
import { strandAt } from "../model/strandAt";
import { Tracer } from "../model/tracer";
import { sourceOf } from "../model/wholePlanes";

const TILE_SIZE = 512;

let traced: Region;
let tracer: Tracer;
let reach: number;

async function settled(): Promise<void> {
  while (tracer.isSearching) await setImmediate();
}

const CALLS = {
  /** The file has the planes of strength, radius and proposal, one after another. */
  open(file: string, typicalRadius: number, mask: Rle, pointerReach: number) {
    [traced, reach] = [fromRle(mask), pointerReach];
    const bytes = new Uint8Array(readFileSync(file));
    const area = bytes.length / 3;
    const [strength, radius, proposal] = [0, 1, 2].map((n) =>
      bytes.slice(n * area, (n + 1) * area),
    );
    const planes = { ...traced.size, strength, radius, proposal, typicalRadius };
    tracer = new Tracer(traced.size, {
      traced: () => traced,
      keep({ added }) {
        traced = traced.plus(added);
      },
    });
    tracer.useMap(new RidgeMap(sourceOf(planes, TILE_SIZE)));
  },
  async aim(x: number, y: number, isStraight: boolean) {
    tracer.leave();
    tracer.setStraight(isStraight);
    tracer.aim(pointAt(x, y), reach);
    await settled();
    return tracer.course?.points.map((point) => [point.x, point.y]) ?? [];
  },
  /** Returns whether the strand goes on. */
  async click(x: number, y: number, isStraight: boolean) {
    tracer.leave();
    tracer.setStraight(isStraight);
    tracer.click(pointAt(x, y), reach);
    await settled();
    return tracer.anchor !== undefined;
  },
  end: () => tracer.end(),
  strand(x: number, y: number) {
    const strand = strandAt(traced, pointAt(x, y), reach);
    return strand && toRle(strand);
  },
  delete(x: number, y: number) {
    const strand = strandAt(traced, pointAt(x, y), reach);
    if (strand) traced = traced.minus(strand);
  },
  mask: () => toRle(traced),
};

for await (const line of createInterface(process.stdin)) {
  const [name, ...given] = JSON.parse(line) as [keyof typeof CALLS];
  const reply = await (CALLS[name] as (...given: unknown[]) => unknown)(...given);
  console.log(JSON.stringify(reply ?? null));
}

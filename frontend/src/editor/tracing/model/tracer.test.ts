import { describe, expect, test, vi } from "vitest";
import { Region } from "../../outlining/model/region";
import { at, where } from "../../outlining/model/testRegions";
import { proposalOf } from "./proposal";
import { RidgeMap } from "./ridgeMap";
import type { Stretch } from "./stretch";
import { countHoles, countPieces, mapOf, planesOf, type TestLine } from "./testMaps";
import { Tracer } from "./tracer";
import { sourceOf } from "./wholePlanes";

const SIZE = { width: 150, height: 100 };
const REACH = 6;

const line = (...flat: number[]): TestLine => ({
  corners: flat.flatMap((x, index) => (index % 2 ? [] : [[x, flat[index + 1]] as const])),
});
const ARCH = line(10, 80, 40, 20, 100, 20, 130, 80);
const LEVEL = line(10, 50, 140, 50);

function tracerOn(map: RidgeMap | undefined, traced = new Region(SIZE)) {
  const state = { traced, kept: [] as Stretch[] };
  const tracer = new Tracer(SIZE, {
    traced: () => state.traced,
    keep(stretch) {
      state.kept.push(stretch);
      state.traced = state.traced.plus(stretch.added);
    },
  });
  tracer.useMap(map);
  async function click(...flat: number[]) {
    for (const [x, y] of line(...flat).corners) tracer.click(at(x, y), REACH);
    await vi.waitUntil(() => !tracer.isBusy, { interval: 1 });
  }
  return Object.assign(state, { tracer, click });
}

describe("the path", () => {
  test("follows a bend between two clicks that miss, with the picture's width", async () => {
    const work = tracerOn(await mapOf(SIZE, [{ ...ARCH, radius: 2.5 }]));
    await work.click(14, 81, 126, 81);
    expect(work.traced.columns[70]).toEqual([18, 23]);
    expect([countPieces(work.traced), work.kept[0].drawn.area]).toEqual([1, 0]);
  });

  test("stays on a faint strand beside a thick one that joins it at both ends", async () => {
    const thick = { ...line(10, 50, 20, 38, 130, 38, 140, 50), radius: 4, strength: 255 };
    const work = tracerOn(await mapOf(SIZE, [thick, { ...LEVEL, radius: 1, strength: 100 }]));
    await work.click(24, 48, 126, 48);
    expect(work.traced.columns[75]).toEqual([49, 52]);
  });

  test("goes round a hairpin, also if the strand fades on the way", async () => {
    const hairpin = [line(10, 40, 120, 40, 130, 55, 120, 70, 80, 70), line(74, 70, 10, 70)];
    const work = tracerOn(await mapOf(SIZE, hairpin));
    await work.click(50, 40, 50, 70);
    expect([work.traced.has(at(130, 55)), work.traced.has(at(50, 55))]).toEqual([true, false]);
  });

  test("follows a very faint strand rather than a detour by a clear one", async () => {
    const faint = { ...line(40, 50, 100, 50), strength: 35 };
    const work = tracerOn(await mapOf(SIZE, [line(40, 50, 40, 20, 95, 20, 95, 40), faint]));
    await work.click(40, 50, 100, 50);
    expect(work.traced.box.top).toBeGreaterThan(45);
  });

  test("is live, and the same after the pointer has been elsewhere", async () => {
    const { tracer, click, kept } = tracerOn(await mapOf(SIZE, [ARCH]));
    await click(10, 80);
    for (const x of [30, 140, 70, 130]) tracer.aim(at(x, 80), REACH);
    await vi.waitUntil(() => !tracer.course?.isDrawn.includes(true), { interval: 1 });
    expect(tracer.course?.points).toContainEqual(at(70, 20));
    expect(kept).toEqual([]);
  });

  test("has a drawn width only across a gap in the picture", async () => {
    const work = tracerOn(await mapOf(SIZE, [line(10, 50, 60, 50), line(90, 50, 140, 50)]));
    await work.click(10, 50, 140, 50);
    const { left, right } = work.kept[0].drawn.box;
    expect([left, right]).toEqual([expect.closeTo(62, -0.7), expect.closeTo(88, -0.7)]);
    expect(work.traced.columns[75]).toEqual([49, 52]);
  });

  test.each(["the straight key", "no map"])("is straight and drawn with %s", async (cause) => {
    const work = tracerOn(cause === "no map" ? undefined : await mapOf(SIZE, [ARCH]));
    work.tracer.setStraight(cause !== "no map");
    await work.click(10, 80, 130, 80);
    expect(work.traced.columns[70]).toEqual([79, 82]);
    expect(work.kept[0].drawn.area).toBe(work.traced.area);
  });
});

describe("clicks", () => {
  test.each([
    { strength: 200, y: 55, lands: 50 },
    { strength: 60, y: 51, lands: 50 },
    { strength: 25, y: 54, lands: 54 },
  ])("at $y, by a line of strength $strength, land at $lands", async ({ strength, y, lands }) => {
    const work = tracerOn(await mapOf(SIZE, [{ ...LEVEL, strength }]));
    await work.click(70, y);
    expect(work.tracer.anchor).toEqual(at(70, lands));
  });

  test("go on from the last one, until a double click", async () => {
    const work = tracerOn(await mapOf(SIZE, [ARCH]));
    await work.click(10, 80, 70, 20, 130, 80, 130, 81);
    expect([work.kept.length, countPieces(work.traced)]).toEqual([2, 1]);
    expect(work.tracer.anchor).toBeUndefined();
  });

  test("wait for their tiles, and are kept straight if those fail", async () => {
    const source = sourceOf(planesOf(SIZE, [ARCH]), 32);
    const waiting = tracerOn(new RidgeMap(source));
    await waiting.click(10, 80, 130, 80);
    expect(waiting.traced.has(at(70, 20))).toBe(true);

    const broken = new RidgeMap({ ...source, tile: () => Promise.reject(new Error("offline")) });
    const failed = tracerOn(broken);
    await failed.click(10, 80, 130, 80);
    expect([failed.kept[0].drawn.has(at(70, 80)), broken.failure?.message]).toEqual([
      true,
      "offline",
    ]);
  });
});

describe("a strand that is traced already", () => {
  const trunk = (top: number, bottom: number) =>
    where(150, 100, (x, y) => y >= top && y <= bottom && x >= 5 && x <= 145);

  test("is not thickened by a path along it, even if it lies beside the ridge", async () => {
    for (const traced of [trunk(50, 50), trunk(52, 53)]) {
      const work = tracerOn(await mapOf(SIZE, [{ ...LEVEL, radius: 3 }]), traced);
      await work.click(20, 50, 130, 50);
      expect(work.kept[0].added.area).toBe(0);
    }
  });

  test("is lengthened from its tip by a click a little beyond it", async () => {
    const half = trunk(49, 51).minus(where(150, 100, (x) => x > 70));
    const work = tracerOn(await mapOf(SIZE, [LEVEL]), half);
    await work.click(75, 51, 130, 50);
    expect(countPieces(work.traced)).toBe(1);
  });

  test("does not take a click on a close neighbour", async () => {
    const work = tracerOn(await mapOf(SIZE, [LEVEL, line(10, 56, 140, 56)]), trunk(49, 51));
    await work.click(20, 55, 130, 55);
    expect([countPieces(work.traced), work.traced.columns[70]]).toEqual([2, [49, 52, 55, 58]]);
  });

  test("has even a gap of one pixel closed", async () => {
    const broken = trunk(49, 51).minus(where(150, 100, (x) => x === 70));
    const work = tracerOn(await mapOf(SIZE, [LEVEL]), broken);
    await work.click(50, 50, 90, 50);
    expect(work.traced.columns).toEqual(trunk(49, 51).columns);
  });

  test.each([70, 40, 10, -60])("is joined from x = %i with no gap, spur or hole", async (x) => {
    const side = { ...line(x, 90, 70, 50), radius: 3 };
    const work = tracerOn(await mapOf(SIZE, [{ ...LEVEL, radius: 1 }, side]), trunk(50, 50));
    await work.click((x + 70) / 2, 70, 72, 47);
    expect([countPieces(work.traced), countHoles(work.traced)]).toEqual([1, 0]);
    expect(work.traced.box.top).toBe(49.5);
    expect(work.tracer.anchor).toBeUndefined();
  });
});

test("a higher sensitivity proposes fainter strands too", async () => {
  const map = await mapOf(SIZE, [LEVEL, { ...line(10, 20, 140, 20), strength: 80 }]);
  expect((await proposalOf(map, 0.5)).columns[70]).toEqual([49, 52]);
  expect((await proposalOf(map, 0.8)).columns[70]).toEqual([19, 22, 49, 52]);
});

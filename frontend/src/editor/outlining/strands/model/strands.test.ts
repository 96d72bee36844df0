import { beforeAll, describe, expect, test, vi } from "vitest";
import type { SavedAnswer } from "../../../shared/editorState";
import { proposalOf } from "../../../tracing/model/proposal";
import type { RidgeMap } from "../../../tracing/model/ridgeMap";
import { mapOf } from "../../../tracing/model/testMaps";
import { Outliner } from "../../model/outliner";
import type { Region } from "../../model/region";
import { fromRle, toRle } from "../../model/rle";
import { at, where } from "../../model/testRegions";
import { type StrandTool, strandTools } from "../tools";
import type { Offer } from "./merging";
import { NOT_TAKEN, Strands } from "./strands";

const SIZE = { width: 120, height: 100 };
// A bent trunk with one clear branch. The filter finds the faint strand only when it is sensitive.
const [TRUNK, BEND, BRANCH, FAINT] = [at(25, 45), at(40, 60), at(80, 40), at(60, 90)];
let map: RidgeMap;
beforeAll(async () => {
  // biome-ignore format: one line a strand
  map = await mapOf(SIZE, [
    { corners: [[10, 30], [40, 60], [110, 60]] },
    { corners: [[80, 60], [80, 15]] },
    { corners: [[20, 90], [100, 90]], strength: 80 },
  ]);
});

const pointing = (x: number, y: number) => ({
  point: at(x, y),
  reach: 4,
  isShifted: false,
  adds: false,
});

async function open(saved?: SavedAnswer, made: Offer | null = null) {
  const outliner = new Outliner(SIZE, [], saved && JSON.parse(JSON.stringify(saved)), true);
  const strands = new Strands(outliner);
  const [tools, { trace, offers }] = [strandTools(strands), strands];
  trace.tracer.useMap(map);
  offers.setMade(made);
  await offers.setFilter({ defaultSensitivity: 0.5, propose: (s) => proposalOf(map, s) });
  const settled = () => vi.waitUntil(() => !trace.tracer.isBusy, { interval: 1 });
  async function click(tool: StrandTool, ...points: [number, number][]) {
    for (const point of points) tools[tool].click?.(outliner, pointing(...point));
    await settled();
  }
  async function drag(tool: StrandTool, from: [number, number], to: [number, number]) {
    tools[tool].drag?.(outliner, at(...from), pointing(...to));
    tools[tool].drop?.(outliner);
    await settled();
  }
  const has = (...points: (typeof TRUNK)[]) =>
    points.map((point) => outliner.scene.targets.some(({ region }) => region.has(point)));
  return { outliner, strands, trace, offers, tools, click, drag, has };
}

const row = (y: number) => where(120, 100, (_, at) => Math.abs(at - y) <= 1);
const ofModel = (id: string, ...regions: Region[]): Offer => ({
  id,
  source: "dataset",
  parts: regions.map((region) => ({ region, label: "" })),
});

describe("the Trace tool", () => {
  test("two clicks follow a bend, and all strands go to one target with measured widths", async () => {
    const { outliner, trace, click, has } = await open();
    await click("trace", [10, 30], [110, 60]);
    trace.end();
    await click("trace", [20, 90], [100, 90]);
    expect(has(TRUNK, BEND, FAINT, BRANCH)).toEqual([true, true, true, false]);
    expect(outliner.answer()).toMatchObject({ outlines: [{ drawn: undefined }], corrections: 2 });
  });

  test("Enter ends an open strand, and only the next one submits", async () => {
    const { outliner, offers, trace, click } = await open();
    offers.show(false);
    await click("trace", [10, 30], [110, 60]);
    expect([outliner.prepareToSubmit(), trace.isOpen]).toEqual([false, false]);
    expect(outliner.prepareToSubmit()).toBe(true);
  });

  test("Undo goes back click by click, and stops at the strand's beginning", async () => {
    const { trace, click, drag, has } = await open();
    await drag("trace", [20, 90], [100, 90]);
    expect(trace.isOpen).toBe(false);
    await click("trace", [10, 30], [60, 60], [110, 60]);
    trace.undo();
    expect([has(BEND, at(100, 60)), trace.tracer.anchor]).toEqual([[true, false], at(60, 60)]);
    trace.undo();
    trace.undo();
    expect([has(BEND, FAINT), trace.isOpen]).toEqual([[false, true], false]);
  });

  test("a pinch that began as a drag leaves no strand open", async () => {
    const { outliner, trace, tools } = await open();
    tools.trace.drag?.(outliner, at(10, 30), pointing(20, 40));
    expect(trace.isOpen).toBe(true);
    tools.trace.abort?.();
    expect([trace.isOpen, outliner.canUndo]).toEqual([false, false]);
  });
});

describe("drawn widths", () => {
  const drawnAt = ({ outlines }: SavedAnswer, ...points: (typeof TRUNK)[]) => {
    const drawn = outlines?.[0].drawn;
    return points.map((point) => Boolean(drawn && fromRle(drawn).has(point)));
  };

  test("are what was painted, drawn straight or trimmed, through a reload and Undo", async () => {
    const { outliner, offers, trace, click, drag } = await open();
    offers.show(false);
    await drag("trace", [10, 30], [110, 60]);
    await drag("brush", [60, 60], [60, 20]);
    trace.toggleStraight();
    await drag("trace", [10, 75], [50, 75]);
    await click("polygon", [100, 5], [115, 5], [115, 20], [100, 5]);
    await drag("eraser", [90, 64], [100, 64]);
    const places = [TRUNK, at(60, 60), at(60, 30), at(30, 75), at(112, 8), at(95, 60)];
    expect(drawnAt(outliner.answer(), ...places)).toEqual([false, false, true, true, true, true]);
    const again = (await open(outliner.draft())).outliner;
    expect(again.answer()).toEqual(outliner.answer());
    for (let step = 0; step < 7 && again.scene.corrections > 2; step++) again.undo();
    expect(drawnAt(again.answer(), ...places)).toEqual([false, false, true, false, false, false]);
  });

  test("an outline that was sent back keeps them, less what is deleted", async () => {
    const sentBack = [{ shape: toRle(row(10).plus(row(50))), drawn: toRle(row(10)) }];
    const outliner = new Outliner(SIZE, sentBack, null, true);
    expect(drawnAt(outliner.answer(), at(5, 10), at(5, 50))).toEqual([true, false]);
    strandTools(new Strands(outliner)).delete.click?.(outliner, pointing(50, 10));
    expect(outliner.answer().outlines).toMatchObject([{ shape: toRle(row(50)), drawn: undefined }]);
  });

  test("a proposal brings its own, which go when it is replaced", async () => {
    const { outliner, offers, drag } = await open();
    await drag("trace", [20, 90], [100, 90]);
    const region = row(10).plus(row(90));
    offers.setMade({ ...ofModel("a"), parts: [{ region, label: "", drawn: region }] });
    offers.take();
    expect(drawnAt(outliner.answer(), at(5, 10), FAINT)).toEqual([true, false]);
    offers.setMade(ofModel("b", row(10)));
    offers.take();
    expect(outliner.answer().outlines?.[0].drawn).toBeUndefined();
  });

  test("all of a draft from before the Trace tool is drawn", async () => {
    const present = {
      targets: [{ key: 1, label: "" }],
      active: 1,
      dropped: [],
      sharedCorners: 0,
      corners: [],
    };
    const editor_state = JSON.stringify({ format_version: 1, present, undo: [], redo: [] });
    const { outliner } = await open({ outlines: [{ shape: toRle(row(10)) }], editor_state });
    expect(outliner.active?.drawn).toEqual(row(10));
  });
});

describe("the ridge filter's proposal", () => {
  test("holds a submission while it is shown and not taken", async () => {
    const { outliner, offers, drag } = await open();
    expect([outliner.prepareToSubmit(), outliner.warning]).toEqual([false, NOT_TAKEN]);
    await drag("trace", [20, 90], [100, 90]);
    expect([outliner.prepareToSubmit(), outliner.warning]).toEqual([false, NOT_TAKEN]);
    offers.take();
    expect(outliner.prepareToSubmit()).toBe(true);
    expect(outliner.answer()).toMatchObject({ outlines: [{}], from_filter: true, corrections: 1 });
  });

  test("one click takes it and deletes the strand that was marked", async () => {
    const { outliner, strands, tools, click, has } = await open();
    tools.delete.hover?.(outliner, pointing(82, 40));
    const { marked } = strands.deletion;
    expect([marked?.has(BRANCH), marked?.has(BEND), outliner.canUndo]).toEqual([
      true,
      false,
      false,
    ]);
    await click("delete", [82, 40]);
    expect(has(BRANCH, BEND, at(80, 60))).toEqual([false, true, true]);
  });

  test("what was traced or deleted outlasts the slider, also after a reload", async () => {
    const first = await open();
    first.offers.take();
    await first.click("delete", [80, 40]);
    await first.drag("trace", [20, 90], [50, 90]);
    const { outliner, offers, has } = await open(first.outliner.draft());
    await offers.setSensitivity(0.9);
    expect(has(BRANCH, FAINT, TRUNK, at(30, 90))).toEqual([false, true, true, true]);
    await offers.setSensitivity(0.05);
    expect(has(BRANCH, FAINT, TRUNK, at(30, 90))).toEqual([false, false, false, true]);
    outliner.undo();
    expect([outliner.answer(), offers.sensitivity]).toEqual([first.outliner.answer(), 0.5]);
  });

  test("only the slider's last position counts", async () => {
    const { offers } = await open();
    await Promise.all([0.1, 0.3, 0.9].map((sensitivity) => offers.setSensitivity(sensitivity)));
    expect([offers.sensitivity, offers.preview[0].has(FAINT)]).toEqual([0.9, true]);
  });
});

describe("the proposal of a model", () => {
  test("is what a blank picture starts from, with no draft and no correction", async () => {
    const { outliner, offers } = await open(undefined, ofModel("a", row(10), row(50)));
    expect([outliner.canUndo, offers.open, outliner.prepareToSubmit()]).toEqual([
      false,
      undefined,
      true,
    ]);
    const outlines = [10, 50].map((y, proposal) => ({ shape: toRle(row(y)), proposal }));
    expect(outliner.answer()).toMatchObject({ outlines, corrections: 0 });
  });

  test("does not replace an earlier answer that there is no target", async () => {
    const { outliner, offers } = await open({ outlines: [] }, ofModel("a", row(10)));
    expect([outliner.scene.targets, offers.open?.id]).toEqual([[], "a"]);
  });

  test("is only offered if it comes later, and then keeps the person's corrections", async () => {
    const { outliner, offers, click, drag, has } = await open(
      undefined,
      ofModel("a", row(5).plus(row(75))),
    );
    await click("delete", [50, 5]);
    await drag("trace", [20, 90], [100, 90]);
    const before = outliner.answer();
    offers.setMade(ofModel("b", row(6).plus(row(50))));
    expect([outliner.answer(), offers.isNews, outliner.prepareToSubmit()]).toEqual([
      before,
      true,
      true,
    ]);
    offers.take();
    expect(has(at(50, 7), at(50, 75), at(50, 50), FAINT)).toEqual([false, false, true, true]);
  });

  test("changes nothing in a finished region, which outlasts a reload", async () => {
    const first = await open();
    first.offers.take();
    await first.drag("finish", [-20, -20], [59.4, 200]);
    const { strands, offers, has } = await open(first.outliner.draft());
    expect(strands.finishedRegion().boxes).toEqual([[0, 0, 60, 100]]);
    offers.setMade(ofModel("a", row(5)));
    offers.take();
    expect(has(at(59, 5), at(60, 5), TRUNK, BRANCH)).toEqual([false, true, true, false]);
  });
});

test("a proposal is awaited until both the server and the filter have answered", async () => {
  const { offers } = new Strands(new Outliner(SIZE, [], undefined, true));
  expect(offers.isAwaited).toBe(true);
  offers.setMade(null);
  const filtering = offers.setFilter({ defaultSensitivity: 0.5, propose: async () => row(5) });
  expect(offers.isAwaited).toBe(true);
  await filtering;
  expect(offers.isAwaited).toBe(false);
});

test("a drag with Delete deletes each strand that it crosses, as one step", async () => {
  const rows = row(10).plus(row(30)).plus(row(50));
  const { outliner, drag } = await open(undefined, ofModel("a", rows));
  await drag("delete", [60, 2], [60, 40]);
  expect([outliner.active?.region, outliner.scene.corrections]).toEqual([row(50), 2]);
  outliner.undo();
  expect([outliner.active?.region, outliner.scene.corrections]).toEqual([rows, 0]);
});

test("a large network keeps many steps to undo after a reload", async () => {
  const dense = where(120, 100, (x, y) => (x * 7 + y * 13) % 5 < 2);
  const { outliner, click } = await open(undefined, ofModel("a", dense));
  for (let step = 0; step < 30; step++) await click("brush", [4 * step, 3 * step]);
  const again = (await open(outliner.draft())).outliner;
  while (again.canUndo) again.undo();
  expect(again.active?.region).toEqual(dense);
});

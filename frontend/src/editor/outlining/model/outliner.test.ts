import { describe, expect, test, vi } from "vitest";
import type { Prompt } from "../../../api/schema";
import { Viewport } from "../../shared/canvas/viewport";
import { clickCrosshair, moveCrosshair, releaseCrosshair } from "../../shared/crosshair";
import type { ShapePoint } from "../../shared/points";
import { Assistant } from "../assistant";
import { toolsWith } from "../tools";
import { deleteHandle, insertHandle, movedTarget, spreadHandles } from "./handleEdits";
import { Outliner } from "./outliner";
import { handleNear, handlesOf, polygonOf, positionOf, regionOf } from "./polygon";
import type { Region } from "./region";
import { toRle } from "./rle";
import { at, disc, ringAndSpeck, where } from "./testRegions";

const pointing = (x: number, y: number) => ({
  point: at(x, y),
  reach: 2,
  isShifted: false,
  adds: false,
});

const outlinerOf = (...regions: Region[]) =>
  new Outliner(
    { width: 120, height: 100 },
    regions.map((region) => ({ shape: toRle(region) })),
  );

function withModel(outliner: Outliner, found: Region) {
  const prompts: Prompt[] = [];
  const assistant = new Assistant(outliner, {
    async segment(prompt) {
      prompts.push(prompt);
      return toRle(found);
    },
    skeletonize: async () => "",
  });
  return { assistant, prompts, tools: toolsWith(assistant) };
}

const reloaded = (outliner: Outliner) =>
  new Outliner(outliner.size, [], JSON.parse(JSON.stringify(outliner.draft())));
const regionsOf = ({ scene }: Outliner) => scene.targets.map(({ region }) => region);

describe("handles", () => {
  test("they are spread evenly, over holes and other parts too", () => {
    const polygon = polygonOf(ringAndSpeck, 40);
    expect(polygon.map((ring) => ring.length)).toEqual([40, 15, 6]);
    const gaps = polygon[0].map(([a], index) => {
      const [b] = polygon[0][(index + 1) % 40];
      return Math.hypot(a.x - b.x, a.y - b.y);
    });
    expect(Math.max(...gaps) - Math.min(...gaps)).toBeLessThan(2);
  });

  test("moving one changes no pixel beyond its neighbours", () => {
    const outliner = outlinerOf(ringAndSpeck);
    const handle = handleNear(outliner.polygon, at(90, 50), 5);
    if (!handle) throw new Error("No handle is there.");
    const { region } = movedTarget(outliner, handle, at(105, 50));
    const changed = region.minus(ringAndSpeck).plus(ringAndSpeck.minus(region));
    expect(region.has(at(100, 50))).toBe(true);
    expect(changed.box.left).toBeGreaterThan(86);
    expect(changed.box.bottom - changed.box.top).toBeLessThan(15);
  });

  test("inserting and spreading change nothing, and deleting a hole's handles fills it", () => {
    const outliner = outlinerOf(ringAndSpeck);
    spreadHandles(outliner, 8);
    const count = handlesOf(outliner.polygon).length;
    expect(insertHandle(outliner, at(50, 50), 3)).toBe(false);
    expect(insertHandle(outliner, at(65, 13), 3)).toBe(true);
    expect(handlesOf(outliner.polygon)).toHaveLength(count + 1);
    expect(regionOf(outliner.size, outliner.polygon)).toEqual(ringAndSpeck);
    while (outliner.polygon.length === 3) deleteHandle(outliner, { ring: 1, index: 0 });
    expect(outliner.active?.region).toEqual(ringAndSpeck.plus(disc(50, 50, 15)));
  });
});

describe("tools", () => {
  test("a polygon drawn either way round is a target with its corners as handles", () => {
    const corners = [at(9.5, 9.5), at(9.5, 29.5), at(39.5, 29.5), at(39.5, 9.5)];
    for (const order of [corners, corners.toReversed()]) {
      const outliner = outlinerOf();
      const { polygon } = withModel(outliner, ringAndSpeck).tools;
      for (const { x, y } of [...order, order[0]]) polygon.click?.(outliner, pointing(x, y));
      expect(outliner.active?.region.area).toBe(600);
      const places = handlesOf(outliner.polygon).map((handle) =>
        positionOf(outliner.polygon, handle),
      );
      expect(places).toEqual(corners.toReversed());
    }
  });

  test("a stroke is one step to undo, and Escape aborts it", () => {
    const outliner = outlinerOf(disc(50, 50, 20));
    const { brush } = withModel(outliner, ringAndSpeck).tools;
    for (const x of [70, 80, 90]) brush.drag?.(outliner, at(60, 50), pointing(x, 50));
    brush.drop?.(outliner);
    expect(outliner.active?.region.has(at(88, 50))).toBe(true);
    brush.drag?.(outliner, at(50, 50), pointing(50, 95));
    outliner.cancel();
    expect(outliner.active?.region.has(at(50, 90))).toBe(false);
    outliner.undo();
    expect([outliner.active?.region, outliner.canUndo]).toEqual([disc(50, 50, 20), false]);
  });

  test("clicks build on each other, and hold back a submission until they are answered", async () => {
    const outliner = outlinerOf();
    const { assistant, prompts } = withModel(outliner, disc(50, 50, 20));
    assistant.click({ point: at(50, 50), isInside: true });
    const second = assistant.click({ point: at(5, 5), isInside: false });
    expect(outliner.prepareToSubmit()).toBe(false);
    await second;
    expect(prompts[1]).toMatchObject({ inside: [[50, 50]], outside: [[5, 5]] });
    expect([outliner.scene.targets.length, outliner.prepareToSubmit()]).toEqual([1, true]);
  });

  test("a proposal is offered again once its target is removed", () => {
    const outliner = outlinerOf();
    outliner.propose([
      { label: "ring", score: 0.9, shape: toRle(ringAndSpeck) },
      { label: "other", score: 0.9, shape: toRle(disc(50, 50, 10)) },
    ]);
    outliner.accept();
    outliner.drop();
    expect(outliner.answer()).toMatchObject({
      outlines: [{ label: "ring", proposal: 0 }],
      dropped_proposals: [1],
    });
    outliner.clear();
    expect(outliner.openProposals.map(({ label }) => label)).toEqual(["ring"]);
  });
});

describe("a click on a target that a person has worked on", () => {
  const box = (left: number, top: number, right: number, bottom: number) =>
    where(120, 100, (x, y) => left <= x && x < right && top <= y && y < bottom);
  const [body, bump, tail] = [box(30, 30, 90, 70), box(10, 40, 30, 60), box(90, 45, 115, 55)];
  const click = (outliner: Outliner, found: Region, point: ShapePoint, isInside: boolean) =>
    withModel(outliner, found).assistant.click({ point, isInside });

  test("takes only the part there, though the model's edge lies further in all round", async () => {
    const outliner = outlinerOf(body.plus(bump).plus(tail));
    await click(outliner, box(32, 32, 88, 68), at(20, 50), false);
    const [left] = regionsOf(outliner);
    expect(left.within(bump).area).toBe(0);
    expect(body.plus(tail).minus(left).box.right).toBeLessThan(32);
  });

  test("leaves a stroke that joins that part, also after a reload", async () => {
    const painted = outlinerOf(body.plus(bump));
    const { brush } = withModel(painted, body).tools;
    brush.drag?.(painted, at(20, 55), pointing(20, 90));
    brush.drop?.(painted);
    const stroke = regionsOf(painted)[0].minus(body.plus(bump));
    const outliner = reloaded(painted);
    await click(outliner, body, at(20, 45), false);
    expect(regionsOf(outliner)).toEqual([body.plus(stroke)]);
    await click(outliner, body, at(20, 80), false);
    expect(regionsOf(outliner)).toEqual([body]);
  });

  test("adds only the part there, and not what was rubbed out", async () => {
    const outliner = outlinerOf(body);
    withModel(outliner, body).tools.eraser.click?.(outliner, pointing(88, 50));
    const [rubbed] = regionsOf(outliner);
    await click(outliner, body.plus(bump).plus(tail), at(100, 50), true);
    expect(regionsOf(outliner)).toEqual([rubbed.plus(tail)]);
  });

  test("says so if the model would change nothing there", async () => {
    const outliner = outlinerOf(body.plus(tail));
    await click(outliner, body, at(40, 50), false);
    expect([outliner.canUndo, outliner.warning]).toEqual([false, expect.stringMatching(/eraser/)]);
  });
});

describe("a photograph that is outlined again", () => {
  const [horse, saddle, dog] = [disc(40, 50, 30), disc(40, 40, 8), disc(95, 50, 15)];
  function outlinedAgain() {
    const outliner = outlinerOf(dog, horse);
    const shapes = { horse: disc(40, 50, 28), saddle };
    outliner.propose(
      Object.entries(shapes).map(([label, shape]) => ({ label, score: 1, shape: toRle(shape) })),
    );
    return outliner;
  }

  test.each([60, 40])("Adjust chooses a target, and accepts no proposal beneath it", (y) => {
    const outliner = outlinedAgain();
    withModel(outliner, horse).tools.adjust.click?.(outliner, pointing(40, y));
    expect([regionsOf(outliner), outliner.active?.region]).toEqual([[dog, horse], horse]);
  });

  test("a target's own proposal is not offered until the target is removed", () => {
    const outliner = outlinedAgain();
    expect(outliner.openProposals.map(({ label }) => label)).toEqual(["saddle"]);
    outliner.remove(outliner.scene.targets[1].key);
    expect(outliner.openProposals.map(({ label }) => label)).toEqual(["horse", "saddle"]);
  });

  test("a box round an object that has a target chooses that target", async () => {
    const outliner = outlinedAgain();
    await withModel(outliner, disc(41, 50, 29)).assistant.click({ box: horse.box });
    expect([regionsOf(outliner), outliner.active?.region]).toEqual([[dog, horse], horse]);
  });
});

describe("Include beside a finished target", () => {
  const [dog, cat, tail] = [disc(35, 50, 25), disc(78, 50, 22), disc(63, 50, 6)];
  const click = { point: at(61, 50), isInside: true };

  test("starts a target for another object, even one that touches it", async () => {
    const outliner = outlinerOf(dog);
    await withModel(outliner, cat).assistant.click(click);
    expect(regionsOf(outliner)).toEqual([dog, cat]);
  });

  test("takes the proposal there, unless that is the same object", async () => {
    for (const shape of [cat, dog.plus(tail)]) {
      const outliner = outlinerOf(dog);
      outliner.propose([{ label: "", score: 1, shape: toRle(shape) }]);
      await withModel(outliner, tail).assistant.click(click);
      expect(regionsOf(outliner)).toEqual(shape === cat ? [dog, cat] : [dog.plus(tail)]);
    }
  });

  test("adds a small part that touches it, and no small thing that lies apart", async () => {
    const [outliner, ball] = [outlinerOf(dog), disc(90, 50, 6)];
    await withModel(outliner, tail).assistant.click(click);
    await withModel(outliner, ball).assistant.click({ point: at(90, 50), isInside: true });
    expect(regionsOf(outliner)).toEqual([dog.plus(tail), ball]);
  });

  test("chooses an object that is outlined already", async () => {
    const outliner = outlinerOf(dog, cat);
    await withModel(outliner, cat).assistant.click(click);
    expect([regionsOf(outliner), outliner.active?.region]).toEqual([[dog, cat], cat]);
  });
});

describe("a polygon in the making", () => {
  const corners = [at(10, 10), at(40, 10), at(40, 30)];

  test("is saved corner by corner, and outlasts other tools and a reload", () => {
    const outliner = outlinerOf(disc(80, 50, 20));
    const { polygon, brush } = withModel(outliner, ringAndSpeck).tools;
    outliner.onEdit = vi.fn();
    for (const { x, y } of corners) polygon.click?.(outliner, pointing(x, y));
    expect(outliner.onEdit).toHaveBeenCalledTimes(3);
    outliner.cancel();
    spreadHandles(outliner, 8);
    brush.click?.(outliner, pointing(60, 50));
    outliner.activate();
    const again = reloaded(outliner);
    expect(again.corners).toEqual(corners);
    again.closePolygon();
    expect([again.scene.targets.length, again.corners]).toEqual([2, []]);
    again.undo();
    expect(again.corners).toEqual(corners);
  });

  test("can be drawn with the keys", () => {
    const [editor, viewport] = [outlinerOf(), new Viewport()];
    Object.assign(viewport, { width: 120, height: 100 });
    const { polygon, eraser } = withModel(editor, ringAndSpeck).tools;
    const context = { editor, viewport, handler: polygon };
    for (const [dx, dy] of [
      [0, 0],
      [3, 0],
      [0, 3],
      [-3, 0],
      [0, -3],
    ]) {
      moveCrosshair(context, [dx, dy], false);
      clickCrosshair(context, false);
    }
    expect(editor.active?.region.area).toBe(24 * 24);

    context.handler = eraser;
    for (let i = 0; i < 2; i++) moveCrosshair(context, [1, 1], true);
    releaseCrosshair(context);
    expect([64, 72, 82].map((x) => regionsOf(editor)[0].has(at(x, x - 10)))).toEqual([
      false,
      false,
      true,
    ]);
    editor.undo();
    expect(editor.active?.region.area).toBe(24 * 24);
  });
});

describe("after a reload", () => {
  const seen = (outliner: Outliner) => {
    const { scene, active, canUndo, canRedo, corners } = outliner;
    const index = active && scene.targets.indexOf(active);
    return [outliner.answer(), corners, index, active?.prompt, active?.handmade, canUndo, canRedo];
  };

  test.each([1, 2, 3])("undo and redo do what they would have, in run %i", async (seed) => {
    function random(limit: number): number {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    }
    const place = () => pointing(random(120), random(100));
    let outliner = outlinerOf(ringAndSpeck);
    const original = outlinerOf(ringAndSpeck);
    for (let count = 0; count < 120; count++) {
      const [move, there] = [random(11), place()];
      for (const editor of [original, outliner]) {
        const { assistant, tools } = withModel(editor, disc(there.point.x, there.point.y, 9));
        const moves = [
          () => tools.brush.click?.(editor, there),
          () => tools.eraser.click?.(editor, there),
          () => tools.polygon.click?.(editor, there),
          () => tools.polygon.click?.(editor, there),
          () => editor.closePolygon(),
          () => assistant.click({ point: there.point, isInside: true }),
          () => editor.active && editor.put({ ...editor.active, label: `${count}` }),
          () => editor.active && editor.remove(editor.active.key),
          () => editor.undo(),
          () => editor.undo(),
          () => editor.redo(),
        ];
        await moves[move]();
      }
      outliner = reloaded(outliner);
      expect(seen(outliner)).toEqual(seen(original));
    }
    while (original.canUndo) {
      for (const editor of [original, outliner]) editor.undo();
      expect(seen(outliner)).toEqual(seen(original));
    }
  });

  test("a long history is cut short, and keeps its latest steps", () => {
    const speckled = (n: number) => where(120, 100, (x, y) => (x * y + n * x) % 7 < 3);
    const outliner = outlinerOf(speckled(0));
    for (let n = 1; n <= 40; n++) outliner.put(outliner.reshaped(speckled(n)));
    expect(JSON.stringify(outliner.draft()).length).toBeLessThan(60_000);
    const again = reloaded(outliner);
    again.undo();
    expect(regionsOf(again)).toEqual([speckled(39)]);
  });

  test("an answer that a program has changed opens as it is", () => {
    vi.spyOn(console, "warn").mockImplementation(() => {});
    const { editor_state } = outlinerOf().draft();
    const answer = outlinerOf(ringAndSpeck).answer();
    const again = new Outliner(ringAndSpeck.size, [], { ...answer, editor_state });
    expect(again.answer()).toEqual(answer);
  });
});

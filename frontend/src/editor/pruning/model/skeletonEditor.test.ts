import { describe, expect, test, vi } from "vitest";
import type { StoredAxis } from "../../../api/schema";
import type { ShapePoint } from "../../shared/points";
import { Stopwatch } from "../../shared/stopwatch";
import { without } from "../geometry/axis";
import type { Branch } from "../geometry/skeleton";
import { TOOLS } from "../tools";
import { SkeletonEditor } from "./skeletonEditor";
import { type Method, tipsOf } from "./steps";
import { targetOf, VECTORS } from "./vectors";

const open = (axis: StoredAxis) => new SkeletonEditor([targetOf(axis)]);
const at = (x: number, y: number) => ({
  point: { x, y } as ShapePoint,
  reach: 4,
  isShifted: false,
  adds: false,
});
const tips = (editor: SkeletonEditor) => editor.target.skeleton.tips;
const ends = (editor: SkeletonEditor) =>
  tips(editor).map((tip) => editor.target.geometry.axis.nodes[tip]);

function reloaded(editor: SkeletonEditor): SkeletonEditor {
  const targets = editor.targets.map(({ target }) => target);
  return new SkeletonEditor(targets, JSON.parse(JSON.stringify(editor.draft())));
}

function branchTo(editor: SkeletonEditor, tip: number): Branch {
  return editor.target.skeleton.branches.find((branch) => branch.ends.includes(tip)) as Branch;
}

function prune(editor: SkeletonEditor, ...pruned: number[]): void {
  for (const tip of pruned) editor.select(branchTo(editor, tip), { toggle: true });
  editor.prune();
}

describe("pruning", () => {
  test("a preview shows what the edit then does", () => {
    const editor = open(VECTORS.star.axis);
    editor.point({ branch: branchTo(editor, 2) });
    const { preview } = editor;
    editor.prune();
    expect(tips(editor)).toEqual([0, 1, 3, 4, 5]);
    expect([preview?.tips, preview?.error]).toEqual([tips(editor), editor.target.state.error]);
  });

  test.each([
    ["another branch", (editor: SkeletonEditor) => ({ branch: branchTo(editor, 2) }), [3, 4, 5]],
    ["a ring", () => ({ tip: 0 }), [2, 3, 4, 5]],
  ])("with a branch selected and %s pointed at, the preview is what goes", (_, pick, left) => {
    const editor = open(VECTORS.star.axis);
    prune(editor, 0);
    editor.select(branchTo(editor, 1));
    editor.point(pick(editor));
    const { preview } = editor;
    editor.prune();
    expect([preview?.tips, tips(editor)]).toEqual([left, left]);
    expect(preview?.error).toBe(editor.target.state.error);
  });

  test("a second tap takes one box away, and leaves the others", () => {
    const editor = open(VECTORS.star.axis);
    const places = ends(editor);
    for (const tip of [0, 1, 2, 3, 1]) TOOLS.box.click?.(editor, at(places[tip].x, places[tip].y));
    editor.prune();
    expect(tips(editor)).toEqual([0, 2, 3]);
  });

  test("an inner branch takes the smaller side with it", () => {
    const editor = open(VECTORS.fishbone.axis);
    TOOLS.select.click?.(editor, at(55, 60));
    editor.prune();
    expect(ends(editor).map(({ x }) => x > 100)).toEqual([true, true]);
  });

  test("a loop stays, and so does the last pair of tips", () => {
    const ring = open(VECTORS.ring.axis);
    ring.select(ring.target.skeleton.branches[0]);
    ring.prune();
    expect([ring.obstacle, ring.target.canUndo]).toEqual(["loop", false]);

    const star = open(VECTORS.star.axis);
    prune(star, 0, 1, 2, 3, 4, 5);
    expect([star.obstacle, tips(star).length]).toEqual(["last-tips", 2]);
  });

  test("the stem of a loop can go entirely", () => {
    const editor = open(VECTORS.key.axis);
    TOOLS.select.click?.(editor, at(60, 22));
    editor.prune();
    expect([tips(editor), editor.target.skeleton.branches.length]).toEqual([[], 1]);
  });

  test("one stroke is one step to undo", () => {
    const editor = open(VECTORS.fishbone.axis);
    for (const y of [60, 100]) TOOLS.select.drag?.(editor, at(22, 20).point, at(22, y));
    editor.endDrag();
    expect(ends(editor).map(({ x }) => x > 100)).toEqual([true, true]);
    editor.undo();
    expect(tips(editor)).toHaveLength(4);
  });

  test("one box is too few, and waits for a second", () => {
    const editor = open(VECTORS.star.axis);
    const [first, second] = ends(editor);
    TOOLS.box.click?.(editor, at(first.x, first.y));
    editor.prune();
    expect([editor.obstacle, tips(editor).length]).toEqual(["too-few-boxed", 6]);
    TOOLS.box.click?.(editor, at(second.x, second.y));
    editor.prune();
    expect(tips(editor)).toEqual([0, 1]);
  });
});

describe("the box tool by keyboard", () => {
  test("the ends that are chosen with Shift stay", () => {
    const editor = open(VECTORS.star.axis);
    const chosen = [false, true, true].map((addBoxes) => {
      editor.pointAtNextEndpoint(1, { addBoxes });
      return editor.pointedTip;
    });
    editor.prune();
    expect(tips(editor)).toEqual(chosen.toSorted());
  });

  test("Space boxes an end or frees it, and one that is passed over goes", () => {
    const editor = open(VECTORS.star.axis);
    const met = [1, 0, 2, 1].map((presses) => {
      editor.pointAtNextEndpoint(1);
      for (let i = 0; i < presses; i++) editor.boxPointedTip({ toggle: true });
      return editor.pointedTip;
    });
    editor.prune();
    expect(tips(editor)).toEqual([met[0], met[3]].toSorted());
  });
});

describe.each(Object.entries(VECTORS))("on every rung of every method of %s", (_, { axis }) => {
  /** The skeletons that the present edits lead to, on up to a dozen rungs of each method. */
  function* tipsOnRungs({ target: { geometry, state } }: SkeletonEditor) {
    for (const [method, { rungs }] of Object.entries(axis.ladders)) {
      for (let rung = 0; rung < rungs.length; rung += Math.ceil(rungs.length / 12)) {
        yield tipsOf(geometry.axis, { ...state, method: method as Method, rung });
      }
    }
  }

  function* editorsByMethod() {
    for (const method of Object.keys(axis.ladders) as Method[]) {
      const editor = open(axis);
      editor.chooseMethod(method);
      yield editor;
    }
  }

  test("a pruned branch stays away", () => {
    for (const editor of editorsByMethod()) {
      for (const { segments } of editor.target.skeleton.branches.slice(0, 12)) {
        editor.select(editor.target.skeleton.branchOf[segments[0]] as Branch);
        editor.prune();
        if (editor.obstacle) continue;
        for (const rungTips of tipsOnRungs(editor)) {
          expect(editor.target.geometry.axis.keptSegments(rungTips)[segments[0]]).toBe(0);
        }
        editor.undo();
      }
    }
  });

  test("a grown branch stays", () => {
    for (const editor of editorsByMethod()) {
      for (const tip of without(editor.target.geometry.axis.preferred, tips(editor)).slice(0, 5)) {
        editor.grow(tip);
        for (const rungTips of tipsOnRungs(editor)) expect(rungTips).toContain(tip);
      }
    }
  });

  test.each([2, 3, 1000])("%i boxed ends are all that there is", (count) => {
    for (const editor of editorsByMethod()) {
      for (const { x, y } of ends(editor).slice(0, count)) TOOLS.box.click?.(editor, at(x, y));
      editor.prune();
      if (editor.obstacle || !tips(editor).length) continue;
      for (const rungTips of tipsOnRungs(editor)) expect(rungTips).toEqual(tips(editor));
    }
  });
});

describe("after a reload", () => {
  test("undo passes over a state that had been undone", () => {
    const editor = open(VECTORS.star.axis);
    prune(editor, 0);
    editor.undo();
    editor.stepLadder(1);
    const again = reloaded(editor);
    again.undo();
    expect([tips(again).length, again.target.canUndo]).toEqual([6, false]);
  });

  test("undo acts on the target that was being edited", () => {
    const editor = new SkeletonEditor([1, 2].map((id) => targetOf(VECTORS.star.axis, id)));
    editor.showTarget(1);
    prune(editor, 0);
    const again = reloaded(editor);
    again.undo();
    expect(again.answer().targets[1].tips).toHaveLength(6);
  });

  test.each([
    "{",
    "null",
    '{"format_version":1,"trails":[{"visited":[7,1],"position":1}]}',
    '{"format_version":2,"trails":[{"visited":[1],"position":0}]}',
  ])("the answer opens in spite of the state %s", (editor_state) => {
    vi.spyOn(console, "warn").mockImplementation(() => {});
    const editor = open(VECTORS.star.axis);
    prune(editor, 0);
    const again = new SkeletonEditor([targetOf(VECTORS.star.axis)], {
      ...editor.answer(),
      editor_state,
    });
    expect(again.draft()).toEqual(editor.draft());
  });
});

describe("the ladder", () => {
  test("no rung of any method brings back a pruned limb or drops a grown one", () => {
    const editor = open(VECTORS.rough.axis);
    const { axis } = editor.target.geometry;
    const [pruned, grown] = [axis.preferred[2], axis.preferred[axis.tipCount - 1]];
    prune(editor, pruned);
    editor.grow(grown);
    for (const method of ["dce", "bpr", "grafting", "autoske"] as const) {
      editor.chooseMethod(method);
      for (const rung of axis.stored.ladders[method].rungs.keys()) {
        editor.slideTo(rung);
        expect([tips(editor).includes(pruned), tips(editor).includes(grown)]).toEqual([
          false,
          true,
        ]);
      }
    }
  });

  test("an axis from before Grafting stays on its method when asked for that one", () => {
    const { grafting, ...ladders } = VECTORS.rough.axis.ladders;
    const [old, fresh] = [open({ ...VECTORS.rough.axis, ladders }), open(VECTORS.rough.axis)];
    for (const editor of [old, fresh]) editor.chooseMethod("grafting");
    expect([old.target.state.method, old.target.canUndo]).toEqual(["autoske", false]);
    expect(fresh.target.state).toMatchObject({ method: "grafting", rung: grafting.best });
  });

  test("a step passes over rungs that edits have made alike", () => {
    const editor = open(VECTORS.star.axis);
    prune(editor, editor.target.geometry.axis.preferred[5]);
    editor.stepLadder(1);
    expect(tips(editor)).toHaveLength(4);
  });

  test("a whole slide is one step to undo", () => {
    const editor = open(VECTORS.star.axis);
    for (const rung of [1, 2, 3]) editor.slideTo(rung);
    editor.endSlide();
    expect(editor.target.states).toHaveLength(2);
  });
});

test("an undone state stays in the history, and can be revisited", () => {
  const editor = open(VECTORS.star.axis);
  prune(editor, 0);
  editor.undo();
  prune(editor, 1);
  editor.revisit(1);
  expect(tips(editor)).toEqual([1, 2, 3, 4, 5]);
  editor.undo();
  expect(tips(editor)).toEqual([0, 2, 3, 4, 5]);
});

test("a script's answer opens as it was given", () => {
  const answer = { id: 1, tips: [1, 4], method: null, parameter: null, history: [], step: null };
  const editor = new SkeletonEditor([targetOf(VECTORS.star.axis)], {
    targets: [answer],
    active_ms: null,
  });
  editor.grow(0);
  editor.undo();
  expect(tips(editor)).toEqual([1, 4]);
});

test("idle time is left out", () => {
  const stopwatch = new Stopwatch(100);
  for (const now of [0, 2000, 3000, 600_000, 601_000]) stopwatch.input(now);
  stopwatch.pause();
  stopwatch.input(602_000);
  stopwatch.input(0); // the server would refuse an answer with a negative time
  expect(stopwatch.activeMs).toBe(4100);
});

test.each(Object.entries(VECTORS))(
  "random edits of %s are always acceptable",
  (_, vector) => {
    let seed = 1;
    function random(limit: number): number {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    }
    const editor = open(vector.axis);
    const place = () => at(random(vector.axis.width), random(vector.axis.height));
    const drag = (tool: "select" | "box") => {
      TOOLS[tool].drag?.(editor, place().point, place());
      editor.endDrag();
    };
    const moves = [
      () => TOOLS.select.click?.(editor, { ...place(), adds: true }),
      () => TOOLS.select.hover?.(editor, place()),
      () => drag("select"),
      () => drag("box"),
      () => editor.selectNext(1, { extend: true }),
      () => editor.prune(),
      () => editor.stepLadder(random(2) ? 1 : -1),
      () => editor.slideTo(random(vector.axis.ladders[editor.target.state.method].rungs.length)),
      () => editor.chooseMethod((["autoske", "dce", "bpr", "grafting"] as const)[random(4)]),
      () => editor.revisit(random(editor.target.states.length)),
      () => editor.undo(),
      () => editor.redo(),
    ];
    for (let count = 1; count <= 1000; count++) {
      const promised = editor.selection.length && !editor.hover && editor.preview?.tips;
      const move = random(moves.length);
      moves[move]();
      if (promised && move === 5) expect(tips(editor)).toEqual(promised);
      // The server's rule: known tips only, and enough of each component's.
      const kept = vector.groups.map(([groupTips]) =>
        groupTips.filter((tip) => tips(editor).includes(tip)),
      );
      expect(kept.flat()).toHaveLength(tips(editor).length);
      expect(kept.every((groupTips, group) => groupTips.length >= vector.groups[group][1])).toBe(
        true,
      );
    }
    expect(editor.answer().targets[0].history.length).toBeLessThanOrEqual(200);
    const again = reloaded(editor);
    for (const move of ["redo", ...Array(30).fill("undo"), "redo"] as ("undo" | "redo")[]) {
      expect(again.draft()).toEqual(editor.draft());
      for (const each of [editor, again]) each[move]();
    }
  },
  60_000,
);

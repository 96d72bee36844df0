import { describe, expect, test } from "vitest";
import { FAULTS, LOOSE, MARKS, sceneOf } from "../../pruning/canvas/scene";
import { choiceKey } from "../../pruning/model/markup";
import { TOOLS } from "../../pruning/tools";
import type { PointerInfo } from "../../shared/pointer";
import type { NetworkEditor } from "./networkEditor";
import { answerOf, branchAt, loopsOf, nodeAt, read, readingsAt, strandsOf } from "./testing";
import { editorOf, NEURON, VECTORS } from "./vectors";

const EVERYWHERE = { left: 0, top: 0, right: 999, bottom: 999 };
const junction = (editor: NetworkEditor, x: number, y: number) =>
  nodeAt(editor, "editableJunctions", x, y);
const strandAt = (editor: NetworkEditor, x: number, y: number) =>
  editor.target.network.strandAt(branchAt(editor, x, y).segments[0]);
const looseOf = (editor: NetworkEditor) => editor.target.network.looseParts.length;
const guessedOf = (editor: NetworkEditor) => editor.target.network.rootlessCount - looseOf(editor);
const keyOf = ({ target: { skeleton } }: NetworkEditor) =>
  choiceKey({ tips: skeleton.tips, ...skeleton.markup });
const finger = (x: number, y: number) =>
  ({ point: { x, y }, reach: 5, adds: true, isShifted: false }) as PointerInfo;

function join(editor: NetworkEditor, ...places: [number, number][]): void {
  editor.cancel();
  for (const place of places) editor.select(branchAt(editor, ...place), { toggle: true });
  editor.joinSelection();
}

/** Every strand has a parent, starts at a root that is marked, or is drawn as loose. */
function expectNothingHidden(editor: NetworkEditor): void {
  const { network } = editor.target;
  const { styles, marks } = sceneOf(editor.target, editor.setup);
  for (const { halfEdges, fork } of strandsOf(editor)) {
    const [{ start, steps }] = halfEdges;
    const isRooted = marks[network.graph.axisNodeOf(start)] & (MARKS.root | MARKS.guessedRoot);
    expect(Boolean(fork || isRooted || styles[steps[0][0]] & LOOSE)).toBe(true);
  }
  expect(styles.some((style) => style & FAULTS)).toBe(network.faultCount > 0);
  expect(editor.stepFault() !== undefined).toBe(network.faultCount > 0);
}

describe.each(Object.entries({ ...VECTORS, NEURON }))("%s", (_, vector) => {
  test("each junction's readings differ in their words, and come back to the suggested one", () => {
    const editor = editorOf(vector);
    const suggested = keyOf(editor);
    for (const node of editor.target.skeleton.editableJunctions.slice(0, 20)) {
      const words = [...readingsAt(editor, node)];
      expect(new Set(words).size).toBe(words.length);
      expect(keyOf(editor)).toBe(suggested);
    }
  });

  test("no sequence of edits and readings hides a part without a parent, or loses a root", () => {
    const editor = editorOf({ ...vector, structure: "tree" });
    let seed = 1;
    const one = <T>(values: readonly T[]) => {
      seed = (seed * 48271) % 2147483647;
      return values[seed % values.length];
    };
    for (let turn = 0; turn < 60; turn++) {
      const { branches, editableJunctions, nodes, markup } = editor.target.skeleton;
      const [edit, loose, guessed] = [
        one(["read", "read", "root", "join", "prune", "restore", "ladder", "undo"]),
        looseOf(editor),
        guessedOf(editor),
      ];
      editor.select(one(branches));
      if (edit === "read" && editableJunctions.length) {
        editor.chooseNode(one(editableJunctions));
        for (let presses = one([1, 2, 5]); presses; presses--) editor.changeNode();
      } else if (edit === "root") editor.changeNode({ node: one(nodes), isForRoot: true });
      else if (edit === "prune") editor.prune();
      else if (edit === "undo") editor.undo();
      else if (edit === "ladder") editor.stepLadder(one([1, 1, -1]));
      else if (edit === "restore" && markup.cuts.length) editor.restore(one(markup.cuts));
      else if (edit === "join") {
        editor.select(one(branches), { toggle: true });
        const crossings = markup.crossings.length;
        editor.joinSelection();
        if (editor.target.skeleton.markup.crossings.length >= crossings)
          expect(looseOf(editor)).toBeLessThanOrEqual(loose);
      }
      expectNothingHidden(editor);
      // Where the last rooted part is pruned, a loose one takes its place.
      if (edit !== "undo" && !loose) expect(guessedOf(editor), edit).toBeLessThanOrEqual(guessed);
    }
  });
});

test("a shallow crossing is read from either of its junctions", () => {
  for (const x of [140, 180]) {
    const editor = editorOf(VECTORS.crossed);
    const words = [...readingsAt(editor, junction(editor, x, 130))];
    expect(words[0]).toMatch(/^The strands cross here: \w+/);
    expect(words[1]).toMatch(/^The strands join here/);
  }
});

test("where strands never cross, no reading and no command makes a crossing", () => {
  const editor = editorOf(VECTORS.lattice, undefined, { strands_cross: false });
  for (const _ of readingsAt(editor, junction(editor, 100, 60)))
    expect(answerOf(editor).crossings).toBeUndefined();
  join(editor, [40, 60], [220, 130]);
  expect(strandAt(editor, 40, 60)).toBe(strandAt(editor, 220, 130));
  expect(answerOf(editor).crossings).toBeUndefined();
});

test("a suggested cut is named at its junction, where Space puts it back and cuts it again", () => {
  const { segments } = branchAt(editorOf(VECTORS.plant), 106, 80);
  const choices = [{ ...VECTORS.plant.choices[0], crossings: [], cuts: segments }];
  const editor = editorOf({ ...VECTORS.plant, choices });
  const seen = [];
  for (const words of readingsAt(editor, junction(editor, 60, 60)))
    seen.push([words, answerOf(editor).cuts]);
  expect(seen.slice(0, 2)).toEqual([
    ["The branch to the lower right is cut", segments],
    [expect.stringContaining("The strands join here"), undefined],
  ]);
  expect(answerOf(editor).cuts).toEqual(segments);
});

test("a cut that is too short to see gets a ring", () => {
  const { axis } = editorOf(VECTORS.tangle).target.skeleton;
  const cut = axis.fixed.findIndex((isOnLoop, segment) => isOnLoop > 0 && axis.steps(segment) < 3);
  const rings = [[], [cut]].map((cuts) => {
    const saved = { targets: [{ id: 1, tips: VECTORS.tangle.choices[0].tips, cuts }] };
    const { target, setup } = editorOf(VECTORS.tangle, saved);
    return sceneOf(target, setup).marks.filter((marks) => marks & MARKS.crossing).length;
  });
  expect(rings).toEqual([0, 1]);
});

test("two strands that end together leave no third", () => {
  const editor = editorOf(VECTORS.merging);
  read(editor, junction(editor, 130, 80), "run together");
  expect(
    strandsOf(editor)
      .map(({ order }) => order)
      .sort(),
  ).toEqual([0, 1, 1]);
  expect(editor.target.network.faultCount).toBe(0);
});

test("at a fork, either arm continues, or none", () => {
  const editor = editorOf(VECTORS.plant);
  const seen: unknown[] = [];
  for (const words of readingsAt(editor, junction(editor, 60, 200))) {
    if (!looseOf(editor))
      seen.push([words, strandAt(editor, 60, 230)?.order, strandAt(editor, 140, 220)?.order]);
  }
  expect(seen).toEqual([
    ["The strands join here. One continues from the top to the bottom", 0, 1],
    ["The strands join here. One continues from the top to the right", 1, 0],
    ["The strands join here, and none continues", 1, 1],
  ]);
});

test("one strand through a fork makes the third arm its child", () => {
  const editor = editorOf(VECTORS.plant);
  join(editor, [60, 180], [140, 220]);
  const [main, third] = [strandAt(editor, 140, 220), strandAt(editor, 60, 230)];
  expect([main?.order, third?.order, looseOf(editor)]).toEqual([0, 1, 0]);
  expect(third && editor.target.network.parentOf(third)).toBe(main);
});

test("two children of a fork do not become one strand", () => {
  const editor = editorOf(VECTORS.plant);
  join(editor, [60, 230], [140, 220]);
  expect([editor.obstacle, editor.target.canUndo]).toEqual(["two-children", false]);
});

test("in a network, one strand through a fork keeps its third arm joined", () => {
  const editor = editorOf(VECTORS.lattice);
  join(editor, [40, 60], [100, 130]);
  expect(strandAt(editor, 40, 60)).toBe(strandAt(editor, 100, 130));
  expect(loopsOf(editor)).toBe(1);
});

test("one strand across a junction of a loop crosses it", () => {
  const editor = editorOf(VECTORS.plant, {
    targets: [{ id: 1, tips: VECTORS.plant.choices[0].tips }],
  });
  join(editor, [106, 80], [244, 140]);
  expect([answerOf(editor).crossings?.length, editor.target.network.faultCount]).toEqual([1, 0]);
});

test("a junction can be the root, and each of its arms then has order 0", () => {
  const editor = editorOf(VECTORS.plant);
  TOOLS.root.click?.(editor, finger(60, 200));
  expect(answerOf(editor).roots).toEqual([junction(editor, 60, 200)]);
  const arms = [strandAt(editor, 60, 180), strandAt(editor, 60, 230), strandAt(editor, 140, 220)];
  expect([new Set(arms).size, arms.map((strand) => strand?.order)]).toEqual([3, [0, 0, 0]]);
});

test("a root whose branch is pruned moves to the fork, and pruning stops there", () => {
  const editor = editorOf(VECTORS.plant);
  const fork = junction(editor, 60, 200);
  editor.changeNode({ node: nodeAt(editor, "tips", 200, 235), isForRoot: true });
  for (const [x, y] of [
    [140, 220],
    [60, 230],
  ]) {
    editor.select(branchAt(editor, x, y));
    editor.prune();
    expect(answerOf(editor).roots).toEqual([fork]);
  }
  expect(strandAt(editor, 60, 180)?.halfEdges[0].start).toBe(fork);
});

test("the level of detail never takes a root away", () => {
  const editor = editorOf(VECTORS.plant);
  const root = nodeAt(editor, "tips", 200, 235);
  editor.changeNode({ node: root, isForRoot: true });
  editor.slideTo(editor.target.geometry.axis.stored.ladders.autoske.rungs.length - 1);
  expect(answerOf(editor)).toMatchObject({ roots: [root], tips: [root] });
});

test("a root on a loop moves to the junction when its last branch is cut", () => {
  const editor = editorOf({ ...VECTORS.lattice, structure: "tree" });
  editor.changeNode({ node: junction(editor, 100, 60), isForRoot: true });
  for (const [x, y] of [
    [40, 60],
    [100, 130],
    [160, 60],
  ]) {
    editor.select(branchAt(editor, x, y));
    editor.prune();
  }
  expect(answerOf(editor).roots?.length).toBe(1);
  expect(editor.target.network.rootlessCount).toBe(0);
});

test("two strands from a root do not become one that passes over it", () => {
  const editor = editorOf(VECTORS.plant);
  const fork = junction(editor, 60, 200);
  editor.changeNode({ node: fork, isForRoot: true });
  editor.select(branchAt(editor, 60, 230));
  editor.prune();
  join(editor, [60, 180], [140, 220]);
  expect([editor.obstacle, editor.target.network.isRoot(fork)]).toEqual(["two-children", true]);
});

test("no reading lets every strand pass over the root", () => {
  const editor = editorOf({ ...VECTORS.crossed, structure: "tree" });
  const root = junction(editor, 140, 130);
  read(editor, root, "join here");
  editor.changeNode({ node: root, isForRoot: true });
  for (const _ of readingsAt(editor, junction(editor, 180, 130)))
    expect(editor.target.network.isRoot(root)).toBe(true);
});

test("a loose part is counted, visited and warned of, until it has a root", () => {
  const editor = editorOf(VECTORS.plant);
  const fork = junction(editor, 60, 200);
  read(editor, fork, "from the right ends here");
  expect([looseOf(editor), editor.stepFault()]).toEqual([1, fork]);
  expect([editor.prepareToSubmit(), editor.obstacle]).toEqual([false, "not-a-tree"]);
  expect(editor.prepareToSubmit()).toBe(true);
  editor.changeNode({ node: nodeAt(editor, "tips", 200, 235), isForRoot: true });
  expect([looseOf(editor), answerOf(editor).roots?.length]).toEqual([0, 2]);
  expect(editor.prepareToSubmit()).toBe(true);
});

test.each([false, true])(
  "the walk visits six loops where each was closed (mending: %s)",
  (mends) => {
    const editor = editorOf(VECTORS.ladder);
    const places = [0, 1, 2, 3, 4, 5].map((pair) => junction(editor, 100, 68 + 84 * pair));
    for (const node of places) read(editor, node, "join here");
    expect(loopsOf(editor)).toBe(6);
    expect(VECTORS.ladder.doubts.map(() => editor.stepDoubt(1))).toEqual(VECTORS.ladder.doubts);
    const visited = places.map(() => {
      const node = editor.stepDoubt(1) as number;
      if (mends) read(editor, node, "cross here");
      return node;
    });
    expect(visited).toEqual(places);
    expect(editor.stepDoubt(1)).toBe(mends ? VECTORS.ladder.doubts[0] : places[0]);
  },
);

test("the keys go through the cut branches, and preview putting each back", () => {
  const editor = editorOf(VECTORS.lattice);
  const cuts = [100, 220].map((x) => branchAt(editor, x, 130).segments[0]);
  for (const x of [100, 220]) {
    editor.select(branchAt(editor, x, 130));
    editor.prune();
  }
  const previewed = cuts.map(() => {
    editor.pointAtNextCut(EVERYWHERE);
    return cuts.find((cut) => editor.preview?.kept[cut]);
  });
  expect(previewed.toSorted()).toEqual(cuts.toSorted());
});

test("a tap measures a strand, and only a second tap selects its branch", () => {
  const editor = editorOf(VECTORS.plant);
  TOOLS.select.click?.(editor, finger(106, 80));
  TOOLS.select.click?.(editor, finger(140, 220));
  editor.point(undefined);
  expect(editor.pointedStrands).toEqual([strandAt(editor, 140, 220)]);
  expect([editor.selection, editor.prepareToSubmit()]).toEqual([[], true]);
  TOOLS.select.doubleClick?.(editor, finger(140, 220));
  expect(editor.selection).toEqual([branchAt(editor, 140, 220)]);
});

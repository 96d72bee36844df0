import { describe, expect, test } from "vitest";
import type { Strand } from "./strands";
import { answerOf, branchAt, loopsOf, pick, strandsOf } from "./testing";
import { editorOf, VECTORS } from "./vectors";

describe.each(Object.entries(VECTORS))("%s", (_, vector) => {
  test("has the server's strands, parents, loops and loose parts, whatever is marked", () => {
    vector.choices.forEach((choice, index) => {
      for (const structure of ["network", "tree"] as const) {
        const editor = editorOf({ ...vector, structure }, { targets: [{ id: 1, ...choice }] });
        const { network } = editor.target;
        const segmentsOf = (strand?: Strand) =>
          strand?.halfEdges.flatMap(({ steps }) => steps.map(([s]) => s)).sort((a, b) => a - b);
        const listed = strandsOf(editor).map((strand) => [
          segmentsOf(strand),
          strand.order ?? 0,
          segmentsOf(network.parentOf(strand))?.[0] ?? -1,
        ]);
        const texts = (strands: unknown[]) => strands.map((each) => JSON.stringify(each)).sort();
        expect(texts(listed)).toEqual(texts(vector.facts[index][structure]));
        expect(loopsOf(editor)).toBe(vector.facts[index].loops);
        const loose = network.looseParts.map(({ nodes }) => nodes[0]);
        expect(loose).toEqual(structure === "tree" ? vector.facts[index].loose : []);
      }
    });
  });

  test("any edits give an answer that the server takes, and that a reload keeps", () => {
    const editor = editorOf(vector);
    const opened = answerOf(editor);
    for (let turn = 0; turn < 40; turn++) {
      const { branches, editableJunctions, nodes } = editor.target.skeleton;
      const one = <T>(values: readonly T[], salt = 0) => values[(7 * turn + salt) % values.length];
      editor.select(one(branches));
      if (turn % 5 === 0) editor.prune();
      else if (turn % 5 === 1)
        editor.changeNode({ node: one(editableJunctions), isForRoot: false });
      else if (turn % 5 === 2) editor.changeNode({ node: one(nodes), isForRoot: true });
      else if (turn % 5 === 3) editor.label(turn % 2);
      else {
        editor.select(one(branches, 1), { toggle: true });
        editor.joinSelection();
      }
      const { cuts = [], crossings = [], roots = [], labels = {}, tips: kept } = answerOf(editor);
      const [{ axis }, labelled] = [editor.target.skeleton, Object.values(labels).flat()];
      expect(axis.hasEnough(kept) && cuts.every((cut) => axis.fixed[cut])).toBe(true);
      expect(
        crossings.every(([a, b]) => a < b) &&
          roots.every((r) => r >= axis.tipCount || kept.includes(r)),
      ).toBe(true);
      expect(new Set(labelled).size).toBe(labelled.length);
    }
    const again = editorOf(vector, JSON.parse(JSON.stringify(editor.draft())));
    expect(answerOf(again)).toEqual(answerOf(editor));
    while (again.target.canUndo) again.undo();
    expect({ ...answerOf(again), history: [] }).toEqual({ ...opened, history: [] });
  });
});

test.each(["plant", "merging", "lattice", "crossed"] as const)(
  "%s has the export's sizes",
  (name) => {
    const editor = editorOf(VECTORS[name]);
    const sizes = strandsOf(editor).map((strand) => editor.target.network.sizeOf(strand));
    sizes.sort((a, b) => a.length - b.length);
    VECTORS[name].sizes.forEach(([length, width], index) => {
      expect(sizes[index].length).toBeCloseTo(length, 2);
      expect(Math.abs(sizes[index].width - width)).toBeLessThan(0.03 * width);
    });
  },
);

test("a branch is cut out of its loop, and a click on it puts it back", () => {
  const editor = editorOf(VECTORS.lattice);
  const { segments } = branchAt(editor, 100, 130);
  editor.select(branchAt(editor, 100, 130));
  editor.prune();
  expect([answerOf(editor).cuts, loopsOf(editor)]).toEqual([segments, 0]);
  expect(pick(editor, 100, 130)).toEqual({ cut: segments[0] });
  editor.restore(segments[0]);
  expect([answerOf(editor).cuts, loopsOf(editor)]).toEqual([undefined, 1]);
});

test("a draft opens without a label that the dataset has dropped, and undo brings none back", () => {
  const editor = editorOf(VECTORS.lattice);
  for (const [index, y] of [60, 200].entries()) {
    editor.select(branchAt(editor, 160, y));
    editor.label(index);
  }
  const again = editorOf(VECTORS.lattice, editor.draft(), { labels: ["constructor"] });
  expect(answerOf(again).labels).toEqual({ constructor: answerOf(editor).labels?.constructor });
  again.undo();
  expect([answerOf(again).labels, again.target.canUndo]).toEqual([undefined, true]);
  expect(JSON.stringify(again.draft())).not.toContain("artery");
});

test("the last branch of a network stays", () => {
  const editor = editorOf(VECTORS.lattice);
  for (let turn = 0; turn < 12; turn++) {
    editor.select(editor.target.skeleton.branches[0]);
    editor.prune();
  }
  expect([editor.target.skeleton.branches.length, editor.obstacle]).toEqual([1, "last-branch"]);
});

test("a label covers a strand through its crossing, and the same key takes it off", () => {
  const editor = editorOf(VECTORS.plant);
  const label = (index: number) => {
    editor.select(branchAt(editor, 106, 80));
    editor.label(index);
    return answerOf(editor).labels;
  };
  const [along, across] = [140, 80].map((y) => branchAt(editor, 244, y).segments[0]);
  expect(label(0)?.artery).toContain(along);
  expect(answerOf(editor).labels?.artery).not.toContain(across);
  expect(Object.keys(label(1) ?? {})).toEqual(["constructor"]);
  expect(label(1)).toBeUndefined();
});

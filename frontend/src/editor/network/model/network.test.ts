import { describe, expect, test } from "vitest";
import type { Branch } from "../../pruning/geometry/skeleton";
import { pickAt } from "../../pruning/model/picking";
import { minBy } from "../../shared/minBy";
import { distance, type ShapePoint } from "../../shared/points";

import type { NetworkEditor } from "./networkEditor";
import type { Strand } from "./strands";
import { editorOf, VECTORS } from "./vectors";

const at = (x: number, y: number) => ({ x, y }) as ShapePoint;
const pick = ({ target }: NetworkEditor, x: number, y: number) =>
  pickAt(target.geometry, target.skeleton, at(x, y), 5);
const branchAt = (editor: NetworkEditor, x: number, y: number) =>
  (pick(editor, x, y) as { branch: Branch }).branch;
const answerOf = (editor: NetworkEditor) => editor.answer().targets[0];
const loopsOf = (editor: NetworkEditor) => editor.target.network.loops.closing.length;

function nodeAt(
  { target: { skeleton } }: NetworkEditor,
  kind: "editableJunctions" | "tips",
  x: number,
  y: number,
) {
  return minBy(skeleton[kind], (node) => distance(skeleton.axis.nodes[node], at(x, y)));
}

function strandsOf({ target: { network } }: NetworkEditor): Strand[] {
  const strands = network.graph.branches.map((halfEdge) => network.strandThrough(halfEdge));
  return [...new Set(strands)];
}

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
      const { branches, editableJunctions, tips } = editor.target.skeleton;
      const one = <T>(values: readonly T[], salt = 0) => values[(7 * turn + salt) % values.length];
      editor.select(one(branches));
      if (turn % 5 === 0) editor.prune();
      else if (turn % 5 === 1) editor.changeNode(one(editableJunctions));
      else if (turn % 5 === 2) editor.changeNode(one(tips));
      else if (turn % 5 === 3) editor.label(turn % 2);
      else {
        editor.select(one(branches, 1), { toggle: true });
        editor.toggleCrossing();
      }
      const { cuts = [], crossings = [], roots = [], labels = {}, tips: kept } = answerOf(editor);
      const [{ axis }, labelled] = [editor.target.skeleton, Object.values(labels).flat()];
      expect(axis.hasEnough(kept) && cuts.every((cut) => axis.fixed[cut])).toBe(true);
      expect(crossings.every(([a, b]) => a < b) && roots.every((r) => kept.includes(r))).toBe(true);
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

test("the last branch of a network stays", () => {
  const editor = editorOf(VECTORS.lattice);
  for (let turn = 0; turn < 12; turn++) {
    editor.select(editor.target.skeleton.branches[0]);
    editor.prune();
  }
  expect([editor.target.skeleton.branches.length, editor.obstacle]).toEqual([1, "last-branch"]);
});

test("a shallow crossing goes through its readings from either junction, and comes back", () => {
  for (const x of [140, 180]) {
    const editor = editorOf(VECTORS.crossed);
    const [node, { crossings }] = [nodeAt(editor, "editableJunctions", x, 130), answerOf(editor)];
    editor.chooseNode(node);
    const names = [editor.pointedJunction?.name];
    do {
      editor.changeNode();
      names.push(editor.pointedJunction?.name);
    } while (`${answerOf(editor).crossings}` !== `${crossings}` && names.length < 10);
    expect([names[0], ...names.slice(-2)]).toEqual(["crossing", "joined", "crossing"]);
  }
});

test("a tree's walk goes through its doubts, and then the loops that are left", () => {
  const { tips } = VECTORS.plant.choices[0];
  const editor = editorOf(VECTORS.plant, { targets: [{ id: 1, tips }] });
  expect(VECTORS.plant.doubts.map(() => editor.stepDoubt(1))).toEqual(VECTORS.plant.doubts);
  const onLoop = editor.target.network.loops.branches.flatMap(({ start, end }) => [start, end]);
  expect(onLoop).toContain(editor.stepDoubt(1));
  editor.changeNode(nodeAt(editor, "editableJunctions", 176, 110));
  expect([editor.pointedJunction?.name, loopsOf(editor)]).toEqual(["crossing", 0]);
  expect(answerOf(editor).crossings?.length).toBe(2);
});

test("a tree has one root, which goes with its branch", () => {
  const editor = editorOf(VECTORS.plant);
  const root = nodeAt(editor, "tips", 200, 235);
  editor.changeNode(root);
  expect(answerOf(editor).roots).toEqual([root]);
  editor.select(branchAt(editor, 140, 220));
  expect(editor.pointedStrands[0].order).toBe(0);
  editor.prune();
  expect(answerOf(editor).roots).toBeUndefined();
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

test("two selected branches become one strand", () => {
  const editor = editorOf(VECTORS.lattice);
  editor.select(branchAt(editor, 40, 60));
  editor.select(branchAt(editor, 100, 130), { toggle: true });
  editor.toggleCrossing();
  const [one, other] = [branchAt(editor, 40, 60), branchAt(editor, 100, 130)];
  const { network } = editor.target;
  expect(network.strandAt(one.segments[0])).toBe(network.strandAt(other.segments[0]));
  expect(loopsOf(editor)).toBe(0);
});

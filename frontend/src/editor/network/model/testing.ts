/** Helpers for the tests of the network editor. Places are given in the picture's pixels. */

import type { Branch } from "../../pruning/geometry/skeleton";
import { pickAt } from "../../pruning/model/picking";
import { minBy } from "../../shared/minBy";
import { distance, type ShapePoint } from "../../shared/points";
import type { NetworkEditor } from "./networkEditor";
import type { Strand } from "./strands";

const at = (x: number, y: number) => ({ x, y }) as ShapePoint;
export const pick = ({ target }: NetworkEditor, x: number, y: number) =>
  pickAt(target.geometry, target.skeleton, at(x, y), 5);
export const branchAt = (editor: NetworkEditor, x: number, y: number) =>
  (pick(editor, x, y) as { branch: Branch }).branch;
export const answerOf = (editor: NetworkEditor) => editor.answer().targets[0];
export const loopsOf = (editor: NetworkEditor) => editor.target.network.loops.closing.length;

export function nodeAt(
  { target: { skeleton } }: NetworkEditor,
  kind: "editableJunctions" | "tips" | "nodes",
  x: number,
  y: number,
) {
  return minBy(skeleton[kind], (node) => distance(skeleton.axis.nodes[node], at(x, y))) as number;
}

export function strandsOf({ target: { network } }: NetworkEditor): Strand[] {
  const strands = network.graph.branches.map((halfEdge) => network.strandThrough(halfEdge));
  return [...new Set(strands)];
}

/** Presses Space at a junction until its words come round again. Yields each reading's words. */
export function* readingsAt(editor: NetworkEditor, node: number): Generator<string> {
  editor.chooseNode(node);
  const first = editor.readingWords;
  for (let turn = 0; turn < 30; turn++) {
    yield editor.readingWords as string;
    editor.changeNode();
    if (editor.readingWords === first) return;
  }
  throw new Error(`The readings of node ${node} never come back to "${first}".`);
}

/** Leaves a junction at its first reading with these words. */
export function read(editor: NetworkEditor, node: number, words: string): void {
  for (const reading of readingsAt(editor, node)) if (reading.includes(words)) return;
  throw new Error(`Node ${node} has no reading "${words}".`);
}

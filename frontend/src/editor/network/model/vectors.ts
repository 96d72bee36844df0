/** The shared test vectors, as editors. `tests/support/geometry/network_vectors.py` makes them. */

import type { PackedAxis, TargetTips } from "../../../api/schema";
import { type DatasetSetup, SHAPE_SETUP } from "../../pruning/model/setup";
import type { SavedAnswer } from "../../shared/editorState";
import { NetworkEditor } from "./networkEditor";
import traced from "./tracedVector.json";
import raw from "./vectors.json";

type Listed = [segments: number[], order: number, parentSegment: number][];

interface Vector {
  axis: PackedAxis;
  structure: "network" | "tree";
  doubts: number[];
  drawn?: number[][];
  /** The first choice is the suggestion. */
  choices: Omit<TargetTips, "id">[];
  /** The length and the width of each of its strands. */
  sizes: [number, number][];
  facts: { network: Listed; tree: Listed; loops: number; loose: number[] }[];
}

export const VECTORS = raw as unknown as Record<keyof typeof raw, Vector>;

/** A tracing with a soma and z. `tests/support/geometry/traced_vector.py` makes it. */
export const NEURON = traced as unknown as Omit<Vector, "facts">;

export function editorOf(
  { axis, structure, doubts, drawn = [], choices }: Omit<Vector, "sizes" | "facts">,
  saved?: SavedAnswer,
  setup?: Partial<DatasetSetup>,
): NetworkEditor {
  const [{ tips: suggested, ...markup }] = choices;
  const hints = { markup, doubts, drawn, ghosts: [], needs_editor: true };
  const target = { id: 1, label: "", tips: [], suggested, axis, is_asked: true, ...hints };
  return new NetworkEditor([target], saved, {
    ...SHAPE_SETUP,
    structure,
    labels: ["artery", "constructor"],
    ...setup,
  });
}

import { expect, test } from "vitest";
import type { PackedAxis, TargetTips } from "../../../api/schema";
import raw from "./sizeVectors.json";
import { editorOf } from "./vectors";

/** `tests/support/geometry/size_vectors.py` makes them. */
const STROKES = raw as unknown as {
  axis: PackedAxis;
  choice: Omit<TargetTips, "id">;
  sizes: [aspect: number, length: number, width: number][];
}[];

test.each(STROKES)("stroke %# has the export's size, whatever the pixels' shape", (stroke) => {
  const { axis, choice, sizes } = stroke;
  for (const [aspect, length, width] of sizes) {
    const vector = { axis, structure: "network" as const, doubts: [], choices: [choice] };
    const { network } = editorOf(vector, undefined, { aspect }).target;
    const size = network.sizeOf(network.strandThrough(network.graph.branches[0]));
    expect(size.length).toBeCloseTo(length, 2);
    expect(Math.abs(size.width - width)).toBeLessThan(0.03 * width);
  }
});

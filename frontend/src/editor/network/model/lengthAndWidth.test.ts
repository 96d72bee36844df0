import { expect, test } from "vitest";
import type { PackedAxis, TargetTips } from "../../../api/schema";
import { unpackAxis } from "../../pruning/geometry/packedAxis";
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

test("a strand has the width of what was not drawn, or else none", () => {
  const { axis, choice, sizes } = STROKES[2];
  const sizeWith = (drawn: number[][]) => {
    const vector = { axis, structure: "network" as const, doubts: [], drawn, choices: [choice] };
    const { network } = editorOf(vector).target;
    return network.sizeOf(network.strandThrough(network.graph.branches[0]));
  };
  const count = unpackAxis(axis).x.length;
  expect(sizeWith([[0, count]])).toEqual({ length: sizeWith([]).length, width: NaN });
  const partly = sizeWith([[0, count >> 1]]);
  expect(partly.isPartlyDrawn).toBe(true);
  expect(partly.width).toBeCloseTo(sizes[0][2], 0);
});

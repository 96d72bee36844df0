import { expect, test } from "vitest";
import type { StoredTracing } from "../../../api/schema";
import { tracedSize } from "./tracedSize";
import raw from "./tracedVector.json";
import { editorOf, NEURON } from "./vectors";

test.each([
  [1, raw.sizes],
  [2, raw.sizes_in_tall_pixels],
])("at aspect %d a tracing has the export's sizes, with z and missing widths", (aspect, wanted) => {
  const { network } = editorOf(NEURON, undefined, { aspect }).target;
  const strands = new Set(network.graph.branches.map((each) => network.strandThrough(each)));
  const sizes = [...strands]
    .map((strand) => network.sizeOf(strand))
    .sort((a, b) => a.length - b.length)
    .map(({ length, width }) => [length, width])
    .map((size) => size.map((value) => (Number.isNaN(value) ? null : Number(value.toFixed(3)))));
  expect(sizes).toEqual(wanted);
});

type Point = StoredTracing["lines"][number][number];

test.each([0, 1] as const)("a bridge adds length and no width, from side %d", (side) => {
  const line = (...radii: number[]) => radii.map((radius, at): Point => [10 * at, 0, 0, radius]);
  const tracing = { lines: [line(5, 5), line(1, 1, 9)], attachments: [], somas: [] };
  const size = tracedSize(tracing, [[1, side]], 1, [0, 0, 0, 0, 1]);
  expect(size).toEqual({ length: 20, width: 2, isPartlyDrawn: true });
});

test("an untouched tracing keeps its markup, with labels that the dataset does not list", () => {
  expect(editorOf(NEURON).answer().targets[0]).toMatchObject(NEURON.choices[0]);
});

test("lines that cross have the server's error and simplicity", () => {
  const { error, simplicity } = editorOf(NEURON).target.geometry.measure(NEURON.choices[0].tips);
  expect(error).toBeCloseTo(raw.measures.error, 9);
  expect(simplicity).toBeCloseTo(raw.measures.simplicity, 9);
});

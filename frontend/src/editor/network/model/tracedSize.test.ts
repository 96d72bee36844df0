import { expect, test } from "vitest";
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

test("an untouched tracing keeps its markup, with labels that the dataset does not list", () => {
  expect(editorOf(NEURON).answer().targets[0]).toMatchObject(NEURON.choices[0]);
});

test("lines that cross have the server's error and simplicity", () => {
  const { error, simplicity } = editorOf(NEURON).target.geometry.measure(NEURON.choices[0].tips);
  expect(error).toBeCloseTo(raw.measures.error, 9);
  expect(simplicity).toBeCloseTo(raw.measures.simplicity, 9);
});

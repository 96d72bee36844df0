import { expect, test } from "vitest";
import type { VersionedAnswer } from "../api/schema";
import { contentKey, fingerprintOf } from "./answerKeys";

const target = { id: 1, tips: [0, 3] };
const outline = { shape: { size: [3, 5] as [number, number], counts: "041M30M2" }, label: " cat" };
const markup = {
  labels: { vein: [4], artery: [2], none: [] },
  roots: [0],
  cuts: [7],
  crossings: [],
};

// Devices store these, so they must stay as earlier versions computed them.
test.each<[VersionedAnswer, string]>([
  [{ targets: [target], active_ms: 5 }, "draft 5 1809400887"],
  [{ targets: [{ ...markup, ...target }], outlines: null, active_ms: 5 }, "draft 5 1960336314"],
  [{ targets: [], outlines: [outline], dropped_proposals: [1] }, "draft null 1460476064"],
  [{ outlines: [] }, "draft null 2914"],
])("answer %# keeps its fingerprint", (answer, fingerprint) => {
  expect(fingerprintOf("draft", answer)).toBe(fingerprint);
});

test.each([
  ["an answer", (added: object) => ({ targets: [target], ...added })],
  ["a target", (added: object) => ({ targets: [{ ...target, ...added }] })],
  ["an outline", (added: object) => ({ outlines: [{ ...outline, ...added }] })],
])("a new field of %s is a difference, unless it is empty", (_, answerWith) => {
  const keyWith = (added: object) => contentKey(answerWith(added));
  const differing = [{}, { count: 0 }, { count: 1 }, { unusable: true }].map(keyWith);
  expect(new Set(differing).size).toBe(4);
  expect(keyWith({ count: null, unusable: false, notes: [] })).toBe(keyWith({}));
  expect(keyWith({ a: 1, b: 2 })).toBe(keyWith({ b: 2, a: 1 }));
});

test("an answer with only new fields equals the server's copy, which has empty lists", () => {
  const [sent, stored] = [
    { count: 3, active_ms: 5 },
    { count: 3, targets: [], outlines: null },
  ];
  expect(contentKey(sent)).toBe(contentKey(stored));
});

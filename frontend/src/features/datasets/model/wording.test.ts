import { expect, test } from "vitest";
import type { BulkAcceptanceView, Corrections, ModelStatus, ModelView } from "../../../api/schema";
import {
  adviceOn,
  describeAcceptance,
  describeComparison,
  describeState,
  listLeft,
} from "./wording";

const model = (fields: Partial<ModelView> = {}) =>
  ({ state: "current", is_given: false, compared_score: null, ...fields }) as ModelView;

const status = (fields: Partial<ModelStatus>) =>
  ({ current: null, models: [], finished_pictures: 0, unproposed: 0, ...fields }) as ModelStatus;

function corrections(pictures: number, mean: number, unaided?: number): Corrections {
  const by_start: Corrections["by_start"] = {};
  if (unaided) by_start.nothing = { pictures: 1, corrections: unaided };
  return { timeline: [], recent: pictures ? { pictures, corrections: mean } : null, by_start };
}

test.each<[Partial<ModelStatus>, string]>([
  [{ state: "waiting" }, "first finished picture"],
  [{ state: "training", finished_pictures: 1 }, "with 1 picture finished"],
  [{ state: "training", finished_pictures: 1000 }, "with at least 1,000 pictures"],
  [{ state: "proposing", unproposed: 8 }, "2 of 10 pictures"],
  [{ state: "proposing", unproposed: 12 }, "0 of 12 pictures"],
  [{ state: "off", current: model({ is_given: true }) }, "proposes outlines"],
  [{ state: "off", current: model() }, "makes no more"],
  [{ state: "failed", failure: "Out of memory." }, "failed. Out of memory."],
])("the state %j is told", (fields, text) => {
  expect(describeState(status(fields), 10)).toContain(text);
});

test("a comparison gives both scores, with a decimal where they would look the same", () => {
  const after = (latest: Partial<ModelView>) =>
    describeComparison(status({ current: model(), models: [model(), model(latest)] }));
  const scores = { compared_score: 0.901, rival_score: 0.907, compared_pictures: 2 };
  expect(after({ state: "candidate" })).toContain("waits to be compared");
  expect(after({ state: "rejected", ...scores })).toBe(
    "A new model scored 90.1% against 90.7% on 2 pictures, so the old one was kept.",
  );
  expect(after({ ...scores, compared_score: 0.93 })).toContain("93% against 90%");
  expect(after({ state: "withdrawn", ...scores })).toBeUndefined();
});

test.each([
  [corrections(0, 0), false, "on 3 pictures"],
  [corrections(2, 0, 130), false, "on 1 more picture "],
  [corrections(3, 2), true, "needed 2 corrections each. That is few"],
  [corrections(5, 2.4), false, "2.4 corrections each. The remaining"],
  [corrections(5, 12, 130), true, "against 130 without the model"],
  [corrections(5, 14, 130), false, "worth correcting more"],
])("the advice follows the corrections (%#)", (given, areFew, text) => {
  expect(adviceOn(given)).toEqual({ areFew, text: expect.stringContaining(text) });
});

test("an acceptance says what became of its pictures", () => {
  const counts = { accepted: 9, restored: 0, unfinished: 0, unchecked: 7, no_tree: 2, failed: 0 };
  const told = (fields: Partial<BulkAcceptanceView>) =>
    describeAcceptance({ ...counts, ...fields } as BulkAcceptanceView);
  expect(told({ state: "done" })).toBe(
    "Accepted 9 pictures. Final and unchecked: 7. Not a tree, and so waiting under Review: 2.",
  );
  expect(told({ state: "undone", restored: 8, unchecked: 0, no_tree: 0 })).toContain(
    "8 pictures went back to be outlined. 1 did not",
  );
  expect(listLeft({ empty: 2, flagged: 1 })).toEqual([
    "1 picture flagged",
    "2 pictures in which the model found nothing",
  ]);
});

import { expect, test } from "vitest";
import type { Fit, Learning } from "../../../api/schema";
import { describeLearning } from "./learning";

function said(change: Partial<Fit>, in_use: Learning["in_use"] = "learned") {
  const standard = { format_version: 1 as const, weight: 2 };
  const fit = { decisions: 40, standard, edits: 0.71, default_edits: 3.14, beats_default: true };
  const learning = { decisions_needed: 30, given: null, in_use, fit: { ...fit, ...change } };
  return describeLearning(learning, true);
}

test("one sentence says what was learned and what it saves", () => {
  expect(said({ endpoints: 4.2, default_endpoints: 6.9 })).toBe(
    "Midrib learned from 40 decisions that people here want simpler skeletons (about 4 " +
      "endpoints, not 7), which cuts the branches to fix by hand from 3.1 a shape to 0.7.",
  );
  expect(said({ endpoints: 9, default_endpoints: 7 })).toContain("richer");
});

test("it claims no more than the figures show", () => {
  expect(said({ endpoints: 7.2, default_endpoints: 6.9 })).toContain("which branches people");
  expect(said({})).toContain("which branches people");
  expect(said({ beats_default: false }, "default")).toContain("Nothing learned from 40");
  expect(said({ standard: null }, "default")).toContain("until 30 decisions");
});

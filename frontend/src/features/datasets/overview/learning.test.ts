import { expect, test } from "vitest";
import type { Fit, Learning } from "../../../api/schema";
import { describeLearning } from "./learning";

function said(change: Partial<Fit>, in_use: Learning["in_use"] = "learned") {
  const standard = { format_version: 1 as const, weight: 2 };
  const fit = { decisions: 40, standard, edits: 0.71, default_edits: 3.14, beats_default: true };
  const learning = {
    decisions_needed: 30,
    given: null,
    in_use,
    fit: { ...fit, endpoints: null, default_endpoints: null, ...change },
  };
  return describeLearning(learning, true);
}

test("the description says what was learned and what it saves", () => {
  expect(said({ endpoints: 4.2, default_endpoints: 6.9 })).toBe(
    "Midrib learned from 40 decisions that people here want simpler skeletons (about 4 " +
      "endpoints, not 7). People now have to fix 0.7 branches per shape by hand, instead of 3.1.",
  );
  expect(said({ endpoints: 9, default_endpoints: 7 })).toContain("richer");
});

test("it claims no more than the figures show", () => {
  expect(said({ endpoints: 7.2, default_endpoints: 6.9 })).toContain("which branches people");
  expect(said({})).toContain("which branches people");
  expect(said({ beats_default: false }, "default")).toContain(
    "from 40 decisions would not clearly save edits",
  );
  expect(said({ standard: null }, "default")).toContain("until 30 decisions");
});

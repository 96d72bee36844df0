import { expect, test } from "vitest";
import { elapsed, roundTicks } from "./ticks";

test("ticks are round, and span the values", () => {
  expect(roundTicks([0, 1830])).toEqual([0, 500, 1000, 1500, 2000]);
  expect(roundTicks([0, 2])).toEqual([0, 1, 2]);
  expect(roundTicks([34, 34])).toEqual([34, 35]);
  expect(roundTicks([0, 0.35], 0.1)).toEqual([0, 0.1, 0.2, 0.3, 0.4]);
});

test.each([
  ["2026-01-01T00:00:00Z", "Seconds", 0],
  ["2026-01-01T01:30:00Z", "Minutes", 90],
  ["2026-01-03T00:00:00Z", "Hours", 48],
  ["2026-02-01T00:00:00Z", "Days", 31],
])("the time up to %s is given in %s", (end, unit, value) => {
  expect(elapsed(["2026-01-01T00:00:00Z", end])).toEqual({ unit, values: [0, value] });
});

import { describe, expect, test } from "vitest";
import { VECTORS } from "../model/vectors";
import { TargetGeometry } from "./targetGeometry";

describe.each(Object.entries(VECTORS))("%s", (_, { axis, cases, groups }) => {
  const geometry = new TargetGeometry(axis);

  test("RE and SS are the server's", () => {
    for (const [tips, error, simplicity] of cases) {
      expect(geometry.measure(tips).error).toBeCloseTo(error, 9);
      expect(geometry.measure(tips).simplicity).toBeCloseTo(simplicity, 9);
    }
  });

  test("the overlay has exactly the area that RE counts", () => {
    for (const [tips, error] of cases) {
      const runs = geometry.uncovered(tips);
      let area = 0;
      for (let i = 0; i < runs.length; i += 3) area += runs[i + 2] - runs[i + 1] + 1;
      expect(area).toBe(Math.round(error * axis.area));
    }
  });

  test("the components are the server's", () => {
    const components = geometry.axis.components.map((c) => [
      c.tips.toSorted((a, b) => a - b),
      c.minTips,
    ]);
    const withTips = groups.filter(([tips]) => tips.length);
    expect(components).toEqual(withTips.toSorted(([a], [b]) => a[0] - b[0]));
  });
});

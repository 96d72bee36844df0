import { describe, expect, test } from "vitest";
import { contoursOf } from "./contours";
import { polygonOf, regionOf } from "./polygon";
import { brushStroke, type Region } from "./region";
import { fromRle, toRle } from "./rle";
import { at, where } from "./testRegions";

function drawn(text: string): Region {
  const rows = text.trim().split(/\s+/);
  return where(rows[0].length, rows.length, (x, y) => rows[y][x] === "#");
}

function noise(seed: number): Region {
  const values = Array.from({ length: 23 * 17 }, () => {
    seed = (seed * 48271) % 2147483647;
    return seed % 5 < 3;
  });
  return where(23, 17, (x, y) => values[y * 23 + x]);
}

describe("regions", () => {
  test("run lengths are those of pycocotools", () => {
    const region = drawn(`
      ##..#
      #..##
      ##..#
    `);
    expect(toRle(region)).toEqual({ size: [3, 5], counts: "041M30M2" });
    expect(fromRle({ size: [3, 5], counts: [0, 4, 1, 1, 4, 1, 1, 3] })).toEqual(region);
  });

  test.each([1, 2, 3, 4, 5])("noise %i survives run lengths and handles", (seed) => {
    const region = noise(seed);
    expect(fromRle(toRle(region))).toEqual(region);
    expect(regionOf(region.size, polygonOf(region, 12))).toEqual(region);
  });

  test("pixels that touch at a corner are one part", () => {
    expect(contoursOf(drawn("#.. .#. ..#"))).toHaveLength(1);
    expect(contoursOf(drawn(".#. #.# .#."))).toHaveLength(2);
  });

  test("the thinnest brush leaves one unbroken line, cut off at the edge", () => {
    const line = brushStroke({ width: 30, height: 20 }, at(-5, 3), at(20, 12), 1);
    expect(contoursOf(line)).toHaveLength(1);
    expect([line.box.left, line.box.right]).toEqual([-0.5, 20.5]);
    expect(line.area).toBeLessThan(31);
  });
});

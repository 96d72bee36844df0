import { expect, test } from "vitest";
import { adjust, autoLevels, type Contrast, hasColours, UNCHANGED, withLevel } from "./levels";

const PIXEL = Uint8ClampedArray.of(10, 60, 200, 128);

function adjusted(changes: Partial<Contrast>): number[] {
  const into = new Uint8ClampedArray(4);
  adjust(PIXEL, { ...UNCHANGED, ...changes }, into);
  return [...into];
}

test("levels, inverting and a channel change the colours and never the opacity", () => {
  expect(adjusted({})).toEqual([...PIXEL]);
  expect(adjusted({ black: 20, white: 120 })).toEqual([0, 102, 255, 128]);
  expect(adjusted({ isInverted: true })).toEqual([245, 195, 55, 128]);
  expect(adjusted({ channel: "Green", white: 120, isInverted: true })).toEqual([
    128, 128, 128, 128,
  ]);
});

test("automatic levels ignore a hot pixel, and follow the channel", () => {
  const pixels = new Uint8ClampedArray(4 * 5000).map((_, at) =>
    at % 4 === 1 ? 30 + ((at >> 2) % 50) : 5,
  );
  pixels.fill(255, 0, 4);
  expect(autoLevels(pixels, "Green")).toEqual({ black: 30, white: 79 });
  expect(autoLevels(pixels, "All")).toEqual({ black: 5, white: 79 });
  expect(autoLevels(pixels, "Red")).toEqual({ black: 5, white: 29 });
  expect([hasColours(pixels), hasColours(pixels.subarray(0, 4))]).toEqual([true, false]);
});

test("black stays below white", () => {
  expect(withLevel({ black: 0, white: 100 }, "black", 255)).toEqual({ black: 254, white: 255 });
  expect(withLevel({ black: 50, white: 100 }, "white", 0)).toEqual({ black: 0, white: 1 });
  expect(withLevel({ black: 50, white: 100 }, "white", 70)).toEqual({ black: 50, white: 70 });
});

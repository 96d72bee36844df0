import { expect, test } from "vitest";
import { inWords, nameOffer } from "./wording";

test.each([
  ["--masks binary joins them.", "“A mask holds: One shape” joins them."],
  ["--values can keep it.", "“Values to keep” can keep it."],
  ["Give --variable a.b or c.", "Give “Array to read” a.b or c."],
  ['It could be a or b. Give --pictures "a" --annotations "b".', "It could be a or b."],
  ["a--b.png is empty.", "a--b.png is empty."],
])("%s", (message, words) => expect(inWords(message)).toBe(words));

test("a pair of patterns is named by its annotations", () => {
  expect(nameOffer({ pictures: "{name}.jpg", annotations: "gt/{name}.png" })).toEqual([
    "Annotations",
    "gt/{name}.png",
  ]);
});

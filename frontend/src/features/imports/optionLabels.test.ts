import { expect, test } from "vitest";
import { describeSources, labelOffer, withOptionLabels } from "./optionLabels";

test.each([
  ["--masks binary joins them.", "“A mask holds: One shape” joins them."],
  ["--values can keep it.", "“Values to keep” can keep it."],
  ["Give --variable a.b or c.", "Give “Array to read” a.b or c."],
  ['It could be a or b. Give --pictures "a" --annotations "b".', "It could be a or b."],
  [
    "Give --mask-orientation upright or --mask-orientation stored.",
    "Give “Annotations of turned photographs: Match the photograph as displayed” or " +
      "“Annotations of turned photographs: Match the photograph as stored”.",
  ],
  ["a--labels.png is empty.", "a--labels.png is empty."],
  ["a--b.png is empty.", "a--b.png is empty."],
])("%s", (message, words) => expect(withOptionLabels(message)).toBe(words));

test("labels that came from one place share a line", () => {
  const sources = { cat: ["folder names"], dog: ["folder names"], cow: ["the folder cow_train"] };
  expect(describeSources(["cat", "", "cow", "dog", "constructor"], sources)).toEqual([
    "From folder names: cat, dog",
    "From the folder cow_train: cow",
  ]);
});

test("a pair of patterns is named by its annotations", () => {
  expect(labelOffer({ pictures: "{name}.jpg", annotations: "gt/{name}.png" })).toEqual([
    "Annotations",
    "gt/{name}.png",
  ]);
});

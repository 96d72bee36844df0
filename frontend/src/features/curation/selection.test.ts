import { expect, test } from "vitest";
import { ALL, countOf, isChecked, NONE, selectionOf, toggled } from "./selection";

const SHOWN = [5, 6, 7, 8, 9];

test("a range runs either way, and takes the new state of the item that was clicked", () => {
  const range = toggled(toggled(NONE, 9), 6, SHOWN);
  expect(SHOWN.filter((id) => isChecked(range, id))).toEqual([6, 7, 8, 9]);
  expect(selectionOf(toggled(range, 8, SHOWN), {})).toEqual({ items: [9] });
});

test("a range that starts on another page is one item", () => {
  expect(selectionOf(toggled(toggled(NONE, 1), 7, SHOWN), {})).toEqual({ items: [1, 7] });
});

test("selecting all sends the filter and the items that were then unchecked", () => {
  const checked = toggled(ALL, 6);
  expect([isChecked(checked, 6), isChecked(checked, 1000), countOf(checked, 900)]).toEqual([
    false,
    true,
    899,
  ]);
  expect(selectionOf(checked, { label: "cat" })).toEqual({
    filter: { label: "cat" },
    without: [6],
  });
});

import { expect, test } from "vitest";
import { ALL, countOf, isChecked, NONE, selectionOf, toggled } from "./selection";

const SHOWN = [5, 6, 7, 8, 9];

test("a range runs either way, and becomes as its last item does", () => {
  const range = toggled(toggled(NONE, 9), 6, SHOWN);
  expect(SHOWN.filter((id) => isChecked(range, id))).toEqual([6, 7, 8, 9]);
  expect(selectionOf(toggled(range, 8, SHOWN), {})).toEqual({ items: [9] });
});

test("a range that starts on another page is one item", () => {
  expect(selectionOf(toggled(toggled(NONE, 1), 7, SHOWN), {})).toEqual({ items: [1, 7] });
});

test("all that match stay a filter, less those that are unticked", () => {
  const ticks = toggled(ALL, 6);
  expect([isChecked(ticks, 6), isChecked(ticks, 1000), countOf(ticks, 900)]).toEqual([
    false,
    true,
    899,
  ]);
  expect(selectionOf(ticks, { label: "cat" })).toEqual({ filter: { label: "cat" }, without: [6] });
});

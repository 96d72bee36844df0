import { expect, test } from "vitest";
import type { ChangeableSettings } from "../../../api/schema";
import {
  afterSaving,
  changeOf,
  hasConflict,
  keepMyEdit,
  stillUnsaved,
  textOf,
  withText,
} from "./unsavedSettings";

const STORED: ChangeableSettings = {
  name: "Birds",
  votes_needed: 3,
  gold_share: 0.07,
  accept_score: null,
  outliner_prunes: false,
};

test.each([
  ["name", "12", "12"],
  ["votes_needed", "5", 5],
  ["gold_share", "25", 0.25],
  ["accept_score", "0.9", 0.9],
  ["outliner_prunes", "true", true],
] as const)("only %s is sent, with what was read", (name, text, value) => {
  const change = changeOf(withText({}, STORED, name, text));
  expect(change).toEqual({ [name]: value, as_read: { [name]: STORED[name] } });
});

test("what is typed back to the stored value is no draft", () => {
  const cleared = withText({}, STORED, "gold_share", "");
  expect(cleared.gold_share?.text).toBe("");
  expect(withText(cleared, STORED, "gold_share", "7")).toEqual({});
});

test("a colleague's change is a conflict until the manager keeps their own edit", () => {
  const theirs = { ...STORED, accept_score: 0.8, votes_needed: 5 };
  const mine = withText(withText({}, STORED, "accept_score", "0.9"), theirs, "accept_score", "");
  expect(hasConflict(mine, theirs, "accept_score")).toBe(true);
  expect(hasConflict(mine, theirs, "votes_needed")).toBe(false);
  expect(changeOf(mine).as_read).toEqual({ accept_score: null });
  expect(changeOf(keepMyEdit(mine, theirs, "accept_score"))).toEqual({
    accept_score: null,
    as_read: { accept_score: 0.8 },
  });
});

test("a colleague's very same change leaves nothing to save", () => {
  const mine = withText({}, STORED, "votes_needed", "5");
  expect(stillUnsaved(mine, STORED)).toBe(mine);
  expect(stillUnsaved(mine, { ...STORED, votes_needed: 5 })).toEqual({});
});

test("typing during a save is kept, and does not conflict with that save", () => {
  const sent = withText(withText({}, STORED, "name", "Cat"), STORED, "votes_needed", "5.0");
  const left = afterSaving(withText(sent, STORED, "name", "Cats"), sent);
  expect(changeOf(left)).toEqual({ name: "Cats", as_read: { name: "Cat" } });
});

test("labels with commas and quotes stay whole when another is added", () => {
  const labels = ["lateral, first order", '"tap"', '2" pipe', 'a", "b', "vein"];
  const text = `${textOf("labels", labels)},artery ,, "new, too" `;
  const change = changeOf(withText({}, { ...STORED, labels }, "labels", text));
  expect(change.labels).toEqual([...labels, "artery", "new, too"]);
});

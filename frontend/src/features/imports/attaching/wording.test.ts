import { expect, test } from "vitest";
import type { ShapeChange, UploadView } from "../../../api/schema";
import { describeEffects, describeReport, describeVotes, labelConfirmation } from "./wording";

const change = (counts: Partial<ShapeChange>) => counts as ShapeChange;

test("a cost names only what happens", () => {
  const cost = change({ votes_kept: 0, votes_moved: 1200, votes_lost: 1, decisions_reopened: 1 });
  expect(describeVotes(cost)).toBe("Votes: 1,200 moved, 1 lost");
  expect(describeEffects(cost)).toEqual(["1 decision reopened"]);
  expect(describeVotes(change({ targets_added: 2 }))).toBe("No votes are affected");
});

test("a button and a report say what the files become", () => {
  expect(labelConfirmation("proposals", 2)).toBe("Attach to 2 items");
  expect(labelConfirmation("replacements")).toBe("Replace");
  const upload = { as: "replacements", imported: 1, unchanged: 3, state: "done" } as UploadView;
  expect(describeReport(upload)).toBe("new shapes for 1 item, and 3 left unchanged.");
  expect(describeReport({ ...upload, state: "undone" })).toBe(
    "new shapes for 1 item, since undone.",
  );
});

import { expect, test } from "vitest";
import { formatDuration } from "./format";

test.each([
  [0.2, "1 second"],
  [2, "2 seconds"],
  [59.5, "1 minute"],
  [61, "1 minute"],
  [100, "2 minutes"],
  [7200, "2 hours"],
])("%d seconds are %s", (seconds, words) => {
  expect(formatDuration(seconds)).toBe(words);
});

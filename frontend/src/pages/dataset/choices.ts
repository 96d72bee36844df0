/** The server's named choices, in words. */

import type { DecisionView, ItemSummary, ItemView } from "../../api/schema";

export const HOLES: Record<ItemView["holes"], string> = {
  small: "Remove those under 0.5% of the object",
  fill: "Fill every hole, drop specks",
  keep: "Keep them all",
};

export const FOREGROUNDS: Record<ItemView["foreground"], string> = {
  auto: "Whichever tone the border is not",
  light: "Light",
  dark: "Dark",
};

export const STATES: Record<ItemSummary["state"], string> = {
  preparing: "Preparing",
  open: "Open",
  deciding: "Integrating",
  final: "Final",
  failed: "Failed",
};

export const RULES: Record<DecisionView["rule"], string> = {
  hints: "The skeleton with the most votes (hints) was chosen.",
  median: "No skeleton had the most votes, so the one with the median error was chosen.",
  merged: "The two votes differed, so their branches were merged.",
  majority: "Each tip that over half of the voters kept was kept.",
};

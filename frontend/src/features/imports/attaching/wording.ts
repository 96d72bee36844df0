/** The words for what an upload's files become, and for what replacing shapes costs. */

import type { DatasetView, Preview, ShapeChange, UploadView } from "../../../api/schema";
import { formatCount, plural } from "../../../ui/format";

export type Use = UploadView["as"];

export const USES: Record<Use, string> = {
  items: "New items",
  proposals: "Proposals for existing items",
  replacements: "Corrected shapes for existing items",
};

export const USE_HELP: Record<Use, string | undefined> = {
  items: undefined,
  proposals:
    "Masks, soft maps or COCO results from your own model, named like the items. People start from them when they outline.",
  replacements:
    "Masks named like the items, or an export that you have edited. They take the place of the items' shapes.",
};

/** Nobody outlines in a study. */
export function usesFor(dataset: DatasetView): Record<string, string> {
  const { proposals, ...others } = USES;
  return dataset.is_study ? others : USES;
}

export function describePreview(use: Use, { items, targets }: Preview): string {
  if (use === "proposals") return `${plural(targets, "proposal")} for ${plural(items, "item")}`;
  if (use === "replacements") return `New shapes for ${plural(items, "item")}`;
  return `${plural(items, "new item")}${targets ? `, with ${plural(targets, "target")}` : ""}`;
}

export function labelConfirmation(use: Use, items?: number): string {
  const verb = { items: "Import", proposals: "Attach", replacements: "Replace" }[use];
  return items ? `${verb}${use === "proposals" ? " to" : ""} ${plural(items, "item")}` : verb;
}

export function describeReport({ as: use, imported, unchanged, state }: UploadView): string {
  const done = {
    items: plural(imported, "new item"),
    proposals: `proposals for ${plural(imported, "item")}`,
    replacements: `new shapes for ${plural(imported, "item")}`,
  }[use];
  if (state === "undone") return `${done}, since undone.`;
  const same = use === "items" ? "that were here already" : "left unchanged";
  return `${done}${unchanged ? `, and ${formatCount(unchanged)} ${same}` : ""}.`;
}

export function describeVotes({ votes_kept, votes_moved, votes_lost }: ShapeChange): string {
  const counts = Object.entries({ kept: votes_kept, moved: votes_moved, lost: votes_lost });
  const some = counts.filter(([, count]) => count);
  if (!some.length) return "No votes are affected";
  return `Votes: ${some.map(([word, count]) => `${formatCount(count)} ${word}`).join(", ")}`;
}

const EFFECTS: [keyof ShapeChange, string, string][] = [
  ["decisions_reopened", "decision", "reopened"],
  ["reviews_ended", "review", "ended"],
  ["gold_ended", "gold mark", "ended"],
  ["picks_lost", "pick", "lost"],
  ["outlines_ended", "unfinished outline", "ended"],
  ["votes_returned", "earlier vote", "counted again"],
  ["targets_added", "target", "added"],
  ["targets_removed", "target", "removed"],
  ["repairs_replaced", "repair", "replaced"],
];

/** Everything but the votes that are kept, moved and lost. */
export function describeEffects(change: ShapeChange): string[] {
  return EFFECTS.filter(([name]) => change[name]).map(
    ([name, noun, what]) => `${plural(change[name], noun)} ${what}`,
  );
}

/** Says what reading items again would cost. */

import type { ItemRereading } from "../../../api/schema";
import { plural } from "../../../ui/format";

type Cost = Pick<ItemRereading, "votes_kept" | "votes_lost" | "ends_review" | "ends_gold">;

const sum = (items: Cost[], field: keyof Cost) =>
  items.reduce((total, item) => total + Number(item[field]), 0);

/** Such as "2 votes and 1 review", or "". */
export function describeLoss(items: Cost[]): string {
  const nouns = { votes_lost: "vote", ends_review: "review", ends_gold: "gold mark" } as const;
  const parts = (Object.keys(nouns) as (keyof typeof nouns)[])
    .filter((field) => sum(items, field) > 0)
    .map((field) => plural(sum(items, field), nouns[field]));
  return new Intl.ListFormat("en-GB").format(parts);
}

export function describeCost(items: Cost[]): string {
  const [loss, kept] = [describeLoss(items), sum(items, "votes_kept")];
  const cost = loss ? `It would cost ${loss}.` : "It would cost no vote.";
  return kept ? `${cost} ${plural(kept, "vote")} would still count.` : cost;
}

/** Says what reading items again would cost. */

import type { ItemRereading } from "../../../api/schema";
import { plural } from "../../../ui/format";

const LOSSES = {
  votes_lost: "vote",
  picks_lost: "pick",
  repairs_lost: "repair",
  ends_review: "review",
  ends_gold: "gold mark",
} as const;

type Loss = keyof typeof LOSSES;
type Cost = Pick<ItemRereading, Loss | "votes_kept">;

const sum = (items: Cost[], field: keyof Cost) =>
  items.reduce((total, item) => total + Number(item[field]), 0);

/** Such as "2 votes and 1 review", or "". */
export function describeLoss(items: Cost[]): string {
  const parts = (Object.keys(LOSSES) as Loss[])
    .filter((field) => sum(items, field) > 0)
    .map((field) => plural(sum(items, field), LOSSES[field]));
  return new Intl.ListFormat("en-GB").format(parts);
}

export function describeCost(items: Cost[]): string {
  const [loss, kept] = [describeLoss(items), sum(items, "votes_kept")];
  const cost = loss ? `It would cost ${loss}.` : "No work would be lost.";
  return kept ? `${cost} ${plural(kept, "vote")} would still count.` : cost;
}

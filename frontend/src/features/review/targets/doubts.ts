/** Says why a target needs a manager's eye, and so in which order an item's targets are shown. */

import type { FlagView, TargetView } from "../../../api/schema";
import { verdictKey } from "./candidates";

/** The most pressing first. */
const REASONS = ["fix", "flag", "split", "disputed", "none"] as const;

export interface Doubt {
  reason: (typeof REASONS)[number];
  /** Null with fewer than two votes. */
  agreement: number | null;
}

type Voted = Pick<TargetView, "id" | "votes" | "decision">;

export function doubtAbout(
  { id, votes, decision }: Voted,
  flags: Pick<FlagView, "target_id">[],
  fixes: { target_id: number }[],
): Doubt {
  const keys = votes.map(verdictKey);
  const alike = Math.max(...keys.map((key) => keys.filter((other) => other === key).length));
  const unusable = votes.filter((vote) => vote.unusable).length;
  const applies = {
    fix: fixes.some((fix) => fix.target_id === id),
    flag: flags.some((flag) => flag.target_id === id),
    split: unusable > 0 && unusable < votes.length,
    disputed: new Set(keys).size > 1,
    none: true,
  };
  return {
    reason: REASONS.find((reason) => applies[reason]) ?? "none",
    // Until a decision has measured it, the share of the votes that are alike stands in.
    agreement: votes.length > 1 ? (decision?.agreement ?? alike / votes.length) : null,
  };
}

/** The targets' positions, the most doubtful first. */
export function doubtfulFirst(doubts: Doubt[]): number[] {
  const rank = (position: number) => REASONS.indexOf(doubts[position].reason);
  const agreement = (position: number) => doubts[position].agreement ?? 1;
  return [...doubts.keys()].sort((a, b) => rank(a) - rank(b) || agreement(a) - agreement(b));
}

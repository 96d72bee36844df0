/** The actions that a reviewer can take on an item, each with its keyboard shortcut. */

import {
  Check,
  FlagOff,
  Gavel,
  Hourglass,
  type LucideIcon,
  Pencil,
  Star,
  StarOff,
  Users,
} from "lucide-react";
import { api, bodyOf } from "../../api/client";
import type { ItemView } from "../../api/schema";
import { choiceKey } from "../../editor/pruning/model/markup";
import type { PendingReview } from "./ConflictDialog";
import type { Candidate } from "./candidates";
import { atVersion } from "./itemVersion";

export interface ReviewAction {
  label: string;
  key: string;
  icon: LucideIcon;
  /** Whether the action takes the item out of the review queue. */
  leavesQueue: boolean;
  /** A warning that the reviewer must confirm first. */
  warning?: { text: string; action: string };
  /** Resolves to false if nothing was done. */
  act(): Promise<unknown>;
}

const MORE_VOTES = {
  gold: "This item is gold, so its review and its gold mark stay, whatever the votes say. The new votes only give you more skeletons to compare.",
  reviewed:
    "The review is used until both new votes arrive. Then all the votes decide the skeleton, and the review moves to the earlier decisions, where you can pick it again.",
};

const GOLD_EQUALS_SUGGESTION = {
  text: "This is the skeleton that the editor opens with, so as gold it tests nothing: someone who changes nothing scores 100%. An item that needs pruning makes better gold.",
  action: "Make it gold anyway",
};

export function actionsOn(
  item: ItemView,
  picks: (Candidate | undefined)[],
  edit: () => Promise<void>,
  submit: (review: PendingReview) => Promise<boolean>,
): ReviewAction[] {
  const seen = atVersion(item);
  const hasAxis = item.targets.length > 0 && item.state !== "preparing";
  const isPicked = hasAxis && picks.every(Boolean);
  const isSame = picks.every((pick) => pick?.isDecided);
  const isDecided = item.targets.some(({ decision }) => decision);
  const equalsSuggestion = item.targets.every(
    ({ opening, opening_markup }, i) =>
      choiceKey({ tips: opening, ...opening_markup }) ===
      choiceKey(picks[i]?.choice ?? { tips: [] }),
  );
  const awaitsVotes = item.votes < item.votes_wanted;
  const review = (is_gold?: boolean) => {
    const targets = item.targets.map(({ id }, index) => ({
      id,
      tips: [],
      ...picks[index]?.choice,
    }));
    return submit({ targets, is_gold });
  };
  const offered: (ReviewAction | false)[] = [
    isPicked &&
      !(isSame && item.is_reviewed) && {
        label: isSame ? "Accept" : "Accept this pick",
        key: "Enter",
        icon: Check,
        leavesQueue: true,
        act: () => review(),
      },
    isPicked &&
      !item.is_gold && {
        label: isSame && item.is_reviewed ? "Mark as gold" : "Accept as gold",
        key: "g",
        icon: Star,
        leavesQueue: true,
        warning: equalsSuggestion ? GOLD_EQUALS_SUGGESTION : undefined,
        act: () => review(true),
      },
    item.is_gold && {
      label: "No longer gold",
      key: "g",
      icon: StarOff,
      leavesQueue: false,
      act: () => bodyOf(api.DELETE("/api/v1/items/{item_id}/gold", seen)),
    },
    hasAxis && {
      label: "Edit",
      key: "e",
      icon: Pencil,
      leavesQueue: false,
      act: edit,
    },
    hasAxis &&
      item.state === "final" &&
      !awaitsVotes && {
        label: "Two more votes",
        key: "m",
        icon: Users,
        leavesQueue: true,
        warning: item.is_reviewed
          ? { text: MORE_VOTES[item.is_gold ? "gold" : "reviewed"], action: "Ask for them" }
          : undefined,
        act: () =>
          bodyOf(api.POST("/api/v1/items/{item_id}/more-votes", { ...seen, body: { count: 2 } })),
      },
    hasAxis &&
      awaitsVotes &&
      (isDecided || (item.state === "open" && item.votes > 0)) && {
        label: isDecided ? "Stop waiting for votes" : "Decide now",
        key: "d",
        icon: Gavel,
        leavesQueue: false,
        act: () => bodyOf(api.POST("/api/v1/items/{item_id}/decide", seen)),
      },
    item.is_decided_early && {
      label: "Wait for all its votes",
      key: "w",
      icon: Hourglass,
      leavesQueue: true,
      act: () => bodyOf(api.DELETE("/api/v1/items/{item_id}/decide", seen)),
    },
    item.is_flagged && {
      label: "Dismiss the flag",
      key: "x",
      icon: FlagOff,
      leavesQueue: item.state !== "final",
      act: () => bodyOf(api.DELETE("/api/v1/items/{item_id}/flags", seen)),
    },
  ];
  return offered.filter((action) => action !== false);
}

/** The actions that a reviewer can take on an item, each with its keyboard shortcut. */

import {
  ArrowDown,
  Check,
  CheckCheck,
  FlagOff,
  Gavel,
  Hourglass,
  type LucideIcon,
  Pencil,
  Star,
  StarOff,
  Trash2,
  Users,
} from "lucide-react";
import { api, bodyOf } from "../../api/client";
import type { DatasetView, ItemView, TargetView } from "../../api/schema";
import type { PendingReview } from "./ConflictDialog";
import { atVersion } from "./itemVersion";
import { dropTarget, hasDecision, mayDropTargets } from "./requests";
import { verdictKey } from "./targets/candidates";
import type { Targets } from "./targets/useTargets";

export interface ReviewAction {
  label: string;
  key: string;
  icon: LucideIcon;
  /** Whether the action takes the item out of the review queue. */
  leavesQueue: boolean;
  /** A warning that the reviewer must confirm first. */
  warning?: { text: string; action: string };
  /** Resolves to false if the item stays in the queue after all. */
  act(): Promise<unknown>;
}

/** A button that changes only what the page shows. */
export interface PageAction extends Pick<ReviewAction, "label" | "key" | "icon"> {
  isOn?: boolean;
  show(): void;
}

export type Action = ReviewAction | PageAction;

export const acceptsAll = (action: Action): action is ReviewAction =>
  "act" in action && ["Enter", "a"].includes(action.key);

const MORE_VOTES = {
  unchecked: "The item is left out of downloads until people's votes have decided it.",
  gold: "This item is gold, so its review and its gold mark stay, whatever the votes say. The new votes only give you more skeletons to compare.",
  reviewed:
    "The review is used until both new votes arrive. Then all the votes decide the skeleton, and the review moves to the earlier decisions, where you can pick it again.",
};

const GOLD_EQUALS_SUGGESTION = {
  text: "This is the skeleton that the editor opens with, so as gold it tests nothing: someone who changes nothing scores 100%. An item that needs pruning makes better gold.",
  action: "Make it gold anyway",
};

const NO_TREE = {
  text: "This skeleton has a loop or a loose part, so it is no tree. Choose Edit to see where, and to correct it.",
  action: "Accept it anyway",
};

export function actionsOn(
  item: ItemView,
  { picks, hasPicks, nextUnseen, show, doubts }: Targets,
  edit: () => Promise<void>,
  submit: (review: PendingReview) => Promise<boolean>,
): Action[] {
  const seen = atVersion(item);
  const hasAxis = item.targets.length > 0 && item.state !== "preparing";
  // A fix is answered first, since accepting it would end the review.
  const hasFix = doubts.some(({ reason }) => reason === "fix");
  const isPicked = hasAxis && hasPicks && !hasFix;
  const isSame = picks.every((pick) => pick.isDecided);
  const mayAccept = isPicked && !(isSame && item.is_reviewed && !item.is_flagged);
  const isDecided = item.targets.some(({ decision }) => decision);
  const equalsSuggestion = item.targets.every(
    ({ opening, opening_markup }, i) =>
      verdictKey({ tips: opening, ...opening_markup }) === verdictKey(picks[i].choice),
  );
  const noTree = picks.some(({ faults }) => faults) ? NO_TREE : undefined;
  const awaitsVotes = item.votes < item.votes_wanted;
  const review = (is_gold?: boolean) => {
    const targets = item.targets.map(({ id }, index) => ({ id, ...picks[index].choice }));
    return submit({ targets, is_gold });
  };
  const offered: (Action | false)[] = [
    // Enter accepts no target that has not been on screen.
    mayAccept &&
      nextUnseen !== undefined && {
        label: "Next target",
        key: "Enter",
        icon: ArrowDown,
        show: () => show(nextUnseen),
      },
    mayAccept && {
      label:
        picks.length > 1 ? `Accept all ${picks.length}` : isSame ? "Accept" : "Accept this pick",
      key: nextUnseen === undefined ? "Enter" : "a",
      icon: picks.length > 1 ? CheckCheck : Check,
      leavesQueue: true,
      warning: noTree,
      act: () => review(),
    },
    isPicked &&
      !item.is_gold && {
        label: isSame && item.is_reviewed ? "Mark as gold" : "Accept as gold",
        key: "g",
        icon: Star,
        leavesQueue: true,
        warning: noTree ?? (equalsSuggestion ? GOLD_EQUALS_SUGGESTION : undefined),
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
      hasDecision(item) &&
      !awaitsVotes && {
        label: item.is_unchecked ? "Ask for votes" : "Two more votes",
        key: "m",
        icon: Users,
        leavesQueue: true,
        warning: item.is_reviewed
          ? { text: MORE_VOTES[item.is_gold ? "gold" : "reviewed"], action: "Ask for them" }
          : item.is_unchecked
            ? { text: MORE_VOTES.unchecked, action: "Ask for them" }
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
    item.flags.length > 0 && {
      label: item.flags.length > 1 ? `Dismiss ${item.flags.length} flags` : "Dismiss the flag",
      key: "x",
      icon: FlagOff,
      leavesQueue: !hasDecision(item) && !hasFix,
      act: () => bodyOf(api.DELETE("/api/v1/items/{item_id}/flags", seen)),
    },
  ];
  return offered.filter((action) => action !== false);
}

export function dropAction(
  item: ItemView,
  target: TargetView,
  dataset: DatasetView,
): ReviewAction | false {
  return (
    mayDropTargets(item, dataset) && {
      label: "Drop",
      key: "Delete",
      icon: Trash2,
      leavesQueue: false,
      warning: {
        text: "This target gets no GT, and nobody is asked to prune it. The others keep their votes. You can restore it on the item's page.",
        action: "Drop it",
      },
      act: () => dropTarget(item, target.id),
    }
  );
}

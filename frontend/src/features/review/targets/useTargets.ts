/** Keeps which of an item's targets is on screen, which were seen, and what is picked for each. */

import { useMemo, useState } from "react";
import type { DatasetView } from "../../../api/schema";
import type { ReviewedItem } from "../requests";
import { type Candidate, compare, pickOf } from "./candidates";
import { doubtAbout, doubtfulFirst } from "./doubts";

export type Targets = ReturnType<typeof useTargets>;

export interface TargetLink {
  /** The position of the target to open on. By default it is the most doubtful one. */
  startAt?: number;
  onShow?(position: number): void;
}

export function useTargets(item: ReviewedItem, dataset: DatasetView, link: TargetLink) {
  const { targets, flags } = item;
  const isTree = dataset.structure === "tree";
  const comparisons = useMemo(
    () => targets.map((each) => compare(each, isTree)),
    [targets, isTree],
  );
  const doubts = targets.map((target) => doubtAbout(target, flags, item.fixes.proposals));
  const order = doubtfulFirst(doubts);
  // It is a position, because a repair gives every target a new id. A vote that arrives may change
  // the order, but not the target on screen.
  const [wanted, setWanted] = useState(link.startAt);
  const position = wanted !== undefined && targets[wanted] ? wanted : (order[0] ?? 0);
  if (targets.length > 0 && wanted !== position) setWanted(position);
  const [pickedKeys, setPickedKeys] = useState<Record<number, string>>({});
  const [seen, setSeen] = useState<string[]>([]);
  const picks = targets.map(({ id }, at) => pickOf(comparisons[at], pickedKeys[id]));
  // A target whose decision has changed since must be seen again.
  const sight = (at: number) => `${targets[at].id} ${picks[at].key}`;
  const isSeen = (at: number) => at === position || seen.includes(sight(at));
  const place = order.indexOf(position);

  function show(next: number) {
    setSeen([...seen, sight(position)]);
    setWanted(next);
    link.onShow?.(next);
  }
  return {
    comparisons,
    doubts,
    order,
    position,
    picks,
    /** False for an undecided item, until the manager has picked something. */
    hasPicks: targets.every(({ decision }) => decision) || targets.some(({ id }) => pickedKeys[id]),
    isSeen,
    nextUnseen: [...order.slice(place), ...order].find((at) => !isSeen(at)),
    show,
    step: (by: 1 | -1) => show(order[(place + by + order.length) % order.length]),
    pick: ({ key }: Candidate) => setPickedKeys({ ...pickedKeys, [targets[position].id]: key }),
    forgetPicks: () => setPickedKeys({}),
  };
}

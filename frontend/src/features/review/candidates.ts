/** The distinct skeletons of one target: its votes, their merge and its decisions. */

import type { DecisionView, TargetTips, TargetView, Voter } from "../../api/schema";
import { type Measures, TargetGeometry } from "../../editor/pruning/geometry/targetGeometry";
import { type Choice, choiceKey, compactMarkup } from "../../editor/pruning/model/markup";
import { markupPaths, pathsByWeight, skeletonPath } from "../../editor/pruning/pictures/svgPaths";

export interface Candidate extends Measures {
  key: string;
  choice: Omit<TargetTips, "id">;
  path: string;
  markup: ReturnType<typeof markupPaths>;
  voters: Voter[];
  /** The number of votes with the same tips and cuts, whatever their other markup. */
  hints: number;
  isMerged: boolean;
  isDecided: boolean;
}

export interface Comparison {
  /** Sorted by reconstruction error, smallest first. */
  candidates: Candidate[];
  /** The earlier decisions, latest first. */
  earlier: (Candidate & { decision: DecisionView })[];
  /** At index n, the branches that n voters kept. */
  support: string[];
}

const skeletonKey = ({ tips, cuts }: Choice) => choiceKey({ tips, cuts });

/** A review is stored again whenever another vote arrives, and is listed only once. */
function isSameReview(first: DecisionView, second?: DecisionView | null): boolean {
  return (
    first.rule === "review" &&
    second?.rule === "review" &&
    first.reviewer === second.reviewer &&
    choiceKey(first) === choiceKey(second)
  );
}

export function compare({ axis, votes, decision, decisions }: TargetView): Comparison {
  const geometry = new TargetGeometry(axis);
  // The merged skeleton is shown only if it was made from the votes that count now.
  const merged =
    decision?.merged && decision.votes === votes.length
      ? { tips: decision.merged, ...decision.merged_markup }
      : null;
  const all = [...votes, merged, decision].flatMap((choice) => choice ?? []);
  const candidateOf = (given: Choice): Candidate => {
    const [key, choice] = [choiceKey(given), { tips: [...given.tips], ...compactMarkup(given) }];
    return {
      key,
      choice,
      path: skeletonPath(geometry, choice),
      markup: markupPaths(geometry, choice),
      ...geometry.measure(choice.tips, choice.cuts),
      voters: votes.filter((vote) => choiceKey(vote) === key).map(({ voter }) => voter),
      hints: votes.filter((vote) => skeletonKey(vote) === skeletonKey(choice)).length,
      isMerged: merged !== null && choiceKey(merged) === key,
      isDecided: decision !== null && choiceKey(decision) === key,
    };
  };
  const candidates = [...new Map(all.map((choice) => [choiceKey(choice), choice])).values()].map(
    candidateOf,
  );
  candidates.sort((a, b) => a.error - b.error);
  const earlier = decisions
    .filter((stored, index) => !isSameReview(stored, decisions[index + 1]))
    .filter(
      (stored, index) =>
        stored.id !== decision?.id && !(index === 0 && isSameReview(stored, decision)),
    )
    .map((replaced) => ({
      ...candidateOf(replaced),
      key: `decision ${replaced.id}`,
      decision: replaced,
    }));
  return { candidates, earlier, support: pathsByWeight(geometry, votes) };
}

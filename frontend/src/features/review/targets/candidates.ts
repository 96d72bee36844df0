/** The distinct answers for one target: its votes, their merge and its decisions. */

import type { DecisionView, TargetTips, TargetView, Voter } from "../../../api/schema";
import {
  type Measures,
  TargetGeometry,
  UNMEASURED,
} from "../../../editor/pruning/geometry/targetGeometry";
import { type Choice, choiceKey, compactMarkup } from "../../../editor/pruning/model/markup";
import { pathsByWeight } from "../../../editor/pruning/pictures/svgPaths";
import { type TreeFaults, treeFaultsOf } from "./treeFaults";

/** A skeleton, or the verdict that the target should have none. */
export type Verdict = Choice & { unusable?: boolean };

export interface Candidate extends Measures {
  key: string;
  choice: Omit<TargetTips, "id"> & { tips: number[] };
  voters: Voter[];
  /** The number of votes with the same tips and cuts, whatever their other markup. */
  hints: number;
  isMerged: boolean;
  isDecided: boolean;
  /** Whether it is only what the editor opens with, since nobody has chosen a skeleton. */
  isSuggestion: boolean;
  /** Given if it should be a tree, and is none. */
  faults?: TreeFaults;
}

export interface Comparison {
  geometry: TargetGeometry;
  /** Sorted by reconstruction error, smallest first. Unusable is last, if anyone chose it. */
  candidates: Candidate[];
  /** A manager can pick this, whether or not it is among the candidates. */
  unusable: Candidate;
  /** The earlier decisions, latest first. */
  earlier: (Candidate & { decision: DecisionView })[];
  /** At index n, the branches that n of the voters with a skeleton kept. */
  support: string[];
}

const UNUSABLE: Verdict = { tips: [], unusable: true };

export const verdictKey = (verdict: Verdict) =>
  verdict.unusable ? "unusable" : choiceKey(verdict);
const skeletonKey = ({ tips, cuts, unusable }: Verdict) => verdictKey({ tips, cuts, unusable });

/** A review is stored again whenever another vote arrives, and is listed only once. */
function isSameReview(first: DecisionView, second?: DecisionView | null): boolean {
  return (
    first.rule === "review" &&
    second?.rule === "review" &&
    first.reviewer === second.reviewer &&
    verdictKey(first) === verdictKey(second)
  );
}

export function compare(target: TargetView, isTree: boolean): Comparison {
  const { axis, votes, decision, decisions } = target;
  const geometry = new TargetGeometry(axis);
  // The merged skeleton is shown only if it was made from the votes that count now.
  const merged =
    decision?.merged && decision.votes === votes.length
      ? { tips: decision.merged, ...decision.merged_markup }
      : null;
  const given = [...votes, merged, decision].flatMap<Verdict>((verdict) => verdict ?? []);
  const skeletons = given.filter(({ unusable }) => !unusable);
  const isUnchosen = skeletons.length === 0;
  if (isUnchosen) skeletons.push({ tips: target.opening, ...target.opening_markup });

  function candidateOf(verdict: Verdict): Candidate {
    const key = verdictKey(verdict);
    const choice = verdict.unusable ? UNUSABLE : { tips: verdict.tips, ...compactMarkup(verdict) };
    return {
      key,
      choice: { ...choice, tips: [...choice.tips] },
      ...(verdict.unusable ? UNMEASURED : geometry.measure(choice.tips, choice.cuts)),
      voters: votes.filter((vote) => verdictKey(vote) === key).map(({ voter }) => voter),
      hints: votes.filter((vote) => skeletonKey(vote) === skeletonKey(choice)).length,
      isMerged: merged !== null && verdictKey(merged) === key,
      isDecided: decision !== null && verdictKey(decision) === key,
      isSuggestion: isUnchosen && !verdict.unusable,
      faults: isTree && !verdict.unusable ? treeFaultsOf(geometry, choice) : undefined,
    };
  }
  const distinct = new Map(skeletons.map((skeleton) => [verdictKey(skeleton), skeleton]));
  const candidates = [...distinct.values()].map(candidateOf).sort((a, b) => a.error - b.error);
  const unusable = candidateOf(UNUSABLE);
  if (unusable.hints || unusable.isDecided) candidates.push(unusable);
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
  const support = pathsByWeight(
    geometry,
    votes.filter((vote) => !vote.unusable),
  );
  return { geometry, candidates, unusable, earlier, support };
}

/** The decided one, or else the one with the most votes. */
export function likeliest(candidates: Candidate[]): Candidate {
  const rank = ({ isDecided, hints }: Candidate) => (isDecided ? Infinity : hints);
  return candidates.reduce((best, next) => (rank(next) > rank(best) ? next : best));
}

/** The candidate with that key, or else the likeliest. */
export function pickOf({ candidates, unusable, earlier }: Comparison, key?: string): Candidate {
  const offered = [...candidates, unusable, ...earlier];
  return offered.find((candidate) => candidate.key === key) ?? likeliest(candidates);
}

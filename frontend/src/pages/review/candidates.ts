/** The distinct skeletons of one target: its votes, their merge and its decisions. */

import type { DecisionView, TargetView, Voter } from "../../api/schema";
import { sameTips } from "../../editor/model/axis";
import { Geometry, type Measures } from "../../editor/model/geometry";
import { pathsByWeight, skeletonPath } from "../../editor/model/paths";

export interface Candidate extends Measures {
  key: string;
  tips: number[];
  path: string;
  voters: Voter[];
  isMerged: boolean;
  isDecided: boolean;
}

export interface Comparison {
  /** Least error first. */
  candidates: Candidate[];
  /** Latest first. */
  earlier: (Candidate & { decision: DecisionView })[];
  /** At index n, the branches that n voters kept. */
  support: string[];
}

export function compare({ axis, votes, decision, decisions }: TargetView): Comparison {
  const geometry = new Geometry(axis);
  const ballots = votes.map(({ tips }) => tips);
  // A merge is shown only while it is that of the votes that count.
  const merged = decision?.votes === votes.length ? decision.merged : null;
  const all = [...ballots, merged, decision?.tips].flatMap((tips) => (tips ? [tips] : []));
  const candidateOf = (tips: number[]): Candidate => ({
    key: tips.join(),
    tips,
    path: skeletonPath(geometry, tips),
    ...geometry.measure(tips),
    voters: votes.filter((vote) => sameTips(vote.tips, tips)).map(({ voter }) => voter),
    isMerged: tips.join() === merged?.join(),
    isDecided: tips.join() === decision?.tips.join(),
  });
  const candidates = [...new Map(all.map((tips) => [tips.join(), tips])).values()].map(candidateOf);
  candidates.sort((a, b) => a.error - b.error);
  const earlier = decisions
    .filter(({ id }) => id !== decision?.id)
    .map((own) => ({ ...candidateOf(own.tips), key: `decision ${own.id}`, decision: own }));
  return { candidates, earlier, support: pathsByWeight(geometry, ballots) };
}

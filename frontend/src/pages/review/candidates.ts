/** The distinct skeletons of one target: its votes, their merge and its decision. */

import type { TargetView, Voter } from "../../api/schema";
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
  /** At index n, the branches that n voters kept. */
  support: string[];
}

export function compare({ axis, votes, decision }: TargetView): Comparison {
  const geometry = new Geometry(axis);
  const ballots = votes.map(({ tips }) => tips);
  // A merge is shown only while it is that of the votes that count.
  const merged = decision?.votes === votes.length ? decision.merged : null;
  const all = [...ballots, merged, decision?.tips].flatMap((tips) => (tips ? [tips] : []));
  const candidates = [...new Map(all.map((tips) => [tips.join(), tips]))].map(([key, tips]) => ({
    key,
    tips,
    path: skeletonPath(geometry, tips),
    ...geometry.measure(tips),
    voters: votes.filter((vote) => vote.tips.join() === key).map(({ voter }) => voter),
    isMerged: key === merged?.join(),
    isDecided: key === decision?.tips.join(),
  }));
  candidates.sort((a, b) => a.error - b.error);
  return { candidates, support: pathsByWeight(geometry, ballots) };
}

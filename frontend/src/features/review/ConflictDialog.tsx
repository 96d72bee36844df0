/**
 * Shown when a review would replace a change that its author has not seen. They choose which stays.
 */

import { useMemo, useState } from "react";
import type { ItemView, TargetTips } from "../../api/schema";
import { TargetGeometry } from "../../editor/pruning/geometry/targetGeometry";
import { Dialog } from "../../ui/dialogs/Dialog";
import { firstClick } from "../../ui/input/firstClick";
import { type Verdict, verdictKey } from "./targets/candidates";
import { targetName } from "./targets/TargetList";
import { TargetPicture } from "./targets/TargetPicture";
import { Flags } from "./targets/TargetStage";
import { describeVerdict } from "./targets/TargetVotes";

export interface PendingReview {
  targets: TargetTips[];
  /** If left out, the gold mark stays as it is. */
  is_gold?: boolean;
}

interface Props {
  item: ItemView;
  /** The dataset's labels for strands. */
  labels: string[];
  mine: PendingReview;
  onUseMine(review: PendingReview): void;
  onLeave(): void;
  /** Closes the dialog without choosing. */
  onClose(): void;
}

export function ConflictDialog({ item, labels, mine, onUseMine, onLeave, onClose }: Props) {
  const [isGold, setIsGold] = useState(mine.is_gold ?? false);
  const { review } = item;
  const pairs = item.targets.map((target, position) => ({
    position,
    now: review?.targets[position] ?? target.decision,
    mine: mine.targets[position],
  }));
  const differing = pairs.filter(({ now, mine }) => !now || verdictKey(now) !== verdictKey(mine));
  return (
    <Dialog title="This item changed while you had it open" onClose={onClose} holdsWork>
      {review && (
        <p>
          It has a review by <bdi>{review.reviewer}</bdi>
          {item.is_gold && ", and is gold"}. Yours would replace that review.
        </p>
      )}
      {item.votes < item.votes_wanted && (
        <p>The item is waiting for more votes. Your review would decide it without them.</p>
      )}
      <Flags flags={item.flags} />
      {(pairs.length > 1 ? differing : pairs).map((pair) => (
        <Comparison key={pair.position} {...{ item, labels }} {...pair} />
      ))}
      {pairs.length > 1 && differing.length < pairs.length && (
        <p className="muted">
          Yours is the same as now for {pairs.length - differing.length} of {pairs.length} targets.
        </p>
      )}
      {(item.is_gold || mine.is_gold) && (
        <label className="check">
          <input type="checkbox" checked={isGold} onChange={() => setIsGold(!isGold)} />
          Make mine gold
        </label>
      )}
      <div className="row end wrap">
        <button type="button" className="button" onClick={firstClick(onLeave)}>
          Leave it as it is
        </button>
        <button
          type="button"
          className="button primary"
          onClick={firstClick(() => onUseMine({ ...mine, is_gold: isGold }))}
        >
          Use mine
        </button>
      </div>
    </Dialog>
  );
}

interface ComparisonProps extends Pick<Props, "item" | "labels"> {
  position: number;
  now: Verdict | null;
  mine: Verdict;
}

function Comparison({ item, position, labels, now, mine }: ComparisonProps) {
  const { axis } = item.targets[position];
  const geometry = useMemo(() => new TargetGeometry(axis), [axis]);
  const figure = (name: string, verdict: Verdict | null) => (
    <figure>
      <TargetPicture {...{ item, geometry, labels, verdict }} />
      <figcaption>
        {name}: {verdict ? describeVerdict(verdict) : "no decision"}
      </figcaption>
    </figure>
  );
  return (
    <>
      {item.targets.length > 1 && <h3>{targetName(item, position)}</h3>}
      <div className="before-after">
        {figure("Now", now)}
        {figure("Yours", mine)}
      </div>
    </>
  );
}

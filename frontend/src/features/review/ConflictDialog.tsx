/**
 * Shown when a review would replace a change that its author has not seen. They choose which stays.
 */

import { useMemo, useState } from "react";
import type { ItemView, TargetTips, TargetView } from "../../api/schema";
import { TargetGeometry } from "../../editor/pruning/geometry/targetGeometry";
import type { Choice } from "../../editor/pruning/model/markup";
import { markupPaths, skeletonPath } from "../../editor/pruning/pictures/svgPaths";
import { Dialog } from "../../ui/dialogs/Dialog";
import { plural } from "../../ui/format";
import { firstClick } from "../../ui/input/firstClick";
import { SketchPicture } from "../../ui/SketchPicture";
import { MarkupLayers } from "./TargetVotes";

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
      {item.flags.map(({ username, reason }) => (
        <p key={username} className="warning">
          Flagged by <bdi>{username}</bdi>: {reason}
        </p>
      ))}
      {item.targets.map((target, index) => (
        <Comparison
          key={target.id}
          {...{ item, target, labels }}
          now={review?.targets[index] ?? target.decision}
          mine={mine.targets[index]}
        />
      ))}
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
  target: TargetView;
  now: Choice | null;
  mine: Choice;
}

function Comparison({ item, target, labels, now, mine }: ComparisonProps) {
  const geometry = useMemo(() => new TargetGeometry(target.axis), [target.axis]);
  const figure = (name: string, choice: Choice | null) => (
    <figure>
      <SketchPicture
        item={item}
        sketches={[{ ...target.sketch, skeleton: choice ? skeletonPath(geometry, choice) : "" }]}
        isClose
      >
        {choice && <MarkupLayers {...markupPaths(geometry, choice)} names={labels} />}
      </SketchPicture>
      <figcaption>
        {name}: {choice ? plural(choice.tips.length, "endpoint") : "no decision"}
      </figcaption>
    </figure>
  );
  return (
    <div className="before-after">
      {figure("Now", now)}
      {figure("Yours", mine)}
    </div>
  );
}

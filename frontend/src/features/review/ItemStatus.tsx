import type { ItemView } from "../../api/schema";
import { formatShare, plural } from "../../ui/format";
import { STATES } from "../datasets/choiceLabels";

export function ItemStatus({ item, hasVotes }: { item: ItemView; hasVotes: boolean }) {
  const { votes, votes_wanted: wanted } = item;
  return (
    <>
      <span className="badge" data-state={item.state}>
        {item.is_gold
          ? "Gold"
          : item.is_reviewed && item.state !== "aside"
            ? "Reviewed"
            : STATES[item.state]}
      </span>
      {item.is_unchecked && <span className="badge">Unchecked</span>}
      {hasVotes && item.targets.length > 0 && (
        <span className="muted">
          {votes < wanted ? `${votes} of ${plural(wanted, "vote")}` : plural(votes, "vote")}
          {item.agreement !== null && `, agreement ${formatShare(item.agreement)}`}
        </span>
      )}
    </>
  );
}

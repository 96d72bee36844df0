import type { Dashboard } from "../../../api/schema";
import { formatCount, plural } from "../../../ui/format";

export function GoldWarning({ dashboard }: { dashboard?: Dashboard }) {
  if (!dashboard?.gold_as_opened) return null;
  return (
    <p className="warning">
      Gold that is what the editor opens with tests nothing, since someone who changes nothing
      scores 100% on it. That is so of {formatCount(dashboard.gold_as_opened)} of your{" "}
      {plural(dashboard.gold, "gold item")}. Choose items that need pruning instead.
    </p>
  );
}

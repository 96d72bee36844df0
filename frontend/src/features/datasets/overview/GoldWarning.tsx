import type { Dashboard } from "../../../api/schema";
import { formatCount, plural } from "../../../ui/format";

export function GoldWarning({ dashboard }: { dashboard?: Dashboard }) {
  if (!dashboard?.gold_as_opened) return null;
  return (
    <p className="warning">
      For {formatCount(dashboard.gold_as_opened)} of your {plural(dashboard.gold, "gold item")}, the
      gold skeleton is the one that the editor opens with. Such an item tests nothing, because
      someone who changes nothing scores 100% on it. Choose items that need pruning instead.
    </p>
  );
}

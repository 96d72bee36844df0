import { ArrowUpToLine, Flag, Star } from "lucide-react";
import type { MouseEvent } from "react";
import { Link } from "wouter";
import type { DatasetView, ItemSummary } from "../../api/schema";
import { formatShare, plural } from "../../ui/format";
import { STATES } from "../datasets/choiceLabels";
import { describeCleaning } from "../datasets/settings/CleaningDialog";
import { ItemPicture } from "./ItemPicture";

interface Props {
  item: ItemSummary;
  dataset: DatasetView;
  isChecked: boolean;
  /** While any item is selected, a click on a tile selects it instead of opening it. */
  isSelecting: boolean;
  onCheck?(isRange: boolean): void;
}

export function Tile({ item, dataset, isChecked, isSelecting, onCheck }: Props) {
  const count = item.target_count;
  const details = [
    item.split,
    item.labels.join(", "),
    item.given_to.length > 0 && `for ${item.given_to.join(", ")}`,
    item.is_reviewed && "reviewed",
    item.is_unchecked && "unchecked",
    item.state === "final" &&
      item.votes < item.votes_wanted &&
      `${item.votes} of ${plural(item.votes_wanted, "vote")}`,
    item.votes > (dataset.votes_needed ?? 0) && plural(item.votes, "vote"),
    item.has_preview && item.state !== "outlining" && count !== 1 && plural(count, "target"),
    item.agreement !== null && item.agreement < 1 && `agreement ${formatShare(item.agreement)}`,
    describeCleaning(item.holes_filled, item.specks_dropped),
  ];
  const text = details.filter(Boolean).join(" · ");
  function checkInsteadOfOpening(event: MouseEvent) {
    if (!isSelecting || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    onCheck?.(event.shiftKey);
  }
  return (
    <div className="selectable" data-checked={isChecked}>
      <Link href={`/items/${item.id}`} className="tile" onClickCapture={checkInsteadOfOpening}>
        <ItemPicture item={item} isFinal={item.state === "final"} />
        <span className="row">
          <span className="clipped" title={item.name}>
            {item.name.split("/").at(-1)}
          </span>
          <span className="spacer" />
          {item.is_first && <ArrowUpToLine className="flagged" aria-label="First in the queue" />}
          {item.is_flagged && <Flag className="flagged" aria-label="Flagged" />}
          {item.is_gold && <Star className="flagged" aria-label="Gold" />}
          <span
            className="badge"
            data-state={item.state}
            hidden={dataset.is_study && item.state === "open"}
          >
            {item.state === "open" && item.votes < item.votes_wanted
              ? `${item.votes}/${item.votes_wanted}`
              : STATES[item.state]}
          </span>
        </span>
        <small className="clipped" title={text}>
          {text}
        </small>
      </Link>
      {onCheck && (
        <label>
          <input
            type="checkbox"
            aria-label={`Select ${item.name}`}
            checked={isChecked}
            onChange={({ nativeEvent }) => onCheck((nativeEvent as PointerEvent).shiftKey)}
          />
        </label>
      )}
    </div>
  );
}

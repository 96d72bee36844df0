/** Where the target on screen lies in its picture, and the item's other targets. */

import { Ban, Check, Flag, Slice } from "lucide-react";
import type { ItemView } from "../../../api/schema";
import { formatShare } from "../../../ui/format";
import { SketchPicture } from "../../../ui/SketchPicture";
import type { Doubt } from "./doubts";
import { TargetPicture } from "./TargetPicture";
import type { Targets } from "./useTargets";

const MARKS = {
  fix: { Icon: Slice, words: "has a proposed fix" },
  flag: { Icon: Flag, words: "is flagged" },
  split: { Icon: Ban, words: "has votes for unusable" },
};

export const targetName = ({ targets }: { targets: { label: string }[] }, position: number) =>
  targets[position].label
    ? `${position + 1}. ${targets[position].label}`
    : `Target ${position + 1}`;

const keepInView = (button: HTMLElement | null) => {
  // Not `scrollIntoView`, which would move the page too.
  const list = button?.parentElement;
  if (!button || !list) return;
  list.scrollTo({
    left: button.offsetLeft - (list.clientWidth - button.offsetWidth) / 2,
    top: button.offsetTop - (list.clientHeight - button.offsetHeight) / 2,
  });
};

export function TargetList({ item, targets }: { item: ItemView; targets: Targets }) {
  const { order, position, comparisons, picks, doubts } = targets;
  if (order.length < 2 && !item.has_preview) return null;
  const [left, top, width, height] = item.targets[position].sketch.box;
  const sketches = item.targets.map(({ sketch }) => ({ ...sketch, skeleton: "" }));
  return (
    <nav className="target-list" aria-label="Targets of this item">
      <div className="locator">
        <SketchPicture item={item} sketches={item.has_preview ? [] : sketches}>
          <path
            className="layer place"
            d={`M${left - 0.5} ${top - 0.5}h${width}v${height}h${-width}z`}
          />
        </SketchPicture>
      </div>
      {order.length > 1 && (
        <>
          <small>
            {order.indexOf(position) + 1} of {order.length} <kbd aria-hidden>↑</kbd>{" "}
            <kbd aria-hidden>↓</kbd>
          </small>
          <div className="thumbnails">
            {order.map((at) => (
              <button
                key={item.targets[at].id}
                ref={at === position ? keepInView : undefined}
                type="button"
                className="tile"
                aria-current={at === position}
                onClick={() => targets.show(at)}
              >
                <TargetPicture
                  item={item}
                  geometry={comparisons[at].geometry}
                  verdict={picks[at].choice}
                />
                <span className="clipped">{targetName(item, at)}</span>
                <DoubtMark doubt={doubts[at]} />
                {at !== position && targets.isSeen(at) && <Check className="seen" aria-hidden />}
              </button>
            ))}
          </div>
        </>
      )}
    </nav>
  );
}

function DoubtMark({ doubt: { reason, agreement } }: { doubt: Doubt }) {
  if (reason === "none") return null;
  if (reason === "disputed") return <span className="badge">{formatShare(agreement)}</span>;
  const { Icon, words } = MARKS[reason];
  return (
    <span className="badge doubtful" title={`It ${words}`}>
      <Icon role="img" aria-label={words} />
    </span>
  );
}

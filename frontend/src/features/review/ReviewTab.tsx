/** The review queue, which is loaded a batch at a time. */

import { Check, CircleCheck, Flag } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "wouter";
import { queryClient } from "../../api/queryClient";
import type { DatasetView, ItemView, ReviewQueue as Queue } from "../../api/schema";
import { formatCount, formatShare } from "../../ui/format";
import { useKeys } from "../../ui/input/useKeys";
import { Loaded, Notice } from "../../ui/Loaded";
import { ItemPicture } from "../gallery/ItemPicture";
import { ItemReview } from "./ItemReview";
import { itemQuery, useItem, useReviewBatch } from "./requests";

export function ReviewTab({ dataset }: { dataset: DatasetView }) {
  const [batch, setBatch] = useState({ number: 0, offset: 0 });
  const load = (offset: number) => setBatch({ number: batch.number + 1, offset });
  return (
    <Loaded query={useReviewBatch(dataset.id, batch)}>
      {(queue) =>
        queue.items.length ? (
          <Batch
            key={batch.number}
            dataset={dataset}
            queue={queue}
            onEnd={(left) => load(batch.offset + left)}
          />
        ) : (
          <Notice
            icon={CircleCheck}
            title={queue.count ? "That was the last one" : "Nothing to review"}
          >
            <p>
              This queue shows the items that people have flagged, and then the decided items,
              starting with those on which the voters agree least.
            </p>
            <button type="button" className="button" onClick={() => load(0)}>
              {queue.count
                ? `Go back to the ${formatCount(queue.count)} that you skipped`
                : "Look again"}
            </button>
          </Notice>
        )
      }
    </Loaded>
  );
}

/** An item also leaves the queue when it is repaired, or when more votes are asked for. */
function hasLeftQueue(item: ItemView): boolean {
  return !item.is_flagged && (item.state !== "final" || item.votes < item.votes_wanted);
}

interface BatchProps {
  dataset: DatasetView;
  queue: Queue;
  /** Called with the number of the batch's items that are still in the queue. */
  onEnd(left: number): void;
}

function Batch({ dataset, queue: { items, count }, onEnd }: BatchProps) {
  const [index, setIndex] = useState(0);
  const [doneIds, setDoneIds] = useState<number[]>([]);
  const [current, upcoming] = [items[index], items[index + 1]?.id];
  const query = useItem(current.id);
  useEffect(() => {
    if (upcoming) queryClient.prefetchQuery(itemQuery(upcoming));
  }, [upcoming]);

  function goOn(isDone: boolean) {
    const done = isDone ? [...new Set([...doneIds, current.id])] : doneIds;
    setDoneIds(done);
    if (upcoming) setIndex(index + 1);
    else onEnd(items.length - done.length);
  }
  const skip = () => goOn(query.data !== undefined && hasLeftQueue(query.data));
  useKeys({ ArrowRight: skip, ArrowLeft: () => setIndex(Math.max(index - 1, 0)) });

  return (
    <div className="stack">
      <div className="strip">
        {items.map((item, position) => (
          <button
            key={item.id}
            type="button"
            className="tile"
            aria-label={item.name}
            aria-current={position === index}
            onClick={() => setIndex(position)}
          >
            <ItemPicture item={item} />
            <small>
              {doneIds.includes(item.id) ? (
                <Check aria-hidden />
              ) : item.is_flagged ? (
                <Flag className="flagged" aria-hidden />
              ) : (
                formatShare(item.agreement)
              )}
            </small>
          </button>
        ))}
      </div>
      <div className="row wrap">
        <h2>
          <Link href={`/items/${current.id}`}>{current.name}</Link>
        </h2>
        <span className="spacer" />
        <span className="muted">{formatCount(count - doneIds.length)} to review</span>
        <button type="button" className="button small" onClick={skip}>
          Next <kbd aria-hidden>→</kbd>
        </button>
      </div>
      <Loaded query={query}>
        {(item) => (
          <ItemReview key={item.id} item={item} dataset={dataset} onDone={() => goOn(true)} />
        )}
      </Loaded>
    </div>
  );
}

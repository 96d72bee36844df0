/** The review queue: one item at a time, or many decided ones in a grid. */

import { Check, CircleCheck, Flag, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link, useSearchParams } from "wouter";
import { queryClient } from "../../api/queryClient";
import type { DatasetView, ReviewQueue as Queue } from "../../api/schema";
import { formatCount, formatShare } from "../../ui/format";
import { useKeys } from "../../ui/input/useKeys";
import { Loaded, Notice } from "../../ui/Loaded";
import { ItemPicture } from "../gallery/ItemPicture";
import { FillsWindow } from "./FillsWindow";
import { AcceptingGrid } from "./grid/AcceptingGrid";
import { ItemReview } from "./ItemReview";
import { hasLeftQueue, itemQuery, useItem, useReviewBatch } from "./requests";

export function ReviewTab({ dataset }: { dataset: DatasetView }) {
  const [address, setAddress] = useSearchParams();
  const hasGrid = dataset.role === "manager" && dataset.structure === "shape";
  const isGrid = hasGrid && address.get("view") === "grid";
  const order = address.get("order") === "label" ? "label" : "agreement";
  const showGrid = (isWanted: boolean) => setAddress(isWanted ? "view=grid" : "");
  useKeys(hasGrid ? { v: () => showGrid(!isGrid) } : {});
  const switcher = hasGrid && (
    <div className="segmented">
      {["One by one", "Grid"].map((name, index) => {
        const isChosen = isGrid === Boolean(index);
        return (
          <button
            key={name}
            type="button"
            aria-pressed={isChosen}
            onClick={() => showGrid(index > 0)}
          >
            {name} {!isChosen && <kbd aria-hidden>V</kbd>}
          </button>
        );
      })}
    </div>
  );
  return (
    <FillsWindow className="review-tab">
      {isGrid ? (
        <AcceptingGrid
          key={order}
          {...{ dataset, order, switcher }}
          onOrder={(order) => setAddress({ view: "grid", order }, { replace: true })}
        />
      ) : (
        <OneByOne dataset={dataset} switcher={switcher} />
      )}
    </FillsWindow>
  );
}

interface QueueProps {
  dataset: DatasetView;
  /** The control that changes to the grid. */
  switcher: ReactNode;
}

/** The queue is loaded a batch at a time. */
function OneByOne({ dataset, switcher }: QueueProps) {
  const [batch, setBatch] = useState({ number: 0, offset: 0 });
  const load = (offset: number) => setBatch({ number: batch.number + 1, offset });
  return (
    <Loaded query={useReviewBatch(dataset.id, batch)}>
      {(queue) =>
        queue.items.length ? (
          <Batch
            key={batch.number}
            dataset={dataset}
            switcher={switcher}
            queue={queue}
            onEnd={(left) => load(batch.offset + left)}
          />
        ) : (
          <Notice
            icon={CircleCheck}
            title={queue.count ? "That was the last one" : "Nothing to review"}
          >
            <p>
              This queue shows the items with a flag or a proposed fix, and then the decided items,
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

interface BatchProps extends QueueProps {
  queue: Queue;
  /** Called with the number of the batch's items that are still in the queue. */
  onEnd(left: number): void;
}

function Batch({ dataset, switcher, queue: { items, count }, onEnd }: BatchProps) {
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
    <>
      <div className="row review-bar">
        <h2 className="clipped">
          <Link href={`/items/${current.id}`}>{current.name}</Link>
        </h2>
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
                ) : item.state === "reviewing" ? (
                  <TriangleAlert className="flagged" aria-hidden />
                ) : (
                  formatShare(item.agreement)
                )}
              </small>
            </button>
          ))}
        </div>
        <span className="muted">{formatCount(count - doneIds.length)} to review</span>
        <button type="button" className="button small" onClick={skip}>
          Next <kbd aria-hidden>→</kbd>
        </button>
        {switcher}
      </div>
      <Loaded query={query}>
        {(item) => (
          <ItemReview
            key={item.id}
            {...{ item, dataset }}
            origin="review"
            onDone={() => goOn(true)}
          />
        )}
      </Loaded>
    </>
  );
}

import { Flag, ImageOff, Shapes } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useItems } from "../../api/queries";
import type { DatasetView, ItemSummary } from "../../api/schema";
import { Loaded, Notice } from "../../ui/Loaded";
import { Pager } from "../../ui/Pager";
import { SketchPicture } from "../../ui/SketchPicture";
import { STATES } from "./choices";

const PAGE_SIZE = 48;
const FILTERS = [undefined, "open", "final", "failed"] as const;

export function Gallery({ dataset }: { dataset: DatasetView }) {
  const [{ state, offset }, setPlace] = useState({ state: FILTERS.at(0), offset: 0 });
  const query = useItems(dataset, { state, offset, limit: PAGE_SIZE + 1 });
  return (
    <section className="stack">
      <div className="row wrap">
        <h2>Items</h2>
        <span className="spacer" />
        <div className="segmented">
          {FILTERS.map((filter) => (
            <button
              key={filter ?? "all"}
              type="button"
              aria-pressed={filter === state}
              onClick={() => setPlace({ state: filter, offset: 0 })}
            >
              {filter ? STATES[filter] : "All"}
            </button>
          ))}
        </div>
      </div>
      <Loaded query={query}>
        {(items) => (
          <>
            {!items.length && (
              <Notice icon={Shapes} title={state ? `No ${state} items` : "No items yet"}>
                {!state && <p>Add pictures of shapes, and they appear here.</p>}
              </Notice>
            )}
            <div className="gallery">
              {items.slice(0, PAGE_SIZE).map((item) => (
                <Tile key={item.id} item={item} votesNeeded={dataset.votes_needed} />
              ))}
            </div>
            <Pager
              offset={offset}
              size={PAGE_SIZE}
              hasMore={items.length > PAGE_SIZE}
              onChange={(offset) => setPlace({ state, offset })}
            />
          </>
        )}
      </Loaded>
    </section>
  );
}

function Tile({ item, votesNeeded }: { item: ItemSummary; votesNeeded?: number }) {
  return (
    <Link href={`/items/${item.id}`} className="tile">
      {item.sketches.length ? (
        <SketchPicture sketches={item.sketches} isFinal={item.state === "final"} />
      ) : (
        <span className="sketch blank">{item.state === "failed" && <ImageOff aria-hidden />}</span>
      )}
      <span className="row">
        <span className="clipped" title={item.name}>
          {item.name}
        </span>
        <span className="spacer" />
        {item.flags > 0 && <Flag className="flagged" aria-label="Flagged" />}
        <span className="badge" data-state={item.state}>
          {item.state === "open" ? `${item.votes}/${votesNeeded}` : STATES[item.state]}
        </span>
      </span>
    </Link>
  );
}

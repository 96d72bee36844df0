import { Flag, ImageOff, Shapes } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { type ItemFilter, useItems } from "../../api/queries";
import type { DatasetView, ItemSummary } from "../../api/schema";
import { plural } from "../../ui/format";
import { Loaded, Notice } from "../../ui/Loaded";
import { Pager } from "../../ui/Pager";
import { SketchPicture } from "../../ui/SketchPicture";
import { CleaningDialog, describeCleaning } from "./Cleaning";
import { STATES } from "./choices";

const PAGE_SIZE = 48;
const FILTERS: Record<string, Pick<ItemFilter, "state" | "cleaned" | "flagged">> = {
  All: {},
  Open: { state: "open" },
  Final: { state: "final" },
  Cleaned: { cleaned: true },
  Flagged: { flagged: true },
  Failed: { state: "failed" },
};

export function Gallery({ dataset }: { dataset: DatasetView }) {
  const [{ filter, offset }, setPlace] = useState({ filter: "All", offset: 0 });
  const [isCleaning, setIsCleaning] = useState(false);
  const query = useItems(dataset, { ...FILTERS[filter], offset, limit: PAGE_SIZE + 1 });
  return (
    <section className="stack">
      <div className="row wrap">
        <h2>Items</h2>
        <span className="spacer" />
        {dataset.progress.targets + dataset.progress.failed > 0 && (
          <button type="button" className="button" onClick={() => setIsCleaning(true)}>
            Shapes look wrong?
          </button>
        )}
        <div className="segmented">
          {Object.keys(FILTERS).map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === filter}
              onClick={() => setPlace({ filter: name, offset: 0 })}
            >
              {name}
            </button>
          ))}
        </div>
      </div>
      {isCleaning && <CleaningDialog dataset={dataset} onClose={() => setIsCleaning(false)} />}
      <Loaded query={query}>
        {(items) => (
          <>
            {!items.length && (
              <Notice
                icon={Shapes}
                title={filter === "All" ? "No items yet" : `No ${filter.toLowerCase()} items`}
              >
                {filter === "All" && <p>Add files, and they appear here.</p>}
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
              onChange={(offset) => setPlace({ filter, offset })}
            />
          </>
        )}
      </Loaded>
    </section>
  );
}

function Tile({ item, votesNeeded }: { item: ItemSummary; votesNeeded?: number }) {
  const count = item.sketches.length;
  const facts = [
    item.split,
    item.has_preview && item.state !== "outlining" && count !== 1 && plural(count, "target"),
    describeCleaning(item.holes_filled, item.specks_dropped),
  ];
  return (
    <Link href={`/items/${item.id}`} className="tile">
      {item.sketches.length || item.has_preview ? (
        <SketchPicture item={item} sketches={item.sketches} isFinal={item.state === "final"} />
      ) : (
        <span className="sketch blank">{item.state === "failed" && <ImageOff aria-hidden />}</span>
      )}
      <span className="row">
        <span className="clipped" title={item.name}>
          {item.name.split("/").at(-1)}
        </span>
        <span className="spacer" />
        {item.flags > 0 && <Flag className="flagged" aria-label="Flagged" />}
        <span className="badge" data-state={item.state}>
          {item.state === "open" ? `${item.votes}/${votesNeeded}` : STATES[item.state]}
        </span>
      </span>
      <small className="clipped">{facts.filter(Boolean).join(" · ")}</small>
    </Link>
  );
}

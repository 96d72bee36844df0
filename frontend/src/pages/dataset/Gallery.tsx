import { Flag, Shapes, Star } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useItems } from "../../api/queries";
import type { DatasetView, ItemSummary } from "../../api/schema";
import { plural } from "../../ui/format";
import { ItemPicture } from "../../ui/ItemPicture";
import { Loaded, Notice } from "../../ui/Loaded";
import { Pager } from "../../ui/Pager";
import { CleaningDialog, describeCleaning } from "./Cleaning";
import { STATES } from "./choices";
import { FILTERS, useGalleryView } from "./galleryView";

const PAGE_SIZE = 48;

export function Gallery({ dataset }: { dataset: DatasetView }) {
  const [{ filter, search, page }, change] = useGalleryView();
  const offset = (page - 1) * PAGE_SIZE;
  const [isCleaning, setIsCleaning] = useState(false);
  const wanted = { ...FILTERS[filter], search: search.replace(/\p{Cc}/gu, " ").trim() };
  const query = useItems(dataset, { ...wanted, offset, limit: PAGE_SIZE + 1 });
  const isEverything = filter === "All" && !search;
  return (
    <section className="stack" id="items">
      <div className="row wrap">
        <h2>Items</h2>
        <span className="spacer" />
        {dataset.role === "manager" && dataset.progress.targets + dataset.progress.failed > 0 && (
          <button type="button" className="button" onClick={() => setIsCleaning(true)}>
            Shapes look wrong?
          </button>
        )}
        <input
          type="search"
          className="search"
          aria-label="Search by name"
          placeholder="Search by name"
          maxLength={400}
          value={search}
          onChange={({ target }) => change({ search: target.value })}
        />
        <div className="segmented" hidden={dataset.is_study}>
          {Object.keys(FILTERS).map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={name === filter}
              onClick={() => change({ filter: name })}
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
                title={
                  isEverything
                    ? "No items yet"
                    : search
                      ? "No item matches"
                      : `No ${filter.toLowerCase()} items`
                }
              >
                {isEverything && <p>Add files, and they appear here.</p>}
              </Notice>
            )}
            <div className="gallery">
              {items.slice(0, PAGE_SIZE).map((item) => (
                <Tile key={item.id} item={item} dataset={dataset} />
              ))}
            </div>
            <Pager
              offset={offset}
              size={PAGE_SIZE}
              hasMore={items.length > PAGE_SIZE}
              onChange={(offset) => change({ page: offset / PAGE_SIZE + 1 })}
            />
          </>
        )}
      </Loaded>
    </section>
  );
}

function Tile({ item, dataset }: { item: ItemSummary; dataset: DatasetView }) {
  const isStudy = dataset.is_study;
  const count = item.target_count;
  const facts = [
    item.split,
    item.is_reviewed && "reviewed",
    item.state === "final" &&
      item.votes < item.votes_wanted &&
      `${item.votes} of ${plural(item.votes_wanted, "vote")}`,
    item.votes > (dataset.votes_needed ?? 0) && plural(item.votes, "vote"),
    item.has_preview && item.state !== "outlining" && count !== 1 && plural(count, "target"),
    describeCleaning(item.holes_filled, item.specks_dropped),
  ];
  return (
    <Link href={`/items/${item.id}`} className="tile">
      <ItemPicture item={item} isFinal={item.state === "final"} />
      <span className="row">
        <span className="clipped" title={item.name}>
          {item.name.split("/").at(-1)}
        </span>
        <span className="spacer" />
        {item.is_flagged && <Flag className="flagged" aria-label="Flagged" />}
        {item.is_gold && <Star className="flagged" aria-label="Gold" />}
        <span className="badge" data-state={item.state} hidden={isStudy && item.state === "open"}>
          {item.state === "open" ? `${item.votes}/${item.votes_wanted}` : STATES[item.state]}
        </span>
      </span>
      <small className="clipped">{facts.filter(Boolean).join(" · ")}</small>
    </Link>
  );
}

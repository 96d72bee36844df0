import { Shapes } from "lucide-react";
import { useState } from "react";
import type { DatasetView } from "../../api/schema";
import { formatCount } from "../../ui/format";
import { Loaded, Notice } from "../../ui/Loaded";
import { Pager } from "../../ui/Pager";
import { CurationHistory } from "../curation/CurationHistory";
import { CurationTools } from "../curation/CurationTools";
import { SelectionBar } from "../curation/SelectionBar";
import {
  ALL,
  type CheckedItems,
  countOf,
  isChecked,
  NONE,
  selectionOf,
  toggled,
} from "../curation/selection";
import { GalleryFilters } from "./GalleryFilters";
import { filterOf, useGalleryView } from "./galleryView";
import { useItemCount, useItems } from "./requests";
import { Tile } from "./Tile";

const PAGE_SIZE = 48;

export function Gallery({ dataset }: { dataset: DatasetView }) {
  const [view, change] = useGalleryView();
  const [filter, offset] = [filterOf(view), (view.page - 1) * PAGE_SIZE];
  const query = useItems(dataset, { ...filter, offset, limit: PAGE_SIZE + 1 });
  const matching = useItemCount(dataset, filter).data?.count;

  // Changing the filter clears the selection, so that no hidden item stays selected.
  const key = JSON.stringify(filter);
  const [selection, setSelection] = useState({ key, checked: NONE });
  if (selection.key !== key) setSelection({ key, checked: NONE });
  const [checked, setChecked] = [
    selection.checked,
    (checked: CheckedItems) => setSelection({ key, checked }),
  ];
  const count = countOf(checked, matching ?? 0);

  const isManager = dataset.role === "manager";
  const isEverything = key === "{}";
  const isByState = key === JSON.stringify(filterOf({ filter: view.filter, search: "", page: 1 }));
  const shown = query.data?.slice(0, PAGE_SIZE) ?? [];
  const ids = shown.map(({ id }) => id);
  return (
    <section className="stack" id="items">
      <div className="row wrap">
        <h2>Items</h2>
        {matching !== undefined && <span className="muted">{formatCount(matching)}</span>}
        {isManager && Boolean(matching) && (
          <button type="button" className="button small" onClick={() => setChecked(ALL)}>
            Select all{isEverything ? "" : " that match"}
          </button>
        )}
        <span className="spacer" />
        {isManager && dataset.progress.items > 0 && <CurationTools dataset={dataset} />}
      </div>
      <GalleryFilters dataset={dataset} />
      {isManager && <CurationHistory datasetId={dataset.id} />}
      <Loaded query={query}>
        {(items) => (
          <>
            {!items.length && (
              <Notice
                icon={Shapes}
                title={
                  isEverything
                    ? "No items yet"
                    : isByState
                      ? `No items under “${view.filter}”`
                      : "No item matches"
                }
              >
                {isEverything && <p>Add files, and they appear here.</p>}
              </Notice>
            )}
            <div className="gallery" data-selecting={count > 0}>
              {shown.map((item) => (
                <Tile
                  key={item.id}
                  item={item}
                  dataset={dataset}
                  isChecked={isChecked(checked, item.id)}
                  isSelecting={count > 0}
                  onCheck={
                    isManager
                      ? (isRange) => setChecked(toggled(checked, item.id, isRange ? ids : []))
                      : undefined
                  }
                />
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
      {count > 0 && (
        <SelectionBar
          dataset={dataset}
          filter={filter}
          selection={selectionOf(checked, filter)}
          count={count}
          onClear={() => setChecked(NONE)}
        />
      )}
    </section>
  );
}

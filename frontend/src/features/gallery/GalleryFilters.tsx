import { X } from "lucide-react";
import type { DatasetView } from "../../api/schema";
import { formatCount } from "../../ui/format";
import {
  AGREEMENTS,
  FILTER_DESCRIPTIONS,
  filtersFor,
  type GalleryView,
  SPLIT_FILTERS,
  useGalleryView,
} from "./galleryView";
import { useLabels } from "./requests";

export function GalleryFilters({ dataset }: { dataset: DatasetView }) {
  const [view, change] = useGalleryView();
  const labels = (useLabels(dataset).data ?? []).map(({ label, items }): [string, string] => [
    label,
    `${label || "No label"} (${formatCount(items)})`,
  ]);
  if (view.label !== undefined && !labels.some(([label]) => label === view.label)) {
    labels.push([view.label, view.label || "No label"]);
  }
  return (
    <>
      <div className="segmented filters">
        {filtersFor(dataset).map((name) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === view.filter}
            onClick={() => change({ filter: name })}
          >
            {name}
          </button>
        ))}
      </div>
      {view.filter in FILTER_DESCRIPTIONS && <small>{FILTER_DESCRIPTIONS[view.filter]}</small>}
      <div className="row wrap filter-fields">
        <input
          type="search"
          aria-label="Search by name"
          placeholder="Search by name"
          maxLength={400}
          value={view.search}
          onChange={({ target }) => change({ search: target.value })}
        />
        <FilterSelect by="label" options={labels} view={view} onChange={change} />
        <FilterSelect
          by="split"
          options={Object.entries(SPLIT_FILTERS)}
          view={view}
          onChange={change}
        />
        {!dataset.is_study && (
          <FilterSelect
            by="agreement"
            options={Object.entries(AGREEMENTS).map(([key, [text]]) => [key, text])}
            view={view}
            onChange={change}
          />
        )}
        {view.upload && (
          <button type="button" className="button" onClick={() => change({ upload: undefined })}>
            From one upload <X aria-label="Show all uploads" />
          </button>
        )}
      </div>
    </>
  );
}

interface Props {
  by: "label" | "split" | "agreement";
  options: [string, string][];
  view: GalleryView;
  onChange(change: Partial<GalleryView>): void;
}

/** An option's value is its index, because a label can be any text, including an empty one. */
function FilterSelect({ by, options, view, onChange }: Props) {
  return (
    <select
      aria-label={`Filter by ${by}`}
      value={options.findIndex(([key]) => key === view[by])}
      onChange={({ target }) => onChange({ [by]: options[Number(target.value)]?.[0] })}
    >
      <option value={-1}>Any {by}</option>
      {options.map(([key, text], index) => (
        <option key={key} value={index}>
          {text}
        </option>
      ))}
    </select>
  );
}

import { Download } from "lucide-react";
import { useState } from "react";
import { RANGES } from "../../api/ranges";
import type { DatasetView, ReleaseView } from "../../api/schema";
import { Dialog } from "../../ui/dialogs/Dialog";
import { Field } from "../../ui/Form";
import { formatCount, plural } from "../../ui/format";
import { PARTS } from "./choiceLabels";
import { useAcceptances } from "./model/requests";
import { exportUrl } from "./requests";

export type Contents = Pick<ReleaseView, "include" | "dilate">;

/** People annotate networks and trees to measure them, so those include the branch sizes. */
export function defaultContents({ structure }: DatasetView): Contents {
  return { include: structure === "shape" ? [] : ["branches"], dilate: 0 };
}

const { min, max } = RANGES.NewRelease.dilate;
const isRadius = (value = 0) => Number.isInteger(value) && min <= value && value <= max;

/** Counts the items of a download or a release. Both wait for items that are being decided. */
export const countWithGt = ({ progress }: DatasetView) => progress.final + progress.deciding;

export function DownloadDialog({ dataset, onClose }: { dataset: DatasetView; onClose(): void }) {
  const [contents, setContents] = useState(() => defaultContents(dataset));
  const count = countWithGt(dataset);
  const hasUnchecked = useAcceptances(dataset.id).data?.some(({ unchecked }) => unchecked > 0);
  if (!count) {
    return (
      <Dialog title="Nothing to download yet" onClose={onClose}>
        <p>
          An item gets its ground truth (GT) once it has {plural(dataset.votes_needed ?? 1, "vote")}
          .
          {dataset.progress.reviewing > 0 &&
            " A tree with a loop or a loose part needs a review too."}
        </p>
      </Dialog>
    );
  }
  const query = { include: contents.include.join(), dilate: String(contents.dilate) };
  return (
    <Dialog title="Download GT" onClose={onClose}>
      <p>
        The ground truth (GT) is the final skeleton of each item that has enough votes or a review
        {hasUnchecked && ", or that was accepted from the model and is marked as unchecked"}. That
        is now {formatCount(count)} of {plural(dataset.progress.items, "item")}. The zip has their
        shapes, skeletons and graphs, any ignore regions, and a table of measures. You can add:
      </p>
      <ContentsChooser dataset={dataset} contents={contents} onChange={setContents} />
      <div className="row end">
        {isRadius(contents.dilate) ? (
          <a className="button primary" href={exportUrl(dataset.id, query)} download>
            <Download aria-hidden /> Download zip
          </a>
        ) : (
          <button type="button" className="button primary" disabled>
            <Download aria-hidden /> Download zip
          </button>
        )}
      </div>
    </Dialog>
  );
}

export function ContentsChooser({
  dataset,
  contents,
  onChange,
}: {
  dataset: DatasetView;
  contents: Contents;
  onChange(contents: Contents): void;
}) {
  const { include, dilate } = contents;
  const parts = (Object.keys(PARTS) as Contents["include"]).filter(
    (part) => dataset.structure === "tree" || !PARTS[part].needsTrees,
  );
  const toggle = (part: string) =>
    onChange({
      dilate,
      include: parts.filter((other) => include.includes(other) !== (other === part)),
    });
  return (
    <>
      <div className="checks">
        {parts.map((part) => (
          <label key={part} className="check">
            <input type="checkbox" checked={include.includes(part)} onChange={() => toggle(part)} />
            {PARTS[part].label}
          </label>
        ))}
      </div>
      <Field
        label="Thickened skeletons, by a radius of"
        type="number"
        min={min}
        max={max}
        defaultValue={dilate}
        help="The radius is in pixels, and 0 adds none. The one-pixel skeletons are always included."
        aria-invalid={!isRadius(dilate)}
        onChange={({ target }) => onChange({ include, dilate: target.valueAsNumber })}
      />
      {!isRadius(dilate) && (
        <p className="error" role="alert">
          The radius must be a whole number from {min} to {max}.
        </p>
      )}
    </>
  );
}

/** The pixel sizes that an import has found, and the offer to use the pictures' dpi. */

import type { FoundScale, Preview } from "../../api/schema";
import { formatCount, plural } from "../../ui/format";
import { SCALE_ORIGINS } from "../datasets/settings/scale";
import type { Options } from "./useImportOptions";

const ORIGINS: Record<FoundScale["origin"], string> = {
  ...SCALE_ORIGINS,
  dataset: "the dataset's settings",
  none: "",
};

/** A row of the preview's counts. It is left out if all lengths are in pixels. */
export function ScaleCounts({ scales }: { scales: FoundScale[] }) {
  if (scales.every(({ origin }) => origin === "none")) return null;
  return (
    <>
      <dt>Items by pixel size</dt>
      <dd className="row wrap">
        {scales.map(({ size, origin, count }) => (
          <span className="chip" key={`${size} ${origin}`}>
            {origin === "none" ? "No size" : `${size}, from ${ORIGINS[origin]}`}{" "}
            <strong>{formatCount(count)}</strong>
          </span>
        ))}
      </dd>
    </>
  );
}

/** Offers to take the scale from the dpi, and then to take that back. */
export function DpiOffer({
  preview,
  onChoose,
}: {
  preview: Preview;
  onChoose(options: Partial<Options>): void;
}) {
  const used = preview.scales.filter(({ origin }) => origin === "dpi");
  const scales = used.length ? used : preview.dpi_scales;
  if (!scales.length) return null;
  const pictures = plural(
    scales.reduce((sum, { count }) => sum + count, 0),
    "picture",
  );
  return (
    <section className="card" aria-label="Dots per inch">
      <h2>
        {used.length
          ? `The dpi gives the pixel size of ${pictures}`
          : `The dpi could give the pixel size of ${pictures}`}
      </h2>
      <p className="muted">
        By the dots per inch (dpi) in the files, a pixel is{" "}
        {scales.map(({ size }) => size).join(" or ")}. That is true of scans, but seldom of other
        pictures. Without a pixel size, lengths are in pixels.
      </p>
      <div className="row">
        <button
          type="button"
          className="button"
          onClick={() => onChoose({ use_dpi: !used.length })}
        >
          {used.length ? "Do not use the dpi" : "Use the dpi"}
        </button>
      </div>
    </section>
  );
}

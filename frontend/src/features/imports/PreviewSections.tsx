/** The sections of an import's preview. */

import { ArrowRight } from "lucide-react";
import { useState } from "react";
import type { Finding, Offer, Preview, ShownItem } from "../../api/schema";
import { formatCount, plural } from "../../ui/format";
import { describeSources, labelOffer, withOptionLabels } from "./optionLabels";
import { ScaleCounts } from "./PreviewScales";
import type { Options } from "./useImportOptions";

const FIRST_ROWS = 4;
const FIRST_LABELS = 12;

export function OptionOffers({
  offers,
  onChoose,
}: {
  offers: Offer[];
  onChoose(options: Partial<Options>): void;
}) {
  if (!offers.length) return null;
  return (
    <section className="card question" aria-label="Choices">
      <h2>Some files can be read in more than one way</h2>
      <p className="muted">
        These files are left out until you choose how to read them. The reasons are listed below.
      </p>
      <div className="offers">
        {offers.map(({ options, count: files }) => {
          const [field, value] = labelOffer(options);
          return (
            <button type="button" key={JSON.stringify(options)} onClick={() => onChoose(options)}>
              <small>
                {field}, for {plural(files, "file")}
              </small>
              <strong>{value}</strong>
            </button>
          );
        })}
      </div>
    </section>
  );
}

/** Offers to leave out the targets that are too small, and then to take that back. */
export function SmallTargets({
  preview: { small_targets: small, small_area: area, targets, ignored },
  minArea,
  onChoose,
}: {
  preview: Preview;
  minArea: number;
  onChoose(options: Partial<Options>): void;
}) {
  if (!small && !minArea) return null;
  const ignoring =
    "Scoring and training skip ignore regions, so no detector loses by finding them.";
  const [title, text, action] = small
    ? [
        `${formatCount(small)} of ${plural(targets, "target")} ${small === 1 ? "is" : "are"} too small to be worth a vote`,
        `Under ${formatCount(area)} pixels, an object is a blob with no clear skeleton. If you leave such objects out, they become ignore regions.`,
        "Leave small objects out",
      ]
    : [
        `Objects under ${plural(minArea, "pixel")} are left out`,
        `The import has ${plural(ignored, "ignore region")} in all.`,
        "Keep small objects",
      ];
  return (
    <section className={small ? "card question" : "card"} aria-label="Small objects">
      <h2>{title}</h2>
      <p className="muted">
        {text} {ignoring}
      </p>
      <div className="row">
        <button
          type="button"
          className="button"
          onClick={() => onChoose({ min_area: small ? area : 0 })}
        >
          {action}
        </button>
      </div>
    </section>
  );
}

export function PreviewCounts({ preview }: { preview: Preview }) {
  const { splits, labels, label_count, pairings, split_sources, label_sources } = preview;
  const ranked = Object.entries(labels).sort((a, b) => b[1] - a[1]);
  const chips = (
    counts: [string, number][],
    sources: Record<string, string[]>,
    none: string,
    others = 0,
  ) => (
    <dd className="row wrap">
      {counts.map(([name, count]) => (
        <span className="chip" key={name}>
          {name || none} <strong>{formatCount(count)}</strong>
        </span>
      ))}
      {others > 0 && <span className="muted">and {plural(others, "other")}</span>}
      {describeSources(
        counts.map(([name]) => name),
        sources,
      ).map((line) => (
        <small className="muted source" key={line}>
          {line}
        </small>
      ))}
    </dd>
  );
  if (!preview.items) return null;
  return (
    <>
      <dl className="preview-counts">
        <dt>Items by split</dt>
        {chips(Object.entries(splits), split_sources, "No split")}
        {ranked.length > 0 && (
          <>
            <dt>Targets by label</dt>
            {chips(
              ranked.slice(0, FIRST_LABELS),
              label_sources,
              "No label",
              label_count - FIRST_LABELS,
            )}
          </>
        )}
        <ScaleCounts scales={preview.scales} />
        {pairings.length > 0 && (
          <>
            <dt>Pairing</dt>
            <dd>
              {pairings.map(({ pictures, annotations, count: pairs }) => (
                <p className="pairing" key={`${pictures} ${annotations}`}>
                  <code>{pictures}</code> <ArrowRight aria-label="with" role="img" />{" "}
                  <code>{annotations}</code> <span className="muted">{plural(pairs, "pair")}</span>
                </p>
              ))}
            </dd>
          </>
        )}
      </dl>
      <small>
        A split says whether an item is for training, tuning (val) or testing a model. A label is a
        target's class, such as “horse”. Both are optional.
      </small>
    </>
  );
}

export function SampleItems({ preview, noun }: { preview: Preview; noun: string }) {
  const { sheet: samples, items } = preview;
  if (!samples.length) return null;
  return (
    <section className="stack" aria-label="Sample items">
      <h2>
        {samples.length < items
          ? `${samples.length} of the ${formatCount(items)} items`
          : "The items"}
      </h2>
      <ul className="sample-items">
        {samples.map((item) => (
          <li className="tile" key={item.name}>
            <img src={item.picture} alt={`${item.name}, with its ${noun}s in colour`} />
            <strong title={item.annotation && `With ${item.annotation}`}>{item.name}</strong>
            <small className="muted">{describe(item, noun)}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}

function describe({ targets, width, height }: ShownItem, noun: string): string {
  const labels = [...new Set(targets.map(({ label }) => label).filter(Boolean))];
  const named = labels.slice(0, 3).join(", ") + (labels.length > 3 ? ", …" : "");
  return [`${width} × ${height}`, plural(targets.length, noun), named].filter(Boolean).join(" · ");
}

export function Findings({ title, findings }: { title: string; findings: Finding[] }) {
  const [isWhole, setIsWhole] = useState(false);
  if (!findings.length) return null;
  return (
    <section className="card" aria-label={title}>
      <h2>{title}</h2>
      <ul className="findings">
        {findings.slice(0, isWhole ? undefined : FIRST_ROWS).map(({ text, count: all, files }) => (
          <li key={text}>
            {files.length > 1 ? (
              <details>
                <summary>
                  {files[0]} and {formatCount(all - 1)} more
                </summary>
                <p>{[...files, ...(all > files.length ? ["…"] : [])].join(", ")}</p>
              </details>
            ) : (
              <strong>{files[0]}</strong>
            )}
            <p className="muted">{withOptionLabels(text)}</p>
          </li>
        ))}
      </ul>
      {!isWhole && findings.length > FIRST_ROWS && (
        <div className="row">
          <button type="button" className="button small" onClick={() => setIsWhole(true)}>
            Show {formatCount(findings.length - FIRST_ROWS)} more
          </button>
        </div>
      )}
    </section>
  );
}

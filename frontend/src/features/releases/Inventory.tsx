/** Shows what a release contains and leaves out, both in its preview and on its card. */

import type { Inventory, Named } from "../../api/schema";
import { formatCount, plural } from "../../ui/format";

const REASONS: Record<string, string> = {
  aside: "set aside",
  failed: "failed",
  preparing: "being prepared",
  outlining: "not outlined",
  votes: "too few votes",
  reviewing: "votes that make no tree",
  deleted: "deleted",
};
const FEW_LABELS = 6;

export function LabelTable({ inventory }: { inventory: Inventory }) {
  const labels = Object.entries(inventory.labels ?? {});
  const splits = ["train", "val", "test", ""].filter((split) =>
    labels.some(([, counts]) => counts[split]),
  );
  if (labels.every(([label]) => !label) && splits.every((split) => !split)) return null;
  return (
    <details open={labels.length <= FEW_LABELS}>
      <summary>Targets by label and split</summary>
      <table className="label-counts">
        <thead>
          <tr>
            <th>Label</th>
            {splits.map((split) => (
              <th key={split} className="number">
                {split || "No split"}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {labels.map(([label, counts]) => (
            <tr key={label}>
              <th scope="row">{label || "No label"}</th>
              {splits.map((split) => (
                <td key={split} className="number">
                  {formatCount(counts[split] ?? 0)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

export function Differences({ inventory }: { inventory: Inventory }) {
  const { changes, left_out, unchecked } = inventory;
  const each = (named: Record<string, Named> | undefined, title: (key: string) => string) =>
    Object.entries(named ?? {}).map(([key, items]) => (
      <Names key={title(key)} title={title(key)} named={items} />
    ));
  const since = [
    ...each(changes?.added.count ? { added: changes.added } : {}, () => "Added"),
    ...each(changes?.changed, (aspect) => `Changed ${aspect}`),
    ...each(changes?.removed, (reason) => `Removed, ${REASONS[reason]}`),
  ];
  const leftOut = each(left_out, (reason) =>
    REASONS[reason].replace(/^./, (initial) => initial.toUpperCase()),
  );
  return (
    <>
      {Boolean(unchecked) && (
        <p className="warning">
          It has {plural(unchecked ?? 0, "item")} that a model made and no person checked. The
          tables mark them in the column <code>unchecked</code>.
        </p>
      )}
      {changes && (
        <section className="stack tight" aria-label="Changes">
          <h3>Since release {changes.since}</h3>
          {since.length ? since : <p className="muted">Nothing has changed.</p>}
        </section>
      )}
      {leftOut.length > 0 && (
        <section className="stack tight" aria-label="Left out">
          <h3>Left out</h3>
          {leftOut}
        </section>
      )}
    </>
  );
}

function Names({ title, named: { count = 0, names = [] } }: { title: string; named: Named }) {
  const more = count - names.length;
  return (
    <details className="names">
      <summary>
        {title}: {formatCount(count)}
      </summary>
      <p className="muted">
        {names.join(", ")}
        {more > 0 && `, and ${formatCount(more)} more, which the release's changes.csv lists`}
      </p>
    </details>
  );
}

/** The parts of a preview that say what replacing shapes would cost, in sum and for each item. */

import { useState } from "react";
import { Link } from "wouter";
import { SITE } from "../../../api/client";
import type { ShapeChange } from "../../../api/schema";
import { formatCount } from "../../../ui/format";
import { Loaded } from "../../../ui/Loaded";
import { useReplacements } from "../requests";
import { describeEffects, describeVotes } from "./wording";

const PAGE = 24;

export function ReplacementCost({ cost }: { cost: ShapeChange }) {
  const effects = describeEffects(cost);
  const votes = [
    ["Votes kept", cost.votes_kept, "Their targets do not change."],
    ["Votes moved", cost.votes_moved, "They count on the new shape."],
    ["Votes lost", cost.votes_lost, "Their voters are asked again."],
  ] as const;
  return (
    <>
      <dl className="vote-cost">
        {votes.map(([name, count, meaning]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <strong>{formatCount(count)}</strong> <small className="muted">{meaning}</small>
            </dd>
          </div>
        ))}
      </dl>
      {effects.length > 0 && <p>{effects.join(" · ")}</p>}
      <small>If you undo this later, the earlier shapes return, with all their votes.</small>
    </>
  );
}

/** `version` changes whenever the preview has been made again. */
export function ReplacedItems({
  id,
  count,
  version,
}: {
  id: number;
  count: number;
  version: string;
}) {
  const [offset, setOffset] = useState(0);
  const query = useReplacements(id, { offset, limit: PAGE }, version);
  const turn = (name: string, to: number) => (
    <button
      type="button"
      className="button small"
      disabled={to < 0 || to >= count}
      onClick={() => setOffset(to)}
    >
      {name}
    </button>
  );
  return (
    <section className="stack" aria-label="Before and after">
      <h2>Before and after</h2>
      <p className="muted">
        What goes is orange, on the left. What is new is blue, on the right. The items that lose
        most votes come first.
      </p>
      <Loaded query={query}>
        {(rows) => (
          <ul className="sample-items replaced-items">
            {rows.map(({ item_id, name, file, change }) => (
              <li className="tile" key={item_id}>
                <img
                  src={`${SITE}/api/v1/uploads/${id}/replacements/${item_id}/picture?at=${query.dataUpdatedAt}`}
                  alt={`${name}, before and after`}
                  loading="lazy"
                />
                <Link href={`/items/${item_id}`} title={`With ${file}`}>
                  <strong>{name}</strong>
                </Link>
                <small className="muted">
                  {[describeVotes(change), ...describeEffects(change)].join(" · ")}
                </small>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {count > PAGE && (
        <div className="row wrap">
          <span className="spacer muted">
            {formatCount(offset + 1)} to {formatCount(Math.min(offset + PAGE, count))} of{" "}
            {formatCount(count)}
          </span>
          {turn("Previous", offset - PAGE)}
          {turn("Next", offset + PAGE)}
        </div>
      )}
    </section>
  );
}

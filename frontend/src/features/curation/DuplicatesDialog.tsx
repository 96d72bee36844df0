import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { SITE } from "../../api/client";
import type { DuplicateGroup, Duplicates } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { Dialog } from "../../ui/dialogs/Dialog";
import { formatCount, plural } from "../../ui/format";
import { JobResult } from "../../ui/JobResult";
import { Notice } from "../../ui/Loaded";
import { Pager } from "../../ui/Pager";
import { curate, useDuplicates } from "./requests";

const PAGE_SIZE = 10;

export function DuplicatesDialog({ datasetId, onClose }: { datasetId: number; onClose(): void }) {
  return (
    <Dialog title="Duplicates" onClose={onClose} wide>
      <JobResult query={useDuplicates(datasetId)} doing="Comparing the pictures">
        {(found) => <Groups datasetId={datasetId} found={found} />}
      </JobResult>
    </Dialog>
  );
}

function Groups({ datasetId, found }: { datasetId: number; found: Duplicates }) {
  const [offset, setOffset] = useState(0);
  const [aside, setAside] = useState<number[]>([]);
  const { groups, group_count, item_count, parted_count } = found;
  if (!group_count) return <Notice icon={CircleCheck} title="No two pictures are alike" />;

  async function keepFirst({ items }: DuplicateGroup) {
    const others = items.slice(1).map(({ id }) => id);
    await curate(datasetId, { items: others }, { kind: "aside" });
    setAside((earlier) => [...earlier, ...others]);
  }
  return (
    <>
      <p>
        {plural(item_count, "item")} in {plural(group_count, "group")} have identical or nearly
        identical pictures. If you divide the items by shares, each group stays in one split.
        {groups.length < group_count && ` The first ${formatCount(groups.length)} are shown.`}
      </p>
      {parted_count > 0 && (
        <p className="warning">
          Duplicates lie in different splits in {plural(parted_count, "group")}. A detector could
          then be tested on pictures that it was trained on.
        </p>
      )}
      <ul className="entries duplicates">
        {groups.slice(offset, offset + PAGE_SIZE).map((group) => (
          <li key={group.items[0].id}>
            <div className="row wrap spacer">
              {group.items.map(({ id, name, split }) => (
                <Link
                  key={id}
                  href={`/items/${id}`}
                  className="tile"
                  data-aside={aside.includes(id)}
                >
                  <img src={`${SITE}/api/v1/items/${id}/picture`} alt="" loading="lazy" />
                  <span className="clipped" title={name}>
                    {name.split("/").at(-1)}
                  </span>
                  <small>{aside.includes(id) ? "set aside" : split}</small>
                </Link>
              ))}
            </div>
            <div className="stack tight">
              <small>
                {formatCount(group.size)} {group.is_identical ? "identical" : "alike"}
                {group.is_parted && ", in different splits"}
              </small>
              <ActionButton
                className="button small"
                disabled={aside.includes(group.items[1].id)}
                act={() => keepFirst(group)}
              >
                Set aside {group.size > group.items.length ? "these" : "all"} but the first
              </ActionButton>
            </div>
          </li>
        ))}
      </ul>
      <Pager
        offset={offset}
        size={PAGE_SIZE}
        hasMore={groups.length > offset + PAGE_SIZE}
        onChange={setOffset}
      />
    </>
  );
}

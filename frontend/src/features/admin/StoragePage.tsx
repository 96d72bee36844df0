/** Shows an admin how much space each dataset's files take. */

import { Link } from "wouter";
import type { DatasetUsage } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { Figures } from "../../ui/Figures";
import { formatBytes } from "../../ui/format";
import { JobResult } from "../../ui/JobResult";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { PurgeButton } from "../datasets/Bin";
import { startSweep, useStorageUsage, useSweep } from "./requests";

export function StoragePage() {
  const query = useSweep();
  return (
    <Page title="Storage">
      <Loaded query={query}>
        {({ jobs, progress }) => (
          <>
            {jobs > 0 && (
              <div className="card" role="status">
                <p>
                  Unused files are being deleted. If a backup is running, this waits until it ends.
                </p>
                <progress aria-label="Freeing" value={progress || undefined} />
              </div>
            )}
            <Usage key={String(jobs > 0)} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Usage() {
  return (
    <JobResult query={useStorageUsage()} doing="Measuring">
      {({ bytes, unused_bytes, foreign_bytes = 0, datasets }) => (
        <>
          <section className="card">
            <Figures
              large
              of={{ "All files": formatBytes(bytes), Unused: formatBytes(unused_bytes) }}
            />
            {unused_bytes > 0 && (
              <div className="row wrap">
                <p className="muted spacer">
                  Unused files belong to no dataset. The files of a refused upload are an example.
                </p>
                <ActionButton act={startSweep}>Free them</ActionButton>
              </div>
            )}
            {foreign_bytes > 0 && (
              <p className="muted">
                {formatBytes(foreign_bytes)} of files belong to no dataset here, and were in the
                file store before this database began to use it. They are kept, because another
                database may need them. If none does, run{" "}
                <code>midrib claim-store --free-foreign</code> on the server.
              </p>
            )}
          </section>
          {datasets.length > 0 && (
            <ul className="card entries">
              {datasets.map((usage) => (
                <DatasetRow key={usage.id} usage={usage} largest={datasets[0].bytes} />
              ))}
            </ul>
          )}
        </>
      )}
    </JobResult>
  );
}

function DatasetRow({ usage, largest }: { usage: DatasetUsage; largest: number }) {
  const { id, name, bytes, release_bytes, shared_bytes, is_deleted, is_purged } = usage;
  const parts = [
    release_bytes && `${formatBytes(release_bytes)} in releases`,
    shared_bytes && `${formatBytes(shared_bytes)} shared with other datasets`,
  ];
  return (
    <li>
      <div className="stack tight spacer">
        <div className="row wrap">
          {is_deleted ? name : <Link href={`/datasets/${id}`}>{name}</Link>}
          {is_deleted && <span className="badge">{is_purged ? "being purged" : "in the bin"}</span>}
          {is_deleted && !is_purged && <PurgeButton id={id} name={name} />}
          <strong className="last">{formatBytes(bytes)}</strong>
        </div>
        <div className="progress" aria-hidden>
          <span style={{ width: `${(100 * bytes) / (largest || 1)}%` }} />
        </div>
        <small>{parts.filter(Boolean).join(" · ")}</small>
      </div>
    </li>
  );
}

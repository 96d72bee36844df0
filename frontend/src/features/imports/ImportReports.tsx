import { useEffect } from "react";
import { Link } from "wouter";
import { queryClient } from "../../api/queryClient";
import type { UploadView } from "../../api/schema";
import { plural } from "../../ui/format";
import { scrollToSection } from "../../ui/input/scrolling";
import { UndoUpload } from "./attaching/Undoing";
import { describeEffects, describeReport, describeVotes } from "./attaching/wording";
import { withOptionLabels } from "./optionLabels";
import { isBusy, useUploads } from "./requests";

const MAX_ROWS = 500;

const isUnconfirmed = ({ state }: UploadView) => state.startsWith("preview");

/** Links to the uploads that are not imported yet, for a manager who has left their preview. */
export function UnconfirmedUploads({ datasetId }: { datasetId: number }) {
  return useUploads(datasetId)
    .data?.filter(isUnconfirmed)
    .map(({ id }) => (
      <div key={id} className="warning row wrap">
        <p className="spacer">Some files are uploaded, but not imported yet.</p>
        <Link href={`/uploads/${id}`} className="button small">
          Check the import
        </Link>
      </div>
    ));
}

const useImports = (datasetId: number) =>
  useUploads(datasetId).data?.filter((upload) => !isUnconfirmed(upload)) ?? [];

/** What a manager must not miss of the latest import: that it runs, or that it lost files. */
export function ImportStatus({ datasetId }: { datasetId: number }) {
  const [latest] = useImports(datasetId);
  const changes = latest?.imported && `${latest.imported} ${latest.state}`;
  useEffect(() => {
    if (!changes) return;
    for (const key of ["dataset", "workload"]) queryClient.invalidateQueries({ queryKey: [key] });
  }, [changes]);
  if (latest && isBusy(latest))
    return (
      <section className="card">
        <ImportReport upload={latest} title="Import" />
      </section>
    );
  if (!latest || !(latest.failure || latest.rejected.length)) return null;
  return (
    <div className="warning row wrap">
      <p className="spacer">
        The last import{" "}
        {latest.failure ? "stopped early" : `refused ${plural(latest.rejected.length, "file")}`}.
      </p>
      <button type="button" className="button small" onClick={() => scrollToSection("imports")}>
        See why
      </button>
    </div>
  );
}

/** The report of the latest import that has ended, with the earlier ones folded away. */
export function ImportReports({ datasetId }: { datasetId: number }) {
  // `ImportStatus` shows the newest import while it runs.
  const [latest, ...earlier] = useImports(datasetId).filter(
    (upload, index) => index > 0 || !isBusy(upload),
  );
  if (!latest) return null;
  return (
    <section className="card" id="imports" aria-label="Imports">
      <ImportReport upload={latest} title="Last import" />
      {earlier.length > 0 && (
        <details>
          <summary>Earlier imports</summary>
          {earlier.map((upload) => (
            <ImportReport key={upload.id} upload={upload} title="Import" />
          ))}
        </details>
      )}
    </section>
  );
}

function ImportReport({ upload, title }: { upload: UploadView; title: string }) {
  const { state, total, imported, unchanged, rejected, notes, failure, cost } = upload;
  if (state === "undoing") {
    return (
      <div className="stack">
        <h2>Undoing an upload</h2>
        <progress aria-label="Undoing" />
      </div>
    );
  }
  if (state === "running") {
    return (
      <div className="stack">
        <h2>Importing{total ? ` ${plural(total, "item")}` : ""}</h2>
        <progress
          aria-label="Importing"
          value={total ? (imported + unchanged) / total : undefined}
        />
      </div>
    );
  }
  return (
    <div className="stack">
      <p>
        <strong>{title}:</strong> {describeReport(upload)}{" "}
        {imported > 0 && upload.as === "items" && (
          <Link href={`/datasets/${upload.dataset_id}?upload=${upload.id}`}>Show only these</Link>
        )}
      </p>
      {cost && imported > 0 && state === "done" && (
        <p className="muted">{[describeVotes(cost), ...describeEffects(cost)].join(" · ")}</p>
      )}
      {upload.as !== "items" && state !== "undone" && (imported > 0 || failure) && (
        <UndoUpload upload={upload} />
      )}
      {failure && <p className="error">The import stopped early. {withOptionLabels(failure)}</p>}
      <Findings
        className="errors"
        summary={`${plural(rejected.length, "file")} refused`}
        rows={rejected.map(({ file, reason }) => [file, reason])}
      />
      <Findings
        summary={`${plural(notes.length, "note")} on what was changed or left out`}
        rows={notes.map(({ file, note }) => [file, note])}
      />
    </div>
  );
}

function Findings({
  summary,
  rows,
  className,
}: {
  summary: string;
  rows: string[][];
  className?: string;
}) {
  if (!rows.length) return null;
  return (
    <details className={className} open={rows.length <= 5}>
      <summary>{summary}</summary>
      <table>
        <tbody>
          {[...rows.slice(0, MAX_ROWS).entries()].map(([index, [file, text]]) => (
            <tr key={index}>
              <th scope="row">{file}</th>
              <td>{withOptionLabels(text)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MAX_ROWS && (
        <p className="muted">Only the first {MAX_ROWS} are shown here. The API lists them all.</p>
      )}
    </details>
  );
}

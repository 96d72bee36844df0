import { useEffect } from "react";
import { queryClient, refreshAll, useUploads } from "../../api/queries";
import type { DatasetView, UploadView } from "../../api/schema";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { plural } from "../../ui/format";
import type { ChosenFile } from "./dropping";
import { FileChooser, ReadingOptions, useUpload } from "./FileChooser";

const MOST_LISTED = 500;

interface Props {
  dataset: DatasetView;
  dropped: ChosenFile[];
  onClose(): void;
}

export function AddFilesDialog({ dataset, dropped, onClose }: Props) {
  const upload = useUpload(dropped);
  const source = dataset.source ?? "shape";
  async function send(fields: Record<string, string>) {
    if (!upload.files.length) throw new Error("Choose some files first.");
    await upload.send(dataset.id, fields);
    await refreshAll();
    onClose();
  }
  return (
    <Dialog title="Add files" onClose={onClose}>
      <Form action="Upload" onSubmit={send}>
        <FileChooser upload={upload} source={source} />
        <details>
          <summary>More settings</summary>
          <ReadingOptions source={source} />
        </details>
      </Form>
    </Dialog>
  );
}

/** The report of the latest import, with the earlier ones folded away. */
export function Uploads({ datasetId }: { datasetId: number }) {
  const [latest, ...earlier] = useUploads(datasetId).data ?? [];
  const imported = latest?.imported;
  useEffect(() => {
    if (!imported) return;
    for (const key of ["dataset", "workload"]) queryClient.invalidateQueries({ queryKey: [key] });
  }, [imported]);
  if (!latest) return null;
  return (
    <section className="card" aria-label="Imports">
      <Report upload={latest} title="Last import" />
      {earlier.length > 0 && (
        <details>
          <summary>Earlier imports</summary>
          {earlier.map((upload) => (
            <Report key={upload.id} upload={upload} title="Import" />
          ))}
        </details>
      )}
    </section>
  );
}

function Report({ upload, title }: { upload: UploadView; title: string }) {
  const { state, total, imported, unchanged, rejected, notes, failure } = upload;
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
        <strong>{title}:</strong> {plural(imported, "new item")}
        {unchanged > 0 && `, and ${unchanged.toLocaleString("en")} that were here already`}.
      </p>
      {failure && <p className="error">It stopped early. {failure}</p>}
      <Findings
        className="refusals"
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
          {[...rows.slice(0, MOST_LISTED).entries()].map(([place, [file, text]]) => (
            <tr key={place}>
              <th scope="row">{file}</th>
              <td>{text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MOST_LISTED && <p className="muted">The API lists them all.</p>}
    </details>
  );
}

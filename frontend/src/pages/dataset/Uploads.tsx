import { useEffect } from "react";
import { queryClient, refreshAll, useUploads } from "../../api/queries";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { plural } from "../../ui/format";
import { FileChooser, useUpload } from "./FileChooser";

const MOST_LISTED = 500;

export function AddFilesDialog({ datasetId, onClose }: { datasetId: number; onClose(): void }) {
  const upload = useUpload();
  async function send() {
    if (!upload.files.length) throw new Error("Choose some files first.");
    await upload.send(datasetId);
    await refreshAll();
    onClose();
  }
  return (
    <Dialog title="Add files" onClose={onClose}>
      <Form action="Upload" onSubmit={send}>
        <FileChooser upload={upload} />
      </Form>
    </Dialog>
  );
}

/** The import that is running, and every file that was refused. */
export function Uploads({ datasetId }: { datasetId: number }) {
  const uploads = useUploads(datasetId).data ?? [];
  const running = uploads.filter((upload) => upload.state === "running");
  const imported = uploads.reduce((sum, upload) => sum + upload.imported, 0);
  const refusals = uploads.flatMap(({ id, rejected, failure }) =>
    [...rejected, ...(failure ? [{ file: "A whole upload", reason: failure }] : [])].map(
      (refusal, index) => ({ ...refusal, key: `${id}.${index}` }),
    ),
  );
  useEffect(() => {
    if (!imported) return;
    for (const key of ["dataset", "workload"]) queryClient.invalidateQueries({ queryKey: [key] });
  }, [imported]);

  return (
    <>
      {running.map(({ id, total, imported, unchanged }) => (
        <section key={id} className="card">
          <h2>Importing{total ? ` ${plural(total, "file")}` : ""}</h2>
          <progress
            aria-label="Importing"
            value={total ? (imported + unchanged) / total : undefined}
          />
        </section>
      ))}
      {refusals.length > 0 && (
        <details className="card refusals" open={refusals.length <= 5}>
          <summary>{plural(refusals.length, "file")} refused</summary>
          <table>
            <tbody>
              {refusals.slice(0, MOST_LISTED).map(({ key, file, reason }) => (
                <tr key={key}>
                  <th scope="row">{file}</th>
                  <td>{reason}</td>
                </tr>
              ))}
            </tbody>
          </table>
          {refusals.length > MOST_LISTED && <p className="muted">The API lists them all.</p>}
        </details>
      )}
    </>
  );
}

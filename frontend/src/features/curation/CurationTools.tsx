/** The buttons with which a manager acts on all of a dataset's items. */

import { Copy, Sheet, Split } from "lucide-react";
import { useState } from "react";
import { refreshAll } from "../../api/queryClient";
import type { DatasetView } from "../../api/schema";
import { Dialog } from "../../ui/dialogs/Dialog";
import { Field, Form } from "../../ui/Form";
import { plural } from "../../ui/format";
import { CleaningDialog } from "../datasets/settings/CleaningDialog";
import { SplitDialog } from "./ActionDialogs";
import { DuplicatesDialog } from "./DuplicatesDialog";
import { type Action, curate, sendCurationCsv } from "./requests";

export function CurationTools({ dataset }: { dataset: DatasetView }) {
  const [dialog, setDialog] = useState<"split" | "csv" | "duplicates" | "cleaning">();
  const { id, progress } = dataset;
  const close = () => setDialog(undefined);

  async function closeAfter(request: Promise<unknown>) {
    await request;
    await refreshAll();
    close();
  }
  return (
    <>
      <button type="button" className="button" onClick={() => setDialog("split")}>
        <Split aria-hidden /> Make a split
      </button>
      <button type="button" className="button" onClick={() => setDialog("duplicates")}>
        <Copy aria-hidden /> Duplicates
      </button>
      <button type="button" className="button" onClick={() => setDialog("csv")}>
        <Sheet aria-hidden /> From a CSV
      </button>
      {progress.targets + progress.failed > 0 && (
        <button type="button" className="button" onClick={() => setDialog("cleaning")}>
          Shapes look wrong?
        </button>
      )}
      {dialog === "split" && (
        <SplitDialog
          dataset={dataset}
          items={plural(progress.items, "item")}
          act={(action: Action) => closeAfter(curate(id, { filter: {} }, action))}
          onClose={close}
        />
      )}
      {dialog === "csv" && (
        <Dialog title="Labels and splits from a CSV" onClose={close}>
          <Form action="Apply" onSubmit={({ file }) => closeAfter(sendCurationCsv(id, file))}>
            <p>
              The first row must name the columns: <code>name</code>, and <code>label</code> or{" "}
              <code>split</code>. To label one object in a photograph, add a column{" "}
              <code>target</code> with the object's number, counting from 0. An empty cell changes
              nothing.
            </p>
            <Field
              label="CSV file"
              name="file"
              type="file"
              accept=".csv,.tsv,.txt"
              help="In Excel, save it as CSV UTF-8. You can undo what it changes."
            />
          </Form>
        </Dialog>
      )}
      {dialog === "duplicates" && <DuplicatesDialog datasetId={id} onClose={close} />}
      {dialog === "cleaning" && <CleaningDialog dataset={dataset} onClose={close} />}
    </>
  );
}

/** Downloads, gives, uploads and discards a dataset's model. */

import { Download, Forward, Trash2, Upload } from "lucide-react";
import { useState } from "react";
import { refreshAll } from "../../../api/queryClient";
import type { DatasetView, ModelStatus } from "../../../api/schema";
import { useAction } from "../../../ui/ActionButton";
import { ConfirmDialog } from "../../../ui/dialogs/ConfirmDialog";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { Field, Form, Select } from "../../../ui/Form";
import { Loaded } from "../../../ui/Loaded";
import { toasts } from "../../../ui/Toasts";
import { useDatasets } from "../requests";
import { discardModels, giveModel, modelUrl, uploadModel } from "./requests";

const WHEN_USED =
  "It proposes outlines whether learning is on or off. If there is a model already, the new one replaces it only if it is no worse on the finished pictures.";

export function ModelButtons({ dataset, status }: { dataset: DatasetView; status: ModelStatus }) {
  const [dialog, setDialog] = useState<"give" | "upload" | "discard">();
  const { mutate } = useAction();
  const { current, models } = status;
  const isManager = dataset.role === "manager";
  const hasAny = Boolean(current) || models.some(({ state }) => state === "candidate");
  const close = () => setDialog(undefined);
  if (!(isManager || current)) return null;
  return (
    <div className="row wrap">
      {current && (
        <a className="button small" href={modelUrl(dataset.id)} download>
          <Download aria-hidden /> Download the model
        </a>
      )}
      {isManager && current && (
        <button type="button" className="button small" onClick={() => setDialog("give")}>
          <Forward aria-hidden /> Give it to a dataset…
        </button>
      )}
      {isManager && (
        <button type="button" className="button small" onClick={() => setDialog("upload")}>
          <Upload aria-hidden /> Upload a model…
        </button>
      )}
      {isManager && hasAny && (
        <button type="button" className="button small" onClick={() => setDialog("discard")}>
          <Trash2 aria-hidden /> Discard…
        </button>
      )}
      {dialog === "give" && <GiveDialog dataset={dataset} onClose={close} />}
      {dialog === "upload" && <UploadDialog dataset={dataset} onClose={close} />}
      {dialog === "discard" && (
        <ConfirmDialog
          title="Discard the model?"
          action="Discard it"
          onConfirm={() => mutate(() => discardModels(dataset.id))}
          onClose={close}
        >
          <p>
            The model and its proposals are deleted, which cannot be undone. People's outlines and
            accepted pictures stay.
            {dataset.trains_model && " A new model is then trained from the start."}
          </p>
        </ConfirmDialog>
      )}
    </div>
  );
}

interface DialogProps {
  dataset: DatasetView;
  onClose(): void;
}

function GiveDialog({ dataset, onClose }: DialogProps) {
  const isShape = dataset.structure === "shape";
  const fits = ({ id, role, source, structure, is_study }: DatasetView) =>
    id !== dataset.id &&
    role === "manager" &&
    source === "image" &&
    !is_study &&
    (structure === "shape") === isShape;

  async function give({ to }: Record<string, string>) {
    await giveModel(dataset.id, Number(to));
    toasts.show("That dataset now has a copy of the model.");
    onClose();
  }
  return (
    <Dialog title="Give the model to a dataset" onClose={onClose}>
      <Loaded query={useDatasets()}>
        {(datasets) =>
          datasets.some(fits) ? (
            <Form action="Give it" onSubmit={give}>
              <Select
                name="to"
                label="Dataset"
                help={`That dataset gets a copy. ${WHEN_USED}`}
                options={Object.fromEntries(
                  datasets.filter(fits).map(({ id, name }) => [id, name]),
                )}
              />
            </Form>
          ) : (
            <p>
              You manage no other dataset that it fits. Create one of{" "}
              {isShape ? "shapes" : "networks or trees"} with <strong>Photographs alone</strong>,
              and come back.
            </p>
          )
        }
      </Loaded>
    </Dialog>
  );
}

function UploadDialog({ dataset, onClose }: DialogProps) {
  const [files, setFiles] = useState<File[]>([]);
  const [sent, setSent] = useState<number>();

  async function upload() {
    await uploadModel(dataset.id, files, setSent).finally(() => setSent(undefined));
    await refreshAll();
    toasts.show("The model is uploaded.");
    onClose();
  }
  return (
    <Dialog title="Upload a model" onClose={onClose}>
      <Form action="Upload" onSubmit={upload}>
        <p>{WHEN_USED}</p>
        <Field
          label="The model's files"
          help="Choose a zip that was downloaded from another dataset, or both card.json and model.safetensors from a folder that midrib train wrote."
          type="file"
          accept=".zip,.json,.safetensors"
          multiple
          onChange={({ target }) => setFiles([...(target.files ?? [])])}
        />
        {sent !== undefined && <progress aria-label="Sent" value={sent} />}
      </Form>
    </Dialog>
  );
}

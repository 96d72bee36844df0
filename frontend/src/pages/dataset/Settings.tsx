import { api, bodyOf, inDataset } from "../../api/client";
import { refreshAll } from "../../api/queries";
import type { DatasetView } from "../../api/schema";
import { Dialog } from "../../ui/Dialog";
import { Field, Form } from "../../ui/Form";
import { OutliningFields, outliningSettings } from "./Outlining";

export function SettingsDialog({ dataset, onClose }: { dataset: DatasetView; onClose(): void }) {
  const hasOutlining = dataset.source === "image";
  async function save(fields: Record<string, string>) {
    const body = { name: fields.name, ...(hasOutlining && outliningSettings(fields)) };
    await bodyOf(api.PATCH("/api/v1/datasets/{dataset_id}", { ...inDataset(dataset.id), body }));
    await refreshAll();
    onClose();
  }
  return (
    <Dialog title="Settings" onClose={onClose}>
      <Form action="Save" onSubmit={save}>
        <Field label="Name" name="name" maxLength={120} defaultValue={dataset.name} />
        {hasOutlining && <OutliningFields dataset={dataset} />}
      </Form>
    </Dialog>
  );
}

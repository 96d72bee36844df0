import { api, bodyOf, inDataset } from "../../../api/client";
import { refreshAll } from "../../../api/queryClient";
import type { DatasetView, Preparation } from "../../../api/schema";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { Form, Select } from "../../../ui/Form";
import { plural } from "../../../ui/format";
import { FOREGROUNDS, HOLES, MASKS } from "../choiceLabels";

export function describeCleaning(holes: number, specks: number): string {
  const changes = [
    holes && `${plural(holes, "hole")} filled`,
    specks && `${plural(specks, "speck")} dropped`,
  ];
  return changes.filter(Boolean).join(", ");
}

/** A null setting has no field. An undefined one gets the extra option "As it is". */
export function CleaningFields({ current }: { current: Preparation }) {
  const field = (label: string, name: keyof Preparation, options: Record<string, string>) =>
    current[name] !== null && (
      <Select
        label={label}
        name={name}
        options={current[name] ? options : { "": "As it is", ...options }}
        defaultValue={current[name] ?? ""}
      />
    );
  return (
    <>
      {field("The object is", "foreground", FOREGROUNDS)}
      {field("Holes and specks", "holes", HOLES)}
      {field("A mask holds", "masks", MASKS)}
    </>
  );
}

export function CleaningDialog({ dataset, onClose }: { dataset: DatasetView; onClose(): void }) {
  async function prepare(fields: Record<string, string>) {
    const body = Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
    await bodyOf(
      api.POST("/api/v1/datasets/{dataset_id}/prepare", { ...inDataset(dataset.id), body }),
    );
    await refreshAll();
    onClose();
  }
  return (
    <Dialog title="Read the shapes another way" onClose={onClose}>
      <p className="muted">
        This applies to every item that has no {dataset.is_study ? "pick" : "vote"} yet, and to
        later uploads. To change only one item, open that item.
      </p>
      <Form action="Prepare again" onSubmit={prepare}>
        <CleaningFields
          current={{
            masks: ["shape", "image_and_shape"].includes(dataset.source ?? "") ? undefined : null,
          }}
        />
      </Form>
    </Dialog>
  );
}

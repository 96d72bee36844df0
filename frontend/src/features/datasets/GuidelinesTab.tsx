import { BookOpen, ImagePlus } from "lucide-react";
import { type SyntheticEvent, useRef } from "react";
import { api, bodyOf, inDataset } from "../../api/client";
import { RANGES } from "../../api/ranges";
import type { DatasetView } from "../../api/schema";
import { ActionButton, useAction } from "../../ui/ActionButton";
import { Guidelines } from "../../ui/Guidelines";
import { Notice } from "../../ui/Loaded";
import { SettingConflict } from "./settings/SettingConflict";
import { useSettingsForm } from "./settings/useSettingsForm";

const EXAMPLE = `# What to keep

- One branch for each **leg**, the **tail** and the **head**.
- None for fur or for a bump in the outline.`;

export function GuidelinesTab({ dataset }: { dataset: DatasetView }) {
  if (dataset.role === "manager") return <GuidelinesEditor dataset={dataset} />;
  return <Preview datasetId={dataset.id} text={dataset.guidelines ?? ""} />;
}

function GuidelinesEditor({ dataset }: { dataset: DatasetView }) {
  const { id } = dataset;
  const form = useSettingsForm(dataset, "guidelines");
  const text = form.text("guidelines");
  const area = useRef<HTMLTextAreaElement>(null);
  const upload = useAction();

  async function insert(file: File) {
    const { path } = await bodyOf(
      api.POST("/api/v1/datasets/{dataset_id}/illustrations", {
        ...inDataset(id),
        body: "",
        bodySerializer: () => file,
        headers: { "Content-Type": "application/octet-stream" },
      }),
    );
    const at = area.current?.selectionEnd || undefined;
    const picture = `\n\n![${file.name.replace(/\.\w+$|[[\]\\]/g, "")}](${path})\n`;
    form.edit("guidelines", (text) => text.slice(0, at) + picture + text.slice(at ?? text.length));
  }

  function insertFrom(event: SyntheticEvent, { files: [file] }: DataTransfer) {
    if (!file) return;
    // Text that is pasted with a picture still goes in.
    if (event.type === "drop") event.preventDefault();
    upload.mutate(() => insert(file));
  }

  return (
    <div className="cards filled">
      <section className="card top">
        <label className="field">
          Guidelines, in Markdown
          <textarea
            ref={area}
            className="tall"
            {...RANGES.DatasetChange.guidelines}
            placeholder={EXAMPLE}
            value={text}
            onChange={({ target: { value } }) => form.edit("guidelines", () => value)}
            onPaste={(event) => insertFrom(event, event.clipboardData)}
            onDrop={(event) => insertFrom(event, event.dataTransfer)}
          />
        </label>
        <SettingConflict form={form} name="guidelines">
          {(theirs) => (
            <>
              <p>
                Someone else saved the guidelines below while you were editing. Saving yours will
                replace theirs, so first copy anything that you want to keep.
              </p>
              <textarea aria-label="Their guidelines" readOnly value={theirs} />
            </>
          )}
        </SettingConflict>
        <div className="row wrap">
          <label className="button">
            <ImagePlus aria-hidden /> Add a picture
            <input
              type="file"
              className="unseen"
              accept="image/*"
              onChange={({ target }) => {
                const file = target.files?.[0];
                if (file) upload.mutate(() => insert(file));
                target.value = "";
              }}
            />
          </label>
          <span className="spacer" />
          <small role="status">{form.isChanged ? "Not saved yet" : text && "Saved"}</small>
          <ActionButton className="button primary" disabled={!form.isChanged} act={form.save}>
            Save
          </ActionButton>
        </div>
      </section>
      <Preview datasetId={id} text={text} />
    </div>
  );
}

function Preview({ datasetId, text }: { datasetId: number; text: string }) {
  return (
    <section className="card top">
      {text.trim() ? (
        <Guidelines datasetId={datasetId} text={text} />
      ) : (
        <Notice icon={BookOpen} title="No guidelines yet">
          <p>
            Guidelines say which branches to keep. Volunteers read them before their first task, and
            can open them in the editor.
          </p>
        </Notice>
      )}
    </section>
  );
}

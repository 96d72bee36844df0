import { BookOpen, ImagePlus } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { changeDataset } from "../../api/campaign";
import { api, bodyOf, inDataset } from "../../api/client";
import { RANGES } from "../../api/ranges";
import type { DatasetView } from "../../api/schema";
import { ActionButton, useAction } from "../../ui/ActionButton";
import { Guidelines } from "../../ui/Guidelines";
import { Notice } from "../../ui/Loaded";

const EXAMPLE = `# What to keep

- One branch for each **leg**, the **tail** and the **head**.
- None for fur or for a bump in the outline.`;

export function GuidelinesTab({ dataset }: { dataset: DatasetView }) {
  if (dataset.role === "manager") return <GuidelinesEditor dataset={dataset} />;
  return <Preview datasetId={dataset.id} text={dataset.guidelines ?? ""} />;
}

function GuidelinesEditor({ dataset: { id, guidelines = "" } }: { dataset: DatasetView }) {
  // What is not saved yet survives a visit to another tab, and a reload.
  const key = `midrib:guidelines:${id}`;
  const [text, setText] = useState(sessionStorage.getItem(key) ?? guidelines);
  const isChanged = text !== guidelines;
  useEffect(() => {
    if (isChanged) sessionStorage.setItem(key, text);
    else sessionStorage.removeItem(key);
  }, [key, text, isChanged]);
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
    setText((text) => text.slice(0, at) + picture + text.slice(at ?? text.length));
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
            onChange={({ target }) => setText(target.value)}
            onPaste={({
              clipboardData: {
                files: [file],
              },
            }) => file && upload.mutate(() => insert(file))}
          />
        </label>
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
          <small role="status">{isChanged ? "Not saved yet" : guidelines && "Saved"}</small>
          <ActionButton
            className="button primary"
            disabled={!isChanged}
            act={() => changeDataset(id, { guidelines: text })}
          >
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
          <p>Volunteers read them before their first task, and can open them in the editor.</p>
        </Notice>
      )}
    </section>
  );
}

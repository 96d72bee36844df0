import { Upload as UploadIcon } from "lucide-react";
import { useState } from "react";
import { sizeOf, uploadFiles } from "../../api/uploading";
import { Field, Select } from "../../ui/Form";
import { formatBytes, plural } from "../../ui/format";
import { MASKS, SOURCES, type Source } from "./choices";
import { type ChosenFile, chosenFiles } from "./dropping";
import { usePageDrop } from "./usePageDrop";

const ENCODINGS = {
  "utf-8": "Unicode (usual)",
  cp437: "Western, from older Windows",
  cp949: "Korean",
  cp932: "Japanese",
  gbk: "Chinese, simplified",
  big5: "Chinese, traditional",
  cp866: "Cyrillic",
};

const OPTIONS = ["zip_encoding", "masks", "categories", "min_area"];

export function useUpload(dropped: ChosenFile[] = []) {
  const [files, setFiles] = useState(dropped);
  const [progress, setProgress] = useState<number>();
  /** `fields` are those of the form that the chooser is in. */
  async function send(datasetId: number, fields: Record<string, string>) {
    const options = Object.fromEntries(OPTIONS.map((name) => [name, fields[name] ?? ""]));
    try {
      await uploadFiles(datasetId, files, options, setProgress);
    } finally {
      setProgress(undefined);
    }
  }
  return { files, setFiles, progress, send };
}

interface Props {
  upload: ReturnType<typeof useUpload>;
  source: Source;
}

export function FileChooser({ upload, source }: Props) {
  const { files, setFiles, progress } = upload;
  const add = (more: ChosenFile[]) => setFiles((earlier) => [...earlier, ...more]);
  const isOver = usePageDrop(add);

  const input = (label: string, kind: object) => (
    <label className="button small">
      {label}
      <input
        type="file"
        className="unseen"
        {...kind}
        onChange={({ target }) => {
          add(chosenFiles(target.files));
          target.value = "";
        }}
      />
    </label>
  );
  return (
    <section className="drop-zone" aria-label="Files" data-over={isOver}>
      <UploadIcon aria-hidden />
      <strong>
        {files.length
          ? `${plural(files.length, "file")}, ${formatBytes(sizeOf(files))}`
          : "Drop files, a folder or a zip here"}
      </strong>
      <span className="muted">{SOURCES[source].files}</span>
      <div className="row wrap">
        {input("Choose files", { multiple: true })}
        {input("Choose a folder", { webkitdirectory: "" })}
        {files.length > 0 && (
          <button type="button" className="button small" onClick={() => setFiles([])}>
            Clear
          </button>
        )}
      </div>
      {progress !== undefined && <progress aria-label="Uploading" value={progress} />}
    </section>
  );
}

/** How to read the files; they belong in the same form as the chooser. */
export function ReadingOptions({ source }: { source: Source }) {
  return (
    <>
      {source === "image_and_shape" && (
        <>
          <Select label="A mask holds" name="masks" options={MASKS} />
          <Field
            label="COCO categories to keep"
            name="categories"
            required={false}
            placeholder="All, or such as: horse, dog"
          />
          <Field
            label="Smallest COCO object, in pixels"
            name="min_area"
            type="number"
            min={0}
            defaultValue={0}
          />
        </>
      )}
      <Select label="File names in a zip" name="zip_encoding" options={ENCODINGS} />
    </>
  );
}

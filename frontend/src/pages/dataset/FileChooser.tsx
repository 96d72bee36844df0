import { Upload as UploadIcon } from "lucide-react";
import { type DragEvent, useState } from "react";
import { sizeOf, uploadFiles } from "../../api/uploading";
import { Select } from "../../ui/Form";
import { formatBytes, plural } from "../../ui/format";
import { type ChosenFile, chosenFiles, droppedFiles } from "./dropping";

const ENCODINGS = {
  "utf-8": "Unicode (usual)",
  cp437: "Western, from older Windows",
  cp949: "Korean",
  cp932: "Japanese",
  gbk: "Chinese, simplified",
  big5: "Chinese, traditional",
  cp866: "Cyrillic",
};

export function useUpload() {
  const [files, setFiles] = useState<ChosenFile[]>([]);
  const [encoding, setEncoding] = useState("utf-8");
  const [progress, setProgress] = useState<number>();
  async function send(datasetId: number) {
    try {
      await uploadFiles(datasetId, files, encoding, setProgress);
    } finally {
      setProgress(undefined);
    }
  }
  return { files, setFiles, setEncoding, progress, send };
}

export function FileChooser({ upload }: { upload: ReturnType<typeof useUpload> }) {
  const { files, setFiles, setEncoding, progress } = upload;
  const [isOver, setIsOver] = useState(false);
  const add = (more: ChosenFile[]) => setFiles((earlier) => [...earlier, ...more]);

  async function drag(event: DragEvent) {
    event.preventDefault();
    setIsOver(event.type === "dragover");
    if (event.type === "drop") add(await droppedFiles(event.dataTransfer));
  }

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
    <>
      <section
        className="drop-zone"
        aria-label="Files"
        data-over={isOver}
        onDragOver={drag}
        onDragLeave={drag}
        onDrop={drag}
      >
        <UploadIcon aria-hidden />
        <strong>
          {files.length
            ? `${plural(files.length, "file")}, ${formatBytes(sizeOf(files))}`
            : "Drop shapes here"}
        </strong>
        <span className="muted">
          Pictures, a folder or a zip. PNG, GIF, JPEG, BMP, TIFF or WebP.
        </span>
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
      {files.some(({ path }) => /\.zip$/i.test(path)) && (
        <Select
          label="File names in the zip"
          options={ENCODINGS}
          onChange={(event) => setEncoding(event.target.value)}
        />
      )}
    </>
  );
}

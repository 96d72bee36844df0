import { Upload as UploadIcon } from "lucide-react";
import { useState } from "react";
import { formatBytes, plural } from "../../ui/format";
import { SOURCES, type Source } from "../datasets/choiceLabels";
import { type ChosenFile, chosenFiles } from "./chosenFiles";
import { type Destination, sizeOf, uploadFiles } from "./upload";
import { usePageDrop } from "./usePageDrop";

export function useFileUpload() {
  const [progress, setProgress] = useState<number>();
  /** Resolves to the upload's id. */
  const send = (destination: Destination, files: ChosenFile[]) =>
    uploadFiles(destination, files, setProgress).finally(() => setProgress(undefined));
  return { progress, send };
}

export function ChooseButtons({
  onChoose,
  onClear,
}: {
  onChoose(files: ChosenFile[]): void;
  onClear?(): void;
}) {
  const input = (label: string, kind: object) => (
    <label className="button small">
      {label}
      <input
        type="file"
        className="unseen"
        {...kind}
        onChange={({ target }) => {
          if (target.files?.length) onChoose(chosenFiles(target.files));
          target.value = "";
        }}
      />
    </label>
  );
  return (
    <div className="row wrap">
      {input("Choose files", { multiple: true })}
      {input("Choose a folder", { webkitdirectory: "" })}
      {onClear && (
        <button type="button" className="button small" onClick={onClear}>
          Clear
        </button>
      )}
    </div>
  );
}

interface Props {
  source: Source;
  /** What to drop, if that is not what the source says. */
  help?: string;
  files: ChosenFile[];
  progress?: number;
  onChoose(files: ChosenFile[]): void;
  onClear?(): void;
}

export function FileChooser({ source, help, files, progress, onChoose, onClear }: Props) {
  const isOver = usePageDrop(onChoose);
  return (
    <section className="drop-zone" aria-label="Files" data-over={isOver}>
      <UploadIcon aria-hidden />
      <strong>
        {files.length
          ? `${plural(files.length, "file")}, ${formatBytes(sizeOf(files))}`
          : "Drop files, a folder or an archive here"}
      </strong>
      <span className="muted">
        {help ?? SOURCES[source].files} You see a preview before anything is imported.
      </span>
      <ChooseButtons onChoose={onChoose} onClear={files.length ? onClear : undefined} />
      {progress !== undefined && <progress aria-label="Uploading" value={progress} />}
    </section>
  );
}
